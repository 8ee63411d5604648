//! Namespaces. As `ValidateNamespace`.

use crate::format::{Format, QUALIFIED_NAME};
use crate::server::field::Field;
use crate::server::metadata;

const SECURITY_PREFIX: &str = "pod-security.kubernetes.io/";

const SECURITY_VERSION: Format = Format {
    name: "`latest` or a version such as `v1.34`",
    rule: "",
    accepts: |text| {
        let is_number = |minor: &str| minor.parse::<i64>().is_ok_and(|it| it >= 0 && it.to_string() == minor);
        text == "latest" || text.strip_prefix("v1.").is_some_and(is_number)
    },
};

pub(super) fn check(namespace: Field) {
    // An update leaves the finalizers as they are.
    if namespace.old().is_none() {
        for finalizer in namespace.at("spec.finalizers").items() {
            metadata::finalizer_has_domain(finalizer.format(QUALIFIED_NAME));
        }
    }
    pod_security(namespace.at("metadata.labels"));
}

/// The rules of Pod Security admission, which every server has unless it was switched off.
fn pod_security(labels: Field) {
    for (key, label) in labels.entries().filter(|(_, label)| label.old().is_none() || label.changed()) {
        match key.strip_prefix(SECURITY_PREFIX) {
            Some("enforce" | "audit" | "warn") => label.one_of(&["privileged", "baseline", "restricted"]),
            Some("enforce-version" | "audit-version" | "warn-version") => label.format(SECURITY_VERSION),
            _ => continue,
        };
    }
}
