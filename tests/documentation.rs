//! Runs the Rust examples of the manual as doctests.
#![cfg_attr(doctest, doc = include_str!("../docs/reference/authentication.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/reference/drift.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/reference/fingerprints.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/languages/rust.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/reference/clusters.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/reference/state.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/reference/in-memory.md"))]
