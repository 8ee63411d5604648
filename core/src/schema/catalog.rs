//! What a host needs to look a kind up in a catalogue of JSON Schemas.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::descriptions::OfKind;
use super::kind::AddedKind;
use super::{Node, Resource, Schemas, foreign};
use crate::diagnostic::{Code, Error};
use crate::format::{DNS_1035_LABEL, DNS_SUBDOMAIN};

/// A kind that has no schema. Its names are such as a CRD can have, so they are safe in a path and in a URL.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WantedKind {
    group: String,
    version: String,
    kind: String,
}

/// A JSON Schema that was read for a [`WantedKind`].
pub struct FoundSchema {
    wanted: WantedKind,
    /// `None` if the kind has a schema already, and only descriptions were wanted.
    kind: Option<AddedKind>,
    described: Option<OfKind>,
}

/// The document that an object was written in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct DocumentPlace {
    /// The name of its input.
    pub file: Option<Arc<str>>,
    /// The line at which it starts.
    pub line: usize,
}

/// What else is known of a kind that was looked up.
#[derive(Default)]
pub(crate) struct Catalogued {
    pub(crate) likelier_spelling: Option<String>,
    of_documents: BTreeMap<DocumentPlace, Arc<AddedKind>>,
}

impl WantedKind {
    /// Such as `cert-manager.io`. It is empty for a core kind.
    pub fn group(&self) -> &str {
        &self.group
    }

    /// Such as `v1`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Such as `Certificate`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Whether a schema that a comment names is one of this kind. `fields` are the object's own top-level ones.
    pub fn is_described_by(&self, schema: &Value, file: &str, fields: &[String]) -> bool {
        foreign::describes(schema, file, &self.api_version(), &self.kind, fields)
    }

    /// Takes a JSON Schema to be this kind's, for use with `schemas`.
    pub fn read(&self, schema: &Value, schemas: &Schemas) -> Result<FoundSchema, Error> {
        let wanted = self.clone();
        let described = schemas.descriptions.is_some().then(|| OfKind::of_json_schema(schema));
        if schemas.resource(&self.api_version(), &self.kind).is_some() {
            return Ok(FoundSchema { wanted, kind: None, described });
        }
        let read = foreign::read_for(schema, &self.api_version(), &self.kind, schemas.release);
        let mut kind = read.map_err(|problem| Error::new(Code::InvalidSchema, problem))?;
        kind.catalogued.get_or_insert_default().likelier_spelling = likelier_spelling(&self.kind, schema);
        Ok(FoundSchema { wanted, kind: Some(kind), described })
    }

    fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }
}

impl Schemas {
    /// `None` if the kind has a schema, or if no CRD can define it.
    #[doc(hidden)]
    pub fn wanted(&self, api_version: &str, kind: &str) -> Option<WantedKind> {
        let (group, version) = api_version.split_once('/')?;
        let is_wanted = self.resource(api_version, kind).is_none()
            // A catalogue has these as of one release of Crossplane, and would refuse what another takes.
            && super::crossplane::kind(api_version, kind).is_none()
            && group.contains('.')
            && (DNS_SUBDOMAIN.accepts)(group)
            && (DNS_1035_LABEL.accepts)(version)
            && (DNS_1035_LABEL.accepts)(&kind.to_ascii_lowercase())
            && self.builtin_resources().all(|known| known.group() != group);
        is_wanted.then(|| WantedKind { group: group.into(), version: version.into(), kind: kind.into() })
    }

    /// As [`Schemas::wanted`], but also for a built-in kind, whose descriptions a catalogue may have.
    #[doc(hidden)]
    pub fn wanted_described(&self, api_version: &str, kind: &str) -> Option<WantedKind> {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let builtin = WantedKind { group: group.into(), version: version.into(), kind: kind.into() };
        let is_builtin = self.root(api_version, kind).is_some_and(|root| root.is_builtin);
        is_builtin.then_some(builtin).or_else(|| self.wanted(api_version, kind))
    }

    /// Adds a kind. Its objects in the documents of `exceptions` are validated by schemas of their own.
    #[doc(hidden)]
    pub fn add_found(&mut self, found: FoundSchema, exceptions: Vec<(FoundSchema, Vec<DocumentPlace>)>) {
        if let Some(described) = found.described {
            self.keep(&found.wanted.api_version(), &found.wanted.kind, described);
        }
        let Some(mut kind) = found.kind else { return };
        let of_documents = &mut kind.catalogued.get_or_insert_default().of_documents;
        for (schema, places) in exceptions {
            let Some(schema) = schema.kind.map(Arc::new) else { continue };
            of_documents.extend(places.into_iter().map(|place| (place, Arc::clone(&schema))));
        }
        self.insert(vec![kind], false);
    }

    /// From now on, findings do not suggest a catalogue.
    #[doc(hidden)]
    pub fn mark_catalogs_tried(&mut self) {
        self.has_tried_catalogs = true;
    }

    /// `None` unless a catalogue or a comment gave the kind.
    pub(crate) fn catalogued(&self, resource: &Resource) -> Option<&Catalogued> {
        self.added_named(&resource.kind)
            .find(|kind| std::ptr::eq(&kind.resource, resource))?
            .catalogued
            .as_ref()
    }
}

impl Catalogued {
    /// The kind's schema in one document, if that differs from its usual one.
    pub(crate) fn in_document(
        &self,
        place: impl FnOnce() -> Option<DocumentPlace>,
    ) -> Option<(&Node, &Resource)> {
        let own = Some(&self.of_documents).filter(|all| !all.is_empty())?.get(&place()?)?;
        Some((own.root(), &own.resource))
    }
}

/// File names are in lower case, but most descriptions start with the kind. Prose drops capitals and adds none.
fn likelier_spelling(kind: &str, schema: &Value) -> Option<String> {
    let capitals = |word: &str| word.bytes().filter(u8::is_ascii_uppercase).count();
    let word = schema["description"].as_str()?.split_whitespace().next()?;
    (word.eq_ignore_ascii_case(kind) && capitals(word) > capitals(kind)).then(|| word.to_owned())
}

/// Whether a file is named as catalogues name a kind's schema.
pub fn is_named_for_a_kind(file: &str) -> bool {
    foreign::type_in_name(file).is_some()
}

/// The address in the last `# yaml-language-server: $schema=` line among the comments at the top of a text.
pub fn modeline(text: &str) -> Option<&str> {
    let top = text.lines().map(str::trim).take_while(|line| is_above_content(line));
    let addresses = top.filter_map(|line| {
        let comment = line.trim_start_matches("---").trim_start().strip_prefix('#')?;
        let settings =
            comment.trim_start().strip_prefix("yaml-language-server")?.trim_start().strip_prefix(':')?;
        settings.split_whitespace().find_map(|setting| setting.strip_prefix("$schema="))
    });
    addresses.last().filter(|address| !address.is_empty())
}

/// Whether a line is blank, a comment or a separator.
pub fn is_above_content(line: &str) -> bool {
    let rest = line.trim_start_matches("---").trim();
    rest.is_empty() || rest.starts_with('#')
}
