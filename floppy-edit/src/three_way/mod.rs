//! Merges two branches' versions of one of floppy's files.
//!
//! Each file is cut into parts with names: pointers, sections, settings. Parts that only one side
//! changed never conflict, however close they stand.

mod parts;
mod renames;

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{INDEX_FILE, Markdown, QUOTA_FILE, ROUTER_FILE, Settings, lines};
use floppy_quota::Raise;
use parts::Part;
pub use renames::{is_moved_note, merge_moved_note};

/// The result of [`merge_versions`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The text, with git's markers around each conflict.
    pub text: String,
    /// How many conflicts it has.
    pub conflicts: usize,
}

/// Merges `ours` and `theirs`, which both come from `base`. The file's `name` tells an index,
/// `quota.lock` and `consolidate.toml` from a status file.
///
/// ```
/// let [base, ours, theirs] = ["- [A](a.md)\n", "- [A](a.md)\n- [C](c.md)\n", "- [A](a.md)\n- [B](b.md)\n"];
/// let merged = floppy_edit::merge_versions("MEMORY.md", base, ours, theirs);
/// assert_eq!(merged.text, "- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n");
/// ```
pub fn merge_versions(name: &str, base: &str, ours: &str, theirs: &str) -> Merged {
    if ours == base || theirs == base {
        return Merged { text: if ours == base { theirs } else { ours }.to_owned(), conflicts: 0 };
    }
    let cut: fn(&str) -> Vec<Part> = match name.rsplit('/').next().unwrap_or(name) {
        ROUTER_FILE | INDEX_FILE => parts::of_index,
        QUOTA_FILE => parts::of_settings,
        "consolidate.toml" => parts::of_tables,
        _ => parts::of_sections,
    };
    let versions =
        [base, ours, theirs].map(|text| parts::numbered(cut(&text.replace("\r\n", "\n"))));
    let [in_base, in_ours, in_theirs] = [0, 1, 2].map(|side| {
        versions[side].iter().map(|part| (&part.key, part)).collect::<BTreeMap<_, _>>()
    });
    let is_reworded = |side: &BTreeMap<&String, &Part>, other: &BTreeMap<&String, &Part>| {
        side.iter().any(|(key, part)| {
            part.is_prose && !in_base.contains_key(key) && !other.contains_key(key)
        })
    };
    let both_dropped = in_base.iter().any(|(key, part)| {
        part.is_prose && !in_ours.contains_key(key) && !in_theirs.contains_key(key)
    });
    // Prose is named by its own words, so two rewordings of one line look like two additions.
    if both_dropped && is_reworded(&in_ours, &in_theirs) && is_reworded(&in_theirs, &in_ours) {
        let (text, conflicts) = by_lines(base, ours, theirs);
        return Merged { text, conflicts };
    }
    let mut merged = Merged { text: String::new(), conflicts: 0 };
    let mut kept: Vec<(String, usize, bool)> = Vec::new();
    for key in order(&versions[1], &versions[2]) {
        let [old, own, other] = [&in_base, &in_ours, &in_theirs].map(|side| side.get(key).copied());
        let Some(model) = own.or(other) else { continue };
        let (text, conflicts) = settle(
            name.ends_with(QUOTA_FILE),
            [old, own, other].map(|part| part.map_or("", |part| &part.text)),
        );
        merged.conflicts += conflicts;
        let gap = own.into_iter().chain(other).map(|part| part.gap).max().unwrap_or(0);
        kept.extend((!text.is_empty()).then_some((text, gap, model.is_pointer)));
    }
    let pairs = versions.iter().flat_map(|parts| parts.windows(2));
    let loose: BTreeSet<&String> = pairs
        .filter(|pair| pair[0].is_pointer && pair[1].gap > 0)
        .map(|pair| &pair[1].text)
        .collect();
    for (at, (text, gap, is_pointer)) in kept.iter().enumerate() {
        let before = at.checked_sub(1).map(|last| &kept[last]);
        // Each side's first pointer follows a blank line, and the merged list needs only one.
        let is_tight = *is_pointer && before.is_some_and(|last| last.2) && !loose.contains(text);
        merged.text += &"\n".repeat(if is_tight || before.is_none() { 0 } else { *gap });
        merged.text += text;
    }
    if ours.contains("\r\n") {
        merged.text = merged.text.replace('\n', "\r\n");
    }
    merged
}

/// Our order, with each part that only they have after the part that it follows there.
fn order<'a>(ours: &'a [Part], theirs: &'a [Part]) -> Vec<&'a String> {
    let keys = |parts: &'a [Part]| parts.iter().map(|part| &part.key).collect::<BTreeSet<_>>();
    let (our_keys, their_keys) = (keys(ours), keys(theirs));
    let (mut added, mut anchor): (BTreeMap<Option<&String>, Vec<&Part>>, _) =
        (BTreeMap::new(), None);
    for part in theirs {
        if our_keys.contains(&part.key) {
            anchor = Some(&part.key);
        } else {
            added.entry(anchor).or_default().push(part);
        }
    }
    let (mut order, mut waiting) =
        (Vec::new(), added.remove(&None).unwrap_or_default().into_iter().peekable());
    for part in ours {
        let is_shared = their_keys.contains(&part.key);
        // A pointer stays under its heading, and among pointers the paths decide.
        let goes_first = |other: &&Part| {
            is_shared || other.is_pointer && (!part.is_pointer || other.key < part.key)
        };
        order.extend(std::iter::from_fn(|| waiting.next_if(goes_first)).map(|other| &other.key));
        order.push(&part.key);
        if is_shared {
            waiting = added.remove(&Some(&part.key)).unwrap_or_default().into_iter().peekable();
        }
    }
    order.extend(waiting.map(|part| &part.key));
    order
}

/// One part's text and its conflicts. A part that is not there is empty.
fn settle(is_setting: bool, [base, ours, theirs]: [&str; 3]) -> (String, usize) {
    if ours == theirs || theirs == base {
        return (ours.to_owned(), 0);
    }
    if ours == base {
        return (theirs.to_owned(), 0);
    }
    is_setting
        .then(|| both_set(base, ours, theirs))
        .flatten()
        .or_else(|| both_listed(base, ours, theirs))
        .map_or_else(|| by_lines(base, ours, theirs), |text| (text, 0))
}

/// One line of `quota.lock` that both sides changed in the same direction.
fn both_set(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let [old, own, other] =
        [base, ours, theirs].map(|line| Settings::parse(line).iter().next().cloned());
    let (own, other) = (own.filter(|_| ours.lines().count() == 1)?, other?);
    if own.key == "grandfathered" {
        let was = |name: &str| old.iter().flat_map(|old| old.items()).any(|known| known == name);
        let stays = |name: &&str| {
            !was(name) || [&own, &other].iter().all(|side| side.items().any(|known| known == *name))
        };
        let names: BTreeSet<&str> = own.items().chain(other.items()).filter(stays).collect();
        return Some(format!("grandfathered={}\n", Vec::from_iter(names).join(",")));
    }
    let (first, second) =
        (own.number().ok().filter(|_| own.key.contains("_max"))?, other.number().ok()?);
    let (from, to) = (old.and_then(|old| old.number().ok()), first.max(second));
    // The merged corpus holds both sides' notes, so the roomier cap is the one that fits.
    let line = format!("{}={to}\n", own.key);
    match from {
        Some(from) if first.min(second) > from => {
            Some(format!("{}\n{line}", Raise::joint_mark(&own.key, to)))
        }
        Some(from) if to > from => None,
        _ => Some(line),
    }
}

/// A list that both sides only added to, at its end.
fn both_listed(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let own = ours.strip_prefix(base)?;
    let other = theirs.strip_prefix(base)?;
    if !only_adds_entries(ours, base.len()) || !only_adds_entries(theirs, base.len()) {
        return None;
    }
    let mut merged = ours.to_owned();
    for line in other.trim_start_matches('\n').split_inclusive('\n') {
        if !own.split_inclusive('\n').any(|known| known == line) {
            merged.push_str(line);
        }
    }
    Some(merged)
}

/// Whether `text` has only list items or table rows from `offset`, after another or a heading.
fn only_adds_entries(text: &str, offset: usize) -> bool {
    let markdown = Markdown::parse(text);
    let is_entry =
        |start: usize, line: &str| markdown.entry_on(text, start..start + line.len()).is_some();
    let Some((start, above)) = lines(&text[..offset]).last() else { return false };
    if !is_entry(start, above) && !markdown.is_heading_line(start..start + above.len()) {
        return false;
    }
    // Under a bare heading, the list starts after a blank line.
    let mut added = lines(&text[offset..]).skip_while(|(_, line)| line.is_empty());
    added.all(|(start, line)| is_entry(offset + start, line))
}

fn by_lines(base: &str, ours: &str, theirs: &str) -> (String, usize) {
    diffy::merge(base, ours, theirs).map_or_else(
        |marked| {
            let conflicts = marked.lines().filter(|line| line.starts_with("<<<<<<<")).count();
            (marked, conflicts.max(1))
        },
        |clean| (clean, 0),
    )
}

#[cfg(test)]
mod tests {
    use super::merge_versions;

    #[track_caller]
    fn clean(name: &str, [base, ours, theirs]: [&str; 3]) -> String {
        let merged = merge_versions(name, base, ours, theirs);
        assert_eq!(merged.conflicts, 0, "{}", merged.text);
        merged.text
    }

    fn conflicts(name: &str, [base, ours, theirs]: [&str; 3]) -> bool {
        let merged = merge_versions(name, base, ours, theirs);
        merged.conflicts > 0 && merged.text.contains("<<<<<<<")
    }

    #[test]
    fn pointers_are_added_reworded_and_removed_side_by_side() {
        let stub = ["# M\r\n", "# M\r\n\r\n- [B](b.md)\r\n", "# M\n\n- [A](a.md)"];
        assert_eq!(clean("MEMORY.md", stub), "# M\r\n\r\n- [A](a.md)\r\n- [B](b.md)\r\n");
        let versions = [
            "- [A](a.md) x\n- [B](b.md)\n",
            "- [A](a.md) y\n- [B](b.md)\n\n## New\n\n- [N](n.md)\n",
            "- [A](a.md) x\n- [Z](z.md)\n",
        ];
        assert_eq!(
            clean("api/INDEX.md", versions),
            "- [A](a.md) y\n- [Z](z.md)\n\n## New\n\n- [N](n.md)\n"
        );
    }

    #[test]
    fn two_wordings_of_one_thing_are_a_conflict() {
        assert!(conflicts("MEMORY.md", ["- [A](a.md) x\n", "- [A](a.md) y\n", "- [A](a.md) z\n"]));
        assert!(conflicts("MEMORY.md", ["- [A](a.md) x\n", "- [A](a.md) y\n", ""]));
        assert!(conflicts("MEMORY.md", ["Intro.\n", "Mine.\n", "Yours.\n"]));
        assert!(conflicts("NOW.md", ["## Next\n", "## Next\n\nRest.\n", "## Next\n\nShip.\n"]));
        assert!(conflicts("NOW.md", ["## Next\nx\n", "## Next\ny\n", ""]));
        assert!(conflicts("quota.lock", ["chars_max=5\n", "chars_max=4\n", "chars_max=6\n"]));
    }

    #[test]
    fn neighbouring_sections_merge() {
        assert_eq!(
            clean("NOW.md", ["## A\n", "## A\n\n- a\n", "## A\n\n- b\n"]),
            "## A\n\n- a\n- b\n"
        );
        let versions = [
            "# Now\n\n## A\n\n## B\n\n- one\n",
            "# Now\n\n## A\n\nMine.\n\n## B\n\n- one\n- two\n\n## C\nc\n",
            "# Now\n\n## A\n\n## B\n\n- one\n- three\n\n## D\nd\n",
        ];
        assert_eq!(
            clean("NOW.md", versions),
            "# Now\n\n## A\n\nMine.\n\n## B\n\n- one\n- two\n- three\n\n## C\nc\n\n## D\nd\n"
        );
    }

    #[test]
    fn the_higher_cap_and_both_records_stand() {
        let versions = [
            "chars_max=5\ngrandfathered=a,b\n",
            "chars_max=7\ngrandfathered=a,b,c\n",
            "chars_max=6\ngrandfathered=b\n",
        ];
        assert_eq!(
            clean("quota.lock", versions),
            "# Two branches raised chars_max at once, and the higher cap, 7, stands.\nchars_max=7\ngrandfathered=b,c\n"
        );
        let records = ["", "# x\n\n[[pass]]\napplied = 1\n", "# x\n\n[[pass]]\napplied = 2\n"];
        assert_eq!(
            clean("consolidate.toml", records),
            "# x\n\n[[pass]]\napplied = 1\n\n[[pass]]\napplied = 2\n"
        );
    }
}
