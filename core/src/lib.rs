//! Reads, checks, masks, merges and compares Kubernetes manifests, with no I/O.

#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "api"),
    allow(dead_code, unused_imports, reason = "`api` uses a little of each module")
)]
#![warn(
    clippy::expect_used,
    clippy::panic,
    clippy::print_stderr,
    clippy::print_stdout,
    clippy::unreachable,
    clippy::unwrap_used
)]

// A module depends only on those in the groups above it. ARCHITECTURE.md has the order, which a test enforces.
mod gostd;
pub mod path;

mod object;

pub mod diagnostic;
#[cfg(feature = "validate")]
mod format;

#[cfg(feature = "query")]
pub mod query;
pub mod yaml;

pub mod schema;

#[cfg(feature = "validate")]
mod cel;
pub mod manifest;

pub mod redact;
#[cfg(feature = "template")]
pub mod template;

#[cfg(feature = "validate")]
#[doc(hidden)]
pub mod repository;

pub mod merge;

mod stored;

#[cfg(feature = "validate")]
mod server;

#[cfg(feature = "validate")]
mod admission;

pub mod drift;
#[cfg(feature = "cluster")]
pub mod readiness;
#[cfg(feature = "validate")]
pub mod validate;

#[cfg(feature = "validate")]
pub mod edit;
#[cfg(feature = "validate")]
pub mod editor;

#[cfg(feature = "cluster")]
pub mod cluster;

#[cfg(feature = "render")]
pub mod render;

#[cfg(feature = "api")]
#[doc(hidden)]
pub mod api;

pub use diagnostic::{Code, Diagnostic, Error, Severity};
