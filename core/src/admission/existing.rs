//! The objects that a cluster is taken to have.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::{Expressions, Kind, Objects, POLICY};
use crate::object::{Read, group};

/// By namespace, then by name.
type OfOneKind = HashMap<String, BTreeMap<String, Arc<Value>>>;

#[derive(Clone, Default)]
pub(crate) struct Existing {
    /// By kind, then by group.
    objects: HashMap<String, HashMap<String, OfOneKind>>,
    expressions: Arc<Expressions>,
}

impl Existing {
    /// Takes the place of an earlier object of its name.
    pub(crate) fn insert(&mut self, namespace: &str, object: Value) {
        let of_kind = self.objects.entry(object.kind().to_owned()).or_default();
        let namespaces = of_kind.entry(object.group().to_owned()).or_default();
        namespaces
            .entry(namespace.to_owned())
            .or_default()
            .insert(object.name().to_owned(), Arc::new(object));
    }

    /// In every namespace, in no order.
    pub(crate) fn all(&self, kind: Kind) -> impl Iterator<Item = &Value> {
        self.of_kind(kind).into_iter().flat_map(HashMap::values).flat_map(BTreeMap::values).map(Arc::as_ref)
    }

    /// Of every kind, in no order.
    pub(crate) fn everything(&self) -> impl Iterator<Item = &Value> {
        let namespaces = self.objects.values().flat_map(HashMap::values).flat_map(HashMap::values);
        namespaces.flat_map(BTreeMap::values).map(Arc::as_ref)
    }

    /// The kinds that the policies take their parameters from.
    pub(crate) fn parameter_kinds(&self) -> impl Iterator<Item = Kind<'_>> {
        let kinds = self.all(POLICY).map(|policy| policy.at("spec.paramKind")).filter(|kind| !kind.is_null());
        kinds.map(|kind| (group(kind.api_version()), kind.kind()))
    }

    fn of_kind(&self, (group, kind): Kind) -> Option<&OfOneKind> {
        self.objects.get(kind)?.get(group)
    }
}

impl Objects for Existing {
    fn list(&self, kind: Kind, namespace: &str) -> Vec<&Value> {
        let named = self.of_kind(kind).and_then(|namespaces| namespaces.get(namespace));
        named.into_iter().flat_map(BTreeMap::values).map(Arc::as_ref).collect()
    }

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Value> {
        self.of_kind(kind)?.get(namespace)?.get(name).map(Arc::as_ref)
    }

    fn expressions(&self) -> &Expressions {
        &self.expressions
    }
}

/// Shows no object, since they may hold secrets.
impl fmt::Debug for Existing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.objects.keys()).finish()
    }
}
