//! Runs wasm-bindgen, and lays the module out to compress well.
//!
//! This is no part of the xtask, so that other tasks need not wait for it to compile.

mod reorder;
mod similarity;

use std::fs;
use std::path::Path;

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
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    let written = Path::new(folder).join(format!("{name}_bg.wasm"));
    Ok(fs::write(&written, reorder::for_compression(&fs::read(&written)?)?)?)
}
