//! A seeded, healthy floppy memory of any size, for benchmarks.
//!
//! Its words are made up, and their frequencies follow Zipf's law as real ones do.
//!
//! ```
//! let memory = floppy_benches::Corpus::new().memory(20);
//! assert_eq!(memory.notes().count(), 20);
//! ```

use std::collections::BTreeMap;

use fastrand::Rng;
use floppy_model::{Citation, Config, Date, Frontmatter, Layout, Memory, NewNote};

/// A vocabulary, and the memories written in it.
pub struct Corpus {
    words: Vec<String>,
}

impl Default for Corpus {
    fn default() -> Self {
        Self::new()
    }
}

impl Corpus {
    /// The same 30,000 words every time.
    pub fn new() -> Self {
        let mut rng = Rng::with_seed(1);
        let letter = |rng: &mut Rng, at: usize| {
            rng.choice(["bcdfhklmnprstvw", "aeiou"][at % 2].bytes()).map_or('x', char::from)
        };
        let words =
            (0..30_000).map(|_| (0..rng.usize(4..9)).map(|at| letter(&mut rng, at)).collect());
        Self { words: words.collect() }
    }

    /// Words of middling frequency that `note-0` answers.
    pub fn query(&self) -> String {
        [250, 900, 2000, 5000].map(|rank| self.words[rank].as_str()).join(" ")
    }

    /// Some running text.
    pub fn prose(&self, rng: &mut Rng, words: usize) -> String {
        let word = |_| self.words[(self.words.len() as f64).powf(rng.f64()) as usize - 1].as_str();
        (0..words).map(word).collect::<Vec<_>>().join(" ")
    }

    /// The path and the 200 lines of the source file that the note with this number may cite.
    pub fn code(&self, note: usize) -> (String, String) {
        let rng = &mut Rng::with_seed(!(note as u64));
        (
            format!("src/{}/file-{note}.rs", note % 97),
            (0..200).map(|_| self.prose(rng, 5) + ";\n").collect(),
        )
    }

    /// The files of a memory with `notes` notes of about 1,400 characters, under three levels of index.
    ///
    /// Each note has two wikilinks, each whose number ends in 5 has a citation, and `note-2` nearly repeats `note-1`.
    pub fn files(&self, notes: usize) -> BTreeMap<String, String> {
        let fan = (notes as f64).cbrt() as usize + 2;
        let mut files: BTreeMap<String, String> = BTreeMap::new();
        for number in 0..notes {
            let rng = &mut Rng::with_seed(if number == 2 { 1 } else { number as u64 });
            let (half, group) =
                (format!("half-{}", number % fan), format!("group-{}", number / fan % fan));
            let description = if number == 0 { self.query() } else { self.prose(rng, 10) };
            let mut note = NewNote::new(format!("note-{number}"), description);
            let [fact, why, name, how] = [70, 55, 1, 45].map(|words| self.prose(rng, words));
            let [first, second] = [rng.usize(..notes), rng.usize(..notes)];
            note.body = format!(
                "{fact}.\n\n**Why:** {why} `{name}`.\n\n**How to apply:** {how}. See [[note-{first}]] and [[note-{second}]]."
            );
            note.as_of = Some(Date::constant(2026, 1, 1));
            let mut text = note.to_string();
            if number % 10 == 5 {
                let (path, code) = self.code(number);
                let cited = format!("{path}:20-30")
                    .parse::<Citation>()
                    .and_then(|cited| cited.pinned(code.as_bytes()));
                text = Frontmatter::set_list(
                    &text,
                    "cites",
                    &[cited.expect("lines that exist").to_string()],
                );
            }
            let mut point = |index: String, target: &str| {
                *files.entry(index).or_default() += &format!("- [Title]({target}) — hook\n")
            };
            if number < fan {
                point("MEMORY.md".to_owned(), &format!("{half}/INDEX.md"));
            }
            if number < fan * fan {
                point(format!("{half}/INDEX.md"), &format!("{group}/INDEX.md"));
            }
            point(format!("{half}/{group}/INDEX.md"), &format!("{}.md", note.slug));
            files.insert(format!("{half}/{group}/{}.md", note.slug), text);
        }
        files.insert(
            "quota.lock".to_owned(),
            format!(
                "chars_max={}\nnote_chars_max=10000\npointers_max={}\n",
                notes * 2000,
                fan + 60
            ),
        );
        files
    }

    /// The same, parsed.
    pub fn memory(&self, notes: usize) -> Memory {
        Memory::from_texts(Layout::floppy(Config::default()), self.files(notes))
            .expect("relative paths")
    }
}
