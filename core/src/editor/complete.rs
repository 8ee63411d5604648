//! What can be written at the cursor.

use std::collections::HashSet;

use serde_json::Value;

use super::document::Document;
use super::insertion::Insertion;
use super::outline::{Id, Role};
use super::place::Place;
use super::{Completion, CompletionKind, Cursor, defaults, facts, kinds};
use crate::schema::{Resource, Schemas, Shape};

/// What can be written at the cursor, in the order for a menu. The text may be half typed, and its CRDs count.
///
/// The list is not narrowed to the word that has been typed, since editors do that in ways of their own.
pub fn complete(text: &str, cursor: Cursor, schemas: &Schemas) -> Vec<Completion> {
    let Some(document) = Document::at(text, cursor, schemas) else { return Vec::new() };
    let (outline, spot) = (&document.outline, &document.spot);
    let menu = Menu { document: &document, insertion: Insertion { line: outline.line, spot, cursor } };
    let found = match spot.role {
        Role::Key(id) => menu.fields(outline.parent(id), Some(id)),
        Role::Value(id) => menu.types(id).or_else(|| menu.values(id)),
        Role::Bare(id) if spot.is_in_flow => menu.fields(id, None),
        Role::Bare(id) => menu.fields(id, None).filter(|it| !it.is_empty()).or_else(|| menu.values(id)),
    };
    found.unwrap_or_default()
}

struct Menu<'a> {
    document: &'a Document<'a>,
    insertion: Insertion<'a>,
}

impl Menu<'_> {
    /// The fields that an entry lacks. `own` is the key that is being replaced.
    fn fields(&self, id: Id, own: Option<Id>) -> Option<Vec<Completion>> {
        let outline = &self.document.outline;
        let (place, starts_item) = self.place_or_new_item(id)?;
        let others = outline.children(id).filter(|child| Some(*child) != own && !starts_item);
        let present: HashSet<_> = others.filter_map(|child| outline.key(child)).collect();
        let lacking = place.node.fields().filter(|(name, _)| !present.contains(name));
        let mut fields = Vec::from_iter(lacking.map(|(name, node)| Completion {
            label: name.to_owned(),
            kind: CompletionKind::Field,
            detail: facts::type_name(node),
            description: place.description_of(name),
            required: place.requires(name),
            edit: self.insertion.key(
                name,
                matches!(node.shape, Shape::Struct | Shape::Map | Shape::List),
                starts_item,
            ),
        }));
        let is_of_server = |field: &Completion| place.is_object() && field.label == "status";
        fields.sort_by_cached_key(|field| (!field.required, is_of_server(field), field.label.clone()));
        Some(fields)
    }

    fn values(&self, id: Id) -> Option<Vec<Completion>> {
        let (place, starts_item) = self.place_or_new_item(id)?;
        let (default, varies) = defaults::of(&place);
        let mut values = facts::allowed(place.node).to_vec();
        if values.is_empty() && place.node.shape == Shape::Boolean {
            values = vec![true.into(), false.into()];
        }
        values.retain(|value| *value != default);
        let offer = |value: &Value| {
            Some(Completion {
                label: value
                    .as_str()
                    .filter(|text| !text.is_empty())
                    .map_or_else(|| value.to_string(), str::to_owned),
                kind: CompletionKind::Value,
                detail: if *value == default && !varies {
                    "default".to_owned()
                } else {
                    facts::type_name(place.node)
                },
                description: None,
                required: false,
                edit: self.insertion.value(value, starts_item)?,
            })
        };
        Some([&default].into_iter().chain(&values).filter_map(offer).collect())
    }

    /// The values of an object's `apiVersion` or `kind`, each narrowed by the other. `None` for any other entry.
    fn types(&self, id: Id) -> Option<Vec<Completion>> {
        let (outline, schemas) = (&self.document.outline, &self.document.schemas);
        let (key, object) =
            (outline.key(id).filter(|key| ["apiVersion", "kind"].contains(key))?, outline.parent(id));
        self.document.place(object).filter(Place::is_object)?;
        let is_kind = key == "kind";
        let parts = |it: &Resource| match is_kind {
            true => (it.kind.clone(), it.api_version.clone()),
            false => (it.api_version.clone(), it.kind.clone()),
        };
        let list =
            Resource { api_version: "v1".into(), kind: "List".into(), served: true, ..Resource::default() };
        let mut all = kinds::all(schemas);
        all.push(&list);
        // A schema that is known by its file's name does not tell how its kind is spelled.
        all.retain(|it| it.kind.starts_with(char::is_uppercase));
        let other = outline.scalar(object, if is_kind { "apiVersion" } else { "kind" });
        let fits = |it: &&Resource| Some(parts(it).1.as_str()) == other;
        let is_narrowed = all.iter().any(fits);
        let mut seen = HashSet::new();
        all.retain(|it| (!is_narrowed || fits(it)) && seen.insert(parts(it).0));
        if is_kind || !is_narrowed {
            all.sort_by_cached_key(|it| (!it.served, parts(it).0));
        }
        let offer = |it: &Resource| {
            let (label, other) = parts(it);
            let detail = if is_kind || is_narrowed { other } else { "API version".to_owned() };
            let described = schemas.described(&it.api_version, &it.kind).filter(|_| is_kind);
            Some(Completion {
                kind: if is_kind { CompletionKind::Kind } else { CompletionKind::ApiVersion },
                detail: if it.served { detail } else { format!("{detail}, not served by default") },
                description: described.and_then(|it| it.text()).map(str::to_owned),
                required: false,
                edit: self.insertion.value(&label.as_str().into(), false)?,
                label,
            })
        };
        Some(all.into_iter().filter_map(offer).collect())
    }

    /// On a line of its own under a list, a word starts an item, whose dash is still to be written.
    fn place_or_new_item(&self, id: Id) -> Option<(Place<'_>, bool)> {
        let (place, spot) = (self.document.place(id)?, &self.document.spot);
        let can_start = spot.role == Role::Bare(id) && !spot.is_in_flow && spot.word.quote.is_none();
        Some(place.item().filter(|_| can_start).map_or((place, false), |item| (item, true)))
    }
}
