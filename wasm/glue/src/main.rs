//! Runs wasm-bindgen, as a library, so that `Cargo.lock` pins its version.
//!
//! This is no part of the xtask, so that other tasks need not wait for it to compile.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else { bail!("expected MODULE FOLDER NAME") };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(false)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .generate(folder)
}
