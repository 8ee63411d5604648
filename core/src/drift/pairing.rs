//! Finds the live object, or the old manifest, that each manifest describes.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::manifest::{Counterparts, Manifest, Occurrence};
use crate::object::Read;
use crate::path::Path;
use crate::schema::Schemas;

const NAME: &[&str] = &["metadata", "name"];
const NAME_PREFIX: &[&str] = &["metadata", "generateName"];

/// Group, kind, and name or name prefix.
type Key<'a> = (&'a str, &'a str, &'a str);

#[derive(Clone, Default)]
pub(super) struct Match {
    /// The position among the live objects.
    pub(super) live: Option<usize>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// One match for each manifest, in order.
pub(super) fn pair(desired: &[Manifest], live: &[Manifest], schemas: &Schemas) -> Vec<Match> {
    let mut index = Index::new(desired, live, schemas);
    let (mut matches, mut taken) = (Vec::new(), HashSet::new());
    for manifest in desired {
        matches.push(match index.find(manifest, &VecDeque::pop_front) {
            Ok(live) => {
                Match::new(manifest, live, live.filter(|live| !taken.insert(*live)).map(|_| repeated()))
            }
            Err(count) => Match::new(manifest, None, Some(in_many_namespaces(count))),
        });
    }
    matches
}

/// One match for each new manifest, in order, and the old manifests that are removed.
pub(super) fn pair_with_old<'a>(
    new: &[Manifest],
    old: &'a [Manifest],
    schemas: &Schemas,
) -> (Vec<Match>, Vec<&'a Manifest>) {
    let mut index = Index::new(new, old, schemas);
    let leaders = index.leaders(old);
    // At the position of an object's leader: its new and its old manifests.
    let mut objects = vec![[Vec::new(), Vec::new()]; old.len()];
    leaders.iter().enumerate().for_each(|(position, leader)| objects[*leader][1].push(position));
    let mut matches = vec![Match::default(); new.len()];
    for (position, manifest) in new.iter().enumerate() {
        let next = |copies: &mut VecDeque<usize>| match copies.front() {
            Some(&first) if old[first].text_at(NAME).is_empty() => Some(first),
            _ => copies.pop_front(),
        };
        match index.find(manifest, &next) {
            Ok(Some(found)) => objects[leaders[found]][0].push(position),
            Ok(None) => {}
            Err(count) => matches[position] = Match::new(manifest, None, Some(in_many_namespaces(count))),
        }
    }

    let (mut is_removed, mut taken) = (vec![false; old.len()], HashSet::new());
    for [ours, theirs] in &objects {
        let Some(&first) = theirs.first() else { continue };
        if let ([position], [_]) = (&ours[..], &theirs[..]) {
            matches[*position].live = Some(first);
            continue;
        }
        let is_generated = ours.first().map_or(&old[first], |it| &new[*it]).text_at(NAME).is_empty();
        let found = Counterparts::find(&occurrences(new, ours), &occurrences(old, theirs), is_generated);
        found.removed.iter().for_each(|gone| is_removed[theirs[*gone]] = true);
        for (&position, counterpart) in ours.iter().zip(found.of_new) {
            let partner = counterpart.old.map(|partner| theirs[partner]);
            let repetition = partner.filter(|partner| !taken.insert(*partner)).map(|_| repeated());
            matches[position] = Match::new(&new[position], partner, repetition.or(counterpart.warning()));
        }
    }
    (
        matches,
        old.iter().zip(is_removed).filter_map(|(manifest, is_gone)| is_gone.then_some(manifest)).collect(),
    )
}

fn occurrences(manifests: &[Manifest], positions: &[usize]) -> Vec<Occurrence> {
    positions.iter().map(|position| Occurrence::of(&manifests[*position])).collect()
}

impl Match {
    fn new(manifest: &Manifest, live: Option<usize>, warning: Option<Diagnostic>) -> Self {
        Self {
            live,
            diagnostics: warning
                .map(|it| remark(it, &manifest.unpacked(), &["metadata"]))
                .into_iter()
                .collect(),
        }
    }
}

fn repeated() -> Diagnostic {
    Diagnostic::warning(Code::AmbiguousMatch, "an earlier manifest describes the same object")
}

fn in_many_namespaces(count: usize) -> Diagnostic {
    let message = format!("no namespace is given, and {count} namespaces have this object");
    Diagnostic::warning(Code::AmbiguousMatch, message)
}

/// What the comparison of these two cannot be relied on for.
pub(super) fn caveats(desired: &Manifest, live: &Value, schemas: &Schemas) -> Vec<Diagnostic> {
    let (version, kind) = (desired.object().api_version(), desired.object().kind());
    let mut caveats = Vec::new();
    let other = live.api_version();
    if other != version {
        let message = format!("compared with an object of version {}, whose fields may differ", quote(other));
        let warning = Diagnostic::warning(Code::VersionMismatch, message)
            .with_help(format!("read the object in version {}", quote(version)));
        caveats.push(remark(warning, desired, &["apiVersion"]));
    }
    // Crossplane's own kinds have no keyed lists, so their schemas would change nothing.
    #[cfg(feature = "validate")]
    if crate::schema::crossplane::kind(version, kind).is_some() {
        return caveats;
    }
    if schemas.root(version, kind).is_none() {
        let message = format!("no schema for {}, so its lists were compared by position", quote(kind));
        let note = Diagnostic::note(Code::UnknownKind, message).with_help(schemas.how_to_get_more());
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
}

impl<'a> Index<'a> {
    fn new(desired: &'a [Manifest], live: &'a [Manifest], schemas: &'a Schemas) -> Self {
        let place = |object| (key(object, NAME), namespace(object, schemas));
        let named_in_full = desired.iter().map(place);
        let reserved: HashSet<_> = named_in_full.filter(|((_, _, name), _)| !name.is_empty()).collect();
        let mut index = Self { schemas, named: HashMap::new(), generated: HashMap::new(), reserved };
        for (position, object) in live.iter().enumerate() {
            let (name, namespace) = place(object);
            index.named.entry(name).or_default().insert(namespace, position);
            let prefix = key(object, NAME_PREFIX);
            if (!prefix.2.is_empty() || name.2.is_empty()) && !index.reserved.contains(&(name, namespace)) {
                index.generated.entry(prefix).or_default().entry(namespace).or_default().push_back(position);
            }
        }
        index
    }

    /// For each of the indexed objects, the one position that stands for all its copies.
    fn leaders(&self, indexed: &'a [Manifest]) -> Vec<usize> {
        let last_copy = |(position, manifest): (usize, &'a Manifest)| {
            let copies = self.named.get(&key(manifest, NAME));
            copies.and_then(|it| it.get(namespace(manifest, self.schemas))).map_or(position, |it| *it)
        };
        let mut leaders: Vec<_> = indexed.iter().enumerate().map(last_copy).collect();
        for copies in self.generated.values().flat_map(HashMap::values) {
            // Those that have been given their names are no copies of each other.
            let mut first = None;
            for &position in copies.iter().filter(|it| indexed[**it].text_at(NAME).is_empty()) {
                leaders[position] = *first.get_or_insert(position);
            }
        }
        leaders
    }

    /// `next` picks among the objects of one `generateName`. Fails with the number of namespaces that could be meant.
    fn find(
        &mut self,
        object: &'a Manifest,
        next: &dyn Fn(&mut VecDeque<usize>) -> Option<usize>,
    ) -> Result<Option<usize>, usize> {
        let (name, wanted) = (key(object, NAME), namespace(object, self.schemas));
        if name.2.is_empty() {
            let Some(copies) = self.generated.get_mut(&key(object, NAME_PREFIX)) else {
                return Ok(None);
            };
            let chosen = choose(copies, wanted, |_| true)?;
            return Ok(chosen.and_then(|namespace| next(copies.get_mut(namespace)?)));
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

fn key<'a>(object: &'a Manifest, name: &[&str]) -> Key<'a> {
    let (group, kind) = object.group_kind();
    (group, kind, object.text_at(name))
}

fn namespace<'a>(object: &'a Manifest, schemas: &Schemas) -> &'a str {
    match schemas.is_cluster_scoped(object.text_at(&["apiVersion"]), object.text_at(&["kind"])) {
        Some(true) => "",
        _ => object.text_at(&["metadata", "namespace"]),
    }
}
