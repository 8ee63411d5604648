//! Edits that keep the file.
