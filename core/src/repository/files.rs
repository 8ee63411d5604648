//! The files of a repository, each parsed once. They are known by their real paths, and shown by the user's.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{KUSTOMIZATION_FILES, Repository};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::manifest::{Entry, Input, LoadOptions, Manifest};
use crate::yaml::decode_text;

/// A larger source is left to the program that builds it.
const MOST_SOURCE_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub(super) struct Documents {
    pub(super) parsed: Vec<Arc<Manifest>>,
    pub(super) faults: Vec<Diagnostic>,
}

/// What a text is taken to hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Content {
    Objects,
    Data,
}

pub(super) struct Files<'a> {
    pub(super) repository: &'a Repository<'a>,
    /// The real path of the folder.
    pub(super) root: PathBuf,
    /// For each of the repository's files.
    real_paths: Vec<PathBuf>,
    parsed: RefCell<HashMap<(PathBuf, Content), Arc<Documents>>>,
    texts: RefCell<HashMap<PathBuf, Arc<Source>>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(repository: &'a Repository<'a>) -> Self {
        let real = |path: &Path| repository.workspace.real_path(path).unwrap_or_else(|| path.to_owned());
        let real_paths = repository.files.iter().map(|file| real(file)).collect();
        Self {
            repository,
            root: real(repository.folder),
            real_paths,
            parsed: RefCell::default(),
            texts: RefCell::default(),
        }
    }

    /// Each file as it was named, and its real path.
    pub(super) fn wanted(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.repository.files.iter().zip(&self.real_paths).map(|(named, real)| (&**named, &**real))
    }

    /// The real path of each folder that has a file for which `is_marker` holds.
    pub(super) fn folders_with(&self, is_marker: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let markers = self.repository.files.iter().filter(|file| is_marker(file));
        let mut folders: Vec<_> = markers.filter_map(|file| self.real(file.parent()?)).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    pub(super) fn real(&self, path: &Path) -> Option<PathBuf> {
        self.repository.workspace.real_path(path)
    }

    pub(super) fn kustomization_in(&self, folder: &Path) -> Option<PathBuf> {
        KUSTOMIZATION_FILES.iter().find_map(|name| self.real(&folder.join(name)))
    }

    /// A real path as the user would write it.
    pub(super) fn name(&self, real: &Path) -> String {
        let mut name = self.repository.folder.components().collect::<PathBuf>();
        for step in relative_path(&self.root, real).components() {
            let can_go_up = matches!(name.components().next_back(), Some(Component::Normal(_)));
            match step {
                Component::ParentDir if can_go_up && self.real(&name.join("..")) == self.parent_of(&name) => {
                    name.pop();
                }
                step => name.push(step),
            }
        }
        if name.as_os_str().is_empty() { ".".to_owned() } else { name.display().to_string() }
    }

    pub(super) fn build_name(&self, folder: &Path) -> String {
        without_dot(&self.name(folder)).to_owned()
    }

    /// Differs from where `..` leads if the last step of `path` is a link.
    fn parent_of(&self, path: &Path) -> Option<PathBuf> {
        self.real(&path.parent()?.join("."))
    }

    pub(super) fn bytes(&self, real: &Path) -> Option<Vec<u8>> {
        self.repository.workspace.read(real, MOST_SOURCE_BYTES)
    }

    /// For a file that need not be YAML. It is empty if it cannot be read.
    pub(super) fn text(&self, real: &Path) -> Arc<Source> {
        let read = || {
            let (text, _) = decode_text(&self.bytes(real).unwrap_or_default());
            Arc::new(Source::new(Some(self.name(real).into()), text, 1, self.repository.loading.columns))
        };
        Arc::clone(self.texts.borrow_mut().entry(real.to_owned()).or_insert_with(read))
    }

    pub(super) fn documents(&self, real: &Path, content: Content) -> Arc<Documents> {
        let mut parsed = self.parsed.borrow_mut();
        let parse = || {
            let name = self.name(real);
            let unreadable = || Diagnostic::error(Code::Unreadable, "cannot be read").in_file(&name);
            Arc::new(match self.bytes(real) {
                Some(bytes) => self.parse(Input::from(bytes).named(&name), content),
                None => Documents { parsed: Vec::new(), faults: vec![unreadable()] },
            })
        };
        Arc::clone(parsed.entry((real.to_owned(), content)).or_insert_with(parse))
    }

    pub(super) fn parse(&self, input: Input, content: Content) -> Documents {
        let (mut documents, options) = (Documents::default(), self.plain_loading());
        for entry in if content == Content::Objects { input.entries(&options) } else { input.data(&options) }
        {
            match entry {
                Entry::Object(manifest) => documents.parsed.push(Arc::new(manifest)),
                Entry::Broken { diagnostic, .. } => documents.faults.push(*diagnostic),
                Entry::Note(_) => {}
            }
        }
        documents
    }

    /// Without the parameters, which are for the result.
    fn plain_loading(&self) -> LoadOptions {
        let LoadOptions { limits, columns, .. } = *self.repository.loading;
        LoadOptions { limits, columns, ..LoadOptions::default() }
    }
}

pub(super) fn without_dot(name: &str) -> &str {
    name.strip_prefix("./").unwrap_or(name)
}

/// The way from one absolute path to another. It is `to` itself if they are on different drives.
pub fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    if shared == 0 { to.to_owned() } else { up.chain(to.components().skip(shared)).collect() }
}
