//! Every fuzz target: it runs the check of its own name.
#![no_main]

#[path = "../suite/fuzz/checks.rs"]
mod checks;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (_, check) = checks::CHECKS.into_iter().find(|(name, _)| *name == env!("CARGO_BIN_NAME")).unwrap();
    check(bytes);
});
