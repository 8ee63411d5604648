//! What the objects of a build offer, by namespace.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Bound;
use std::sync::Arc;

use super::makers::{Makers, well_known};
use super::offers::{Named, Offers, Target};
use super::pods::{Label, PodIndex, Pods};
use super::wants::Want;

/// A suggestion is sought among this many names on each side in the alphabet, so that the work stays linear.
const MOST_NEIGHBOURS: usize = 50;

/// Keys or ports. `None` if they may be any.
type Parts = Option<BTreeSet<Arc<str>>>;

#[derive(Default)]
struct OfOneKind {
    /// An object that is described twice has the parts of both.
    by_name: BTreeMap<Arc<str>, Parts>,
    has_unknown_name: bool,
}

#[derive(Default)]
pub(super) struct Space {
    kinds: [OfOneKind; Target::COUNT],
    pub(super) pods: PodIndex,
}

#[derive(Default)]
pub(super) struct Inventory {
    /// The empty name holds the objects that set no namespace, which may end up in any.
    namespaces: HashMap<String, Box<Space>>,
    /// All namespaces in one, for the references of such objects.
    everywhere: Space,
    pub(super) makers: Makers,
    pub(super) hidden: HashSet<Vec<u8>>,
}

impl Inventory {
    pub(super) fn add(&mut self, namespace: &str, Offers { named, pods, makers, hidden }: Offers) {
        self.makers.add(makers);
        self.hidden.extend(hidden);
        if named.is_none() && pods.is_none() {
            return;
        }
        let is_cluster_scoped = named.as_ref().is_some_and(|named| named.target == Target::ClusterRole);
        let own =
            self.namespaces.entry(if is_cluster_scoped { "" } else { namespace }.to_owned()).or_default();
        if let Some(pods) = pods.map(Arc::new).filter(|pods| own.pods.add(pods)) {
            self.everywhere.pods.add(&pods);
        }
        if let Some(Named { target, name, parts }) = named {
            for space in [&mut **own, &mut self.everywhere] {
                space.kinds[target as usize].add(name.as_ref(), parts.as_deref());
            }
        }
    }

    /// Where an object of this namespace may find another.
    pub(super) fn seen_from(&self, namespace: &str) -> impl Iterator<Item = &Space> + use<'_> {
        let space = |name| self.namespaces.get(name).map(Box::as_ref);
        let spaces =
            if namespace.is_empty() { [Some(&self.everywhere), None] } else { [space(namespace), space("")] };
        spaces.into_iter().flatten()
    }

    /// Whether what is wanted is there, or may be. No later object can turn a yes into a no.
    pub(super) fn meets(&self, namespace: &str, want: &Want) -> bool {
        let mut spaces = self.seen_from(namespace);
        match want {
            Want::Object { target, name } => {
                let has = |it: &OfOneKind| it.has_unknown_name || it.by_name.contains_key(name.as_str());
                spaces.any(|space| has(space.of(*target))) || well_known(*target).contains(&name.as_str())
            }
            Want::Part { target, name, part } => spaces
                .filter_map(|space| space.of(*target).by_name.get(name.as_str()))
                .any(|parts| parts.as_ref().is_none_or(|parts| parts.contains(part.as_str()))),
            Want::Pods { selector } => spaces.any(|space| space.may_select(selector, |_| true)),
            Want::PodPort { selector, port } => {
                let has_port =
                    |pods: &Pods| pods.ports.as_ref().is_none_or(|it| it.binary_search(port).is_ok());
                spaces.any(|space| space.may_select(selector, has_port))
            }
        }
    }
}

impl OfOneKind {
    fn add(&mut self, name: Option<&Arc<str>>, parts: Option<&[Arc<str>]>) {
        let Some(name) = name else { return self.has_unknown_name = true };
        match (self.by_name.entry(Arc::clone(name)).or_insert(Some(BTreeSet::new())), parts) {
            (Some(known), Some(parts)) => known.extend(parts.iter().cloned()),
            (known, _) => *known = None,
        }
    }
}

impl Space {
    fn of(&self, target: Target) -> &OfOneKind {
        &self.kinds[target as usize]
    }

    pub(super) fn has_any(&self, target: Target) -> bool {
        !self.of(target).by_name.is_empty()
    }

    pub(super) fn has(&self, target: Target, name: &str) -> bool {
        self.of(target).by_name.contains_key(name)
    }

    pub(super) fn names_near(&self, target: Target, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let names = &self.of(target).by_name;
        let [before, after] = sides(name).map(|side| names.range::<str, _>(side).map(|(name, _)| &**name));
        before.rev().take(MOST_NEIGHBOURS).chain(after.take(MOST_NEIGHBOURS))
    }

    pub(super) fn parts_near(&self, target: Target, name: &str, part: &str) -> Vec<&str> {
        let Some(Some(parts)) = self.of(target).by_name.get(name) else { return Vec::new() };
        let [before, after] = sides(part).map(|side| parts.range::<str, _>(side).map(|part| &**part));
        before.rev().take(MOST_NEIGHBOURS).chain(after.take(MOST_NEIGHBOURS)).collect()
    }

    pub(super) fn selected<'a>(&'a self, selector: &'a [Label]) -> impl Iterator<Item = &'a Pods> {
        self.pods.candidates(selector).filter(|pods| selector.iter().all(|label| pods.may_have(label)))
    }

    fn may_select(&self, selector: &[Label], fits: impl Fn(&Pods) -> bool) -> bool {
        self.selected(selector).any(fits) || self.pods.has_too_many(selector)
    }
}

fn sides(name: &str) -> [(Bound<&str>, Bound<&str>); 2] {
    [(Bound::Unbounded, Bound::Excluded(name)), (Bound::Excluded(name), Bound::Unbounded)]
}
