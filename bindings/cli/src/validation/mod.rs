//! Makes a validator of the flags and the settings, for `validate` and for the language server.

mod review;

use std::ffi::OsString;
use std::path::PathBuf;

use kmanifest::validate::{PodSecurityLevel, ValidateOptions, Validator};
use kmanifest::yaml::Limits;
use kmanifest::{Code, Error};
use kmanifest_host::{Building, Keeping, ReadOptions, Source};

use crate::arguments::{Masking, Reading, SchemaArguments, load_counterparts, refuse_second_stdin, sources};
use crate::console::Console;
use crate::folders;
use crate::settings::{Settings, SettingsArguments};
use review::{NewBaseline, ReviewArguments};

#[derive(clap::Args)]
pub(crate) struct ValidationArguments {
    /// Fail on a kind that has no schema, instead of skipping it
    #[arg(long)]
    require_schemas: bool,
    /// Live objects or earlier manifests; a manifest that matches one of them is checked as an update
    #[arg(long, value_name = "PATH")]
    old: Vec<OsString>,
    /// Objects that the cluster already has, such as policies, their parameters, Namespaces and CRDs
    #[arg(long, value_name = "PATH")]
    existing: Vec<OsString>,
    /// The Pod Security level to enforce in Namespaces whose labels set none
    #[arg(long, value_name = "LEVEL")]
    pod_security: Option<Level>,
    /// Leave out the warnings and notes with this code, such as deprecated-api
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code)]
    silence: Vec<Code>,
    #[command(flatten)]
    review: ReviewArguments,
    #[command(flatten)]
    pub(crate) settings: SettingsArguments,
    #[command(flatten)]
    pub(crate) schemas: SchemaArguments,
    #[command(flatten)]
    pub(crate) masking: Masking,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Baseline,
    Restricted,
}

fn code(name: &str) -> Result<Code, &'static str> {
    Code::ALL
        .iter()
        .copied()
        .find(|code| code.as_str() == name)
        .ok_or("no finding has this code; see docs/reference/codes.md")
}

/// What a [`Validation`](kmanifest_host::Validation) is made of.
pub(crate) struct Setup {
    pub(crate) sources: Vec<Source>,
    pub(crate) read: ReadOptions,
    pub(crate) limits: Limits,
    pub(crate) validator: Validator,
    /// The real path of the baseline.
    pub(crate) baseline: Option<PathBuf>,
    pub(crate) new_baseline: Option<NewBaseline>,
}

impl ValidationArguments {
    /// What `validate` has when it is given no other flags.
    pub(crate) fn with_schemas(schemas: SchemaArguments) -> Result<Self, Error> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new(""));
        let defaults =
            command.try_get_matches_from([""]).and_then(|it| clap::FromArgMatches::from_arg_matches(&it));
        Ok(Self { schemas, ..defaults.map_err(|error| Error::new(Code::Internal, error.to_string()))? })
    }

    pub(crate) fn refuse_second_stdin(&self, paths: &[OsString]) -> Result<(), Error> {
        refuse_second_stdin(&[paths, &self.old, &self.existing, &self.schemas.sources])
    }

    /// Reads the schemas, the baseline, and the old and existing objects.
    pub(crate) fn set_up(
        mut self,
        settings: &Settings,
        paths: &[OsString],
        console: &mut Console,
    ) -> Result<Setup, Error> {
        settings.add_schemas(&mut self.schemas);
        let schemas = self.schemas.load_for_validation(&self.reading)?;
        let mut options = ValidateOptions::default();
        options.require_schemas = self.require_schemas || settings.require_schemas;
        options.sensitive = self.masking.sensitive;
        options.visible = self.masking.visible;
        options.show_secrets = self.masking.show_secrets;
        options.silence = self.silence;
        options.allow_empty = self.reading.allow_empty;
        options.pod_security = self.pod_security.map_or(settings.pod_security, |level| match level {
            Level::Baseline => Some(PodSecurityLevel::Baseline),
            Level::Restricted => Some(PodSecurityLevel::Restricted),
        });
        let (mut validator, new_baseline) =
            self.review.validator(settings, paths, &self.reading, options, &schemas)?;

        // The globs of the settings are about the main input, and may well leave out the existing objects.
        let mut read_existing = self.reading.building(Building::Everything);
        settings.add_reading(paths, &mut self.reading)?;
        let (mut read, loading) = (self.reading.building(Building::Everything), self.reading.load_options());
        read_existing.variables.clone_from(&read.variables);
        let mut read_old = read.clone();
        read_old.keeping = Keeping::PackedWithoutPositions;
        for old in load_counterparts(&self.old, &read_old, &loading, &schemas, console)? {
            validator.add_old_manifest(old);
        }
        let existing = [&settings.existing[..], &self.existing].concat();
        for existing in load_counterparts(&existing, &read_existing, &loading, &schemas, console)? {
            validator.add_existing(existing)?;
        }
        read.catalogs = self.schemas.catalogs()?;
        let baseline = self.review.baseline(settings).map(folders::real);
        Ok(Setup { sources: sources(paths), read, limits: loading.limits, validator, baseline, new_baseline })
    }
}
