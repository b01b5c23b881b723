//! Edits a host's settings file, and keeps its other values, its comments and its layout.
//!
//! **Internal.** This Rust interface is not stable.
//!
//! A value is named by the keys that lead to it. In a list, the key is an index such as `"0"`.
//!
//! ```
//! use floppy_settings::Syntax;
//!
//! let before = "{\n  \"model\": \"x\" // mine\n}\n";
//! let keys = ["mcpServers", "floppy", "command"];
//! let after = Syntax::Json.set(before, &keys, &"floppy".into())?;
//! assert_eq!(Syntax::Json.get(&after, &keys)?, "floppy");
//! assert_eq!(Syntax::Json.unset(&after, &keys)?, before);
//! # Ok::<(), floppy_settings::Error>(())
//! ```

mod json;
mod surrogates;
mod toml;

use serde_json::Value;
pub use surrogates::without_lone_surrogates;

/// Why a settings file cannot be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The parser's message, which names the line.
    #[error("{0}")]
    Syntax(String),
    /// The file is JSON, but not an object.
    #[error("it is not a JSON object")]
    NotAnObject,
    /// The value under these keys cannot hold what is to go into it.
    #[error("`{0}` is not of the kind that the host expects")]
    WrongKind(String),
}

impl Error {
    fn wrong_kind(keys: &[&str]) -> Self {
        Self::WrongKind(keys.join("."))
    }
}

/// The language of a settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// JSON, which may have comments and trailing commas.
    Json,
    /// TOML.
    Toml,
}

impl Syntax {
    /// The value under `keys`, or null if there is none.
    pub fn get(self, text: &str, keys: &[&str]) -> Result<Value, Error> {
        let mut value = match self {
            Self::Json => json::read(text)?,
            Self::Toml => toml::read(text)?,
        };
        for key in keys {
            let below = match &mut value {
                Value::Array(items) => key.parse().ok().and_then(|at: usize| items.get_mut(at)),
                other => other.get_mut(key),
            };
            value = below.map(Value::take).unwrap_or_default();
        }
        Ok(value)
    }

    /// Puts `value` under `keys`, in the place of the old value if there is one.
    pub fn set(self, text: &str, keys: &[&str], value: &Value) -> Result<String, Error> {
        if self.get(text, keys)? == *value {
            return Ok(text.to_owned());
        }
        match self {
            Self::Json => json::set(text, keys, value),
            Self::Toml => toml::set(text, keys, value),
        }
    }

    /// Adds `item` to the end of the list under `keys`, and starts the list if there is none.
    pub fn push(self, text: &str, keys: &[&str], item: &Value) -> Result<String, Error> {
        if self.get(text, keys)?.is_null() {
            return self.set(text, keys, &Value::Array(vec![item.clone()]));
        }
        match self {
            Self::Json => json::push(text, keys, item),
            Self::Toml => toml::push(text, keys, item),
        }
    }

    /// Takes out the value under `keys`, and each table or list that this leaves empty.
    pub fn unset(self, text: &str, keys: &[&str]) -> Result<String, Error> {
        if self.get(text, keys)?.is_null() {
            return Ok(text.to_owned());
        }
        match self {
            Self::Json => json::unset(text, keys),
            Self::Toml => toml::unset(text, keys),
        }
    }
}
