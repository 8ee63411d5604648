//! Finds the live object that each manifest describes.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::prepare::{group, is_cluster_scoped, text};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::manifest::Manifest;
use crate::path::Path;
use crate::schema::Schemas;

/// Group, kind, and name or name prefix.
type Key<'a> = (&'a str, &'a str, &'a str);

pub(super) struct Match {
    /// The position among the live objects.
    pub(super) live: Option<usize>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// One match for each manifest, in order.
pub(super) fn pair(desired: &[Manifest], live: &[Manifest], schemas: &Schemas) -> Vec<Match> {
    let mut index = Index::new(desired, live, schemas);
    let mut matches = Vec::new();
    for manifest in desired {
        let (live, warning) = match index.find(manifest.object()) {
            Ok(found) if found.is_some_and(|found| !index.taken.insert(found)) => {
                (found, Some("an earlier manifest describes the same object".to_owned()))
            }
            Ok(found) => (found, None),
            Err(count) => {
                (None, Some(format!("no namespace is given, and {count} namespaces have this object")))
            }
        };
        let warn =
            |message| remark(Diagnostic::warning(Code::AmbiguousMatch, message), manifest, &["metadata"]);
        matches.push(Match { live, diagnostics: warning.map(warn).into_iter().collect() });
    }
    matches
}

/// What the comparison of these two cannot be relied on for.
pub(super) fn caveats(desired: &Manifest, live: &Value, schemas: &Schemas) -> Vec<Diagnostic> {
    let (version, kind) = (text(desired.object(), "/apiVersion"), text(desired.object(), "/kind"));
    let mut caveats = Vec::new();
    let other = text(live, "/apiVersion");
    if other != version {
        let message = format!("compared with an object of version {}, whose fields may differ", quote(other));
        let warning = Diagnostic::warning(Code::VersionMismatch, message)
            .with_help(format!("read the object in version {}", quote(version)));
        caveats.push(remark(warning, desired, &["apiVersion"]));
    }
    if schemas.root(version, kind).is_none() {
        let message = format!("no schema for {}, so its lists were compared by position", quote(kind));
        let note = Diagnostic::note(Code::UnknownKind, message).with_help("give its CRD as a schema");
        caveats.push(remark(note, desired, &["kind"]));
    }
    caveats
}

fn remark(diagnostic: Diagnostic, manifest: &Manifest, keys: &[&str]) -> Diagnostic {
    let path = Path::of_keys(keys);
    diagnostic.at(manifest.locate_key(&path)).with_path(path)
}

struct Index<'a> {
    schemas: &'a Schemas,
    /// By namespace; of two copies of an object, the later one.
    named: HashMap<Key<'a>, HashMap<&'a str, usize>>,
    generated: HashMap<Key<'a>, HashMap<&'a str, VecDeque<usize>>>,
    /// Objects that some manifest names in full, which a vaguer one must not take.
    reserved: HashSet<(Key<'a>, &'a str)>,
    taken: HashSet<usize>,
}

impl<'a> Index<'a> {
    fn new(desired: &'a [Manifest], live: &'a [Manifest], schemas: &'a Schemas) -> Self {
        let place = |object| (key(object, "/metadata/name"), namespace(object, schemas));
        let named_in_full = desired.iter().map(|manifest| place(manifest.object()));
        let reserved: HashSet<_> = named_in_full.filter(|((_, _, name), _)| !name.is_empty()).collect();
        let mut index = Self {
            schemas,
            named: HashMap::new(),
            generated: HashMap::new(),
            reserved,
            taken: HashSet::new(),
        };
        for (position, object) in live.iter().map(Manifest::object).enumerate() {
            let (name, namespace) = place(object);
            index.named.entry(name).or_default().insert(namespace, position);
            let prefix = key(object, "/metadata/generateName");
            if (!prefix.2.is_empty() || name.2.is_empty()) && !index.reserved.contains(&(name, namespace)) {
                index.generated.entry(prefix).or_default().entry(namespace).or_default().push_back(position);
            }
        }
        index
    }

    /// Fails with the number of namespaces that could be meant.
    fn find(&mut self, object: &'a Value) -> Result<Option<usize>, usize> {
        let (name, wanted) = (key(object, "/metadata/name"), namespace(object, self.schemas));
        if name.2.is_empty() {
            let Some(copies) = self.generated.get_mut(&key(object, "/metadata/generateName")) else {
                return Ok(None);
            };
            let chosen = choose(copies, wanted, |_| true)?;
            return Ok(chosen.and_then(|namespace| copies.get_mut(namespace)?.pop_front()));
        }
        let Some(copies) = self.named.get(&name) else { return Ok(None) };
        let chosen = choose(copies, wanted, |namespace| !self.reserved.contains(&(name, namespace)))?;
        Ok(chosen.and_then(|namespace| copies.get(namespace).copied()))
    }
}

/// The namespace, among those that have such an object, that a manifest means.
fn choose<'a, T>(
    copies: &HashMap<&'a str, T>,
    wanted: &'a str,
    is_free: impl Fn(&'a str) -> bool,
) -> Result<Option<&'a str>, usize> {
    // A live object with no namespace is of a cluster-scoped kind, whatever the manifest says.
    let exact = [wanted, if wanted.is_empty() { "default" } else { "" }];
    match exact.into_iter().find(|namespace| copies.contains_key(namespace)) {
        None if wanted.is_empty() => {
            let free: Vec<_> = copies.keys().copied().filter(|namespace| is_free(namespace)).collect();
            if free.len() > 1 { Err(free.len()) } else { Ok(free.first().copied()) }
        }
        found => Ok(found),
    }
}

fn key<'a>(object: &'a Value, name: &str) -> Key<'a> {
    (group(object), text(object, "/kind"), text(object, name))
}

fn namespace<'a>(object: &'a Value, schemas: &Schemas) -> &'a str {
    if is_cluster_scoped(object, schemas) == Some(true) { "" } else { text(object, "/metadata/namespace") }
}
