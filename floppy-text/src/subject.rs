//! Whether two statements that read alike are filed under two subjects.

use crate::{Analyzer, Clash};

/// Words that say which version, sort or aspect a note is, and not what it is about.
const NO_SUBJECT: &str = "new newer old older current latest previous former legacy original now \
    next updated changed moved switched bumped raised lowered fixed corrected correction revised \
    final first second again copy repeat actual real note fact memory misc general project \
    feedback reference user decision gotcha config configuration setting value number default \
    limit max maximum min minimum count size version info";

/// A short statement, and the names that it is filed under.
#[derive(Clone, Copy, Debug)]
pub struct Named<'t> {
    /// Its folders, its slug and its title, with any marks between the words.
    pub names: &'t str,
    /// What it says.
    pub statement: &'t str,
}

impl Analyzer {
    /// Whether the `clash` of two statements is none, because their names tell two subjects apart.
    ///
    /// They do if each has a word that the other neither has nor says, or if each has its own value,
    /// as `phase-2` and `phase-3` have.
    ///
    /// ```
    /// use floppy_text::{Analyzer, Named};
    ///
    /// let mut analyzer = Analyzer::new("en");
    /// let [old, new] = ["It listens on port 8081", "It listens on port 3000"];
    /// let clash = analyzer.clash(old, new).unwrap();
    /// let mut are_two = |first, second| {
    ///     let first = Named { names: first, statement: old };
    ///     analyzer.are_two_subjects(&clash, first, Named { names: second, statement: new })
    /// };
    /// assert!(are_two("api/port", "web/port"));
    /// assert!(are_two("worker-1-port", "worker-2-port"));
    /// assert!(!are_two("api/port", "api/new-port"));
    /// assert!(!are_two("port-v1", "port-v2"));
    /// assert!(!are_two("port-2026-01-05", "port-2026-04-01"));
    /// ```
    pub fn are_two_subjects(&mut self, clash: &Clash, first: Named, second: Named) -> bool {
        let are_values_names =
            has_words(first.names, &clash.first) && has_words(second.names, &clash.second);
        are_values_names || self.has_own_name(first, second) && self.has_own_name(second, first)
    }

    fn has_own_name(&mut self, own: Named, other: Named) -> bool {
        let mut theirs = self.terms(other.statement);
        theirs.extend(self.naming_terms(other.names));
        self.naming_terms(own.names).iter().any(|term| !theirs.contains(term))
    }

    fn naming_terms(&mut self, names: &str) -> Vec<String> {
        let no_subject = self.terms(NO_SUBJECT);
        let mut terms = Vec::new();
        let mut follows_a_name = false;
        for word in words(names) {
            let is_number = word.chars().all(|c| c.is_ascii_digit());
            if is_version_or_year(&word) {
                follows_a_name = false;
            } else if is_number || word.len() == 1 {
                // `worker-2` and `node-b` are names, but `note-2` and the rest of a date are not.
                if follows_a_name {
                    terms.push(word);
                }
                follows_a_name = false;
            } else {
                let mut own = self.terms(&word);
                own.retain(|term| !no_subject.contains(term));
                follows_a_name = !own.is_empty();
                terms.append(&mut own);
            }
        }
        terms
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|c: char| !c.is_alphanumeric());
    parts.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Whether the words of `value` come in `names` in a row, as `1.2` does in `release-1-2`.
fn has_words(names: &str, value: &str) -> bool {
    let spaced = |text| format!(" {} ", Vec::from_iter(words(text)).join(" "));
    spaced(names).contains(&spaced(value))
}

fn is_version_or_year(word: &str) -> bool {
    let is_version = word.strip_prefix('v').is_some_and(|rest| rest.parse::<u32>().is_ok());
    is_version || matches!(word.parse::<u32>(), Ok(2000..=2099))
}
