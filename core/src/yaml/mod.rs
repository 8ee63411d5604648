//! YAML and JSON as kubectl reads them, and YAML that every common reader reads back.
//!
//! ```
//! use kmanifest::yaml;
//! use serde_json::json;
//!
//! assert_eq!(yaml::read("mode: 0644\nfast: yes")?, [json!({"mode": 420, "fast": true})]);
//! assert_eq!(yaml::write(&json!({"country": "NO"})), "country: \"NO\"\n");
//! # Ok::<(), kmanifest::Error>(())
//! ```

// Bytes pass through `transcode` and `split` into chunks; `events` or `json` turn a chunk into a `tape`;
// `build` makes its values and, only when a position is asked for, `spans` makes their places.
// `fast` goes from most chunks straight to their value, and `items` cuts a long List into a chunk for each item.
mod brackets;
mod build;
mod chunk;
mod events;
#[cfg(feature = "fast-yaml")]
mod fast;
#[cfg(feature = "fast-yaml")]
mod items;
mod joined;
mod json;
#[cfg(feature = "template")]
mod layout;
mod leniency;
mod limits;
mod line_breaks;
mod outline;
#[cfg(feature = "validate")]
mod rewrite;
#[cfg(feature = "validate")]
mod saved;
mod scalar;
mod spans;
mod split;
mod syntax_error;
mod tape;
mod transcode;
mod write;

use serde_json::Value;

use crate::diagnostic::{ColumnUnit, Error};

#[cfg(feature = "fast-yaml")]
#[doc(hidden)]
pub use chunk::readers_agree;
pub(crate) use chunk::{Chunk, Document, Origin};
#[cfg(feature = "fast-yaml")]
pub(crate) use items::Items;
#[cfg(feature = "template")]
pub(crate) use layout::{Form, Part, layout};
pub use limits::Limits;
pub(crate) use outline::{Outline, outline, quick_value};
#[cfg(any(feature = "render", feature = "template"))]
pub(crate) use scalar::is_text_when_plain;
pub(crate) use scalar::number_from_float;
pub(crate) use spans::{Children, Spans};
pub(crate) use split::Splitter;
#[cfg(any(feature = "template", feature = "validate"))]
pub(crate) use transcode::decode_text;
#[cfg(feature = "template")]
pub(crate) use write::{LONGEST_SIMPLE_KEY, is_printable, write_inline, write_node};
pub use write::{write, write_all};
#[cfg(feature = "validate")]
pub(crate) use {
    outline::quick_count,
    rewrite::{Intent, Mismatch, Octals, Splice, Written},
    saved::with_edits,
};

/// Reads every document of a YAML or JSON text as plain data, leaving out empty ones.
///
/// To read manifests, with positions and a finding for each broken document, use [`crate::manifest::load`].
pub fn read(text: &str) -> Result<Vec<Value>, Error> {
    let mut splitter = Splitter::new(None, Limits::default());
    let mut chunks = splitter.push(text.as_bytes());
    chunks.extend(splitter.finish());
    let documents = chunks.into_iter().flat_map(|chunk| chunk.parse(ColumnUnit::default()));
    documents
        .map(|document| document.map(|parsed| parsed.value.into_value()).map_err(|fault| (*fault).into()))
        .collect()
}
