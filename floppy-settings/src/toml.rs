//! TOML, through toml_edit.

use floppy_model::Text;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use crate::Error;

pub(crate) fn read(text: &str) -> Result<Value, Error> {
    toml::from_str(text).map_err(|error| Error::Syntax(error.to_string()))
}

pub(crate) fn set(text: &str, keys: &[&str], value: &Value) -> Result<String, Error> {
    let Some((last, above)) = keys.split_last() else { return Err(Error::wrong_kind(keys)) };
    edit(text, |root| {
        let table = descend(root, above)?.as_table_like_mut();
        let table = table.ok_or_else(|| Error::wrong_kind(above))?;
        table.insert(last, item_of(value));
        Ok(())
    })
}

pub(crate) fn push(text: &str, keys: &[&str], item: &Value) -> Result<String, Error> {
    edit(text, |root| {
        match (descend(root, keys)?, item_of(item)) {
            (Item::ArrayOfTables(tables), Item::Table(table)) => tables.push(table),
            (Item::Value(toml_edit::Value::Array(list)), _) => list.push(inline(item)),
            _ => return Err(Error::wrong_kind(keys)),
        }
        Ok(())
    })
}

pub(crate) fn unset(text: &str, keys: &[&str]) -> Result<String, Error> {
    edit(text, |root| {
        let mut keys = keys;
        while let Some((last, above)) = keys.split_last() {
            let is_empty = remove_from(descend(root, above)?, last);
            if !is_empty {
                break;
            }
            keys = above;
        }
        Ok(())
    })
}

fn edit(text: &str, change: impl FnOnce(&mut Item) -> Result<(), Error>) -> Result<String, Error> {
    let mut document =
        text.parse::<DocumentMut>().map_err(|error| Error::Syntax(error.to_string()))?;
    change(document.as_item_mut())?;
    Ok(Text::from(text).with_newlines(&document.to_string()))
}

/// The item under `keys`. Tables that are missing on the way are made.
fn descend<'d>(root: &'d mut Item, keys: &[&str]) -> Result<&'d mut Item, Error> {
    let mut item = root;
    for (depth, key) in keys.iter().enumerate() {
        let is_inline = item.is_inline_table();
        let table = item.as_table_like_mut().ok_or_else(|| Error::wrong_kind(&keys[..depth]))?;
        item = table.entry(key).or_insert_with(|| {
            if is_inline {
                toml_edit::value(toml_edit::InlineTable::new())
            } else {
                Item::Table(implicit_table())
            }
        });
    }
    Ok(item)
}

/// Removes one member, and says whether `holder` is then empty.
fn remove_from(holder: &mut Item, key: &str) -> bool {
    if let Some(table) = holder.as_table_like_mut() {
        table.remove(key);
        return table.is_empty();
    }
    match (holder, key.parse::<usize>()) {
        (Item::ArrayOfTables(tables), Ok(at)) => {
            tables.remove(at);
            tables.is_empty()
        }
        (Item::Value(toml_edit::Value::Array(list)), Ok(at)) => {
            list.remove(at);
            list.is_empty()
        }
        _ => false,
    }
}

/// A table that gets a header only if it has values of its own.
fn implicit_table() -> Table {
    let mut table = Table::new();
    table.set_implicit(true);
    table
}

fn item_of(value: &Value) -> Item {
    match value {
        Value::Object(fields) => {
            let mut table = implicit_table();
            for (key, field) in fields {
                table.insert(key, item_of(field));
            }
            Item::Table(table)
        }
        // A list of tables is written as `[[name]]`, and any other list stays on its line.
        other => match toml_edit::value(inline(other)).into_array_of_tables() {
            Ok(tables) => Item::ArrayOfTables(tables),
            Err(plain) => plain,
        },
    }
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, field)| (key, inline(field))).collect(),
        Value::Array(items) => items.iter().map(inline).collect(),
        Value::String(text) => text.into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64().unwrap_or_default().into(),
        },
        // TOML has no null.
        Value::Null => "".into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::Syntax::Toml;

    #[test]
    fn an_item_joins_a_list_however_its_table_is_written_and_comes_out_again() {
        let keys = ["sandbox", "roots"];
        for (text, at) in [
            ("", "0"),
            ("# Mine\r\nmodel  = 'x'\r\n", "0"),
            ("sandbox.tmp = true\n\n[other]\na = 1\n", "0"),
            ("[sandbox]\nroots = [\n  '/a', # why\n]\n", "1"),
            ("sandbox = { roots = ['/a'] }\n", "1"),
        ] {
            let added = Toml.push(text, &keys, &json!("/it's \"ours\"")).unwrap();
            let own = [keys[0], keys[1], at];
            assert_eq!(Toml.get(&added, &own).unwrap(), "/it's \"ours\"");
            assert_eq!(Toml.unset(&added, &own).unwrap(), text);
        }
    }

    #[test]
    fn objects_become_tables() {
        let server = json!({"command": "floppy", "tools": {"now": {"mode": "approve"}}});
        let text = Toml.set("", &["servers", "floppy"], &server).unwrap();
        let text = Toml.push(&text, &["skills"], &json!({"on": false})).unwrap();
        assert_eq!(
            text,
            "[servers.floppy]\ncommand = \"floppy\"\n\n[servers.floppy.tools.now]\nmode = \"approve\"\n\n[[skills]]\non = false\n"
        );
    }

    #[test]
    fn a_value_of_another_kind_is_named_and_not_overwritten() {
        let error = Toml.set("servers = 3\n", &["servers", "floppy"], &json!(1)).unwrap_err();
        assert_eq!(error.to_string(), "`servers` is not of the kind that the host expects");
    }
}
