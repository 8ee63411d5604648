//! The objects that manifests would replace.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::manifest::{Counterpart, Counterparts, Manifest, Occurrence};
use crate::object::{LazyValue, group};

/// Group, kind and name.
type Key = [String; 3];

#[derive(Clone, Default)]
pub(super) struct OldObjects(HashMap<Key, Namesakes>);

/// The old objects of one name, and the new manifests that are known to have it.
#[derive(Clone, Default)]
struct Namesakes {
    /// By namespace.
    old: HashMap<String, Versions>,
    new: Vec<NewManifest>,
    paired: OnceLock<HashMap<NewManifest, Counterpart>>,
}

/// One object, as each old file has it.
#[derive(Clone, Default)]
struct Versions {
    objects: Vec<LazyValue>,
    occurrences: Vec<Occurrence>,
}

/// Enough to know a manifest again when the input is read a second time.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NewManifest {
    namespace: String,
    line: Option<usize>,
    occurrence: Occurrence,
}

impl OldObjects {
    pub(super) fn add(&mut self, manifest: Manifest) {
        let Some(key) = key(&manifest) else { return };
        let namesakes = self.0.entry(key).or_default();
        let versions = namesakes.old.entry(namespace(&manifest).to_owned()).or_default();
        versions.occurrences.push(Occurrence::of(&manifest));
        versions.objects.push(manifest.into_lazy_object());
        namesakes.paired.take();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes a manifest that is to be checked, so that another file's manifest does not take its old object.
    pub(super) fn expect(&mut self, manifest: &Manifest) {
        if !self.is_empty()
            && let Some(namesakes) = key(manifest).and_then(|key| self.0.get_mut(&key))
        {
            namesakes.new.push(NewManifest::of(manifest));
            namesakes.paired.take();
        }
    }

    /// The old object, and a warning if the choice is in doubt.
    pub(super) fn find(
        &self,
        manifest: &Manifest,
        is_namespaced: bool,
    ) -> (Option<Cow<'_, Value>>, Option<Diagnostic>) {
        let find = || {
            let namesakes = self.0.get(&key(manifest)?)?;
            let new = NewManifest::of(manifest);
            let (_, versions) = namesakes.meant_by(&new.namespace, is_namespaced)?;
            let known = namesakes.paired.get_or_init(|| namesakes.pair(is_namespaced)).get(&new).copied();
            let found = known.or_else(|| versions.counterparts(&[&new]).pop())?;
            Some((
                found.old.and_then(|position| versions.objects.get(position)).map(LazyValue::peek),
                found.warning(),
            ))
        };
        if self.is_empty() { (None, None) } else { find().unwrap_or_default() }
    }
}

impl Namesakes {
    /// Where either side names no namespace, the only object of that name is meant.
    fn meant_by(&self, wanted: &str, is_namespaced: bool) -> Option<(&String, &Versions)> {
        let is_vague = wanted.is_empty() || !is_namespaced;
        let only = self.old.iter().next().filter(|_| is_vague && self.old.len() == 1);
        let fallback = if is_vague { "default" } else { "" };
        self.old.get_key_value(wanted).or(only).or_else(|| self.old.get_key_value(fallback))
    }

    fn pair(&self, is_namespaced: bool) -> HashMap<NewManifest, Counterpart> {
        let mut rivals: HashMap<_, (_, Vec<_>)> = HashMap::new();
        for new in &self.new {
            if let Some((namespace, versions)) = self.meant_by(&new.namespace, is_namespaced) {
                rivals.entry(namespace).or_insert((versions, Vec::new())).1.push(new);
            }
        }
        let pairs = rivals.values().flat_map(|(versions, new)| new.iter().zip(versions.counterparts(new)));
        pairs.map(|(&new, found)| (new.clone(), found)).collect()
    }
}

impl Versions {
    fn counterparts(&self, new: &[&NewManifest]) -> Vec<Counterpart> {
        let new: Vec<_> = new.iter().map(|new| new.occurrence.clone()).collect();
        Counterparts::find(&new, &self.occurrences, false).of_new
    }
}

impl NewManifest {
    fn of(manifest: &Manifest) -> Self {
        let namespace = namespace(manifest).to_owned();
        Self { namespace, line: manifest.id().line, occurrence: Occurrence::of(manifest) }
    }
}

/// Shows no object, since they may hold secrets.
impl std::fmt::Debug for OldObjects {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
    }
}

fn key(manifest: &Manifest) -> Option<Key> {
    let parts = [&["apiVersion"][..], &["kind"], &["metadata", "name"]].map(|keys| manifest.text_at(keys));
    let [api_version, kind, name] = parts;
    (!parts.contains(&"")).then(|| [group(api_version), kind, name].map(str::to_owned))
}

fn namespace(manifest: &Manifest) -> &str {
    manifest.text_at(&["metadata", "namespace"])
}
