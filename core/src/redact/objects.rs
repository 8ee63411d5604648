//! Finds what is sensitive by an object's kind: a Secret's fields, a caller's paths, and copies of the object.

use serde_json::Value;

use super::fields::search_fields;
use super::places::{Place, Places};
use super::{Reason, Redactor};
use crate::manifest::is_list;
use crate::object::Read;
use crate::path::{Path, Segment, Trail};

/// Fields of a Secret that are not secret. Any other may be `data` misspelt, or a value indented too little.
const PUBLIC_SECRET_FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
/// How the names of the annotations start in which kubectl, kapp, Kopf, Rancher and others keep a copy or a diff.
const COPY_NAMES: [&str; 4] = ["last-applied", "last-handled", "original-diff", "applied-config"];
/// gzip and zip, in base64.
const ARCHIVE_STARTS: [&str; 2] = ["H4sI", "UEsD"];
/// A copy may hold a copy in turn; further in, it is masked whole.
const MOST_NESTED_COPIES: usize = 3;

pub(super) struct Search<'a> {
    redactor: &'a Redactor,
    pub(super) places: Places,
    nested_copies: usize,
}

pub(super) fn search(redactor: &Redactor, object: &Value, implied_kind: Option<&str>) -> Places {
    Search::run(redactor, object, implied_kind, 0)
}

impl<'a> Search<'a> {
    fn run(redactor: &'a Redactor, object: &Value, kind: Option<&str>, nested_copies: usize) -> Places {
        let mut search = Self { redactor, places: Places::default(), nested_copies };
        search.object(Trail::Root, object, kind);
        search.places
    }

    /// `implied_kind` is the kind that a surrounding typed List or object gives to one that names none.
    pub(super) fn object(&mut self, at: Trail, object: &Value, implied_kind: Option<&str>) {
        let kind = object["kind"].as_str().filter(|kind| !kind.is_empty()).or(implied_kind);
        if let Value::Array(items) = object {
            return (0..)
                .zip(items)
                .for_each(|(index, item)| self.object(Trail::Index(&at, index), item, kind));
        }
        let is_secret = is_secret(kind, object);
        self.follow_rules(at, object, kind, is_secret);
        if is_list(object) {
            let item_kind = kind.and_then(|kind| kind.strip_suffix("List")).filter(|kind| !kind.is_empty());
            return self.object(Trail::Key(&at, "items"), &object["items"], item_kind);
        }
        let count = self.places.values.len();
        self.secret_fields(at, object, kind, is_secret);
        let opaque = self.open_copies(at, object, kind, is_secret);
        search_fields(self, at, object);
        let has_rule = self.redactor.rules.iter().any(|rule| rule.path_for_kind(kind).is_some());
        let has_secrets = self.places.values.len() > count + opaque.opened;
        for (path, text) in opaque.closed.into_iter().filter(|_| is_secret || has_rule || has_secrets) {
            self.places.values.remove(&path);
            self.places.add(path, text, Reason::Copy.into());
        }
    }

    fn follow_rules(&mut self, at: Trail, object: &Value, kind: Option<&str>, is_secret: bool) {
        let Redactor { rules, visible, .. } = self.redactor;
        for (rule, is_visible) in
            visible.iter().map(|it| (it, true)).chain(rules.iter().map(|it| (it, false)))
        {
            let Some(path) = rule.path_for_kind(kind) else { continue };
            let mut found = path.select(object);
            found.extend(
                twin_in_secret(path).filter(|_| is_secret).into_iter().flat_map(|it| it.select(object)),
            );
            if !found.is_empty() && !self.places.matched.contains(rule) {
                self.places.matched.push(rule.clone());
            }
            for inner in found {
                let is_in =
                    |field: &str| matches!(inner.segments().first(), Some(Segment::Key(key)) if key == field);
                let is_base64 = is_in("binaryData") || (is_secret && is_in("data"));
                let (path, place) =
                    (at.path().join(&inner), Place::Whole { reason: Reason::Path, is_base64 });
                match is_visible {
                    true => self.places.visible.push(path),
                    false => self.places.insist(path, inner.get(object).unwrap_or(&Value::Null), place),
                }
            }
        }
    }

    fn secret_fields(&mut self, at: Trail, object: &Value, kind: Option<&str>, is_secret: bool) {
        let mut add = |keys: &[&str], is_base64| {
            let inner = Path::of_keys(keys);
            if let Some(value) = keys.iter().try_fold(object, |value, key| value.get(key)) {
                self.places.add(
                    at.path().join(&inner),
                    value,
                    Place::Whole { reason: Reason::Secret, is_base64 },
                );
            }
        };
        if is_secret {
            let fields = object.as_object().into_iter().flat_map(|fields| fields.keys());
            let fields = fields.filter(|field| !PUBLIC_SECRET_FIELDS.contains(&field.as_str()));
            fields.for_each(|field| add(&[field], field == "data"));
            // Indented too much, the values end up under `metadata`.
            ["data", "stringData"].into_iter().for_each(|field| add(&["metadata", field], false));
        } else if kind == Some("SealedSecret") {
            add(&["spec", "template", "data"], false);
        } else if kind.is_none()
            && object["data"].as_object().is_none_or(|it| !it.values().any(Value::is_object))
        {
            // It may be a patch for a Secret.
            add(&["data"], true);
        } else if object["type"].as_str().is_some_and(|it| it == "Opaque" || it.starts_with("kubernetes.io/"))
        {
            // Another parser has read a Secret and the object after it as one.
            add(&["data"], true);
        }
    }

    fn open_copies<'v>(
        &mut self,
        at: Trail,
        object: &'v Value,
        kind: Option<&str>,
        is_secret: bool,
    ) -> Copies<'v> {
        let mut copies = Copies::default();
        let annotations = object["metadata"]["annotations"].entries();
        for (name, text) in annotations.filter(|(name, text)| is_copy(name, text, is_secret)) {
            let path = at.path().join(&Path::of_keys(&["metadata", "annotations", name]));
            let json = text.as_str().filter(|_| self.nested_copies < MOST_NESTED_COPIES);
            match json.and_then(|json| serde_json::from_str(json).ok()).filter(Value::is_object) {
                Some(copy) => {
                    let inside = Self::run(self.redactor, &copy, kind, self.nested_copies + 1);
                    copies.opened += usize::from(inside.is_empty());
                    self.places.matched.extend(inside.matched.iter().cloned());
                    self.places.add(path, text, Place::Copy(Box::new((copy, inside))));
                }
                None => copies.closed.push((path, text)),
            }
        }
        copies
    }
}

#[derive(Default)]
struct Copies<'v> {
    /// How many were read, and hold nothing sensitive.
    opened: usize,
    /// Those that cannot be read, and so are masked whole if the object has anything to hide.
    closed: Vec<(Path, &'v Value)>,
}

/// `data.a` and `stringData.a` are one field.
fn twin_in_secret(path: &Path) -> Option<Path> {
    let (Segment::Key(first), rest) = path.segments().split_first()? else { return None };
    let twin = [("data", "stringData"), ("stringData", "data")].into_iter().find(|(own, _)| own == first)?.1;
    Some([Segment::Key(twin.to_owned())].into_iter().chain(rest.iter().cloned()).collect())
}

fn is_copy(name: &str, text: &Value, is_secret: bool) -> bool {
    let (name, text) = (name.rsplit('/').next().unwrap_or_default(), text.text());
    let is_document = || text.starts_with(['{', '[']) || text.contains('\n');
    // The recorded command line has the values that were given to it.
    let shows_data =
        || name == "change-cause" || (is_document() && (text.contains("data") || text.contains("Data")));
    name == "original"
        || COPY_NAMES.iter().any(|start| name.starts_with(start))
        || ARCHIVE_STARTS.iter().any(|start| text.starts_with(start))
        || (is_secret && shows_data())
}

/// Errs towards masking: a wrong letter case or a missing kind must not expose anything.
fn is_secret(kind: Option<&str>, object: &Value) -> bool {
    match kind {
        Some(kind) => {
            kind.eq_ignore_ascii_case("Secret") && (object.get("spec").is_none() || holds_values(object))
        }
        // A chart's values may have `data` too.
        None => {
            holds_values(object)
                && ["apiVersion", "metadata", "stringData"].iter().any(|it| object.get(it).is_some())
        }
    }
}

fn holds_values(object: &Value) -> bool {
    object.get("data").is_some() || object.get("stringData").is_some() || object["apiVersion"] == "v1"
}
