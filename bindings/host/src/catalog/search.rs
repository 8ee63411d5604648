//! Looks kinds up in the catalogues, and then where the comments of their objects point.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Builder};

use kmanifest::schema::Schemas;
use kmanifest::schema::catalog::{DocumentPlace, FoundSchema, WantedKind};
use kmanifest::{Code, Diagnostic};

use super::download::Downloads;
use super::location::Catalog;
use super::modeline::Target;
use super::reach::{Reach, origin};
use super::schema_file::{Fault, SchemaFile};
use super::wanted::Document;
use super::{Catalogs, Wanted};
use crate::{ReadOptions, Source, url};

/// They mostly wait for a network, so there are more than cores.
const THREADS: usize = 8;
const STACK_BYTES: usize = 8 << 20;
const WORK_OFFLINE: &str =
    "to work offline, copy the schemas into the repository with `kmanifest schemas vendor`";

pub(super) struct Hit<'a> {
    pub(super) kind: &'a WantedKind,
    pub(super) bytes: Vec<u8>,
    pub(super) schema: FoundSchema,
    /// Where the objects of one kind name different schemas.
    pub(super) exceptions: Vec<(FoundSchema, Vec<DocumentPlace>)>,
}

pub(super) struct Search<'a, 's> {
    catalogs: &'a Catalogs,
    wanted: &'a Wanted,
    schemas: &'s Schemas,
    downloads: Downloads<'a>,
}

/// The documents of one kind, by the schema that they name.
type Naming<'a> = BTreeMap<Target, Vec<&'a Document>>;

impl<'a, 's> Search<'a, 's> {
    pub(super) fn new(
        catalogs: &'a Catalogs,
        wanted: &'a Wanted,
        schemas: &'s Schemas,
        read: &ReadOptions,
    ) -> Self {
        Self { catalogs, wanted, schemas, downloads: Downloads::new(catalogs, read) }
    }

    pub(super) fn run(self) -> (Vec<Hit<'a>>, Vec<Diagnostic>) {
        let (mut hits, mut findings, mut missed) = (Vec::new(), Vec::new(), Vec::new());
        let kinds = Vec::from_iter(&self.wanted.kinds);
        for (outcome, (kind, documents)) in
            at_once(&kinds, |(kind, _)| self.in_catalogs(kind)).into_iter().zip(kinds)
        {
            match outcome {
                Ok(Some(hit)) => hits.push(hit),
                Ok(None) => missed.push((kind, self.naming(documents))),
                Err(error) => findings.push(*error),
            }
        }
        let targets =
            Vec::from_iter(missed.iter().flat_map(|(_, naming)| naming.keys()).collect::<BTreeSet<_>>());
        let files: BTreeMap<_, _> =
            targets.iter().copied().zip(at_once(&targets, |it| self.follow(it))).collect();
        hits.extend(
            missed.iter().filter_map(|(kind, naming)| self.in_comments(kind, naming, &files, &mut findings)),
        );
        findings.extend(self.downloads.into_remarks());
        // A server that is down fails for every kind.
        let mut said = HashSet::new();
        findings.retain(|it| said.insert((it.file.clone().filter(|_| it.is_error()), it.message.clone())));
        (hits, findings)
    }

    /// After a failure no later catalogue is asked, since its schema may be another.
    fn in_catalogs(&self, kind: &'a WantedKind) -> Result<Option<Hit<'a>>, Box<Diagnostic>> {
        for catalog in &self.catalogs.all {
            for place in catalog.places(kind, self.schemas.version()) {
                let file = match &place {
                    Source::Url(address) => self.downloads.get(address, Reach::Anywhere),
                    Source::Path(path) => SchemaFile::at(path),
                    Source::Stdin => Ok(None),
                };
                if let Some(file) = file.map_err(|fault| failure(fault, catalog, &place))? {
                    let schema = kind.read(&file.document, self.schemas);
                    let schema = schema.map_err(|error| Diagnostic::from(error).in_file(&file.name))?;
                    return Ok(Some(Hit { kind, bytes: file.bytes, schema, exceptions: Vec::new() }));
                }
            }
        }
        Ok(None)
    }

    fn naming(&self, documents: &'a [Document]) -> Naming<'a> {
        let mut naming = Naming::new();
        for document in documents {
            if let Some(target) = Target::of(document, &self.wanted.files) {
                naming.entry(target).or_default().push(document);
            }
        }
        naming
    }

    /// The error is the address as it may be shown, and the reason.
    fn follow(&self, target: &Target) -> Result<SchemaFile, (String, String)> {
        let (name, file) = match target {
            Target::Refused(name, reason) => return Err((name.clone(), (*reason).to_owned())),
            Target::File(path) => (path.display().to_string(), SchemaFile::at(path)),
            Target::Url(address) if self.catalogs.ignores_urls_of_comments => {
                return Err((url::without_secrets(address), "this project is not trusted".to_owned()));
            }
            Target::Url(address) => {
                let name = url::without_secrets(address);
                let reach = Reach::of_comment(address, self.catalogs.all.iter().filter_map(Catalog::url));
                let file =
                    self.downloads.get(address, reach.map_err(|reason| (name.clone(), reason.to_owned()))?);
                // Such a failure is the server's, and is said once for all its schemas.
                let server = origin(&name).filter(|_| matches!(file, Err(Fault::Unreadable(_))));
                (server.map_or(name, |(server, _)| server), file)
            }
        };
        match file {
            Ok(Some(file)) => Ok(file),
            Ok(None) => Err((name, "there is no such file".to_owned())),
            Err(Fault::Unreadable(cause)) => Err((name, cause)),
            Err(Fault::Broken(error)) => Err((name, error.message)),
        }
    }

    /// Objects that name no schema get the one that most of their kind name.
    fn in_comments(
        &self,
        kind: &'a WantedKind,
        naming: &Naming,
        files: &BTreeMap<&Target, Result<SchemaFile, (String, String)>>,
        findings: &mut Vec<Diagnostic>,
    ) -> Option<Hit<'a>> {
        let mut usable = Vec::new();
        for (target, documents) in naming {
            let mut warn = |name: &str, reason: &str| findings.push(not_followed(name, reason, documents[0]));
            match &files[target] {
                Ok(file)
                    if documents
                        .iter()
                        .any(|it| kind.is_described_by(&file.document, &file.name, &it.fields)) =>
                {
                    match kind.read(&file.document, self.schemas) {
                        Ok(schema) => usable.push((file, schema, documents)),
                        Err(error) => warn(&file.name, &error.diagnostic().message),
                    }
                }
                Ok(_) => {}
                Err((name, reason)) => warn(name, reason),
            }
        }
        usable.sort_by_key(|(.., documents)| documents.len());
        let (file, schema, _) = usable.pop()?;
        let places = |documents: &[&Document]| documents.iter().map(|it| it.place.clone()).collect();
        let exceptions =
            usable.into_iter().map(|(_, schema, documents)| (schema, places(documents))).collect();
        Some(Hit { kind, bytes: file.bytes.clone(), schema, exceptions })
    }
}

fn failure(fault: Fault, catalog: &Catalog, place: &Source) -> Box<Diagnostic> {
    let cause = match fault {
        Fault::Broken(error) => return error,
        Fault::Unreadable(cause) => cause,
    };
    let error = Diagnostic::error(Code::Unreadable, format!("the catalogue cannot be read: {cause}"));
    Box::new(match place {
        Source::Url(_) => error.in_file(catalog.to_string()).with_help(WORK_OFFLINE),
        _ => error.in_file(place.to_string()),
    })
}

/// It is no error, since the line was written for an editor.
fn not_followed(name: &str, reason: &str, document: &Document) -> Diagnostic {
    let name: String = name.chars().filter(|c| !c.is_control()).take(200).collect();
    let message = format!("a `yaml-language-server` comment was not followed to `{name}`: {reason}");
    let mut warning = Diagnostic::warning(Code::NotChecked, message);
    (warning.file, warning.line) =
        (document.place.file.as_deref().map(str::to_owned), Some(document.place.line));
    warning
}

/// Gives the results in the order of the jobs.
fn at_once<J: Sync, R: Send + Sync>(jobs: &[J], work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Vec::from_iter(jobs.iter().map(|_| OnceLock::new())));
    let serve = || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for position in positions.take_while(|position| *position < jobs.len()) {
            results[position].get_or_init(|| work(&jobs[position]));
        }
    };
    thread::scope(|scope| {
        // If no thread can be started, this one does all the work.
        (1..jobs.len().min(THREADS))
            .for_each(|_| drop(Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve)));
        serve();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
