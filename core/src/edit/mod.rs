//! Changes objects in their file, and keeps its comments, order, quoting, anchors, line ends and encoding.
//!
//! ```
//! use kmanifest::edit::{Change, EditOptions, edit};
//! use kmanifest::schema::Schemas;
//!
//! let file = "kind: ConfigMap\ndata:\n  port: '80'  # of the shop\n";
//! let change = Change::Set("data.port".parse()?, "8080".into());
//! let edited = edit(file.as_bytes(), &[change], &EditOptions::default(), &Schemas::default())?;
//! assert_eq!(edited.content, b"kind: ConfigMap\ndata:\n  port: '8080'  # of the shop\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod file;
mod final_block;
mod fixes;
mod objects;
mod targets;
mod typing;

use serde::Deserialize;
use serde_json::Value;

use crate::diagnostic::{Diagnostic, Error};
use crate::manifest::{Manifest, ObjectId};
use crate::merge::PatchType;
use crate::path::{PathRule, Segment};
use crate::schema::Schemas;
use crate::yaml::{Intent, Octals, Written};
use file::File;
use objects::Objects;

pub use fixes::apply_fixes;

/// One thing to do to an object.
#[derive(Clone)]
#[non_exhaustive]
pub enum Change {
    /// Gives a field a value, and makes the maps that lead to it.
    Set(PathRule, Value),
    /// The same for text as a person typed it, whose type is that of the field.
    SetTyped(PathRule, String),
    /// Removes a field or an item.
    Delete(PathRule),
    /// Applies a patch to the object that it names.
    Patch(Manifest, PatchType),
}

/// Which objects of the file are meant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EditOptions {
    /// Only those of this kind.
    pub kind: Option<String>,
    /// Only those with this name.
    pub name: Option<String>,
    /// Only those that state this namespace.
    pub namespace: Option<String>,
    /// Only those whose labels match, as with `kubectl -l`.
    pub selector: Option<String>,
    /// Lets a change that fits several objects go to all of them.
    pub all: bool,
    /// The name of the file, for findings.
    pub file: Option<String>,
}

/// A file after its changes.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Edited {
    /// The whole file, in the encoding that it had.
    pub content: Vec<u8>,
    /// The objects that are different now, as they were named before.
    pub changed: Vec<ObjectId>,
    /// A path that the schema does not have, or that found nothing to delete.
    pub warnings: Vec<Diagnostic>,
}

/// Makes the changes in order. A document that is no object, such as a chart's values, can be changed too.
///
/// # Errors
/// The file is broken or encrypted, a change fits no object or several, or the result would read as anything
/// else than the changed objects, as it may through an anchor.
pub fn edit(
    file: &[u8],
    changes: &[Change],
    options: &EditOptions,
    schemas: &Schemas,
) -> Result<Edited, Error> {
    let name_file =
        |found: Diagnostic| Diagnostic { file: found.file.or_else(|| options.file.clone()), ..found };
    let edit = || -> Result<Edited, Error> {
        let file = File::read(file, options.file.as_deref())?;
        let mut objects = Objects::pick(&file, options, schemas)?;
        changes.iter().try_for_each(|change| objects.change(change))?;
        let only_sets = changes.iter().all(|change| matches!(change, Change::Set(..) | Change::SetTyped(..)));
        let intent = if only_sets { Intent::SetFields } else { Intent::Other };
        let content = file.rewritten(objects.changed(), intent, &octals_in(changes))?;
        let changed = objects.changed().map(|(place, _)| place.manifest.id()).collect();
        Ok(Edited { content, changed, warnings: objects.warnings.into_iter().map(name_file).collect() })
    };
    edit().map_err(|error| name_file(error.into()).into())
}

fn octals_in(changes: &[Change]) -> Octals {
    let mut octals = Octals::default();
    let mut learn = |text: &str, start| Written::at(text, start).iter().for_each(|given| octals.learn(given));
    for change in changes {
        match change {
            Change::SetTyped(rule, text) => {
                let last = rule.path_for_kind(None).and_then(|path| path.segments().last());
                let key = if let Some(Segment::Key(key)) = last { key.as_str() } else { "" };
                learn(&format!("{{{}: {text}\n}}\n", Value::from(key)), 0);
            }
            Change::Patch(patch, _) => {
                patch.source().into_iter().for_each(|(it, start)| learn(&it.text, start))
            }
            Change::Set(..) | Change::Delete(_) => {}
        }
    }
    octals
}
