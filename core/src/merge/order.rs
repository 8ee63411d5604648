//! The order in which kubectl leaves a merged list.

use std::collections::HashMap;
use std::hash::Hash;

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
    let (mut named, mut others): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|(rank, _)| rank.wanted.is_some());
    named.sort_by_key(|(rank, _)| rank.wanted);
    others.sort_by_key(|(rank, _)| rank.former.unwrap_or(usize::MAX));

    let mut arranged = Vec::with_capacity(named.len() + others.len());
    let mut others = others.into_iter().peekable();
    for (rank, item) in named {
        let was_ahead =
            |other: &Rank| other.former.zip(rank.former).is_some_and(|(other, this)| other < this);
        while let Some((_, other)) = others.next_if(|(other, _)| was_ahead(other)) {
            arranged.push(other);
        }
        arranged.push(item);
    }
    arranged.extend(others.map(|(_, other)| other));
    arranged
}
