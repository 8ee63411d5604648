//! Deletes the members of a set that have left the manifests.

use std::collections::HashSet;

use serde_json::Value;

use super::{PART_OF, Parent, is_kept};
use crate::cluster::batch::{Batch, concurrently};
use crate::cluster::order::{Key, Order, Strays, defined_kind};
use crate::cluster::{
    ApplyOptions, Client, DeleteAllOptions, DeleteOptions, ObjectRef, Query, Report, Row, Status,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::drift::Ownership;
use crate::manifest::ObjectId;
use crate::path::Path;
use crate::readiness::View;

/// After these, only the uid guards a deletion, so that a busy controller cannot hold it off for ever.
const MOST_GUARDED_DELETES: u32 = 4;

/// A member with no manifest.
pub(in crate::cluster) struct Leftover {
    pub(in crate::cluster) object: Value,
    key: Key,
    /// Why it stays all the same.
    pub(in crate::cluster) spared: Option<&'static str>,
}

impl Parent {
    /// Adds the pruned objects to the report of an apply.
    pub(in crate::cluster) async fn prune(
        &self,
        client: &Client,
        batch: &Batch<'_>,
        applied: Report,
        options: &ApplyOptions,
    ) -> Report {
        let Report { ok, mut resources, mut notes } = applied;
        let outcome = match (ok, batch.items.is_empty()) {
            (false, _) => Err(Diagnostic::warning(
                Code::NotPruned,
                "nothing was pruned, because not every object was applied",
            )),
            (_, true) => Err(Diagnostic::error(
                Code::NotPruned,
                "nothing was pruned, because the input holds no objects",
            )),
            _ => {
                self.delete_leftovers(client, batch, &mut resources, options).await.map_err(Diagnostic::from)
            }
        };
        notes.extend(outcome.err());
        Report::new(resources, notes)
    }

    pub(in crate::cluster) async fn leftovers(
        &self,
        client: &Client,
        batch: &Batch<'_>,
    ) -> Result<Vec<Leftover>, Error> {
        let lists = self.queries(client).await?;
        let lists = concurrently(
            ApplyOptions::default().concurrency,
            lists.iter().map(|query| client.list(query)).collect(),
        )
        .await;
        let wanted: HashSet<_> = batch.items.iter().map(|item| &item.key).collect();
        let mut leftovers = Vec::new();
        for list in lists {
            for object in list?.items {
                let key = Key::of(&ObjectRef::of(&object)?);
                if !wanted.contains(&key) && !is_derived(&object) {
                    leftovers.push(Leftover { object, key, spared: None });
                }
            }
        }
        leftovers.sort_by(|a, b| a.key.cmp(&b.key));

        // Deleting a Namespace or a CRD takes everything of theirs along.
        let own = Key::of(&self.target);
        let kept: Vec<_> =
            leftovers.iter().filter(|it| is_kept(&it.object)).map(|it| it.key.clone()).collect();
        let staying = || wanted.iter().copied().chain(&kept).chain([&own]);
        for Leftover { object, key, spared } in &mut leftovers {
            let is_namespace = key.group.is_empty() && key.kind == "Namespace";
            *spared = if is_kept(object) {
                Some("it is annotated to stay")
            } else if is_namespace && staying().any(|other| other.namespace == key.name) {
                Some("the set still has objects in it")
            } else if key.is_definition()
                && staying().any(|other| (&*other.group, &*other.kind) == defined_kind(object))
            {
                Some("the set still has objects of its kind")
            } else {
                None
            };
        }
        Ok(leftovers)
    }

    async fn queries(&self, client: &Client) -> Result<Vec<Query>, Error> {
        let mut queries = Vec::new();
        for name in &self.extent.kinds {
            let (kind, group) = name.split_once('.').unwrap_or((name, ""));
            let resource = match client.resource(group, kind).await {
                Err(error) if error.code() == Code::UnknownKind => continue,
                found => found?,
            };
            let everywhere = Query {
                label_selector: Some(format!("{PART_OF}={}", self.id)),
                ..Query::new(&resource.api_version, kind)
            };
            let namespaces = self.extent.namespaces.iter().chain(&self.target.namespace);
            match resource.namespaced {
                true => queries.extend(
                    namespaces.map(|name| Query { namespace: Some(name.clone()), ..everywhere.clone() }),
                ),
                false => queries.push(everywhere),
            }
        }
        Ok(queries)
    }

    async fn delete_leftovers(
        &self,
        client: &Client,
        batch: &Batch<'_>,
        rows: &mut Vec<Row>,
        options: &ApplyOptions,
    ) -> Result<(), Error> {
        let leftovers = self.leftovers(client, batch).await?;
        let how = DeleteAllOptions {
            each: DeleteOptions { dry_run: options.dry_run, ..DeleteOptions::default() },
            wait: options.wait,
            timeout: options.timeout,
            concurrency: options.concurrency,
        };
        let order =
            Order::of(&leftovers.iter().map(|it| (&it.key, &it.object)).collect::<Vec<_>>(), Strays::Ignore);
        let applied = rows.len();
        for step in order.steps.iter().rev() {
            let work = step.iter().map(|position| prune_one(client, &leftovers[*position], &how)).collect();
            let mut pruned = concurrently(how.concurrency, work).await;
            pruned.sort_by_cached_key(|row| row.id.to_string());
            rows.extend(pruned);
        }
        // The record keeps the places of what could not be deleted, or not yet.
        let is_postponed = leftovers.iter().any(|it| it.spared.is_some() && !is_kept(&it.object));
        let is_settled = !is_postponed && rows[applied..].iter().all(|row| row.status != Status::Failed);
        let extent = self.extent_of(batch);
        if !options.dry_run && extent != self.extent && is_settled {
            self.record(client, &extent).await?;
        }
        Ok(())
    }
}

async fn prune_one(client: &Client, leftover: &Leftover, how: &DeleteAllOptions) -> Row {
    let id = ObjectId::of(&leftover.object);
    let spared = match leftover.spared {
        Some(why) => Ok(Some(why)),
        None => delete_member(client, &leftover.object, how).await,
    };
    let row = match spared {
        Ok(Some(why)) => {
            let note = Diagnostic::note(Code::NotPruned, format!("it was not pruned, because {why}"));
            Row { diagnostics: vec![note], ..Row::new(id, Status::Kept) }
        }
        Ok(None) => Row::new(id, Status::Pruned),
        Err(error) => Row::failed(id, error),
    };
    client.finished(&row);
    row
}

/// Another writer may take an object over after we listed it. Gives the reason if it stays.
async fn delete_member(
    client: &Client,
    listed: &Value,
    how: &DeleteAllOptions,
) -> Result<Option<&'static str>, Error> {
    let (mut live, mut how) = (listed.clone(), how.clone());
    for _ in 0..MOST_GUARDED_DELETES {
        how.each.resource_version = live["metadata"]["resourceVersion"].as_str().map(str::to_owned);
        match client.delete_seen(&live, &how).await {
            Err(error) if error.code() == Code::Conflict => {}
            deleted => return deleted.map(|_| None),
        }
        let now = client.get(&ObjectRef::of(listed)?).await?;
        let Some(now) = now.filter(|now| now["metadata"]["uid"] == listed["metadata"]["uid"]) else {
            return Ok(None);
        };
        let has_left = now["metadata"]["labels"][PART_OF] != listed["metadata"]["labels"][PART_OF];
        if has_left || is_kept(&now) || is_derived(&now) {
            return Ok(Some("another writer has just claimed it"));
        }
        live = now;
    }
    how.each.resource_version = None;
    client.delete_seen(&live, &how).await.map(|_| None)
}

/// Controllers copy the labels of a member to what they make of it, as from a Service to its Endpoints.
fn is_derived(object: &Value) -> bool {
    let managers = Ownership::of(object, object).managers(&Path::of_keys(&["metadata", "labels", PART_OF]));
    View(object).items("/metadata/ownerReferences").any(|owner| owner.0["controller"] == true)
        || managers == ["kube-controller-manager"]
}
