//! A file that a kustomization uses, when it is checked without its build.

use std::path::Path as FilePath;
use std::sync::Arc;

use super::survey::Resource;
use super::{NEARBY, Plan, traced};
use crate::diagnostic::Code;
use crate::manifest::{Build, Completeness, Entry, Manifest};
use crate::repository::files::Files;

/// The parts of objects that a file has, if a kustomization in its folder or just above uses it as a patch.
pub(in crate::repository) fn as_patch(files: &Files, file: &FilePath) -> Option<Vec<Manifest>> {
    let name = files.name(file);
    let mut folders =
        file.ancestors().skip(1).take(NEARBY).filter(|folder| files.kustomization_in(folder).is_some());
    let owner = folders.find(|folder| {
        let kustomizations = Plan::of_folder(files, folder).survey.kustomizations;
        kustomizations.iter().flat_map(|it| &it.patches).any(|patch| patch.document.file() == Some(&name))
    })?;
    let build = Arc::new(Build { name: files.build_name(owner).into(), parent: None });
    Some(Plan::of_patch(files, file).sources(&build)).filter(|objects| !objects.is_empty())
}

/// Marks the objects of a file that a kustomization uses as incomplete. What is no object may be a JSON patch or
/// the input of a generator, and is left out.
pub fn as_parts(entries: Vec<Entry>) -> Vec<Entry> {
    let build = Arc::new(Build { name: "".into(), parent: None });
    let as_part = |entry| match entry {
        Entry::Object(manifest) if manifest.is_for_another_tool() => None,
        Entry::Object(manifest) => {
            let alone = Resource { document: Arc::new(manifest.clone()), generated: None, chain: Vec::new() };
            Some(Entry::Object(traced(manifest, &alone, &build, Completeness::Unpatched)))
        }
        Entry::Broken { diagnostic, .. }
            if diagnostic.fix.is_none()
                && matches!(
                    diagnostic.code,
                    Code::NotAManifest | Code::MissingType | Code::UnrenderedTemplate
                ) =>
        {
            None
        }
        other => Some(other),
    };
    entries.into_iter().filter_map(as_part).collect()
}
