//! Finds the members of a set that have left the manifests, and which of them stay all the same.

use std::collections::HashSet;

use serde_json::Value;

use super::keep::{goes_with, is_derived, owners, why_it_stays};
use super::{Members, PART_OF, Parent, is_kept};
use crate::cluster::apply::Outcome;
use crate::cluster::batch::{Batch, concurrently};
use crate::cluster::client::Detail;
use crate::cluster::order::{Key, defined_kind};
use crate::cluster::{ApplyOptions, Client, ObjectRef, Propagation, Query};
use crate::diagnostic::{Code, Error};
use crate::manifest::ObjectId;
use crate::object::Read;

/// A member with no manifest.
pub(super) struct Leftover {
    pub(super) object: Value,
    pub(super) key: Key,
    /// Why it stays all the same.
    pub(super) spared: Option<String>,
}

impl Parent {
    /// Also gives the objects that may go along with a Namespace or a CRD.
    pub(super) async fn leftovers(
        &self,
        client: &Client,
        batch: &Batch<'_>,
        applied: &[Outcome],
        options: &ApplyOptions,
    ) -> Result<(Vec<Leftover>, Members), Error> {
        let queries = self.queries(client).await?;
        let lists = concurrently(
            options.concurrency,
            queries.iter().map(|it| client.list_in(Detail::Metadata, it)).collect(),
        )
        .await;
        let mut listed = Vec::new();
        for list in lists {
            listed.extend(list?.items.into_iter().map(|object| (Key::of_object(&object), object)));
        }
        listed.sort_by(|a, b| a.0.cmp(&b.0));

        // One object can be served under two API groups, so only its uid tells whether it was applied or met before.
        let uid = |object: &Value| object.at("metadata.uid").text().to_owned();
        let sides = applied.iter().flat_map(|outcome| outcome.before.iter().chain(&outcome.after));
        let wanted: HashSet<_> = batch.items.iter().map(|item| &item.key).collect();
        let mut seen: HashSet<_> = sides.map(uid).collect();
        let ours = &client.options().field_manager;
        listed.retain(|(key, it)| !wanted.contains(key) && !is_derived(it, ours) && seen.insert(uid(it)));

        let whole = listed.iter().map(|(_, listed)| self.whole_member(client, listed)).collect();
        let whole = concurrently(options.concurrency, whole).await.into_iter().filter_map(Result::transpose);
        let listed = whole.map(|object| object.map(|object| (Key::of_object(&object), object)));
        let mut listed = listed.collect::<Result<Vec<_>, _>>()?;
        listed.sort_by(|a, b| a.0.cmp(&b.0));

        let own = Key::of(&self.target);
        let is_needed = |key: &Key, container: &Value| {
            wanted.iter().copied().chain([&own]).any(|other| match key.is_namespace() {
                true => other.namespace == key.name,
                false => key.is_definition() && (&*other.group, &*other.kind) == defined_kind(container),
            })
        };
        let mut leftovers = Vec::new();
        for (key, object) in listed {
            let needed = if key.is_namespace() { "in it" } else { "of its kind" };
            let spared = why_it_stays(&object).or_else(|| {
                is_needed(&key, &object).then(|| format!("the ApplySet still has objects {needed}"))
            });
            leftovers.push(Leftover { object, key, spared });
        }
        let mut members = Members::default();
        members.orphans = options.cascade == Propagation::Orphan;
        if !members.orphans {
            follow_owners(&mut leftovers, applied);
        }
        members.uids = going(&leftovers);
        for leftover in leftovers.iter_mut().filter(|it| it.spared.is_none()) {
            leftover.spared = members.objection(client, &leftover.object).await;
        }
        Ok((leftovers, members))
    }

    /// `None` if it has gone since it was listed, or has left the set.
    async fn whole_member(&self, client: &Client, listed: &Value) -> Result<Option<Value>, Error> {
        let is_same = |it: &Value| it.at("metadata.uid") == listed.at("metadata.uid");
        let found = client.get(&ObjectRef::of(listed)?).await?;
        Ok(found.filter(|it| is_same(it) && it["metadata"]["labels"][PART_OF] == *self.id))
    }

    async fn queries(&self, client: &Client) -> Result<Vec<Query>, Error> {
        let mut queries = Vec::new();
        for name in &self.record.kinds {
            let (kind, group) = name.split_once('.').unwrap_or((name, ""));
            let resource = match client.resource(group, kind).await {
                Err(error) if error.code() == Code::UnknownKind => continue,
                found => found?,
            };
            let everywhere = Query {
                label_selector: Some(format!("{PART_OF}={}", self.id)),
                ..Query::new(&resource.api_version, kind)
            };
            let namespaces = self.record.namespaces.iter().chain(&self.target.namespace);
            match resource.namespaced {
                true => queries.extend(
                    namespaces.map(|name| Query { namespace: Some(name.clone()), ..everywhere.clone() }),
                ),
                false => queries.push(everywhere),
            }
        }
        Ok(queries)
    }
}

fn going(leftovers: &[Leftover]) -> HashSet<String> {
    let going = leftovers.iter().filter(|it| it.spared.is_none());
    going.map(|it| it.object.at("metadata.uid").text().to_owned()).collect()
}

/// An object goes with its last owner. So a member that only its owners held goes too, and one that must stay keeps them.
fn follow_owners(leftovers: &mut [Leftover], applied: &[Outcome]) {
    let first = going(leftovers);
    for leftover in leftovers.iter_mut().filter(|it| !is_kept(&it.object) && goes_with(&it.object, &first)) {
        leftover.spared.take_if(|_| !leftover.key.is_namespace() && !leftover.key.is_definition());
    }
    loop {
        let going = going(leftovers);
        let spared = leftovers.iter().filter(|it| it.spared.is_some()).map(|it| &it.object);
        let mut staying = applied.iter().flat_map(|it| &it.after).chain(spared);
        let Some(object) = staying.find(|object| goes_with(object, &going)).cloned() else { return };
        for leftover in leftovers.iter_mut() {
            if owners(&object).any(|owner| owner == leftover.object.at("metadata.uid").text()) {
                leftover.spared =
                    Some(format!("{} would be garbage-collected with it", ObjectId::of(&object)));
            }
        }
    }
}

impl Leftover {
    /// Whether a later apply may yet prune it, so that the set has to remember its place.
    pub(super) fn is_postponed(&self) -> bool {
        !is_kept(&self.object)
    }
}
