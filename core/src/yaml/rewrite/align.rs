//! Tells which old item of a list each new one was, so that it keeps its comments and its style.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

/// For each new item, the position of the old one.
pub(super) fn origins(old: &[Value], new: &[Value], keeps_items: bool) -> Vec<Option<usize>> {
    let mut pairs = Pairs { origins: vec![None; new.len()], is_taken: vec![false; old.len()] };
    let is_same = |(from, to): &(usize, usize)| old[*from] == new[*to];
    let in_place = (0..old.len()).zip(0..new.len());
    if old.len() == new.len() {
        in_place.filter(is_same).for_each(|pair| pairs.add(pair));
    } else {
        let from_the_end = (0..old.len()).rev().zip((0..new.len()).rev());
        in_place.take_while(is_same).chain(from_the_end.take_while(is_same)).for_each(|pair| pairs.add(pair));
    }
    pairs.add_by(old, new, |item| Some(item));
    pairs.add_by(old, new, |item| item.get("name"));
    // What is left has been changed where it stands, unless it has another name and items may have gone.
    for (to, item) in new.iter().enumerate() {
        let from = to.checked_sub(1).map_or(Some(0), |before| Some(pairs.origins[before]? + 1));
        if let Some(from) = from.filter(|from| *from < old.len())
            && (keeps_items || item.get("name").is_none() || differs_only_in_name(&old[from], item))
        {
            pairs.add((from, to));
        }
    }
    pairs.origins
}

fn differs_only_in_name(old: &Value, new: &Value) -> bool {
    let mut renamed = new.clone();
    renamed["name"] = old.get("name").cloned().unwrap_or_default();
    renamed == *old
}

struct Pairs {
    origins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    fn add(&mut self, (from, to): (usize, usize)) {
        if !self.is_taken[from] && self.origins[to].is_none() {
            (self.is_taken[from], self.origins[to]) = (true, Some(from));
        }
    }

    fn add_by(&mut self, old: &[Value], new: &[Value], identity: fn(&Value) -> Option<&Value>) {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (from, item) in old.iter().enumerate().filter(|(from, _)| !self.is_taken[*from]) {
            identity(item).into_iter().for_each(|identity| free.entry(identity).or_default().push_back(from));
        }
        for (to, item) in new.iter().enumerate() {
            let candidates =
                identity(item).filter(|_| self.origins[to].is_none()).and_then(|it| free.get_mut(it));
            if let Some(from) = candidates.and_then(VecDeque::pop_front) {
                self.add((from, to));
            }
        }
    }
}
