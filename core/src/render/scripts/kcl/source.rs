//! Where a program's code and its dependencies are.

use std::collections::BTreeMap;

use serde::Serialize;

use super::input::{Input, fault};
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
    let mut declared: Vec<_> = entries(&input.dependencies, "").map(|it| (it, ".", "dependencies")).collect();
    match &local {
        None => (program.files, program.code) = (vec![INLINE.to_owned()], Some(input.source.clone())),
        Some(listing) => {
            program.files = files(listing);
            declared.extend(
                entries(&listing.kcl_mod, "[dependencies]").map(|it| (it, listing.path.as_str(), "source")),
            );
            if program.files.is_empty() {
                return Err(fault("source", format!("{} has no `.k` file", quote(&listing.path))).into());
            }
        }
    }
    for ((name, value), base, field) in declared {
        let package = name.replace('-', "_");
        if program.packages.contains_key(&package) {
            continue;
        }
        let Some(path) = local_path(value) else {
            for (package, path) in remote::fetch(scripts, field, name, &format!("{name} = {value}")).await? {
                program.packages.entry(package).or_insert(path);
            }
            continue;
        };
        let path = if path.starts_with('/') { path.to_owned() } else { format!("{base}/{path}") };
        program.packages.insert(package, scripts.list(&path).await?.path);
    }
    Ok(program)
}

/// The `entries` of the module's profile, or else all its files but the tests.
fn files(listing: &Listing) -> Vec<String> {
    if !listing.is_folder {
        return vec![listing.path.clone()];
    }
    let profile = listing.kcl_mod.split_once("[profile]").map_or("", |(_, rest)| rest);
    let list = profile.split_once("entries").and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default();
    let mut names: Vec<_> = strings(list).collect();
    if names.is_empty() {
        names.extend(
            listing
                .names
                .iter()
                .map(String::as_str)
                .filter(|it| it.ends_with(".k") && !it.ends_with("_test.k")),
        );
    }
    names.into_iter().map(|name| format!("{}/{name}", listing.path)).collect()
}

/// The `name = value` lines under a header of TOML, or before the first header.
fn entries<'a>(toml: &'a str, header: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let lines = toml.lines().map(str::trim).skip_while(move |line| !line.starts_with(header));
    let lines = lines.skip(usize::from(!header.is_empty())).take_while(|line| !line.starts_with('['));
    let pairs = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
    pairs.map(|(name, value)| (name.trim().trim_matches('"'), value.trim()))
}

/// The path in `{ path = "../models" }`.
fn local_path(value: &str) -> Option<&str> {
    let mut fields = value.strip_prefix('{')?.split(',').filter_map(|field| field.split_once('='));
    strings(fields.find(|(key, _)| key.trim() == "path")?.1).next()
}

fn strings(toml: &str) -> impl Iterator<Item = &str> {
    toml.split(['"', '\'']).skip(1).step_by(2)
}
