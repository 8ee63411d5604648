//! Where a program's code and its dependencies are.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use super::input::{Input, fault};
use super::module::{Dependency, Module, Origin, inline_dependencies};
use super::remote;
use crate::diagnostic::quote;
use crate::render::InputError;
use crate::render::scripts::interpreter::Listing;
use crate::render::scripts::{Scripts, Stop};

/// The file name under which inline code is compiled.
pub(super) const INLINE: &str = "kmanifest-inline-source.k";

#[derive(Default, Serialize)]
pub(super) struct Program {
    files: Vec<String>,
    /// The text of the one file, if it is inline.
    code: Option<String>,
    /// The folder of each package that it may import.
    packages: BTreeMap<String, String>,
}

impl Program {
    /// For a fault that has no line.
    pub(super) fn place(&self) -> InputError {
        let file = self.files.first().filter(|_| self.code.is_none()).cloned();
        InputError { file, ..fault("source", "") }
    }
}

pub(super) async fn find(scripts: &Scripts, input: &Input, folder: Option<Listing>) -> Result<Program, Stop> {
    let (source, copies) = (input.source.as_str(), &scripts.options.kcl_sources);
    let local = if folder.is_some() {
        folder
    } else if let Some(copy) = copies.get(source).or_else(|| copies.get(&remote::address(source))) {
        Some(scripts.list(copy).await?)
    } else if remote::is_remote(source) {
        Some(scripts.list(&remote::source(scripts, source).await?).await?)
    } else if source.starts_with(['.', '/']) {
        Some(scripts.list(source.trim_end()).await?)
    } else {
        None
    };

    let mut program = Program::default();
    // Also those that only another dependency declares.
    for (name, copy) in copies.iter().filter(|(name, _)| !name.contains(['/', ':'])) {
        program.packages.insert(name.replace('-', "_"), scripts.list(copy).await?.path);
    }
    let mut declared = VecDeque::from(inline_dependencies(&input.dependencies)?);
    match &local {
        None => (program.files, program.code) = (vec![INLINE.to_owned()], Some(input.source.clone())),
        Some(listing) => {
            let module = Module::of(listing, "source")?;
            program.files = files(listing, &module.entries);
            declared.extend(module.dependencies);
            if program.files.is_empty() {
                return Err(fault("source", format!("{} has no `.k` file", quote(&listing.path))).into());
            }
        }
    }
    while let Some(Dependency { name, field, origin }) = declared.pop_front() {
        let package = name.replace('-', "_");
        match origin {
            _ if program.packages.contains_key(&package) => {}
            Origin::Folder(path) => {
                let folder = scripts.list(&path).await?;
                declared.extend(Module::of(&folder, field)?.dependencies);
                program.packages.insert(package, folder.path);
            }
            Origin::Remote(value) => {
                let line = format!("{name} = {value}");
                for (package, path) in remote::fetch(scripts, field, &name, &line).await? {
                    program.packages.entry(package).or_insert(path);
                }
            }
        }
    }
    Ok(program)
}

/// The `entries` of the module's profile, or else all its files but the tests.
fn files(listing: &Listing, entries: &[String]) -> Vec<String> {
    if !listing.is_folder {
        return vec![listing.path.clone()];
    }
    let is_code = |name: &&String| name.ends_with(".k") && !name.ends_with("_test.k");
    let names: Vec<_> = match entries {
        [] => listing.names.iter().filter(is_code).collect(),
        entries => entries.iter().collect(),
    };
    names.into_iter().map(|name| format!("{}/{name}", listing.path)).collect()
}
