//! `--help`.

use regex::Regex;

#[test]
fn each_page_defines_half_and_ceiling_where_it_first_uses_them() {
    let mut pages = vec![("floppy".to_owned(), floppy_cli::help(floppy_cli::command(), 1000))];
    pages.extend(floppy_cli::reference(1000).into_iter().flat_map(|(_, commands)| commands));
    for (word, definition) in [
        (r" (half|halves)\b", " (a top-level folder of notes)"),
        (r" ceilings?\b", " (a size limit)"),
    ] {
        let word = Regex::new(word).unwrap();
        let mut uses = 0;
        for (name, page) in &pages {
            let Some(first) = word.find(page) else { continue };
            assert!(page[first.end()..].starts_with(definition), "`{name} --help`:\n{page}");
            uses += 1;
        }
        assert!(uses > 0, "no page has `{word}`");
    }
}
