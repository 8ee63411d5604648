//! Files, folders and URLs for the bindings' operations.

use std::time::Duration;

use kmanifest::api::{Address, Files, Reading};
use kmanifest::manifest::{Entry, LoadOptions, Manifest, Parsing};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};

use crate::catalog::Catalogs;
use crate::input::Input;
use crate::load::collect;
use crate::{Building, Keeping, ReadOptions, Source};

/// Reads from this machine and the network.
#[derive(Clone, Copy, Debug, Default)]
pub struct NativeFiles;

impl Files for NativeFiles {
    fn read(
        &self,
        address: Address,
        reading: &Reading,
        options: &LoadOptions,
        parsing: Parsing,
    ) -> Result<Vec<Entry>, Error> {
        let (source, read) = resolve(address, reading)?;
        entries(&Input::of_sources(&[source], &read)?, options, parsing)
    }

    fn build(
        &self,
        address: Address,
        reading: &Reading,
        options: &LoadOptions,
        building: Building,
        schemas: &Schemas,
    ) -> Result<Vec<Entry>, Error> {
        let (source, read) = resolve(address, reading)?;
        let read = ReadOptions { building, ..read };
        entries(&Input::of_manifests(&[source], &read, options, schemas)?, options, Parsing::Manifests)
    }

    fn parse(
        &self,
        name: Option<String>,
        bytes: &[u8],
        options: &LoadOptions,
        parsing: Parsing,
    ) -> Result<Vec<Entry>, Error> {
        entries(&[Input::of_bytes(name, bytes)], options, parsing)
    }

    fn read_schemas(
        &self,
        address: Address,
        reading: &Reading,
        options: &LoadOptions,
    ) -> Result<Vec<Entry>, Error> {
        let (source, read) = resolve(address, reading)?;
        let inputs = Input::of_sources(std::slice::from_ref(&source), &read)?;
        let entries = collect(&inputs, options, Parsing::Schemas, Keeping::Packed)?.entries;
        Ok(entries.into_iter().filter_map(|entry| crate::schemas::judged(entry, &source)).collect())
    }

    fn find_schemas(
        &self,
        catalogs: &[String],
        reading: &Reading,
        manifests: &[&Manifest],
        schemas: &mut Schemas,
    ) -> Result<Vec<Diagnostic>, Error> {
        Ok(Catalogs::new(catalogs)?.add_schemas(manifests.iter().copied(), schemas, &read_options(reading)?))
    }

    #[cfg(feature = "template")]
    fn templates(
        &self,
        address: Address,
        reading: &Reading,
    ) -> Result<Vec<kmanifest::template::Template>, Error> {
        let (source, read) = resolve(address, reading)?;
        crate::load_templates(&[source], &read)
    }
}

fn entries(inputs: &[Input], options: &LoadOptions, parsing: Parsing) -> Result<Vec<Entry>, Error> {
    Ok(collect(inputs, options, parsing, Keeping::ForUnpacking)?.entries)
}

fn invalid(message: &str) -> Error {
    Error::new(Code::InvalidArgument, message)
}

fn resolve(address: Address, reading: &Reading) -> Result<(Source, ReadOptions), Error> {
    let source = match address {
        Address::Path(path) => Source::Path(path.into()),
        Address::Url(url) => match Source::parse(url) {
            url @ Source::Url(_) => url,
            _ => return Err(invalid("a URL must start with `http://` or `https://`")),
        },
    };
    Ok((source, read_options(reading)?))
}

fn read_options(reading: &Reading) -> Result<ReadOptions, Error> {
    let mut read = ReadOptions {
        include: reading.include.clone(),
        exclude: reading.exclude.clone(),
        variables: reading.variables.iter().collect(),
        allow_remote_bases: reading.allow_remote_bases,
        ..ReadOptions::default()
    };
    if let Some(seconds) = reading.url_timeout_seconds {
        read.url_timeout = Duration::try_from_secs_f64(seconds)
            .map_err(|_| invalid("the URL timeout is no length of time"))?;
    }
    read.max_url_bytes = reading.max_url_bytes.unwrap_or(read.max_url_bytes);
    Ok(read)
}
