//! Adds to a JSON settings file and takes out again, leaving every other byte as it was.

use std::ops::Range;

use floppy_model::{Splice, splice};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::{Value, json};

fn parse(text: &str) -> Result<Node<'_>, String> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| error.to_string())?;
    parsed
        .value
        .filter(|root| root.as_object().is_some())
        .ok_or_else(|| "it is not a JSON object".to_owned())
}

/// The value at `path`, or null.
pub(super) fn get(text: &str, path: &[&str]) -> Result<Value, String> {
    let root = parse(text)?;
    Ok(walk(&root, path).get(path.len()).map_or(Value::Null, |node| (*node).clone().into()))
}

/// The nodes from the root down `path`, as far as they exist.
fn walk<'n, 't>(root: &'n Node<'t>, path: &[&str]) -> Vec<&'n Node<'t>> {
    let mut keys = path.iter();
    std::iter::successors(Some(root), |node| Some(&node.as_object()?.get(keys.next()?)?.value))
        .collect()
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn members(node: &Node) -> Vec<Range<usize>> {
    match node {
        Node::Object(object) => object.properties.iter().map(span).collect(),
        Node::Array(array) => array.elements.iter().map(span).collect(),
        _ => Vec::new(),
    }
}

/// Sets `path`, which has no value yet. With `push`, it adds `value` to the list there instead.
pub(super) fn add(text: &str, path: &[&str], value: Value, push: bool) -> Result<String, String> {
    let root = parse(text)?;
    let nodes = walk(&root, path);
    let (holder, missing) = (nodes[nodes.len() - 1], &path[nodes.len() - 1..]);
    let (key, value) = match (holder, missing) {
        (Node::Array(_), []) if push => (String::new(), value),
        (Node::Object(_), [key, below @ ..]) => (
            format!("{}: ", json!(key)),
            below
                .iter()
                .rev()
                .fold(if push { json!([value]) } else { value }, |inner, key| json!({*key: inner})),
        ),
        _ => {
            return Err(format!(
                "`{}` is not of the kind that the host expects",
                path[..nodes.len() - 1].join(".")
            ));
        }
    };
    let indent_at = |offset: usize| {
        let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
        &line[..line.len() - line.trim_start().len()]
    };
    let unit = members(&root)
        .first()
        .map(|first| indent_at(first.start))
        .filter(|unit| !unit.is_empty())
        .unwrap_or("  ");
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let pretty = |indent: &str| {
        let mut bytes = Vec::new();
        value
            .serialize(&mut serde_json::Serializer::with_formatter(
                &mut bytes,
                serde_json::ser::PrettyFormatter::with_indent(unit.as_bytes()),
            ))
            .ok();
        format!("\n{key}{}", String::from_utf8_lossy(&bytes))
            .replace('\n', &format!("{newline}{indent}"))
    };
    let (outer, inside) = (indent_at(holder.start()), holder.start() + 1);
    let (at, new) = match members(holder).last() {
        Some(last) if text[inside..last.start].contains('\n') => {
            (last.end, format!(",{}", pretty(indent_at(last.start))))
        }
        Some(last) => (last.end, format!(", {key}{value}")),
        None => (inside, format!("{}{newline}{outer}", pretty(&format!("{outer}{unit}")))),
    };
    Ok(splice(text, [Splice::new(at..at, new)]))
}

/// Takes out the first member below `path` that `is_ours`, and each holder that this leaves empty.
/// It looks into lists and their `hooks`, but not further. `None` if there is no such member.
pub(super) fn remove(
    text: &str,
    path: &[&str],
    is_ours: &dyn Fn(&Value) -> bool,
) -> Result<Option<String>, String> {
    let root = parse(text)?;
    let mut chain = walk(&root, path);
    let Some(found) = chain.get(path.len()).and_then(|node| find(node, is_ours)) else {
        return Ok(None);
    };
    chain.truncate(path.len());
    chain.extend(found);
    // A group that holds only a matcher besides goes with its last hook.
    let is_spent = |holder: &Node| {
        members(holder).len()
            - usize::from(holder.as_object().is_some_and(|object| object.get("matcher").is_some()))
            == 1
    };
    let last = (1..chain.len()).rev().find(|at| *at == 1 || !is_spent(chain[at - 1])).unwrap_or(1);
    let (holder, all) = (chain[last - 1], members(chain[last - 1]));
    let at = all.iter().position(|member| member.end == chain[last].end()).unwrap_or(0);
    let cut = match (at.checked_sub(1), all.get(at + 1)) {
        (Some(before), _) if !text[all[before].end..all[at].start].contains('/') => {
            all[before].end..all[at].end
        }
        (_, Some(next)) => {
            all[at].start..if text[all[at].end..next.start].contains('/') {
                all[at].end + 1
            } else {
                next.start
            }
        }
        // Only a file with comments gets here, and its readers allow a last comma.
        (Some(_), None) => all[at].clone(),
        (None, None) => holder.start() + 1..holder.end() - 1,
    };
    Ok(Some(splice(text, [Splice::new(cut, "")])))
}

fn find<'n, 't>(node: &'n Node<'t>, is_ours: &dyn Fn(&Value) -> bool) -> Option<Vec<&'n Node<'t>>> {
    let below = match node {
        _ if is_ours(&node.clone().into()) => Vec::new(),
        Node::Array(array) => array.elements.iter().find_map(|element| find(element, is_ours))?,
        Node::Object(object) => find(&object.get("hooks")?.value, is_ours)?,
        _ => return None,
    };
    Some([vec![node], below].concat())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{add, get, remove};

    #[test]
    fn what_is_added_comes_out_byte_for_byte() {
        let group = json!({"matcher": "Read", "hooks": [{"command": "ours"}]});
        for text in [
            "{}\n",
            r#"{"a":1,"hooks":{"Start":[{"hooks":[{"command":"theirs"}]}]}}"#,
            "{\r\n\t\"a\": 1.10, // why\r\n\t\"hooks\": {\r\n\t\t\"Stop\": []\r\n\t}\r\n}",
        ] {
            let added = add(text, &["hooks", "Start"], group.clone(), true).unwrap();
            assert_eq!(
                get(&added, &["hooks", "Start"]).unwrap().as_array().unwrap().last(),
                Some(&group)
            );
            let removed = remove(&added, &["hooks", "Start"], &|value| value["command"] == "ours");
            assert_eq!(removed.unwrap().as_deref(), Some(text));
        }
    }

    #[test]
    fn a_hook_that_shares_our_group_stays() {
        let text = r#"{"hooks":{"Start":[{"hooks":[{"command":"ours"}, {"command":"theirs"}]}]}}"#;
        let removed = remove(text, &["hooks", "Start"], &|value| value["command"] == "ours");
        assert_eq!(
            removed.unwrap().unwrap(),
            r#"{"hooks":{"Start":[{"hooks":[{"command":"theirs"}]}]}}"#
        );
        assert!(add(r#"{"hooks": 3}"#, &["hooks", "Start"], json!(1), true).is_err());
    }
}
