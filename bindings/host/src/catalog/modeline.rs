//! Finds out where a `# yaml-language-server: $schema=` line leads, and whether it may be followed.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kmanifest::schema::catalog::{is_above_content, modeline};

use super::reach::origin;
use super::wanted::Document;
use crate::Source;

/// How much of a file is searched for a line above its first `---`.
const HEAD_BYTES: u64 = 8 << 10;
const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Url(String),
    File(PathBuf),
    /// The address as it may be shown, and the reason.
    Refused(String, &'static str),
}

impl Target {
    /// `None` if the document names no schema that could be an object's. `files` are those of the whole input.
    pub(super) fn of(document: &Document, files: &BTreeSet<Arc<str>>) -> Option<Self> {
        let file = document.place.file.as_deref().map(Path::new).filter(|file| file.is_file());
        let address =
            document.modeline.clone().or_else(|| above_first_document(file?, document.place.line))?;
        if let Source::Url(url) = Source::parse(&address) {
            // It describes tools' own files, such as kustomizations, and no kinds.
            let is_store = origin(&url).is_some_and(|(server, _)| server.ends_with(".schemastore.org"));
            return (!is_store).then_some(Self::Url(url));
        }
        if address.contains("://") {
            return Some(Self::Refused(
                crate::url::without_secrets(&address),
                "it is not an `http` or `https` URL",
            ));
        }
        let folder = file?.canonicalize().ok()?.parent()?.to_owned();
        let has_extension =
            |path: &Path| path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known));
        let is_allowed = |path: &PathBuf| has_extension(path) && path.starts_with(boundary(&folder, files));
        // One reason for all, which does not tell whether a file outside exists.
        let reason = "it is not a relative path of a JSON or YAML file in the repository";
        let is_relative = !Path::new(&address).has_root() && !address.contains(':');
        let path = is_relative.then(|| folder.join(&address).canonicalize().ok()).flatten();
        Some(path.filter(is_allowed).map_or(Self::Refused(address, reason), Self::File))
    }
}

/// Editors apply such a line to the document after it, but it is no part of that document's text.
fn above_first_document(file: &Path, first_line: usize) -> Option<String> {
    let count = first_line.checked_sub(1).filter(|count| (1..HEAD_BYTES as usize).contains(count))?;
    let mut bytes = Vec::new();
    File::open(file).ok()?.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    let head = String::from_utf8_lossy(&bytes);
    let above: Vec<_> = head.trim_start_matches('\u{FEFF}').lines().take(count).collect();
    let is_first = above.len() == count && above.iter().all(|line| is_above_content(line));
    modeline(&above.join("\n")).filter(|_| is_first).map(str::to_owned)
}

/// The repository that holds a folder. Outside one, the working folder, or else the one that holds the whole input.
fn boundary(folder: &Path, files: &BTreeSet<Arc<str>>) -> PathBuf {
    let working =
        || std::env::current_dir().and_then(|it| it.canonicalize()).ok().filter(|it| it.parent().is_some());
    let of_input = || {
        // In sorted order, the first and the last have the least in common.
        let ends = [files.first(), files.last()].into_iter().flatten();
        let ends: Vec<_> = ends.filter_map(|file| Path::new(&**file).parent()?.canonicalize().ok()).collect();
        folder
            .ancestors()
            .find(|outer| ends.iter().all(|end| end.starts_with(outer)))
            .unwrap_or(folder)
            .to_owned()
    };
    let repository = folder.ancestors().find(|outer| outer.join(".git").exists()).map(Path::to_owned);
    repository.or_else(|| working().filter(|working| folder.starts_with(working))).unwrap_or_else(of_input)
}
