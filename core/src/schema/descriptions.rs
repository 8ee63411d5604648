//! The descriptions of kinds and fields. They are most of a real schema, so they are kept only on request.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::Value;

use super::Schemas;
use super::foreign::{KIND_KEYWORD, covers, guessed_resource, type_in_name, type_of};
use super::openapi::DEEPEST;
use crate::object::Read;

/// The outline of a schema, with only its descriptions.
#[derive(Default)]
struct Outline {
    text: Option<Box<str>>,
    fields: HashMap<Box<str>, Outline>,
    /// A list's items, or a map's values.
    element: Option<Box<Outline>>,
    /// The name of the definition that has the rest.
    reference: Option<Box<str>>,
}

type Definitions = HashMap<Box<str>, Outline>;

/// By API version and kind.
pub(super) type Descriptions = BTreeMap<(String, String), Arc<OfKind>>;

pub(super) struct OfKind {
    root: Outline,
    definitions: Arc<Definitions>,
}

/// The descriptions at one place in an object, and inside it.
#[derive(Clone, Copy)]
pub(crate) struct Described<'a> {
    outline: &'a Outline,
    definitions: &'a Definitions,
}

impl Outline {
    fn read(schema: &Value, levels: usize) -> Self {
        let Some(levels) = levels.checked_sub(1) else { return Self::default() };
        let element =
            [&schema["items"], &schema["additionalProperties"]].into_iter().find(|it| it.is_object());
        let reference = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str());
        Self {
            text: Some(schema["description"].text().trim()).filter(|text| !text.is_empty()).map(Box::from),
            fields: (schema["properties"].entries())
                .map(|(name, field)| (name.as_str().into(), Self::read(field, levels)))
                .collect(),
            element: element.map(|element| Self::read(element, levels).into()),
            reference: reference.and_then(|it| it.rsplit('/').next()).map(Box::from),
        }
    }
}

impl<'a> Described<'a> {
    pub(crate) fn text(self) -> Option<&'a str> {
        self.with_targets().find_map(|outline| outline.text.as_deref())
    }

    pub(crate) fn field(self, name: &str) -> Option<Self> {
        Some(Self { outline: self.with_targets().find_map(|outline| outline.fields.get(name))?, ..self })
    }

    pub(crate) fn element(self) -> Option<Self> {
        Some(Self { outline: self.with_targets().find_map(|outline| outline.element.as_deref())?, ..self })
    }

    /// References may run in a circle.
    fn with_targets(self) -> impl Iterator<Item = &'a Outline> {
        let target = move |outline: &&'a Outline| self.definitions.get(outline.reference.as_ref()?);
        std::iter::successors(Some(self.outline), target).take(DEEPEST)
    }
}

impl Schemas {
    /// These schemas, which keep the descriptions of what is added from now on, for [`crate::editor`].
    ///
    /// That includes those of built-in kinds, from a cluster's OpenAPI document or from a JSON Schema.
    #[must_use]
    pub fn keeping_descriptions(mut self) -> Self {
        self.descriptions.get_or_insert_default();
        self
    }

    pub(crate) fn described(&self, api_version: &str, kind: &str) -> Option<Described<'_>> {
        let all = self.descriptions.as_deref()?;
        let from_file_name = || {
            let mut named = all.iter().filter(|((_, named), _)| named.eq_ignore_ascii_case(kind));
            let found = named
                .find(|((version, named), _)| covers(&guessed_resource(version, named), api_version, kind));
            found.map(|(_, described)| described)
        };
        let found = all.get(&(api_version.to_owned(), kind.to_owned())).or_else(from_file_name)?;
        Some(Described { outline: &found.root, definitions: &found.definitions })
    }

    /// Those of `metadata`, which a CRD leaves out, from any kind that has them.
    pub(crate) fn described_metadata(&self) -> Option<Described<'_>> {
        self.descriptions.as_deref()?.values().find_map(|kind| {
            let root = Described { outline: &kind.root, definitions: &kind.definitions };
            root.field("metadata").filter(|metadata| metadata.field("ownerReferences").is_some())
        })
    }

    /// Takes a document that was accepted as a schema.
    pub(super) fn describe(&mut self, document: &Value, file: Option<&str>) {
        if self.descriptions.is_none() {
            return;
        }
        if document["kind"].is_string() {
            self.describe_definition(&document["spec"]);
        } else if document.get("openapi").or(document.get("swagger")).is_some() {
            let all = document.get("definitions").unwrap_or(&document["components"]["schemas"]);
            let definitions = definitions([all]);
            for (name, schema) in all.entries() {
                let Some((api_version, kind)) = type_of(&schema[KIND_KEYWORD][0]) else { continue };
                let root = Outline { reference: Some(name.as_str().into()), ..Outline::default() };
                self.keep(&api_version, kind, OfKind { root, definitions: Arc::clone(&definitions) });
            }
        } else {
            let stated =
                type_of(&document[KIND_KEYWORD][0]).map(|(version, kind)| (version, kind.to_owned()));
            if let Some((api_version, kind)) = stated.or_else(|| type_in_name(file?)) {
                self.keep(&api_version, &kind, OfKind::of_json_schema(document));
            }
        }
    }

    /// The `spec` of a CRD or of an XRD.
    fn describe_definition(&mut self, spec: &Value) {
        let lone = spec["version"].as_str().map(|name| (name, &Value::Null));
        let versions =
            spec["versions"].items().iter().map(|it| (it["name"].text(), it.at("schema.openAPIV3Schema")));
        for (version, own) in lone.into_iter().chain(versions) {
            let schema = if own.is_null() { spec.at("validation.openAPIV3Schema") } else { own };
            for kind in ["names", "claimNames"].iter().filter_map(|names| spec[names]["kind"].as_str()) {
                let described = OfKind { root: Outline::read(schema, DEEPEST), definitions: Arc::default() };
                self.keep(&format!("{}/{version}", spec["group"].text()), kind, described);
            }
        }
    }

    pub(super) fn keep(&mut self, api_version: &str, kind: &str, described: OfKind) {
        if let Some(all) = &mut self.descriptions {
            Arc::make_mut(all).insert((api_version.to_owned(), kind.to_owned()), described.into());
        }
    }
}

impl OfKind {
    pub(super) fn of_json_schema(schema: &Value) -> Self {
        Self {
            root: Outline::read(schema, DEEPEST),
            definitions: definitions([&schema["definitions"], &schema["$defs"]]),
        }
    }
}

fn definitions<const N: usize>(tables: [&Value; N]) -> Arc<Definitions> {
    let all = tables.into_iter().flat_map(Read::entries);
    Arc::new(all.map(|(name, schema)| (name.as_str().into(), Outline::read(schema, DEEPEST))).collect())
}
