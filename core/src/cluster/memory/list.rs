//! Lists, whose pages all show the moment of the first one.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::call::{Call, in_version};
use super::refusal::{Outcome, Refusal};
use super::selector::Selectors;
use super::store::{Key, Store};
use crate::object::Edit;

pub(super) fn list(store: &Store, call: &Call) -> Outcome<Value> {
    let selector = Selectors::of(store, call)?;
    let limit = call.number::<usize>("limit")?.filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let (version, start) = match call.parameter("continue") {
        "" => (store.version, call.key.clone()),
        token => {
            resume(token, &call.key).ok_or_else(|| Refusal::new(400, "the continue token is malformed"))?
        }
    };
    let mut earlier = BTreeMap::new();
    for change in store.changes_after(version)?.filter(|it| call.key.covers(&it.key) && it.key >= start) {
        earlier.entry(&change.key).or_insert(change.before.as_deref());
    }
    let current = store.starting_at(start).take_while(|(key, _)| call.key.covers(key));
    let unchanged = current.filter(|(key, object)| !earlier.contains_key(key) && selector.matches(object));
    let changed =
        earlier.iter().filter_map(|(key, object)| Some((*key, object.filter(|it| selector.matches(it))?)));
    let found: BTreeMap<_, _> = unchanged.take(limit.saturating_add(1)).chain(changed).collect();

    let mut page = of_items(store, call, found.values().take(limit).copied());
    page.set("metadata.resourceVersion", version.to_string());
    let token = |next: &&Key| URL_SAFE_NO_PAD.encode(json!([version, next.namespace, next.name]).to_string());
    page.set("metadata.continue", found.keys().nth(limit).map(token));
    Ok(page)
}

pub(super) fn of_items<'a>(store: &Store, call: &Call, objects: impl Iterator<Item = &'a Value>) -> Value {
    let (api_version, kind) = (&call.resource.api_version, &call.resource.kind);
    let is_builtin = store.schemas.root(api_version, kind).is_some_and(|root| root.is_builtin);
    let item = |object| {
        let mut item = in_version(object, api_version);
        if is_builtin {
            ["apiVersion", "kind"].into_iter().for_each(|field| item.set(field, Value::Null));
        }
        item
    };
    let items: Value = objects.map(item).collect();
    json!({"kind": format!("{kind}List"), "apiVersion": api_version, "metadata": {}, "items": items})
}

fn resume(token: &str, scope: &Key) -> Option<(u64, Key)> {
    let (version, namespace, name) = serde_json::from_slice(&URL_SAFE_NO_PAD.decode(token).ok()?).ok()?;
    Some((version, Key { collection: scope.collection.clone(), namespace, name }))
}
