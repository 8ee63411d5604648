//! The signs that an object is not ours to delete.

use std::collections::HashSet;

use serde_json::Value;

use super::PART_OF;
use crate::cluster::apply::{OF_KUBECTL, is_own_manager, set_metadata};
use crate::diagnostic::quote;
use crate::drift::Ownership;
use crate::object::Read;
use crate::path::Path;

/// The annotations, or labels, with which tools are told to leave an object in place. We write the first.
const KEEP_MARKS: [(&str, &[&str]); 6] = [
    ("cli-utils.sigs.k8s.io/on-remove", &["keep"]),
    ("client.lifecycle.config.k8s.io/deletion", &["detach"]),
    ("argocd.argoproj.io/sync-options", &["Prune=false", "Prune=confirm", "Delete=false", "Delete=confirm"]),
    ("helm.sh/resource-policy", &["keep"]),
    ("kustomize.toolkit.fluxcd.io/prune", &["disabled"]),
    ("kustomize.toolkit.fluxcd.io/reconcile", &["disabled"]),
];

/// What tools write on the objects that they manage.
const OWNER_MARKS: [(&str, &str, &str); 3] = [
    ("Argo CD", "annotations", "argocd.argoproj.io/tracking-id"),
    ("Flux", "labels", "kustomize.toolkit.fluxcd.io/name"),
    ("Helm", "annotations", "meta.helm.sh/release-name"),
];

pub(in crate::cluster) fn mark_kept(object: &mut Value) {
    set_metadata(object, "annotations", KEEP_MARKS[0].0, KEEP_MARKS[0].1[0]);
}

/// Whether an object is marked never to be deleted.
pub(in crate::cluster) fn is_kept(object: &Value) -> bool {
    keep_mark(object).is_some()
}

fn keep_mark(object: &Value) -> Option<&'static str> {
    let is_on = |(key, values): &(&str, &[&str])| {
        let given =
            ["annotations", "labels"].into_iter().filter_map(|map| object["metadata"][map][key].as_str());
        given
            .flat_map(|list| list.split(','))
            .any(|it| values.iter().any(|value| it.trim().eq_ignore_ascii_case(value)))
    };
    KEEP_MARKS.into_iter().find(is_on).map(|(key, _)| key)
}

/// Names the object's keep mark, as a reason not to delete it.
pub(in crate::cluster) fn why_marked(object: &Value) -> Option<String> {
    keep_mark(object).map(|mark| format!("it has the keep mark `{mark}`"))
}

/// Why a member of a set stays though its manifest has gone.
pub(super) fn why_it_stays(member: &Value) -> Option<String> {
    why_marked(member).or_else(|| other_owner(member).map(|owner| format!("{owner} owns it")))
}

/// Controllers copy the labels of a member to what they make of it, as from a Service to its Endpoints.
pub(super) fn is_derived(object: &Value, ours: &str) -> bool {
    let ownership = Ownership::of(object, object);
    let labellers = labellers(&ownership);
    if labellers.iter().any(|manager| *manager == OF_KUBECTL || is_own_manager(manager, ours)) {
        return false;
    }
    let is_made_by_labeller = |(index, owner): (usize, &Value)| {
        owner["controller"] == true
            && ownership.managers(&owner_path(index)).iter().all(|it| labellers.contains(it))
    };
    labellers == ["kube-controller-manager"]
        || object.at("metadata.ownerReferences").items().iter().enumerate().any(is_made_by_labeller)
}

/// The uids of the objects without which this one is collected as garbage.
pub(in crate::cluster) fn owners(object: &Value) -> impl Iterator<Item = &str> {
    object.at("metadata.ownerReferences").items().iter().map(|owner| owner.at("uid").text())
}

/// Whether the object is garbage-collected once the objects with these uids are deleted.
pub(in crate::cluster) fn goes_with(object: &Value, deleted: &HashSet<String>) -> bool {
    owners(object).next().is_some() && owners(object).all(|owner| deleted.contains(owner))
}

/// An owner that the manifest named itself is none, unless it is a controller.
fn other_owner(member: &Value) -> Option<String> {
    let ownership = Ownership::of(member, member);
    let appliers = labellers(&ownership);
    let is_foreign =
        |place: Path| ownership.managers(&place).iter().any(|manager| !appliers.contains(manager));
    let mut owners = member.at("metadata.ownerReferences").items().iter().enumerate();
    let owner = owners.find(|(index, owner)| owner["controller"] == true || is_foreign(owner_path(*index)));
    let owner = owner.map(|(_, owner)| quote(&format!("{} {}", owner.kind(), owner.at("name").text())));
    let tool = || OWNER_MARKS.iter().find(|(_, map, key)| is_foreign(Path::of_keys(&["metadata", map, key])));
    owner.or_else(|| tool().map(|(tool, ..)| (*tool).to_owned()))
}

/// The managers of the set's label.
fn labellers<'a>(ownership: &Ownership<'a>) -> Vec<&'a str> {
    ownership.managers(&Path::of_keys(&["metadata", "labels", PART_OF]))
}

fn owner_path(index: usize) -> Path {
    Path::of_keys(&["metadata", "ownerReferences"]).index(index)
}
