//! Decides which kustomizations to build, and in what order. A Flux Kustomization builds a folder in its own way, and is
//! often itself the output of a build, so they are found round by round.

mod sources;
mod spec;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{Content, Files};
use super::is_kustomization;
use super::kustomize::Plan;
use super::outcome::Entries;
use crate::diagnostic::Code;
use crate::manifest::{Build, Manifest};
use spec::FluxKustomization;

/// Flux's objects, and the ConfigMaps that hold their variables, are in no larger file.
const MOST_SCANNED_BYTES: u64 = 1 << 20;
/// Kustomizations that patch each other could ask for ever new builds.
const MOST_ROUNDS: usize = 32;

struct Wanted {
    plan: Plan,
    flux: Option<FluxKustomization>,
    /// The file whose use by another build makes this one needless: the kustomization's own, or that of the Flux
    /// Kustomization as it is written. `None` if a build asked for it.
    written_in: Option<PathBuf>,
}

pub(super) fn build_kustomizations(files: &Files, used: &mut HashSet<PathBuf>, entries: &mut Entries) {
    let folders = files.folders_with(is_kustomization);
    let others = sources::of_other_repositories(files);
    let mut waiting = written(files, &folders, used, &others);
    let mut asked_for = HashSet::new();
    for _ in 0..MOST_ROUNDS {
        waiting.retain(|wanted| wanted.written_in.as_ref().is_none_or(|file| !used.contains(file)));
        let mut round = take_ready(&mut waiting);
        if round.is_empty() {
            break;
        }
        round.retain(|wanted| wanted.flux.as_ref().is_none_or(|flux| asked_for.insert(flux.identity(files))));
        used.extend(round.iter().flat_map(|wanted| wanted.plan.survey.files.iter().cloned()));
        let known = entries.objects().len();
        build(files, &round, entries);
        let asking = entries.objects()[known..]
            .iter()
            .filter_map(|object| FluxKustomization::of(object, files, &others));
        waiting.extend(asking.map(|flux| Wanted {
            plan: flux.plan(files),
            flux: Some(flux),
            written_in: None,
        }));
    }
    let spare: Vec<_> = files
        .wanted()
        .map(|(_, real)| real)
        .filter(|it| !used.contains(*it) && is_spare_patch(it, &folders, files))
        .collect();
    let as_wanted =
        |file: &&Path| Wanted { plan: Plan::of_spare_patch(files, file), flux: None, written_in: None };
    build(files, &spare.iter().map(as_wanted).collect::<Vec<_>>(), entries);
    used.extend(spare.into_iter().map(Path::to_owned));
}

/// Every kustomization, and every Flux Kustomization as its file has it.
fn written(
    files: &Files,
    folders: &[PathBuf],
    used: &HashSet<PathBuf>,
    others: &HashSet<String>,
) -> Vec<Wanted> {
    let of_folder = |folder: &PathBuf| Wanted {
        plan: Plan::of_folder(files, folder),
        flux: None,
        written_in: files.kustomization_in(folder),
    };
    let mut wanted: Vec<_> = folders.iter().map(of_folder).collect();
    for (file, object) in
        objects_mentioning(files, spec::GROUP).into_iter().filter(|(file, _)| !used.contains(*file))
    {
        let flux = FluxKustomization::of(&object, files, others);
        wanted.extend(flux.map(|flux| Wanted {
            plan: flux.plan(files),
            flux: Some(flux),
            written_in: Some(file.to_owned()),
        }));
    }
    wanted
}

/// Parses only the files that have this word in them.
fn objects_mentioning<'a>(files: &'a Files, word: &str) -> Vec<(&'a Path, Arc<Manifest>)> {
    let may_have_it =
        |bytes: Vec<u8>| bytes.contains(&0) || memchr::memmem::find(&bytes, word.as_bytes()).is_some();
    let mentions =
        |file: &&Path| files.repository.workspace.read(file, MOST_SCANNED_BYTES).is_some_and(may_have_it);
    let objects =
        |file| files.documents(file, Content::Objects).parsed.clone().into_iter().map(move |it| (file, it));
    files.wanted().map(|(_, real)| real).filter(mentions).flat_map(objects).collect()
}

/// Those that no other waiting build would make needless.
fn take_ready(waiting: &mut Vec<Wanted>) -> Vec<Wanted> {
    let has_to_wait = |(position, wanted): (usize, &Wanted)| {
        let Some(file) = &wanted.written_in else { return false };
        let mut others = waiting.iter().enumerate().filter(|(other, _)| *other != position);
        others.any(|(_, other)| other.plan.survey.files.contains(file))
    };
    let mut waits: Vec<_> = waiting.iter().enumerate().map(has_to_wait).collect();
    // In a cycle, the one that covers most goes first.
    let widest = (0..waiting.len())
        .max_by_key(|it| (waiting[*it].plan.survey.files.len(), waiting[*it].flux.is_some()));
    if let Some(widest) = widest.filter(|_| !waits.contains(&false)) {
        waits[widest] = false;
    }
    let mut waits = waits.into_iter();
    waiting.extract_if(.., |_| waits.next() == Some(false)).collect()
}

fn build(files: &Files, round: &[Wanted], entries: &mut Entries) {
    let repository = files.repository;
    let jobs: Vec<_> = round.iter().filter_map(|wanted| wanted.plan.job()).collect();
    let mut results = repository.workspace.run(&jobs).into_iter();
    let mut outputs = Vec::new();
    for Wanted { plan, flux, .. } in round {
        let folder = files.build_name(&plan.folder);
        let name = flux.as_ref().map_or_else(|| folder.clone(), |flux| flux.build_name(&folder));
        let build = Arc::new(Build {
            name: name.into(),
            parent: flux.as_ref().and_then(FluxKustomization::own_build),
        });
        let output = plan.output(files, plan.job().and_then(|_| results.next()), &build);
        outputs.push(output.unwrap_or_else(|findings| {
            let is_moot = |code| {
                plan.is_only_read() && matches!(code, Code::NotBuilt | Code::NotAManifest | Code::MissingType)
            };
            findings.into_iter().filter(|it| !is_moot(it.code)).for_each(|finding| entries.report(finding));
            plan.sources(&build)
        }));
    }
    let needs_sources = round.iter().flat_map(|wanted| &wanted.flux).any(FluxKustomization::reads_variables);
    let in_files = if needs_sources {
        ["ConfigMap", "Secret"].map(|kind| objects_mentioning(files, kind)).concat()
    } else {
        Vec::new()
    };
    let built = entries.objects().iter().chain(outputs.iter().flatten());
    let sources: Vec<_> = built.chain(in_files.iter().map(|(_, object)| &**object)).collect();
    let variables = round.iter().map(|wanted| wanted.flux.as_ref().and_then(|flux| flux.variables(&sources)));
    for (objects, own) in
        variables.collect::<Vec<_>>().into_iter().zip(outputs).map(|(own, objects)| (objects, own))
    {
        let given = Some(repository.variables.clone()).filter(|given| !given.is_empty());
        entries.add(match own.map(|own| own.overridden_by(repository.variables)).or(given) {
            Some(variables) => objects.into_iter().map(|object| variables.fill(object)).collect(),
            None => objects,
        });
    }
}

/// Scaffolds come with patches that are commented out in their kustomization.
fn is_spare_patch(file: &Path, folders: &[PathBuf], files: &Files) -> bool {
    folders.iter().any(|folder| {
        let Some(name) = file.strip_prefix(folder).ok().and_then(Path::to_str) else { return false };
        let is_mentioned = |text: Vec<u8>| {
            let text = String::from_utf8_lossy(&text);
            text.split([' ', '\n', '\r', '"', '\'', '{', '}', '[', ']', ','])
                .any(|word| word.trim_start_matches("./") == name)
        };
        name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| matches!(word, "patch" | "patches"))
            || files.kustomization_in(folder).and_then(|it| files.bytes(&it)).is_some_and(is_mentioned)
    })
}
