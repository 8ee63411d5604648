//! Loads manifests as kubectl would, keeping the place of every value.
//!
//! ```
//! use kmanifest::manifest::{LoadOptions, load};
//! use kmanifest::schema::Schemas;
//!
//! let text = "
//! apiVersion: v1
//! kind: ConfigMapList
//! items:
//! - metadata: {name: prices}
//! ";
//! let mut options = LoadOptions::default();
//! options.namespace = Some("shop".into());
//! let manifests = load(text, &options, &Schemas::default()).into_manifests()?;
//! assert_eq!(manifests[0].id().to_string(), "ConfigMap shop/prices");
//! assert_eq!(manifests[0].id().line, Some(5));
//! # Ok::<(), kmanifest::Error>(())
//! ```

#[cfg_attr(not(feature = "validate"), allow(dead_code, reason = "only `validate` has builds"))]
mod built;
mod counterparts;
mod flatten;
mod id;
mod input;
mod loaded;
#[cfg(feature = "fast-yaml")]
mod long_list;
mod object;
#[cfg(feature = "validate")]
mod other_tools;
mod parameters;
mod parsing;
#[cfg(feature = "validate")]
mod preview;
mod reader;

pub use built::Building;
#[cfg(feature = "validate")]
pub(crate) use built::{Build, Built, Completeness, Trace};
#[cfg(feature = "validate")]
pub(crate) use counterparts::Counterpart;
pub(crate) use counterparts::{Counterparts, Occurrence};
#[doc(hidden)]
pub use flatten::MOST_REFUSALS;
pub(crate) use flatten::is_list;
pub use id::ObjectId;
pub use input::Input;
pub use loaded::{Entry, Loaded};
#[cfg(feature = "fast-yaml")]
#[doc(hidden)]
pub use long_list::{Cut, LongList};
pub use object::Manifest;
pub use parameters::LoadOptions;
#[doc(hidden)]
pub use parsing::Parsing;
#[doc(hidden)]
pub use reader::{RawDocument, Reader};

use crate::schema::Schemas;

/// Loads one input. A broken document becomes an [`Entry::Broken`], and the others still load.
///
/// `schemas` tells which kinds are cluster-scoped, and so get no namespace from `options`.
pub fn load(input: impl Into<Input>, options: &LoadOptions, schemas: &Schemas) -> Loaded {
    load_all([input.into()], options, schemas)
}

/// Loads several inputs in order. With none at all, the parameters in `options` make one object.
pub fn load_all(inputs: impl IntoIterator<Item = Input>, options: &LoadOptions, schemas: &Schemas) -> Loaded {
    let mut inputs: Vec<_> = inputs.into_iter().collect();
    if inputs.is_empty() && options.kind.is_some() {
        inputs.push(serde_json::json!({}).into());
    }
    let entries = if inputs.len() > 1 { Input::entries_among_others } else { Input::entries };
    let mut loaded: Loaded = inputs.into_iter().flat_map(|input| entries(input, options)).collect();
    loaded.assign_namespaces(options, schemas);
    loaded
}
