//! One file, stream or text that is ready to be read.

use std::fs::Metadata;
use std::io::{self, Read};
use std::path::Path;

use kmanifest::manifest::{Entry, LoadOptions};
use kmanifest::repository::Contents;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};

use crate::folders::{self, Folder};
use crate::spool::Spool;
use crate::walk::Found;
use crate::workspace::Machine;
use crate::{Building, ReadOptions, Source, Variables};

pub(crate) struct Input<'a> {
    name: Option<String>,
    content: Content<'a>,
}

enum Content<'a> {
    #[cfg(feature = "api")]
    Bytes(&'a [u8]),
    Source {
        source: Source,
        read: &'a ReadOptions,
        may_skip: bool,
        spool: Option<Spool>,
        /// What is added to a file later is not read. It may be the very output of this process.
        length: u64,
    },
    /// There is nothing to read, for the reason that this note gives.
    Absent(Code, &'static str),
    /// What the kustomizations and charts of a folder gave.
    Built(Vec<Entry>),
}

impl<'a> Input<'a> {
    /// One for each source, and for each file of a folder.
    pub(crate) fn of_sources(sources: &[Source], read: &'a ReadOptions) -> Result<Vec<Self>, Error> {
        Self::of_manifests(sources, read, &LoadOptions::default(), &Schemas::default())
    }

    /// The same, with what building needs: how to load the output, and the release that charts are rendered for.
    pub(crate) fn of_manifests(
        sources: &[Source],
        read: &'a ReadOptions,
        loading: &LoadOptions,
        schemas: &Schemas,
    ) -> Result<Vec<Self>, Error> {
        let input = |source: Source, may_skip| Self {
            name: Some(source.to_string()),
            content: Content::Source { source, read, may_skip, spool: None, length: u64::MAX },
        };
        let absent = |path: &Path, code, reason| Self {
            name: Some(path.display().to_string()),
            content: Content::Absent(code, reason),
        };
        let (mut inputs, machine) = (Vec::new(), Machine { read, loading, schemas });
        for (source, folder) in sources.iter().zip(folders::read(sources, &machine)?) {
            match (source, folder) {
                (Source::Path(path), Some(Folder { is_empty, found, entries })) => {
                    let emptiness =
                        || absent(path, Code::NoObjects, "no YAML or JSON file was found in this folder");
                    inputs.extend(is_empty.then(emptiness));
                    inputs.extend(found.into_iter().map(|found| match found {
                        Found::File(file) => input(Source::Path(file), true),
                        Found::DanglingLink(link) => {
                            absent(&link, Code::SkippedFile, "skipped, since it is a link that leads nowhere")
                        }
                    }));
                    inputs.extend(Self::of_builds(entries));
                }
                (Source::Path(file), None) if read.building == Building::Everything && file.is_file() => {
                    let (folder, files) = (file.parent().unwrap_or(file), [file.clone()]);
                    let Contents { loose_files, entries } =
                        machine.repository(folder, &[], &files).without_building();
                    inputs.extend(
                        loose_files.into_iter().map(|file| input(Source::Path(file), read.skip_other_files)),
                    );
                    inputs.extend(Self::of_builds(entries));
                }
                _ => inputs.push(input(source.clone(), read.skip_other_files)),
            }
        }
        Ok(inputs)
    }

    fn of_builds(entries: Vec<Entry>) -> Option<Self> {
        (!entries.is_empty()).then_some(Self { name: None, content: Content::Built(entries) })
    }

    #[cfg(feature = "api")]
    pub(crate) fn of_bytes(name: Option<String>, bytes: &'a [u8]) -> Self {
        Self { name, content: Content::Bytes(bytes) }
    }

    /// A file of a folder, with another text than it has on the disk.
    pub(crate) fn of_draft(file: &Path, text: &str, read: &'a ReadOptions) -> Self {
        let (source, spool) = (Source::Path(file.to_owned()), Some(Spool::of(text.as_bytes())));
        Self {
            name: Some(source.to_string()),
            content: Content::Source { source, read, may_skip: true, spool, length: u64::MAX },
        }
    }

    /// Lets a pipe or a URL be opened again, as a file can be.
    pub(crate) fn allow_rereading(&mut self) {
        if let Content::Source { source, spool, length, .. } = &mut self.content {
            let file = match source {
                Source::Path(path) if !path.starts_with("/dev") => {
                    path.metadata().ok().filter(Metadata::is_file)
                }
                _ => None,
            };
            match file {
                Some(file) => *length = file.len(),
                None => *spool = Some(Spool::default()),
            }
        }
    }

    pub(crate) fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        match &self.content {
            #[cfg(feature = "api")]
            Content::Bytes(bytes) => Ok(Box::new(*bytes)),
            Content::Absent(..) | Content::Built(_) => Ok(Box::new(io::empty())),
            Content::Source { source, read, spool: Some(spool), .. } => Ok(spool.open(|| source.open(read))),
            Content::Source { source, read, length, .. } => Ok(Box::new(source.open(read)?.take(*length))),
        }
    }

    pub(crate) fn text(&self) -> io::Result<String> {
        io::read_to_string(self.open()?)
    }

    /// The entries that need no reading.
    pub(crate) fn built(&self) -> &[Entry] {
        if let Content::Built(entries) = &self.content { entries } else { &[] }
    }

    /// What is filled into the documents that are read from it.
    pub(crate) fn variables(&self) -> Option<&'a Variables> {
        if let Content::Source { read, .. } = self.content { Some(&read.variables) } else { None }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn named(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.name.iter().fold(diagnostic, Diagnostic::in_file)
    }

    /// What to say if it gives no document. The core does that for the texts that it hands over.
    pub(crate) fn note_when_empty(&self) -> Option<Entry> {
        match self.content {
            #[cfg(feature = "api")]
            Content::Bytes(_) => None,
            Content::Built(_) => None,
            Content::Source { .. } => Some(Entry::no_objects(self.name())),
            Content::Absent(code, reason) => {
                Some(Entry::Note(Box::new(self.named(Diagnostic::note(code, reason)))))
            }
        }
    }

    /// Whether it is read to check all that is there, and not to deploy it.
    pub(crate) fn is_in_repository(&self) -> bool {
        matches!(self.content, Content::Source { read, .. } if matches!(read.building, Building::Everything | Building::EverythingOrFail))
    }

    /// Its path, if it is left out should it hold no manifests.
    pub(crate) fn skippable_file(&self) -> Option<&Path> {
        match &self.content {
            Content::Source { source: Source::Path(path), may_skip: true, .. } => Some(path),
            _ => None,
        }
    }
}

pub(crate) fn unreadable(error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::PermissionDenied => "permission denied".to_owned(),
        _ => error.to_string(),
    };
    let code =
        if error.kind() == io::ErrorKind::FileTooLarge { Code::LimitExceeded } else { Code::Unreadable };
    Diagnostic::error(code, format!("cannot be read: {cause}"))
}
