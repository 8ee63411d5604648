//! Rendering Compositions.

mod functions;
mod documents;
mod failures;
mod recorded;
mod requests;
mod stage;
