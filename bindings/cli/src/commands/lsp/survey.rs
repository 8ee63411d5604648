//! Runs `validate` over the files of a scope, as they are on the disk. It may take long, so it has its own thread.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use kmanifest::repository::is_missing_program;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::{Drafts, Validation};

use super::findings::{self, Saved};
use super::scope::{Scope, as_typed};
use crate::arguments::SchemaArguments;
use crate::console::Console;
use crate::folders;
use crate::settings::{FILE_NAME, Settings, read_file};
use crate::validation::{Setup, ValidationArguments};

pub(super) struct Survey {
    pub(super) drafts: Drafts,
    pub(super) schemas: Schemas,
    /// For each file that was open when it started.
    pub(super) saved: HashMap<PathBuf, Saved>,
    /// What kept a part from being checked and lies in no file, such as a catalogue that is down.
    pub(super) troubles: Vec<Diagnostic>,
}

pub(super) struct Order {
    pub(super) scope: Scope,
    pub(super) open: Vec<PathBuf>,
    pub(super) schemas: SchemaArguments,
    pub(super) builds: bool,
    /// Without trust, its author can cause no program to run and no request to be sent.
    pub(super) is_trusted: bool,
    /// Whether its files wait for their first findings.
    pub(super) is_first: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// With no builds and no catalogues.
    Quick,
    Full,
}

impl Order {
    /// The last thing that `give` gets tells whether it went well.
    pub(super) fn carry_out(&self, give: impl Fn(Result<Survey, Error>)) {
        let mut settings = Settings::read(self.scope.settings.as_deref());
        let ignored_keys = match &mut settings {
            Ok(settings) if !self.is_trusted => settings.confine(),
            _ => Vec::new(),
        };
        // Builds and downloads are slow, and most findings need neither.
        if self.is_first {
            let mut plain = SchemaArguments { catalogs: Vec::new(), ..self.schemas.clone() };
            let quick =
                settings.as_ref().ok().and_then(|it| self.survey(it, plain.clone(), Depth::Quick).ok());
            // Settings that cannot be used still leave the built-in kinds to check.
            (plain.sources, plain.kubernetes_version) = (Vec::new(), None);
            let quick = quick.map_or_else(|| self.survey(&Settings::default(), plain, Depth::Quick), Ok);
            give(quick.map(|survey| Survey { troubles: Vec::new(), ..survey }));
        }
        let full = settings.and_then(|settings| self.survey(&settings, self.schemas.clone(), Depth::Full));
        give(full.map(|mut survey| {
            survey.troubles.extend(ignored_keys.iter().map(|key| {
                for_lack_of_trust(&format!(
                    "the URLs and outside paths under `{key}` in {FILE_NAME} are ignored"
                ))
            }));
            survey
        }));
    }

    fn survey(&self, settings: &Settings, flags: SchemaArguments, depth: Depth) -> Result<Survey, Error> {
        let set_up = |paths: &[OsString]| {
            let flags = SchemaArguments { keeps_descriptions: true, ..flags.clone() };
            let console = &mut Console::new(clap::ColorChoice::Never);
            let mut arguments = ValidationArguments::with_schemas(flags)?;
            arguments.reading.without_programs = depth == Depth::Quick || !self.builds || !self.is_trusted;
            let mut setup = arguments.set_up(settings, paths, console)?;
            setup.read.skip_other_files = true;
            if depth == Depth::Quick {
                setup.read.catalogs = Default::default();
            } else if !self.is_trusted {
                setup.read.catalogs = setup.read.catalogs.without_urls_of_comments();
            }
            Ok::<_, Error>(setup)
        };
        let mut setup = set_up(&self.scope.project_paths(settings))?;
        if let Some(apart) = &self.scope.apart {
            let Setup { sources, mut read, limits, validator, .. } = setup;
            (read.without_programs, read.catalogs) = (true, Default::default());
            let of_project = Validation::new(&sources, &read, limits, validator)?.into_drafts().schemas();
            setup = set_up(&[as_typed(apart)])?;
            *setup.validator.schemas_mut() = of_project;
        }
        self.validate(setup)
    }

    fn validate(&self, Setup { sources, read, limits, validator, .. }: Setup) -> Result<Survey, Error> {
        let on_disk =
            |file: &PathBuf| Some((file.clone(), String::from_utf8(read_file(file, "it").ok()?).ok()?));
        let texts: Vec<_> = self.open.iter().filter_map(on_disk).collect();
        let validation = Validation::new(&sources, &read, limits, validator)?;
        let (mut by_name, mut troubles) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        validation.run(|outcome| {
            for finding in outcome.diagnostics().iter().filter(|it| findings::is_shown(it)) {
                if read.without_programs && finding.code == Code::NotBuilt {
                    if self.builds && !self.is_trusted && is_missing_program(finding) {
                        troubles.push(for_lack_of_trust("kustomizations and charts are not built"));
                    }
                    continue;
                }
                match &finding.file {
                    Some(file) if !file.contains("://") => {
                        by_name.entry(file.clone()).or_default().push(finding.clone())
                    }
                    _ if finding.is_error() || is_missing_program(finding) => troubles.push(finding.clone()),
                    _ => {}
                }
            }
        });
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for (name, found) in by_name {
            by_file.entry(folders::real(Path::new(&name))).or_default().extend(found);
        }
        let drafts = validation.into_drafts();
        let compare = |(file, text): (PathBuf, String)| {
            let alone = findings::of_report(drafts.check(&file, &text));
            let saved = Saved::new(text, alone, by_file.remove(&file).unwrap_or_default());
            (file, saved)
        };
        let saved = texts.into_iter().map(compare).collect();
        Ok(Survey { schemas: drafts.schemas(), drafts, saved, troubles })
    }
}

fn for_lack_of_trust(effect: &str) -> Diagnostic {
    Diagnostic::note(Code::NotChecked, format!("this project is not trusted, so {effect}"))
        .with_help("to trust it, start the server with `kmanifest lsp --trust DIR`")
}
