//! Runs the Rust examples of the manual as doctests.
#![cfg_attr(doctest, doc = include_str!("../docs/authentication.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/drift.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/fingerprints.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/rust.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/clusters.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/state.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/in-memory.md"))]
