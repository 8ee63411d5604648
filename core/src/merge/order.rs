//! The order in which kubectl leaves a merged list.

use std::collections::HashMap;
use std::hash::Hash;
use std::iter;

/// The position at which each key first occurs.
pub(super) fn ranks<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> HashMap<K, usize> {
    let mut ranks = HashMap::new();
    for (position, key) in keys.into_iter().enumerate() {
        ranks.entry(key).or_insert(position);
    }
    ranks
}

/// Where an item belongs.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    /// Its position in the order asked for, if that names it.
    pub(super) wanted: Option<usize>,
    /// Its position before the merge, unless it is new.
    pub(super) former: Option<usize>,
}

impl Rank {
    pub(super) fn of<K: Hash + Eq>(key: &K, wanted: &HashMap<K, usize>, former: &HashMap<K, usize>) -> Self {
        Self { wanted: wanted.get(key).copied(), former: former.get(key).copied() }
    }
}

/// Puts the named items in the wanted order. The others keep their own order, and each goes ahead of the
/// next named item only if it was ahead of it before. So a new item comes as early as it can.
pub(super) fn arrange<T>(items: impl IntoIterator<Item = (Rank, T)>) -> Vec<T> {
    let (ranks, mut items): (Vec<_>, Vec<_>) =
        items.into_iter().map(|(rank, item)| (rank, Some(item))).unzip();
    arranged_positions(&ranks).into_iter().filter_map(|at| items[at].take()).collect()
}

/// Not generic, since each copy of a sort makes the wasm modules larger.
fn arranged_positions(ranks: &[Rank]) -> Vec<usize> {
    let mut sorted: Vec<_> = (0..ranks.len()).collect();
    sorted.sort_by_cached_key(|&at| ranks[at].wanted.or(ranks[at].former).unwrap_or(usize::MAX));
    let mut others = sorted.iter().filter(|&&at| ranks[at].wanted.is_none()).peekable();
    let mut arranged = Vec::with_capacity(ranks.len());
    for &named in sorted.iter().filter(|&&at| ranks[at].wanted.is_some()) {
        let was_ahead =
            |&&other: &&usize| ranks[other].former.is_some_and(|it| Some(it) < ranks[named].former);
        arranged.extend(iter::from_fn(|| others.next_if(was_ahead)).chain([&named]));
    }
    arranged.extend(others);
    arranged
}
