//! One syntax for the places in an object: redaction rules, ignore rules and messages.
//!
//! ```
//! use kmanifest::path::Path;
//! use serde_json::json;
//!
//! let pod = json!({"spec": {"containers": [{"name": "log"}, {"name": "app", "image": "shop:2"}]}});
//! let image: Path = "spec.containers[name=app].image".parse()?;
//! assert_eq!(image.get(&pod), Some(&json!("shop:2")));
//! assert_eq!(image.select(&pod)[0].to_string(), "spec.containers[1].image");
//! # Ok::<(), kmanifest::path::PathError>(())
//! ```

mod parse;
mod rule;
mod select;
mod trail;

use std::fmt::{self, Write};

use serde_json::Value;

pub use parse::PathError;
pub use rule::PathRule;
pub(crate) use trail::Trail;

/// A place in an object or, with wildcards, a set of places.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(Vec<Segment>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Segment {
    Key(String),
    Index(usize),
    /// The list items whose fields have these values, compared as text.
    Where(Vec<(String, String)>),
    EveryKey,
    EveryItem,
}

impl Path {
    /// The whole object, written `.`.
    pub fn root() -> Self {
        Self::default()
    }

    /// This path, one key further.
    #[must_use]
    pub fn key(&self, key: impl Into<String>) -> Self {
        self.with(Segment::Key(key.into()))
    }

    /// This path, one list position further.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.with(Segment::Index(index))
    }

    pub(crate) fn of_keys(keys: &[&str]) -> Self {
        keys.iter().map(|key| Segment::Key((*key).to_owned())).collect()
    }

    pub(crate) fn with(&self, segment: Segment) -> Self {
        self.0.iter().cloned().chain([segment]).collect()
    }

    pub(crate) fn join(&self, rest: &Self) -> Self {
        self.0.iter().chain(&rest.0).cloned().collect()
    }

    pub(crate) fn push(&mut self, segment: Segment) {
        self.0.push(segment);
    }

    pub(crate) fn pop(&mut self) -> Option<Segment> {
        self.0.pop()
    }

    pub(crate) fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_root() {
            return out.write_char('.');
        }
        for (position, segment) in self.0.iter().enumerate() {
            let dot = if position == 0 { "" } else { "." };
            match segment {
                Segment::Key(key) if is_bare(key, "") => write!(out, "{dot}{key}")?,
                Segment::Key(key) => write!(out, "[{}]", Value::from(key.as_str()))?,
                Segment::Index(index) => write!(out, "[{index}]")?,
                Segment::EveryKey => write!(out, "{dot}*")?,
                Segment::EveryItem => out.write_str("[*]")?,
                Segment::Where(fields) => {
                    let tests: Vec<_> = fields
                        .iter()
                        .map(|(field, value)| format!("{}={}", word(field), word(value)))
                        .collect();
                    write!(out, "[{}]", tests.join(","))?;
                }
            }
        }
        Ok(())
    }
}

fn is_bare(text: &str, also: &str) -> bool {
    !matches!(text, "" | "$")
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-$".contains(c) || also.contains(c))
}

fn word(text: &str) -> String {
    if is_bare(text, "./:") { text.to_owned() } else { Value::from(text).to_string() }
}

/// Gives a type that has `Display` and `FromStr` its text as its serialised form.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        #[cfg(feature = "describe")]
        impl schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                String::json_schema(generator)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

serde_as_text!(Path);
serde_as_text!(PathRule);
