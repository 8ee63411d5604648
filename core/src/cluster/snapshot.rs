//! Reads many objects with few requests.

use std::collections::HashMap;

use serde_json::Value;

use super::batch::{Item, concurrently};
use super::{Client, ObjectRef, Query};
use crate::diagnostic::Error;

/// For fewer objects of one kind in one namespace, a list is not worth its size.
const FEWEST_FOR_A_LIST: usize = 8;
/// A list may hold this many objects for each one that is wanted.
const LISTED_PER_WANTED: usize = 4;

/// Objects as they were a moment ago. `None` stands for one that is known to be absent.
#[derive(Default)]
pub(super) struct Snapshot(HashMap<ObjectRef, Option<Value>>);

impl Snapshot {
    /// What cannot be listed is left to be read one by one.
    pub(super) async fn of(client: &Client, items: Vec<&Item<'_>>, concurrency: usize) -> Self {
        let mut groups: HashMap<_, Vec<&ObjectRef>> = HashMap::new();
        for Item { target, .. } in items {
            groups.entry((&target.api_version, &target.kind, &target.namespace)).or_default().push(target);
        }
        let lists = groups.values().filter(|targets| targets.len() >= FEWEST_FOR_A_LIST);
        let lists = lists.map(|targets| list(client, targets)).collect();
        Self(concurrently(concurrency, lists).await.into_iter().flatten().flatten().collect())
    }

    pub(super) async fn get(&self, client: &Client, target: &ObjectRef) -> Result<Option<Value>, Error> {
        match self.0.get(target) {
            Some(known) => Ok(known.clone()),
            None => client.get(target).await,
        }
    }
}

async fn list(client: &Client, targets: &[&ObjectRef]) -> Option<Vec<(ObjectRef, Option<Value>)>> {
    let page_size = u32::try_from(targets.len() * LISTED_PER_WANTED).ok();
    let query = Query { field_selector: None, page_size, ..Query::from(*targets.first()?) };
    let (items, is_whole) = client.first_page(&query).await.ok()?;
    let named = |item: Value| Some((item["metadata"]["name"].as_str()?.to_owned(), item));
    let mut by_name: HashMap<_, _> = items.into_iter().filter_map(named).collect();
    let found = targets.iter().map(|target| ((*target).clone(), by_name.remove(&target.name)));
    Some(found.filter(|(_, object)| is_whole || object.is_some()).collect())
}
