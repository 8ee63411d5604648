//! The arguments that say which kinds are known.

use std::ffi::OsString;

use clap::Args;
use kmanifest::Error;
use kmanifest::manifest::Manifest;
use kmanifest::schema::Schemas;
use kmanifest_host::ReadOptions;
use kmanifest_host::catalog::Catalogs;

use super::{Reading, sources};
use crate::console::Console;

#[derive(Args, Clone)]
#[command(next_help_heading = "Schemas")]
pub(crate) struct SchemaArguments {
    /// Read CRDs, XRDs, OpenAPI documents or JSON Schemas from this file, folder or URL
    #[arg(long = "schema", value_name = "PATH")]
    pub(crate) sources: Vec<OsString>,
    /// Use the schemas and rules of this Kubernetes version, such as 1.32 [default: the newest bundled version]
    #[arg(long, value_name = "VERSION")]
    pub(crate) kubernetes_version: Option<String>,
    /// Look up missing schemas in this catalogue: a folder, a URL template, or `datreeio/CRDs-catalog`
    #[arg(long = "catalog", value_name = "CATALOG")]
    pub(crate) catalogs: Vec<String>,
    #[arg(skip)]
    pub(crate) keeps_descriptions: bool,
}

impl SchemaArguments {
    pub(crate) fn catalogs(&self) -> Result<Catalogs, Error> {
        Catalogs::new(&self.catalogs)
    }

    /// Adds what the catalogues have for the kinds of these manifests. One that cannot be read ends the command.
    pub(crate) fn add_from_catalogs<'a>(
        &self,
        manifests: impl IntoIterator<Item = &'a Manifest>,
        schemas: &mut Schemas,
        reading: &Reading,
        console: &mut Console,
    ) -> Result<(), Error> {
        console.report_or_fail(self.catalogs()?.add_schemas(manifests, schemas, &reading.side_read_options()))
    }

    pub(crate) fn load(&self, reading: &Reading) -> Result<Schemas, Error> {
        self.read(Schemas::default(), &reading.side_read_options())
    }

    /// Keeps descriptions, and starts from `base` unless the arguments name a Kubernetes version.
    pub(crate) fn load_described(&self, base: Schemas, reading: &Reading) -> Result<Schemas, Error> {
        Self { keeps_descriptions: true, ..self.clone() }.read(base, &reading.side_read_options())
    }

    /// Parses only the schemas that are used.
    pub(crate) fn load_for_validation(&self, reading: &Reading) -> Result<Schemas, Error> {
        let mut options = reading.side_read_options();
        options.defers_schemas = !self.keeps_descriptions;
        self.read(Schemas::default(), &options)
    }

    fn read(&self, base: Schemas, options: &ReadOptions) -> Result<Schemas, Error> {
        let mut schemas = self.kubernetes_version.as_deref().map_or(Ok(base), Schemas::for_version)?;
        if self.keeps_descriptions {
            schemas = schemas.keeping_descriptions();
        }
        kmanifest_host::add_schemas(&mut schemas, &sources(&self.sources), options)?;
        Ok(schemas)
    }
}
