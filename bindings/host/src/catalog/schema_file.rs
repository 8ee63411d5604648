//! Reads one file of a catalogue.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use kmanifest::manifest::{LoadOptions, Loaded, Parsing, Reader};
use kmanifest::{Code, Diagnostic};
use serde_json::Value;

/// The largest schema in datreeio/CRDs-catalog has 2 MB.
pub(super) const MOST_BYTES: u64 = 32 << 20;
/// Each level of an object is two of its schema.
const MOST_LEVELS: usize = 200;

pub(super) struct SchemaFile {
    /// It has no credentials.
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    pub(super) document: Value,
}

pub(super) enum Fault {
    /// The cause, which holds no address.
    Unreadable(String),
    Broken(Box<Diagnostic>),
}

impl SchemaFile {
    /// `None` if there is no such file.
    pub(super) fn at(path: &Path) -> Result<Option<Self>, Fault> {
        let read = || {
            // Opening a pipe would wait for ever.
            if !fs::metadata(path)?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            let mut bytes = Vec::new();
            match File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 {
                ..=MOST_BYTES => Ok(bytes),
                _ => Err(io::Error::other(format!("it is larger than the limit of {MOST_BYTES} bytes"))),
            }
        };
        use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
        match read() {
            Ok(bytes) => Self::parse(path.display().to_string(), bytes).map(Some),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => Ok(None),
            Err(error) => Err(Fault::Unreadable(error.to_string())),
        }
    }

    pub(super) fn parse(name: String, bytes: Vec<u8>) -> Result<Self, Fault> {
        let mut options = LoadOptions::default();
        options.limits.max_depth = MOST_LEVELS;
        let mut reader = Reader::new(Some(&name), &options);
        let documents = reader.push(&bytes).into_iter().chain(reader.finish());
        let loaded: Loaded = documents.flat_map(|document| document.parse(Parsing::Data, &options)).collect();
        // A link may lead to any file, so no finding shows its text.
        let mut fault = Diagnostic::error(Code::InvalidSchema, "this is not one JSON Schema").in_file(&name);
        match loaded.into_objects().map(<[Value; 1]>::try_from) {
            Ok(Ok([document])) if document.is_object() => return Ok(Self { name, bytes, document }),
            Ok(_) => {}
            Err(error) => {
                let cause = error.diagnostic();
                let is_limit = cause.code == Code::LimitExceeded;
                fault.message =
                    if is_limit { &cause.message } else { "this schema is not valid JSON" }.to_owned();
                (fault.line, fault.column) = (cause.line, cause.column);
            }
        }
        Err(Fault::Broken(Box::new(fault)))
    }
}
