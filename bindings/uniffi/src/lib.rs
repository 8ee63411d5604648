//! kmanifest for Kotlin, Swift and Ruby: `cargo xtask uniffi` builds it and writes their sources.

#![expect(
    clippy::result_large_err,
    reason = "errors are copied across the border, and a box would not cross"
)]

mod call;
mod client;
mod error;
mod generated;
mod schemas;
mod values;

uniffi::setup_scaffolding!("kmanifest");
