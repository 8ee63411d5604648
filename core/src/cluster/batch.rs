//! Manifests that are worked on together: where each one goes in the cluster, and in which order.

use std::collections::{BTreeSet, HashMap};

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};

use super::order::{Dependency, Key, Order, Strays};
use super::{Client, ObjectRef, Row};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Loaded, Manifest, ObjectId};
use crate::path::{Path, Segment};
use crate::schema::Schemas;

/// One object to work on.
pub(super) struct Item<'a> {
    pub(super) manifest: &'a Manifest,
    /// With the namespace that the object has in the cluster.
    pub(super) target: ObjectRef,
    pub(super) key: Key,
    pub(super) dependencies: Vec<Dependency>,
    /// Why it cannot be worked on.
    pub(super) fault: Option<Diagnostic>,
}

impl Item<'_> {
    pub(super) fn id(&self) -> ObjectId {
        ObjectId { namespace: self.target.namespace.clone(), ..self.manifest.id() }
    }

    /// Gives a finding the file and line of its field. An object given as data has none.
    pub(super) fn place(&self, finding: impl Into<Diagnostic>) -> Diagnostic {
        let mut finding = finding.into();
        // A Secret's `stringData` is sent as `data`.
        if let Some([Segment::Key(data), Segment::Key(key)]) = finding.path.as_ref().map(Path::segments)
            && data == "data"
            && self.manifest.object()["stringData"].get(key).is_some()
        {
            finding.path = Some(Path::of_keys(&["stringData", key]));
        }
        self.manifest.place(finding)
    }

    /// The positions of its Namespace and its CRD, if those are among the manifests.
    pub(super) fn containers(&self) -> impl Iterator<Item = usize> {
        self.dependencies.iter().filter(|it| !it.is_named).map(|it| it.on)
    }

    pub(super) fn failed(&self, cause: impl Into<Diagnostic>) -> Row {
        Row::failed(self.id(), self.place(cause))
    }
}

pub(super) struct Batch<'a> {
    pub(super) loaded: &'a Loaded,
    /// Of several manifests of one object, only the last.
    pub(super) items: Vec<Item<'a>>,
    /// The item of each manifest.
    item_of: Vec<usize>,
    /// The positions of the items that have no fault. Those of one step can go at once.
    pub(super) steps: Vec<Vec<usize>>,
}

/// What a batch is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Apply,
    /// The dependencies are applied by someone else.
    ApplyAlone,
    /// Any version of a kind leads to its objects.
    Delete,
}

impl<'a> Batch<'a> {
    /// Fails only if the cluster is of no use at all, or a manifest is outside the enforced namespace.
    pub(super) async fn of(client: &Client, loaded: &'a Loaded, purpose: Purpose) -> Result<Self, Error> {
        client.version().await?;
        client.check_namespaces(loaded).await?;
        let defined = Schemas::default().with_definitions(loaded.manifests().map(Manifest::object));
        let targets: Vec<_> = loaded.manifests().map(|manifest| ObjectRef::of(manifest.object())).collect();
        let kinds: BTreeSet<_> =
            targets.iter().flatten().map(|it| (it.api_version.clone(), it.kind.clone())).collect();
        let scopes: Vec<_> = kinds
            .iter()
            .map(|(version, kind)| is_namespaced(client, &defined, version, kind, purpose))
            .collect();
        let scopes: HashMap<_, _> = kinds.iter().cloned().zip(join_all(scopes).await).collect();
        if let Some(error) =
            scopes.values().filter_map(|scope| scope.as_ref().err()).find(|it| stops_all(it.code()))
        {
            return Err(error.clone());
        }

        let mut batch = Self { loaded, items: Vec::new(), item_of: Vec::new(), steps: Vec::new() };
        let mut positions = HashMap::new();
        for (manifest, target) in loaded.manifests().zip(targets) {
            let mut target = target?;
            let scope =
                scopes.get(&(target.api_version.clone(), target.kind.clone())).cloned().unwrap_or(Ok(true));
            match scope {
                Ok(true) => drop(target.namespace.get_or_insert_with(|| client.namespace().to_owned())),
                Ok(false) => target.namespace = None,
                Err(_) => {}
            }
            let at = |field: &[&str], error: Error| Diagnostic::from(error).with_path(Path::of_keys(field));
            let fault = scope.err().map(|error| at(&["kind"], error));
            let fault =
                fault.or_else(|| target.require_name().err().map(|error| at(&["metadata", "name"], error)));
            let item = Item { manifest, key: Key::of(&target), target, dependencies: Vec::new(), fault };
            let next = batch.items.len();
            let position = if item.target.name.is_empty() {
                next
            } else {
                *positions.entry(item.key.clone()).or_insert(next)
            };
            batch.items.splice(position..next.min(position + 1), [item]);
            batch.item_of.push(position);
        }
        batch.order(if purpose == Purpose::Apply { Strays::Refuse } else { Strays::Ignore });
        Ok(batch)
    }

    /// One result for each object or broken document, in input order, from one for each item.
    pub(super) fn in_input_order<T: Clone>(
        &self,
        of_items: &[T],
        of_broken: impl Fn(Row) -> T,
        parts: fn(&mut T) -> (&mut ObjectId, &mut Vec<Diagnostic>),
    ) -> Vec<T> {
        let mut positions = self.item_of.iter().copied();
        let mut results = Vec::new();
        for entry in &self.loaded.entries {
            let Some((manifest, position)) = entry.manifest().and_then(|it| Some((it, positions.next()?)))
            else {
                results.extend(Row::of_broken(entry).map(&of_broken));
                continue;
            };
            let mut result = of_items[position].clone();
            let (id, findings) = parts(&mut result);
            if !std::ptr::eq(manifest, self.items[position].manifest) {
                *id = ObjectId { namespace: id.namespace.take(), ..manifest.id() };
                let message = "a later manifest of this object is used in place of this one";
                *findings = vec![manifest.place(Diagnostic::warning(Code::DuplicateObject, message))];
            }
            findings.splice(..0, manifest.warnings().iter().cloned());
            results.push(result);
        }
        results
    }

    /// The position of the item's CRD, if that is among the manifests.
    pub(super) fn definition_of(&self, item: &Item) -> Option<usize> {
        item.containers().find(|on| self.items[*on].key.is_definition())
    }

    pub(super) fn rows(&self, of_items: &[Row]) -> Vec<Row> {
        self.in_input_order(of_items, |row| row, |row| (&mut row.id, &mut row.diagnostics))
    }

    fn order(&mut self, strays: Strays) {
        let objects: Vec<_> = self.items.iter().map(|item| (&item.key, item.manifest.object())).collect();
        let Order { mut steps, dependencies, faults } = Order::of(&objects, strays);
        for ((item, dependencies), fault) in self.items.iter_mut().zip(dependencies).zip(faults) {
            item.dependencies = dependencies;
            item.fault = item.fault.take().or(fault);
        }
        steps.iter_mut().for_each(|step| step.retain(|position| self.items[*position].fault.is_none()));
        self.steps = steps;
    }
}

/// Runs `limit` of the futures at a time, and gives their results in the order in which they end.
pub(super) async fn concurrently<T>(limit: usize, work: Vec<impl Future<Output = T>>) -> Vec<T> {
    stream::iter(work).buffer_unordered(limit.max(1)).collect().await
}

/// Whether every other object would fail in the same way.
pub(super) fn stops_all(code: Code) -> bool {
    matches!(code, Code::Unreachable | Code::Unauthorized | Code::InvalidCredentials)
}

/// A CRD among the manifests may not be in the cluster yet.
async fn is_namespaced(
    client: &Client,
    defined: &Schemas,
    api_version: &str,
    kind: &str,
    purpose: Purpose,
) -> Result<bool, Error> {
    let is_custom = |_: &_| defined.root(api_version, kind).is_some_and(|root| !root.is_builtin);
    match defined.resource(api_version, kind).filter(is_custom) {
        Some(resource) => Ok(resource.namespaced),
        None if purpose == Purpose::Delete => {
            let found = client.resolve_in_any_version(&ObjectRef::new(api_version, kind, "")).await;
            found.map(|target| target.namespace.is_some())
        }
        None => client.resource(api_version, kind).await.map(|resource| resource.namespaced),
    }
}
