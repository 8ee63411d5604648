//! What the server changes in a write before its rules see it.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{disabled, service};
use crate::object::{Edit, Read};
use crate::server::{Gates, Pipeline};

impl Pipeline<'_> {
    /// Drops what the server does not keep, and keeps what an update may leave out.
    pub(in crate::server) fn carry_over(self, object: &mut Value) {
        if !self.root.is_builtin {
            return;
        }
        disabled::drop_fields(object, self.old, self.root, Gates::of(self.schemas));
        match (self.resource.group(), self.resource.kind.as_str(), self.old) {
            ("", "Namespace", Some(old)) => object.set("spec.finalizers", old.at("spec.finalizers").clone()),
            ("", "PersistentVolumeClaim", _) => data_sources(object),
            ("", "Service", Some(old)) => service::carry_over(old, object),
            ("", "ServiceAccount", _) => {
                let secrets = object.items_mut("secrets").filter_map(Value::as_object_mut);
                secrets.for_each(|reference| reference.retain(|key, _| key == "name"));
            }
            ("certificates.k8s.io", "CertificateSigningRequest", Some(old)) => {
                object.set("spec", old["spec"].clone())
            }
            // The server puts the sender there.
            ("certificates.k8s.io", "CertificateSigningRequest", None) => {
                ["extra", "groups", "uid", "username"].into_iter().for_each(|key| object.remove("spec", key));
            }
            _ => {}
        }
    }
}

/// As `dedupOwnerReferences`.
pub(super) fn drop_repeated_owners(object: &mut Value) {
    if let Some(Value::Array(owners)) = object.at_mut("metadata.ownerReferences") {
        let mut seen = HashSet::new();
        owners.retain(|owner| seen.insert(owner.clone()));
    }
}

/// As `DropDisabledFields`, `EnforceDataSourceBackwardsCompatibility` and `NormalizeDataSources`.
fn data_sources(claim: &mut Value) {
    if !claim.at("spec.dataSourceRef.namespace").text().is_empty() {
        claim.remove("spec", "dataSourceRef");
    }
    let (source, reference) = (claim.at("spec.dataSource").clone(), claim.at("spec.dataSourceRef").clone());
    let is_known = matches!(
        (source.key("apiGroup").text(), source.kind()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if !reference.is_null() {
        let copy =
            json!({"apiGroup": reference["apiGroup"], "kind": reference["kind"], "name": reference["name"]});
        claim.fill("spec.dataSource", copy);
    } else if is_known {
        claim.set("spec.dataSourceRef", source);
    } else {
        claim.remove("spec", "dataSource");
    }
}
