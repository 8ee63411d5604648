//! What can be loaded: text, bytes or an object.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::{Entry, LoadOptions, Manifest, Parsing, RawDocument, Reader};
use crate::diagnostic::{Code, Diagnostic};
use crate::yaml::number_from_float;

/// Small enough that a large text is never held twice.
const BLOCK_BYTES: usize = 1 << 20;

/// YAML or JSON as text or bytes, or an object or a list of objects.
#[derive(Clone)]
pub struct Input {
    content: Content,
    name: Option<Arc<str>>,
}

#[derive(Clone)]
enum Content {
    Bytes(Vec<u8>),
    Value(Value),
}

impl Input {
    /// Sets the file name that findings show.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub(crate) fn entries(self, options: &LoadOptions) -> Vec<Entry> {
        self.read(options, Parsing::Manifests)
    }

    /// Beside other inputs, a text with no objects would go unnoticed without a note.
    pub(super) fn entries_among_others(self, options: &LoadOptions) -> Vec<Entry> {
        let (name, is_text) = (self.name.clone(), matches!(self.content, Content::Bytes(_)));
        let mut entries = self.entries(options);
        if is_text {
            Entry::note_if_empty(&mut entries, name.as_deref());
        }
        entries
    }

    /// Each document as plain data, for what is no whole object, such as a patch.
    #[cfg(any(feature = "template", feature = "validate"))]
    pub(crate) fn data(self, options: &LoadOptions) -> Vec<Entry> {
        self.read(options, Parsing::Data)
    }

    pub(crate) fn read(self, options: &LoadOptions, parsing: Parsing) -> Vec<Entry> {
        match self.content {
            Content::Bytes(bytes) => {
                let (mut reader, mut entries) = (Reader::new(self.name.as_deref(), options), Vec::new());
                let mut add = |document| entries.extend(parse(document, parsing, options));
                bytes.chunks(BLOCK_BYTES).flat_map(|block| reader.push(block)).for_each(&mut add);
                reader.finish().into_iter().for_each(add);
                entries
            }
            Content::Value(mut value) => {
                let fits = normalize(&mut value, options.limits.depth());
                let manifest = Manifest { file: self.name, ..value.into() };
                if fits {
                    return parsing.entries(manifest, None, options);
                }
                let fault = Diagnostic::error(Code::LimitExceeded, options.limits.too_deep());
                vec![Entry::broken(manifest.place(fault))]
            }
        }
    }
}

fn parse(document: RawDocument, parsing: Parsing, options: &LoadOptions) -> Vec<Entry> {
    #[cfg(feature = "fast-yaml")]
    let document = match document.cut(parsing, options) {
        super::Cut::List(list) if list.all_items().all(|item| list.obstacle_in(item).is_none()) => {
            return list.all_items().flat_map(|item| item.parse(parsing, options)).collect();
        }
        super::Cut::List(list) => list.into_whole(),
        super::Cut::Whole(document) => document,
    };
    document.parse(parsing, options)
}

/// Gives numbers the form that they would have if read from text. False if the value is too deep.
fn normalize(value: &mut Value, levels: usize) -> bool {
    match value {
        Value::Array(items) => levels > 0 && items.iter_mut().all(|item| normalize(item, levels - 1)),
        Value::Object(map) => levels > 0 && map.values_mut().all(|field| normalize(field, levels - 1)),
        Value::Number(number) if !number.is_i64() => {
            if let Some(normal) = number.as_f64().and_then(number_from_float) {
                *number = normal;
            }
            true
        }
        _ => true,
    }
}

impl From<Vec<u8>> for Input {
    fn from(bytes: Vec<u8>) -> Self {
        Self { content: Content::Bytes(bytes), name: None }
    }
}

impl From<Value> for Input {
    fn from(value: Value) -> Self {
        Self { content: Content::Value(value), name: None }
    }
}

impl From<&[u8]> for Input {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<String> for Input {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

/// Leaves the content out, since it may hold secrets.
impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
