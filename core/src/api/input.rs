//! The inputs of a request, and how they become manifests.

#[cfg(feature = "validate")]
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Context, Failure};
#[cfg(feature = "validate")]
use crate::diagnostic::Diagnostic;
use crate::diagnostic::{Code, Error};
use crate::gostd::base64::Bytes;
use crate::manifest::{self, Building, Entry, LoadOptions, Loaded, Manifest, Parsing};
#[cfg(feature = "validate")]
use crate::repository::Variables;
use crate::schema::Schemas;
#[cfg(feature = "template")]
use crate::template::Template;
use crate::yaml::Limits;

/// Below this, starting threads costs more than it gains.
const LARGE_TEXT_BYTES: usize = 128 << 10;

/// Something to load. Exactly one field besides `name` is set.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct Input {
    /// The file name that findings show for `text`, `bytes` or `object`.
    name: Option<String>,
    /// YAML or JSON.
    text: Option<String>,
    /// YAML or JSON in UTF-8 or UTF-16.
    bytes: Option<Bytes>,
    /// An object, or a list of objects.
    object: Option<Value>,
    /// A file, or a folder to walk.
    path: Option<String>,
    /// An `http` or `https` URL.
    url: Option<String>,
}

enum Content {
    Bytes(Vec<u8>),
    Object(Value),
    At(Address),
}

impl Input {
    /// Its name and its content.
    fn open(self) -> Result<(Option<String>, Content), Error> {
        let content = match (self.text, self.bytes, self.object, self.path, self.url) {
            (Some(text), None, None, None, None) => Content::Bytes(text.into_bytes()),
            (None, Some(bytes), None, None, None) => Content::Bytes(bytes.0),
            (None, None, Some(object), None, None) => Content::Object(object),
            (None, None, None, Some(path), None) => Content::At(Address::Path(path)),
            (None, None, None, None, Some(url)) => Content::At(Address::Url(url)),
            _ => {
                let message = "an input needs exactly one of `text`, `bytes`, `object`, `path` and `url`";
                return Err(Error::new(Code::InvalidArgument, message));
            }
        };
        Ok((self.name, content))
    }
}

/// How inputs are read.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Reading {
    /// Bounds on each document.
    pub limits: Limits,
    /// In a folder, only files that match one of these globs are read.
    pub include: Vec<String>,
    /// In a folder, files and folders that match one of these globs are left out.
    pub exclude: Vec<String>,
    /// The time that fetching a URL may take: 30 seconds.
    pub url_timeout_seconds: Option<f64>,
    /// The size of a URL's content: 256 MiB.
    pub max_url_bytes: Option<u64>,
    /// Values for Flux's `${NAME}`.
    #[cfg(feature = "validate")]
    pub variables: BTreeMap<String, String>,
    /// Lets kustomize fetch the bases that a kustomization names by URL.
    #[cfg(feature = "validate")]
    pub allow_remote_bases: bool,
}

/// An input that the host has to fetch.
pub enum Address {
    /// A file or a folder.
    Path(String),
    /// A URL.
    Url(String),
}

/// The host's way to files and URLs.
pub trait Files: Sync {
    /// Gives the entries at `address`. What cannot be read is a broken entry with [`Code::Unreadable`].
    fn read(
        &self,
        address: Address,
        reading: &Reading,
        options: &LoadOptions,
        parsing: Parsing,
    ) -> Result<Vec<Entry>, Error>;

    /// As [`Files::read`], for manifests among which kustomizations and charts stand for their builds.
    fn build(
        &self,
        address: Address,
        reading: &Reading,
        options: &LoadOptions,
        building: Building,
        schemas: &Schemas,
    ) -> Result<Vec<Entry>, Error>;

    /// Gives the entries of a large text, which the host can spread over its cores.
    fn parse(
        &self,
        name: Option<String>,
        bytes: &[u8],
        options: &LoadOptions,
        parsing: Parsing,
    ) -> Result<Vec<Entry>, Error>;

    /// As [`Files::read`], for schemas. A host may leave out the stray files of a folder.
    fn read_schemas(
        &self,
        address: Address,
        reading: &Reading,
        options: &LoadOptions,
    ) -> Result<Vec<Entry>, Error> {
        self.read(address, reading, options, Parsing::Schemas)
    }

    /// Adds the schemas that `catalogs` have for the kinds of `manifests`, and gives findings on the search.
    #[cfg(feature = "validate")]
    fn find_schemas(
        &self,
        _catalogs: &[String],
        _reading: &Reading,
        _manifests: &[&Manifest],
        _schemas: &mut Schemas,
    ) -> Result<Vec<Diagnostic>, Error> {
        Err(no_files())
    }

    /// Gives the templates at `address`.
    #[cfg(feature = "template")]
    fn templates(&self, _address: Address, _reading: &Reading) -> Result<Vec<Template>, Error> {
        Err(no_files())
    }
}

/// What the documents of an input are taken for.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Manifests,
    /// Manifests, where the kustomizations and charts of a folder are built.
    Built(Building),
    Data,
    Schemas,
}

impl Shape {
    fn parsing(self) -> Parsing {
        match self {
            Self::Manifests | Self::Built(_) => Parsing::Manifests,
            Self::Data => Parsing::Data,
            Self::Schemas => Parsing::Schemas,
        }
    }
}

impl Context<'_> {
    /// Broken documents stay in the result, but an input that cannot be read fails the call.
    pub(super) fn load(
        &self,
        inputs: Vec<Input>,
        shape: Shape,
        reading: &Reading,
        options: LoadOptions,
    ) -> Result<Loaded, Failure> {
        let options = LoadOptions { limits: reading.limits, columns: self.columns, ..options };
        if inputs.is_empty() {
            return Ok(manifest::load_all([], &options, self.schemas));
        }
        let (mut loaded, is_alone) = (Loaded::default(), inputs.len() == 1);
        for input in inputs {
            let (name, content) = input.open()?;
            let is_text = matches!(content, Content::Bytes(_));
            #[cfg(feature = "validate")]
            let is_filled_by_host = matches!(content, Content::At(_));
            let mut entries = self.entries(name.as_deref(), content, shape, reading, &options)?;
            #[cfg(feature = "validate")]
            if !is_filled_by_host && !reading.variables.is_empty() {
                let variables = Variables::from_iter(&reading.variables);
                entries = entries.into_iter().map(|entry| variables.fill_entry(entry)).collect();
            }
            if is_text && !is_alone {
                Entry::note_if_empty(&mut entries, name.as_deref());
            }
            loaded.entries.extend(entries);
        }
        loaded.assign_namespaces(&options, self.schemas);
        fail_on(&loaded, |code| code == Code::Unreadable)?;
        Ok(loaded)
    }

    /// For operations that need every document.
    pub(super) fn load_whole(
        &self,
        inputs: Vec<Input>,
        shape: Shape,
        reading: &Reading,
    ) -> Result<Vec<Manifest>, Failure> {
        let loaded = self.load(inputs, shape, reading, LoadOptions::default())?;
        fail_on(&loaded, |_| true)?;
        Ok(loaded.into_manifests()?)
    }

    fn entries(
        &self,
        name: Option<&str>,
        content: Content,
        shape: Shape,
        reading: &Reading,
        options: &LoadOptions,
    ) -> Result<Vec<Entry>, Error> {
        let content: manifest::Input = match content {
            Content::Bytes(bytes) => match self.files.filter(|_| bytes.len() > LARGE_TEXT_BYTES) {
                Some(files) => {
                    return files.parse(name.map(str::to_owned), &bytes, options, shape.parsing());
                }
                None => bytes.into(),
            },
            Content::Object(object) => object.into(),
            Content::At(address) => {
                let files = self.files.ok_or_else(no_files)?;
                return match shape {
                    Shape::Schemas => files.read_schemas(address, reading, options),
                    Shape::Built(building) => files.build(address, reading, options, building, self.schemas),
                    _ => files.read(address, reading, options, shape.parsing()),
                };
            }
        };
        Ok(name.into_iter().fold(content, manifest::Input::named).read(options, shape.parsing()))
    }

    /// The values of templates. Loading gives numbers the form that kubectl gives them, which rounds a long id,
    /// so an object is only checked by it.
    #[cfg(feature = "template")]
    pub(super) fn values(&self, inputs: Vec<Input>, reading: &Reading) -> Result<Vec<Manifest>, Failure> {
        let mut layers = Vec::new();
        for input in inputs {
            let map = input.object.clone().filter(Value::is_object);
            let loaded = self.load_whole(vec![input], Shape::Data, reading)?;
            layers.extend(map.map_or(loaded, |map| vec![map.into()]));
        }
        Ok(layers)
    }

    #[cfg(feature = "template")]
    pub(super) fn templates(&self, inputs: Vec<Input>, reading: &Reading) -> Result<Vec<Template>, Error> {
        let (mut templates, is_alone) = (Vec::new(), inputs.len() == 1);
        for (number, input) in (1..).zip(inputs) {
            let (name, content) = input.open()?;
            let unnamed = || if is_alone { "template".to_owned() } else { format!("template-{number}") };
            match content {
                Content::Bytes(bytes) => templates.push(Template::new(name.unwrap_or_else(unnamed), bytes)),
                Content::At(address) => {
                    templates.extend(self.files.ok_or_else(no_files)?.templates(address, reading)?)
                }
                Content::Object(_) => {
                    return Err(Error::new(
                        Code::InvalidArgument,
                        "a template must be text, and not an object",
                    ));
                }
            }
        }
        Ok(templates)
    }
}

pub(super) fn no_files() -> Error {
    Error::new(Code::Unsupported, "this build cannot read files or URLs")
        .with_help("read it yourself, and pass the text")
}

/// Fails with the first error whose code is `fatal`, and with every finding beside it.
pub(super) fn fail_on(loaded: &Loaded, fatal: fn(Code) -> bool) -> Result<(), Failure> {
    match loaded.diagnostics().find(|found| found.is_error() && fatal(found.code)) {
        Some(first) => Err(Failure {
            diagnostics: loaded.diagnostics().cloned().collect(),
            ..Error::from(first.clone()).into()
        }),
        None => Ok(()),
    }
}
