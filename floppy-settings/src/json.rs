//! JSON with comments. Each edit is a splice, so every other byte stays as it was.

use std::ops::Range;

use floppy_model::{Splice, Text, splice};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, Value, json};

use crate::{Error, without_lone_surrogates};

struct Parsed<'t> {
    text: &'t str,
    root: Node<'t>,
    tokens: Vec<TokenAndRange<'t>>,
}

pub(crate) fn read(text: &str) -> Result<Value, Error> {
    let readable = without_lone_surrogates(text);
    Ok(Parsed::new(text, &readable)?.root.into())
}

pub(crate) fn set(text: &str, keys: &[&str], value: &Value) -> Result<String, Error> {
    let readable = without_lone_surrogates(text);
    let parsed = Parsed::new(text, &readable)?;
    let (deepest, depth) = parsed.deepest(keys);
    let Some((key, below)) = keys[depth..].split_first() else {
        let new = parsed.pretty(value, parsed.indent_at(deepest.start()));
        return Ok(splice(text, [Splice::new(span(deepest), new)]));
    };
    if deepest.as_object().is_none() {
        return Err(Error::wrong_kind(&keys[..depth]));
    }
    let mut nested = value.clone();
    for key in below.iter().rev() {
        nested = json!({*key: nested});
    }
    Ok(parsed.append(deepest, &format!("{}: ", json!(key)), &nested))
}

pub(crate) fn push(text: &str, keys: &[&str], item: &Value) -> Result<String, Error> {
    let readable = without_lone_surrogates(text);
    let parsed = Parsed::new(text, &readable)?;
    let (list, _) = parsed.deepest(keys);
    if list.as_array().is_none() {
        return Err(Error::wrong_kind(keys));
    }
    Ok(parsed.append(list, "", item))
}

pub(crate) fn unset(text: &str, keys: &[&str]) -> Result<String, Error> {
    let readable = without_lone_surrogates(text);
    let parsed = Parsed::new(text, &readable)?;
    let mut chain = parsed.chain(keys);
    while let [.., holder, member] = chain[..] {
        let goes_too =
            chain.len() > 2 && members(holder).len() == 1 && !parsed.has_comment(span(holder));
        if !goes_too {
            return Ok(parsed.without(holder, member));
        }
        chain.pop();
    }
    Ok(text.to_owned())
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

fn child<'n, 't>(node: &'n Node<'t>, key: &str) -> Option<&'n Node<'t>> {
    match node {
        // Of two equal keys, a host takes the last.
        Node::Object(object) => {
            let property = object.properties.iter().rfind(|it| it.name.as_str() == key)?;
            Some(&property.value)
        }
        Node::Array(array) => array.elements.get(key.parse::<usize>().ok()?),
        _ => None,
    }
}

impl<'t> Parsed<'t> {
    /// `readable` is parsed, and `text`, which has the same offsets, is edited.
    fn new(text: &'t str, readable: &'t str) -> Result<Self, Error> {
        let wanted = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = jsonc_parser::parse_to_ast(readable, &wanted, &ParseOptions::default())
            .map_err(|error| Error::Syntax(error.to_string()))?;
        match parsed.value {
            Some(root @ Node::Object(_)) => {
                Ok(Self { text, root, tokens: parsed.tokens.unwrap_or_default() })
            }
            _ => Err(Error::NotAnObject),
        }
    }

    /// The nodes from the root down `keys`, as far as they exist.
    fn chain(&self, keys: &[&str]) -> Vec<&Node<'t>> {
        let mut keys = keys.iter();
        std::iter::successors(Some(&self.root), |node| child(node, keys.next()?)).collect()
    }

    /// The last of those nodes, and how many of the keys led to it.
    fn deepest(&self, keys: &[&str]) -> (&Node<'t>, usize) {
        let chain = self.chain(keys);
        let depth = chain.len() - 1;
        (chain[depth], depth)
    }

    fn tokens_in(&self, range: Range<usize>) -> impl Iterator<Item = &TokenAndRange<'t>> {
        self.tokens.iter().filter(move |token| range.contains(&token.range.start))
    }

    fn has_comment(&self, range: Range<usize>) -> bool {
        self.tokens_in(range)
            .any(|it| matches!(it.token, Token::CommentLine(_) | Token::CommentBlock(_)))
    }

    fn comma_in(&self, range: Range<usize>) -> Option<Range<usize>> {
        self.tokens_in(range).find(|it| it.token == Token::Comma).map(span)
    }

    fn newline(&self) -> &'static str {
        Text::from(self.text).newline()
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line_start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        let line = &self.text[line_start..offset];
        &line[..line.len() - line.trim_start().len()]
    }

    /// One level of the file's own indentation.
    fn unit(&self) -> &str {
        match members(&self.root).first().map(|first| self.indent_at(first.start)) {
            None | Some("") => "  ",
            Some(unit) => unit,
        }
    }

    /// `value` on several lines, for a place on a line that starts with `indent`.
    fn pretty(&self, value: &Value, indent: &str) -> String {
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.unit().as_bytes());
        // A `Value` always serializes, and a vector takes any bytes.
        value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter)).ok();
        String::from_utf8_lossy(&bytes).replace('\n', &format!("{}{indent}", self.newline()))
    }

    /// Adds a last member, laid out like those before it. `label` is its key and colon, if it has one.
    fn append(&self, holder: &Node, label: &str, value: &Value) -> String {
        let newline = self.newline();
        let on_own_line =
            |indent: &str| format!("{newline}{indent}{label}{}", self.pretty(value, indent));
        let inside = holder.start() + 1;
        let (at, new) = match members(holder).last() {
            Some(last) if self.text[inside..last.start].contains('\n') => {
                (last.end, format!(",{}", on_own_line(self.indent_at(last.start))))
            }
            Some(last) => (last.end, format!(", {label}{value}")),
            None => {
                let outer = self.indent_at(holder.start());
                let member = on_own_line(&format!("{outer}{}", self.unit()));
                (inside, format!("{member}{newline}{outer}"))
            }
        };
        splice(self.text, [Splice::new(at..at, new)])
    }

    /// Takes out the member whose value is `value`, with one comma. Comments around it stay.
    fn without(&self, holder: &Node, value: &Node) -> String {
        let all = members(holder);
        let at = all.iter().position(|member| member.end == value.end()).unwrap_or(0);
        let member = all[at].clone();
        let gap = match (at.checked_sub(1), all.get(at + 1)) {
            (Some(previous), _) => all[previous].end..member.start,
            (None, Some(next)) => member.end..next.start,
            (None, None) if self.has_comment(span(holder)) => member.end..holder.end() - 1,
            (None, None) => {
                return splice(self.text, [Splice::new(holder.start() + 1..holder.end() - 1, "")]);
            }
        };
        let separator = if self.has_comment(gap.clone()) { self.comma_in(gap) } else { Some(gap) };
        let cuts = separator.into_iter().chain([member]);
        splice(self.text, cuts.map(|cut| Splice::new(cut, "")))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::Syntax::Json;

    #[test]
    fn what_is_added_comes_out_byte_for_byte() {
        let group = json!({"matcher": "Read", "hooks": [{"command": "ours"}]});
        for (text, at) in [
            ("{}\n", "0"),
            (r#"{"a":1,"hooks":{"Start":[{"hooks":[{"command":"theirs"}]}]}}"#, "1"),
            ("{\r\n\t\"a\": 1.10, // why\r\n\t\"hooks\": {\r\n\t\t\"Stop\": []\r\n\t}\r\n}", "0"),
            ("{\n  \"hooks\": {\"Start\": [1,]}, // last\n}", "1"),
        ] {
            let added = Json.push(text, &["hooks", "Start"], &group).unwrap();
            assert_eq!(Json.get(&added, &["hooks", "Start", at]).unwrap(), group);
            assert_eq!(Json.unset(&added, &["hooks", "Start", at]).unwrap(), text);
        }
    }

    #[test]
    fn a_value_is_replaced_where_it_stands() {
        let text = r#"{"list": [{"a": 1, "b": 2}, 3]}"#;
        let changed = Json.set(text, &["list", "0", "a"], &json!("x")).unwrap();
        assert_eq!(changed, r#"{"list": [{"a": "x", "b": 2}, 3]}"#);
    }

    #[test]
    fn a_comment_beside_a_removed_value_stays_and_no_comma_is_left_over() {
        for (text, left) in [
            ("{\"a\": 1, /* b, c */ \"ours\": 2}", "{\"a\": 1 /* b, c */ }"),
            ("{\"ours\": 2 /* b, c */, \"a\": 1}", "{ /* b, c */ \"a\": 1}"),
            ("{/* b */\"ours\": 2,}", "{/* b */}"),
        ] {
            assert_eq!(Json.unset(text, &["ours"]).unwrap(), left);
        }
        let nested = "{\"servers\": {/* mine */\"ours\": 2}}";
        assert_eq!(
            Json.unset(nested, &["servers", "ours"]).unwrap(),
            "{\"servers\": {/* mine */}}"
        );
    }

    #[test]
    fn a_value_of_another_kind_is_named_and_not_overwritten() {
        let error = Json.push(r#"{"hooks": 3}"#, &["hooks", "Start"], &json!(1)).unwrap_err();
        assert_eq!(error.to_string(), "`hooks` is not of the kind that the host expects");
        assert!(Json.push(r#"{"hooks": {}}"#, &["hooks"], &json!(1)).is_err());
        assert!(Json.get("[]", &[]).is_err());
    }
}
