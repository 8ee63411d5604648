//! Turns a document into objects: Lists and arrays are replaced by their items.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::parameters::{fill_metadata, fill_type, lacks};
use super::{Entry, LoadOptions, Manifest};
use crate::diagnostic::{Code, Diagnostic, quote, type_name};
use crate::path::{Path, Segment};

/// A finding takes some hundred times the memory of the shortest item that can cause one.
pub const MOST_REFUSALS: usize = 1000;
pub(super) const KUSTOMIZE_GROUP: &str = "kustomize.config.k8s.io/";

/// A kind that ends in `List` and has `items`. `AllowList` with only a `spec` is an ordinary object.
pub(crate) fn is_list(object: &Value) -> bool {
    object["kind"].as_str().is_some_and(|kind| kind.ends_with("List")) && object.get("items").is_some()
}

pub(super) fn flatten(document: Manifest, inherited: &ItemType, options: &LoadOptions) -> Vec<Entry> {
    let mut flattener = Flattener { options, entries: Vec::with_capacity(1), refusals: 0 };
    match document.object() {
        Value::Null if document.prefix.is_root() => {}
        Value::Array(_) if document.prefix.is_root() => flattener.array(document, inherited),
        _ => flattener.object(document, inherited),
    }
    flattener.entries
}

pub(super) fn joined_objects(manifest: &Manifest, in_items_too: bool) -> Option<Entry> {
    let counts = |found: &&Diagnostic| found.is_error() && (in_items_too || found.path.is_none());
    manifest.warnings.iter().find(counts).cloned().map(Entry::broken)
}

/// What the items of a typed list, such as `PodList`, are unless they say otherwise.
#[derive(Default)]
pub(super) struct ItemType {
    api_version: Option<String>,
    pub(super) kind: Option<String>,
}

impl ItemType {
    pub(super) fn of(list: &Value) -> Self {
        let kind =
            list["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).filter(|kind| !kind.is_empty());
        let api_version = kind.and(list["apiVersion"].as_str());
        Self { api_version: api_version.map(str::to_owned), kind: kind.map(str::to_owned) }
    }
}

struct Flattener<'a> {
    options: &'a LoadOptions,
    entries: Vec<Entry>,
    refusals: usize,
}

impl Flattener<'_> {
    fn array(&mut self, array: Manifest, item_type: &ItemType) {
        let mut items = Value::Null;
        let array = array.changed(|array| items = array.take());
        self.items(array, &Path::root(), items, item_type);
    }

    fn object(&mut self, manifest: Manifest, inherited: &ItemType) {
        let options = self.options;
        let manifest = manifest.changed(|object| {
            if let Some(object) = object.as_object_mut() {
                fill_type(object, inherited.api_version.as_deref(), inherited.kind.as_deref());
                fill_type(object, options.api_version.as_deref(), options.kind.as_deref());
            }
        });
        if is_list(manifest.object()) {
            return self.list(manifest);
        }
        if let Some(broken) = joined_objects(&manifest, true) {
            return self.entries.push(broken);
        }
        if let Some(fault) = type_fault(&manifest) {
            return self.refuse(&manifest, fault);
        }
        let fill =
            |object: &mut Value| object.as_object_mut().into_iter().for_each(|it| fill_metadata(it, options));
        self.entries.push(Entry::Object(manifest.changed(fill)));
    }

    fn list(&mut self, list: Manifest) {
        let (field, mut items) = (Path::of_keys(&["items"]), Value::Null);
        let list =
            list.changed(|list| items = field.get_exact_mut(list).map(Value::take).unwrap_or_default());
        if !items.is_array() && !items.is_null() {
            let message = format!("expected a list of objects, found {}", type_name(&items));
            return self.refuse(&list, Diagnostic::error(Code::InvalidList, message).with_path(field));
        }
        let item_type = ItemType::of(list.object());
        self.items(list, &field, items, &item_type);
    }

    fn items(&mut self, mut list: Manifest, field: &Path, items: Value, item_type: &ItemType) {
        if let Some(broken) = joined_objects(&list, false) {
            return self.entries.push(broken);
        }
        let mut item_warnings = HashMap::<usize, Vec<Diagnostic>>::new();
        for warning in std::mem::take(&mut list.warnings) {
            match warning.path.as_ref().and_then(|path| path.segments().strip_prefix(field.segments())) {
                Some([Segment::Index(index), rest @ ..]) => {
                    let (index, path) = (*index, rest.iter().cloned().collect());
                    item_warnings.entry(index).or_default().push(warning.with_path(path));
                }
                _ => self.entries.push(Entry::Note(Box::new(warning))),
            }
        }
        let Value::Array(items) = items else { return };
        for (index, object) in items.into_iter().enumerate() {
            let prefix = list.prefix.join(field).index(index);
            let warnings = item_warnings.remove(&index).unwrap_or_default();
            self.object(
                Manifest { object: object.into(), prefix, warnings, ..list.positions_only() },
                item_type,
            );
        }
    }

    fn refuse(&mut self, manifest: &Manifest, mut fault: Diagnostic) {
        self.refusals += 1;
        if self.refusals > MOST_REFUSALS + 1 {
            return;
        }
        if self.refusals > MOST_REFUSALS {
            let message =
                format!("more items are faulty than the limit of {MOST_REFUSALS}; the rest are not reported");
            fault = Diagnostic::error(Code::LimitExceeded, message);
        }
        self.entries.push(Entry::Broken { id: manifest.id(), diagnostic: Box::new(manifest.place(fault)) });
    }
}

fn type_fault(manifest: &Manifest) -> Option<Diagnostic> {
    let Some(object) = manifest.object().as_object() else {
        let message = format!("expected a Kubernetes object, found {}", type_name(manifest.object()));
        return Some(Diagnostic::error(Code::NotAManifest, message));
    };
    if is_kustomization(manifest.object()) {
        let fault = Diagnostic::error(Code::NotAManifest, "this is a kustomization, not a Kubernetes object");
        return Some(fault.with_help("pass on the output of `kustomize build`"));
    }
    let field = ["kind", "apiVersion"]
        .into_iter()
        .find(|field| lacks(object, field) || !object[*field].is_string())?;
    if !resembles_manifest(object) {
        let message = format!("this is not a Kubernetes object: it has no `{field}`");
        return Some(Diagnostic::error(Code::NotAManifest, message));
    }
    let path = Path::of_keys(&[field]);
    if !lacks(object, field) {
        let message = format!("expected a string, found {}", type_name(&object[field]));
        return Some(Diagnostic::error(Code::MissingType, message).with_path(path));
    }
    let fault = Diagnostic::error(Code::MissingType, format!("the object has no `{field}`")).with_path(path);
    Some(match object.keys().find(|key| *key != field && key.eq_ignore_ascii_case(field)) {
        Some(misspelt) => fault.with_help(format!("write {} as `{field}`", quote(misspelt))),
        None => fault,
    })
}

/// Flux has a real kind of that name too, in another group.
fn is_kustomization(object: &Value) -> bool {
    match object["apiVersion"].as_str() {
        Some(api_version) => api_version.starts_with(KUSTOMIZE_GROUP),
        None => object["kind"] == "Kustomization" && object.get("spec").is_none(),
    }
}

/// Tells a faulty manifest from another tool's file: a `Chart.yaml` has an `apiVersion` and no more.
fn resembles_manifest(object: &Map<String, Value>) -> bool {
    const TELLTALES: [&str; 6] = ["apiVersion", "kind", "metadata", "spec", "data", "stringData"];
    object.keys().filter(|key| TELLTALES.iter().any(|telltale| telltale.eq_ignore_ascii_case(key))).count()
        >= 2
}
