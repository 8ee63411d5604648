//! Rendering Compositions.
