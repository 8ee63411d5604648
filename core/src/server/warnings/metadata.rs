//! Warnings about `metadata`.

use std::collections::HashSet;

use crate::format::is_dns_label;
use crate::object::Read;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::metadata::{is_standard_finalizer, name_of};

/// As `dedupOwnerReferencesAndAddWarning`.
pub(super) fn repeated_owners(object: Field) {
    let mut seen = HashSet::new();
    for owner in object.each("metadata.ownerReferences") {
        let fields = ["apiVersion", "blockOwnerDeletion", "controller", "kind", "name", "uid"];
        if !seen.insert(fields.map(|name| owner.value.key(name))) {
            owner.warn("this owner is listed already, and the server drops the copy");
        }
    }
}

/// Of a custom resource. As `validateKubeFinalizerName`.
pub(super) fn finalizers(object: Field) {
    let Some(finalizers) = object.given("metadata.finalizers") else { return };
    let old = finalizers.old().into_iter().flat_map(Field::items);
    let mut seen: HashSet<_> = old.map(Field::text).collect();
    for finalizer in finalizers.items() {
        let name = finalizer.text();
        if !name.contains('/') && !is_standard_finalizer(name) && seen.insert(name) {
            finalizer
                .warn(format!("another controller may use {} as its finalizer too", finalizer.named()))
                .help("write a domain and a path, such as `example.com/clean-up`");
        }
    }
}

/// For a new object whose name becomes the host name of Pods, or a part of it.
pub(super) fn host_name(object: Field) {
    if object.old().is_none() && !is_dns_label(object.value.name()) && !is_dns_label(&name_of(object)) {
        let name =
            object.at(if object.value.name().is_empty() { "metadata.generateName" } else { "metadata.name" });
        name.warn("the name goes into the host names of Pods, and is no DNS label")
            .help("use at most 63 characters, and no dot");
    }
}

/// As `warnIfHasEnforceMountableSecretsAnnotation`.
pub(super) fn mountable_secrets(account: Field) {
    if let Some(annotation) = account.annotation("kubernetes.io/enforce-mountable-secrets")
        && account.enabled(Gate::MountableSecretsDeprecated)
        && annotation.old().is_none_or(Field::is_null)
    {
        annotation
            .warn_at_key("this annotation is deprecated since Kubernetes 1.32")
            .help("keep Secrets apart by namespace");
    }
}
