//! Inputs of any length, read on every core and as often as needed, in the memory of a few documents.

use std::cell::RefCell;
use std::collections::HashSet;

use kmanifest::manifest::{Entry, LoadOptions, Manifest, Parsing, RawDocument};
use kmanifest::redact::Redactor;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};

use crate::catalog::{Catalogs, Mention, Wanted};
use crate::documents::Work;
use crate::input::Input;
use crate::memory::Forecast;
use crate::{ReadOptions, Source};

/// Gives the objects of [`load`](crate::load()) one at a time. Its methods fail only if memory runs short.
pub struct Stream<'a> {
    inputs: Vec<Input<'a>>,
    options: &'a LoadOptions,
    parsing: Parsing,
    /// With the input's own CRDs, if objects are to be given a namespace.
    schemas: Schemas,
    findings: RefCell<Findings>,
}

/// Each reading finds the same faults, unless a file has changed or memory has run short in between.
#[derive(Default)]
struct Findings {
    untaken: Vec<Diagnostic>,
    of_earlier_readings: HashSet<(Option<String>, Option<usize>, Code)>,
}

impl Findings {
    fn add(&mut self, mut found: Vec<Diagnostic>) {
        let key = |it: &Diagnostic| (it.file.clone(), it.line, it.code);
        found.retain(|it| !self.of_earlier_readings.contains(&key(it)));
        self.of_earlier_readings.extend(found.iter().map(key));
        self.untaken.extend(found);
    }
}

impl<'a> Stream<'a> {
    /// Finds the files. To read it again, a large pipe or URL is copied to a temporary file that has no name.
    pub fn new(
        sources: &[Source],
        read: &'a ReadOptions,
        options: &'a LoadOptions,
        parsing: Parsing,
        schemas: &Schemas,
    ) -> Result<Self, Error> {
        let mut inputs = Input::of_manifests(sources, read, options, schemas)?;
        inputs.iter_mut().for_each(Input::allow_rereading);
        let mut schemas = schemas.clone();
        if options.namespace.is_some() {
            let work = Work { options, parsing, finish: &|entry| entry };
            work.search(&Forecast::default(), &inputs, &RawDocument::may_define_kinds, |entry| {
                schemas.add_definitions(entry.manifest())
            })?;
        }
        Ok(Self { inputs, options, parsing, schemas, findings: RefCell::default() })
    }

    /// Does `work` on any thread, and gives `take` the results in input order.
    pub fn each<T: Send>(
        &self,
        work: impl Fn(Manifest) -> T + Sync,
        take: impl FnMut(T),
    ) -> Result<(), Error> {
        self.each_within(&Forecast::default(), work, take)
    }

    /// Has the redactor learn every object.
    pub fn teach(&self, redactor: &mut Redactor) -> Result<(), Error> {
        let (finder, forecast) = (redactor.clone(), Forecast::default());
        let find = |manifest: Manifest| finder.find_secrets(manifest.object());
        self.each_within(&forecast, find, |secrets| forecast.add(redactor.learn_secrets(secrets)))
    }

    /// What loading has found since this was last asked.
    pub fn take_findings(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.findings.borrow_mut().untaken)
    }

    /// As [`Catalogs::add_schemas`].
    pub fn add_schemas(
        &self,
        catalogs: &Catalogs,
        schemas: &mut Schemas,
        read: &ReadOptions,
    ) -> Result<Vec<Diagnostic>, Error> {
        if catalogs.is_empty() {
            return Ok(Vec::new());
        }
        let mut wanted = Wanted::default();
        self.each(|manifest| Mention::of(&manifest, schemas), |mention| wanted.add(mention))?;
        Ok(catalogs.add_wanted(&wanted, schemas, read))
    }

    fn each_within<T: Send>(
        &self,
        forecast: &Forecast,
        work: impl Fn(Manifest) -> T + Sync,
        mut take: impl FnMut(T),
    ) -> Result<(), Error> {
        let Self { inputs, options, parsing, schemas, .. } = self;
        let finish = &|entry: Entry| {
            let found = entry.diagnostics().to_vec();
            (found, entry.in_namespace(options, schemas).into_manifest().map(&work))
        };
        let mut findings = Vec::new();
        Work { options, parsing: *parsing, finish }.run_within(forecast, inputs, |(found, result)| {
            findings.extend(found);
            result.into_iter().for_each(&mut take);
        })?;
        self.findings.borrow_mut().add(findings);
        Ok(())
    }
}
