//! Slugs are lower case, and the texts know how their words are written.

/// `title` with each word as `texts` mostly write it, if that has a capital inside, as `CI` and `CodeQL` do.
///
/// ```
/// let text = "The CI job runs on each PR. Set GIT_DIR for git, and NEVER skip CI.";
/// assert_eq!(floppy_topics::spelled("Ci and git never skip", &[text]), "CI and git never skip");
/// ```
pub fn spelled(title: &str, texts: &[impl AsRef<str>]) -> String {
    const WORDS_MAX: usize = 2000;
    // A word in a path, a slug or an identifier is spelled as those must be.
    let words = texts.iter().flat_map(|text| text.as_ref().split_whitespace()).take(WORDS_MAX);
    let words: Vec<&str> =
        words.map(|word| word.trim_matches(|c: char| "*()[]\",.:;!?".contains(c))).collect();
    let respell = |word: &str| {
        let forms: Vec<&str> =
            words.iter().copied().filter(|it| it.eq_ignore_ascii_case(word)).collect();
        let mut own: Vec<&str> =
            forms.iter().copied().filter(|form| is_own_spelling(form)).collect();
        own.sort_unstable();
        let usual = own.get(own.len() / 2).filter(|_| own.len() * 2 > forms.len());
        usual.map_or(word, |form| form).to_owned()
    };
    title.split(' ').map(respell).collect::<Vec<_>>().join(" ")
}

/// Whether a word has a capital after its first letter, and is not merely shouted.
fn is_own_spelling(word: &str) -> bool {
    const SHOUTED: [&str; 8] = ["NO", "NOT", "DO", "ALL", "AND", "OR", "MUST", "ONLY"];
    let is_shouted =
        !word.contains(char::is_lowercase) && word.len() > 4 || SHOUTED.contains(&word);
    word.chars().skip(1).any(char::is_uppercase) && !is_shouted
}
