//! Completion, hover and explanations.
//!
//! They give descriptions only from schemas that keep them: see [`Schemas::keeping_descriptions`].
//!
//! ```
//! use kmanifest::diagnostic::ColumnUnit;
//! use kmanifest::editor::{Cursor, complete, explain};
//! use kmanifest::schema::Schemas;
//!
//! let schemas = Schemas::default();
//! assert_eq!(explain("deploy.spec.replicas", None, &schemas)?.default, 1);
//!
//! let text = "apiVersion: v1\nkind: Pod\nspec:\n  cont";
//! let menu = complete(text, Cursor::new(4, 7, ColumnUnit::Characters), &schemas);
//! assert_eq!(menu[0].edit.text, "containers:");
//! # Ok::<(), kmanifest::Error>(())
//! ```
//!
//! [`Schemas::keeping_descriptions`]: crate::schema::Schemas::keeping_descriptions

// `outline` finds the entry at the cursor, `document` its `place` in a schema, and `facts` what is known of that.
mod answers;
mod complete;
mod cursor;
mod defaults;
mod display;
mod document;
mod explain;
mod facts;
mod hover;
mod insertion;
mod kind_names;
mod kinds;
mod outline;
mod place;

pub use answers::{Completion, CompletionKind, ExplainedField, Explanation, Hover};
pub use complete::complete;
pub use cursor::Cursor;
pub use explain::explain;
pub use hover::hover;
#[doc(hidden)]
pub use kind_names::kind_named;
