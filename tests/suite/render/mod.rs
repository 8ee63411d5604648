//! Rendering Compositions.

mod documents;
mod failures;
mod functions;
mod recorded;
mod requests;
mod stage;
mod templates;
