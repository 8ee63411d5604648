//! Feeds sources to the core's loader.

use std::io::{self, Read};
use std::path::Path;

use kmanifest::manifest::{self, Entry, LoadOptions, Loaded, RawDocument, Reader};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};

use crate::{ReadOptions, Source, walk};

const EXTENSIONS: &[&str] = &["yaml", "yml", "json"];
const BLOCK_BYTES: usize = 64 << 10;

/// Loads the manifests of every source, in order. With no source, the parameters make one object.
///
/// A source that cannot be read gives a broken entry with [`Code::Unreadable`], and the others still load.
pub fn load(
    sources: &[Source],
    read: &ReadOptions,
    options: &LoadOptions,
    schemas: &Schemas,
) -> Result<Loaded, Error> {
    if sources.is_empty() {
        return Ok(manifest::load_all([], options, schemas));
    }
    let mut loaded = Loader { read, options, parse: RawDocument::load }.sources(sources)?;
    loaded.assign_namespaces(options, schemas);
    Ok(loaded)
}

/// Loads documents as plain data with positions, for what is no whole object, such as a patch.
pub fn load_data(sources: &[Source], read: &ReadOptions, options: &LoadOptions) -> Result<Loaded, Error> {
    Loader { read, options, parse: RawDocument::load_data }.sources(sources)
}

pub(crate) struct Loader<'a> {
    pub(crate) read: &'a ReadOptions,
    pub(crate) options: &'a LoadOptions,
    pub(crate) parse: fn(RawDocument, &LoadOptions) -> Vec<Entry>,
}

impl Loader<'_> {
    pub(crate) fn sources(&self, sources: &[Source]) -> Result<Loaded, Error> {
        let mut loaded = Loaded::default();
        for source in sources {
            match source {
                Source::Path(folder) if folder.is_dir() => {
                    loaded.entries.extend(
                        walk::files(folder, self.read, EXTENSIONS)?
                            .iter()
                            .flat_map(|file| self.found_file(file)),
                    );
                }
                Source::Path(file) if self.read.skip_other_files => {
                    loaded.entries.extend(self.found_file(file))
                }
                _ => loaded.entries.extend(self.source(source)),
            }
        }
        Ok(loaded)
    }

    /// Folders hold other tools' files too, which are no error unless they are asked for by name.
    fn found_file(&self, file: &Path) -> Vec<Entry> {
        let source = Source::Path(file.to_owned());
        let entries = self.source(&source);
        let all_broken_by = |code| {
            !entries.is_empty()
                && entries
                    .iter()
                    .all(|entry| matches!(entry, Entry::Broken { diagnostic, .. } if diagnostic.code == code))
        };
        if all_broken_by(Code::NotAManifest) || (all_broken_by(Code::Syntax) && is_commented_settings(file)) {
            let note = Diagnostic::note(Code::SkippedFile, "skipped, since it holds no Kubernetes objects");
            return vec![Entry::Note(Box::new(note.in_file(source.to_string())))];
        }
        entries
    }

    fn source(&self, source: &Source) -> Vec<Entry> {
        let name = source.to_string();
        let mut entries = Vec::new();
        let take = |document| entries.extend((self.parse)(document, self.options));
        let outcome = source
            .open(self.read)
            .and_then(|input| stream(input, Reader::new(Some(&name), self.options), take));
        if let Err(error) = outcome {
            entries.push(Entry::broken(unreadable(&error).in_file(name)));
        }
        entries
    }
}

/// After a failed read the unfinished document is dropped, since a part of one can look like a whole.
fn stream(mut input: impl Read, mut reader: Reader, mut take: impl FnMut(RawDocument)) -> io::Result<()> {
    let mut block = vec![0; BLOCK_BYTES];
    while reader.wants_more() {
        match input.read(&mut block) {
            Ok(0) => break,
            Ok(count) => reader.push(&block[..count]).into_iter().for_each(&mut take),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    reader.finish().into_iter().for_each(take);
    Ok(())
}

pub(crate) fn unreadable(error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::PermissionDenied => "permission denied".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(Code::Unreadable, format!("cannot be read: {cause}"))
}

/// JSON with comments, as in `tsconfig.json` and editors' settings.
fn is_commented_settings(file: &Path) -> bool {
    let has_comment =
        |text: &str| text.contains("/*") || text.lines().any(|line| line.trim_start().starts_with("//"));
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        && std::fs::read_to_string(file).is_ok_and(|text| has_comment(&text) && !text.contains("\"kind\""))
}
