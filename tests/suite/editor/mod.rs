//! Completion, hover and explanations.
