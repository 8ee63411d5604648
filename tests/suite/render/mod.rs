//! Rendering Compositions.

mod functions;
