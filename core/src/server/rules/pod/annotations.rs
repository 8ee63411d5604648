//! The annotations that mean something to the server on a Pod or a template.
//! As `ValidatePodSpecificAnnotations` and `ValidatePodSpecificAnnotationUpdates`.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::profiles::{self, APP_ARMOR_ANNOTATION, SECCOMP_ANNOTATION};
use super::scope::{Scope, unless_kept};
use super::tolerations;
use crate::diagnostic::Code;
use crate::format::Format;
use crate::server::Gate;
use crate::server::annotation_keys::{CONTAINER_APP_ARMOR, CONTAINER_SECCOMP, MIRROR_POD, POD_SECCOMP};
use crate::server::field::Field;

const DELETION_COST: Format = Format {
    name: "a 32-bit integer",
    rule: "write it with no `+` and no leading zero",
    accepts: |text| text == "0" || (!text.starts_with(['+', '0']) && text.parse::<i32>().is_ok()),
};

pub(super) fn check(scope: &Scope) {
    let annotations = scope.metadata.at("annotations");
    let containers = LazyCell::new(|| container_names(scope));
    let mut has_profile = false;
    for (key, value) in annotations.entries() {
        if let Some(container) = key.strip_prefix(CONTAINER_APP_ARMOR) {
            has_profile |= value.format(APP_ARMOR_ANNOTATION).is_set();
            if !containers.contains(container) {
                value.fail_key(Code::UnresolvedName, "the key does not end with the name of a container");
            }
        } else if key == POD_SECCOMP || key.starts_with(CONTAINER_SECCOMP) {
            has_profile |= value.format(SECCOMP_ANNOTATION).is_set();
        } else if key == "controller.kubernetes.io/pod-deletion-cost" {
            unless_kept(value).format(DELETION_COST);
        } else if key == "scheduler.alpha.kubernetes.io/tolerations" {
            value.filled().format(tolerations::AS_JSON);
        } else if key == MIRROR_POD && scope.spec.at("nodeName").is_zero() {
            value.forbidden("on a pod with no `nodeName`");
        }
    }
    if has_profile && (scope.is_new_pod() || !scope.is_pod) {
        profiles::agree_with(annotations, scope);
    }
}

pub(super) fn update(scope: &Scope) {
    let annotations = scope.metadata.at("annotations");
    // Older versions make annotations of the AppArmor fields, which an old manifest does not show.
    let has_profile = |owner: Field| owner.at("securityContext.appArmorProfile").is_set();
    let may_have_more = !annotations.enabled(Gate::AppArmorFieldsNotCopied)
        && !annotations.old_is_live()
        && scope.containers().chain([scope.spec]).any(has_profile);
    let is_fixed = |key: &str| key == MIRROR_POD || key.starts_with(CONTAINER_APP_ARMOR);
    let old = annotations.old().into_iter().flat_map(Field::entries);
    let removed = old.filter(|(key, _)| !annotations.old_is_live() && annotations.value.get(key).is_none());
    for (key, _) in annotations.entries().chain(removed).filter(|(key, _)| is_fixed(key)) {
        let annotation = annotations.key(key);
        if annotation
            .old()
            .is_some_and(|old| old.value != annotation.value && (old.is_set() || !may_have_more))
        {
            annotation.fail(Code::Immutable, "this annotation cannot be added, changed or removed");
        }
    }
}

fn container_names<'a>(scope: &Scope<'a>) -> HashSet<&'a str> {
    // Only a live Pod has ephemeral containers, and an apply keeps them.
    let ephemeral = scope.spec.at("ephemeralContainers").old().into_iter().flat_map(Field::items);
    scope.containers().chain(ephemeral).map(|container| container.at("name").text()).collect()
}
