//! The order in which objects are applied, and in whose reverse they are deleted.

use std::collections::HashMap;

use serde_json::Value;

use super::ObjectRef;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::object::{Read, group};
use crate::path::Path;
use crate::yaml;

const DEPENDS_ON: &str = "config.kubernetes.io/depends-on";
const MUTATIONS: &str = "config.kubernetes.io/apply-time-mutation";
const FIRST_KINDS: &str = "Namespace ResourceQuota StorageClass CustomResourceDefinition RuntimeClass \
    ServiceAccount PodSecurityPolicy Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Service \
    LimitRange PriorityClass Deployment StatefulSet CronJob PodDisruptionBudget";

/// What makes two manifests those of one object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) group: String,
    pub(super) kind: String,
    /// Empty for a cluster-scoped object.
    pub(super) namespace: String,
    pub(super) name: String,
}

impl Key {
    pub(super) fn new(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let [group, kind, namespace, name] = [group, kind, namespace, name].map(str::to_owned);
        Self { group, kind, namespace, name }
    }

    pub(super) fn of(target: &ObjectRef) -> Self {
        Self::new(
            group(&target.api_version),
            &target.kind,
            target.namespace.as_deref().unwrap_or_default(),
            &target.name,
        )
    }

    /// Of a live object.
    pub(super) fn of_object(object: &Value) -> Self {
        Self::new(object.group(), object.kind(), object.namespace(), object.name())
    }

    pub(super) fn is_definition(&self) -> bool {
        self.group == "apiextensions.k8s.io" && self.kind == "CustomResourceDefinition"
    }

    pub(super) fn is_namespace(&self) -> bool {
        self.group.is_empty() && self.kind == "Namespace"
    }

    /// Until the objects that serve it are there, a webhook can block any write.
    fn is_webhook(&self) -> bool {
        self.group == "admissionregistration.k8s.io" && self.kind.ends_with("WebhookConfiguration")
    }

    /// Kinds of a lower rank go first.
    pub(super) fn rank(&self) -> usize {
        let is_builtin = !self.group.contains('.') || self.group.ends_with(".k8s.io");
        FIRST_KINDS.split(' ').position(|kind| kind == self.kind).filter(|_| is_builtin).unwrap_or(usize::MAX)
    }
}

/// One object that another comes after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Dependency {
    pub(super) on: usize,
    /// Whether an annotation names it. Otherwise it is the object's Namespace or CRD.
    pub(super) is_named: bool,
}

/// The order of some objects, which are given by their positions.
pub(super) struct Order {
    /// The objects of one step can go at once. Those with a fault are in none.
    pub(super) steps: Vec<Vec<usize>>,
    pub(super) dependencies: Vec<Vec<Dependency>>,
    /// Why an object has no place.
    pub(super) faults: Vec<Option<Diagnostic>>,
}

/// What to make of an annotation that names an object which is not there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strays {
    Refuse,
    /// For deleting, where only part of a set may go. Then every object gets a place.
    Ignore,
}

impl Order {
    pub(super) fn of(objects: &[(&Key, &Value)], strays: Strays) -> Self {
        let positions: HashMap<&Key, usize> = objects.iter().map(|(key, _)| *key).zip(0..).collect();
        let definitions = objects.iter().zip(0..).filter(|((key, _), _)| key.is_definition());
        let definitions: HashMap<_, usize> =
            definitions.map(|((_, crd), position)| (defined_kind(crd), position)).collect();
        let mut order = Self { steps: Vec::new(), dependencies: Vec::new(), faults: Vec::new() };
        for (key, object) in objects {
            let namespace = positions.get(&Key::new("", "Namespace", "", &key.namespace));
            let implied = namespace.into_iter().chain(definitions.get(&(&*key.group, &*key.kind)));
            let mut dependencies: Vec<_> =
                implied.map(|on| Dependency { on: *on, is_named: false }).collect();
            let fault = add_named(object, key, &positions, &mut dependencies);
            order.dependencies.push(dependencies);
            order.faults.push(fault.filter(|_| strays == Strays::Refuse));
        }
        let mut waves = order.waves(|position| objects[position].0.is_webhook());
        let placed: usize = waves.iter().map(Vec::len).sum();
        if placed < objects.len() {
            let mut is_placed = vec![false; objects.len()];
            waves.iter().flatten().for_each(|position| is_placed[*position] = true);
            let circular = (0..objects.len()).filter(|position| !is_placed[*position]);
            match strays {
                Strays::Ignore => waves.push(circular.collect()),
                Strays::Refuse => circular.for_each(|position| {
                    order.faults[position] =
                        Some(fault(DEPENDS_ON, "its dependencies form a cycle".to_owned()));
                }),
            }
        }
        for mut wave in waves {
            wave.retain(|position| order.faults[*position].is_none());
            wave.sort_by_cached_key(|position| (objects[*position].0.rank(), objects[*position].0));
            let same_rank = |a: &usize, b: &usize| objects[*a].0.rank() == objects[*b].0.rank();
            order.steps.extend(wave.chunk_by(same_rank).map(<[usize]>::to_vec));
        }
        order
    }

    /// Each object is in the first wave after all that it depends on. One in or behind a circle is in none.
    /// One that `goes_last` is held back until nothing else can go.
    fn waves(&self, goes_last: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut unmet: Vec<usize> = self.dependencies.iter().map(Vec::len).collect();
        let mut dependents = vec![Vec::new(); unmet.len()];
        for (position, dependencies) in self.dependencies.iter().enumerate() {
            dependencies.iter().for_each(|dependency| dependents[dependency.on].push(position));
        }
        let (mut waves, mut wave) =
            (Vec::new(), (0..unmet.len()).filter(|position| unmet[*position] == 0).collect::<Vec<_>>());
        let mut held_back = Vec::new();
        loop {
            held_back.extend(wave.extract_if(.., |position| goes_last(*position)));
            if wave.is_empty() {
                wave = std::mem::take(&mut held_back);
            }
            if wave.is_empty() {
                return waves;
            }
            let freed =
                wave.iter().flat_map(|position| &dependents[*position]).copied().filter(|dependent| {
                    unmet[*dependent] -= 1;
                    unmet[*dependent] == 0
                });
            let next = freed.collect();
            waves.push(std::mem::replace(&mut wave, next));
        }
    }
}

/// The group and kind that a CRD defines.
pub(super) fn defined_kind(crd: &Value) -> (&str, &str) {
    (crd.at("spec.group").text(), crd.at("spec.names.kind").text())
}

/// Adds the objects that annotations name. Gives the first fault among those.
fn add_named(
    object: &Value,
    own: &Key,
    positions: &HashMap<&Key, usize>,
    all: &mut Vec<Dependency>,
) -> Option<Diagnostic> {
    let annotation = |name: &str| object["metadata"]["annotations"][name].text();
    let mut faults = Vec::new();
    for entry in annotation(DEPENDS_ON).split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
        let found = read_reference(entry)
            .map(|key| positions.get(&key).map(|on| Dependency { on: *on, is_named: true }));
        let problem = match found {
            None => "is neither `GROUP/KIND/NAME` nor `GROUP/namespaces/NAMESPACE/KIND/NAME`",
            Some(None) => "is not among the manifests",
            Some(Some(dependency)) if all.contains(&dependency) => "is named twice",
            Some(Some(dependency)) => {
                all.push(dependency);
                continue;
            }
        };
        faults.push(fault(DEPENDS_ON, format!("{} {problem}", quote(entry))));
    }
    for mutation in yaml::read(annotation(MUTATIONS)).unwrap_or_default().iter().flat_map(|list| list.items())
    {
        let text = |field| mutation["sourceRef"].at(field).text();
        let group = if text("group").is_empty() { group(text("apiVersion")) } else { text("group") };
        let keys = [text("namespace"), &own.namespace]
            .map(|namespace| Key::new(group, text("kind"), namespace, text("name")));
        match keys.iter().find_map(|key| positions.get(key)) {
            Some(on) => all.push(Dependency { on: *on, is_named: true }),
            None => faults.push(fault(
                MUTATIONS,
                format!("the source {} is not among the manifests", quote(text("name"))),
            )),
        }
    }
    faults.into_iter().next()
}

fn read_reference(entry: &str) -> Option<Key> {
    match entry.split('/').collect::<Vec<_>>()[..] {
        [group, kind, name] => Some(Key::new(group, kind, "", name)),
        [group, "namespaces", namespace, kind, name] => Some(Key::new(group, kind, namespace, name)),
        _ => None,
    }
}

fn fault(annotation: &str, message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidDependency, message).with_path(Path::of_keys(&[
        "metadata",
        "annotations",
        annotation,
    ]))
}
