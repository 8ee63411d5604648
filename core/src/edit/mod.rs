//! Changes objects in their files.
