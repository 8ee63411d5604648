//! Finds the resource that a built object was made of. Asking kustomize for that would change its output.

use std::collections::HashMap;

use serde_json::Value;

use super::survey::Resource;
use crate::object::Read;

/// By kind.
pub(super) struct Origins<'a>(HashMap<&'a str, Vec<Candidate<'a>>>);

struct Candidate<'a> {
    resource: &'a Resource,
    /// With the prefixes and suffixes that it gets on its way.
    final_name: String,
    namespace: &'a str,
}

impl Resource {
    pub(super) fn kind(&self) -> &str {
        self.generated.as_ref().map_or(self.document.object().kind(), |(kind, _)| kind)
    }

    pub(super) fn name(&self) -> &str {
        let entry = self.generated.as_ref().and_then(|(_, entry)| entry.get(self.document.object()));
        entry.map_or(self.document.object().name(), |entry| entry.key("name").text())
    }
}

impl<'a> Origins<'a> {
    pub(super) fn new(resources: &'a [Resource]) -> Self {
        let mut by_kind = HashMap::<_, Vec<_>>::new();
        for resource in resources {
            let final_name = resource.chain.iter().fold(resource.name().to_owned(), |name, step| {
                format!("{}{name}{}", step.text("namePrefix"), step.text("nameSuffix"))
            });
            let set =
                resource.chain.iter().flat_map(|step| [step.text("namespace"), step.text("targetNamespace")]);
            let namespace =
                set.rev().find(|it| !it.is_empty()).unwrap_or(resource.document.object().namespace());
            by_kind.entry(resource.kind()).or_default().push(Candidate { resource, final_name, namespace });
        }
        Self(by_kind)
    }

    pub(super) fn of(&self, built: &Value) -> Option<&'a Resource> {
        let candidates = self.0.get(built.kind())?;
        let ranks: Vec<_> = candidates.iter().map(|candidate| candidate.rank(built)).collect();
        let highest = ranks.iter().max()?;
        let best: Vec<_> = candidates.iter().zip(&ranks).filter(|(_, rank)| *rank == highest).collect();
        let likeness = |resource: &&Resource| {
            if best.len() > 1 { shared_leaves(resource.document.object(), built) } else { 0 }
        };
        best.iter().map(|(candidate, _)| candidate.resource).max_by_key(likeness)
    }
}

impl Candidate<'_> {
    fn rank(&self, built: &Value) -> [bool; 4] {
        let (name, own_name) = (built.name(), self.resource.name());
        let without_hash = name.rsplit_once('-').filter(|_| self.resource.generated.is_some());
        let namespace = if built.kind() == "Namespace" { name } else { built.namespace() };
        [
            self.final_name == name || without_hash.is_some_and(|(name, _)| name == self.final_name),
            own_name == name,
            self.namespace == namespace,
            name.contains(own_name),
        ]
    }
}

/// How many scalars the two have at the same place.
pub(super) fn shared_leaves(one: &Value, other: &Value) -> usize {
    match (one, other) {
        (Value::Object(fields), _) => {
            fields.iter().map(|(key, field)| shared_leaves(field, other.key(key))).sum()
        }
        (Value::Array(items), _) => {
            items.iter().zip(other.items()).map(|(one, other)| shared_leaves(one, other)).sum()
        }
        _ => usize::from(one == other && !one.is_null()),
    }
}
