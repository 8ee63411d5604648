//! The XR: as it is given, and as functions see it.

use std::borrow::Cow;

use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use super::Profile;
use super::composition::misfit;
use super::conditions::{self, Conditions};
use super::objects::{COMPOSITE_LABEL, place};
use crate::diagnostic::{Code, Error, quote};
use crate::gostd::hex::hex;
use crate::manifest::Manifest;
use crate::object::{self, Read, group};
use crate::path::Path;
use crate::schema::Node;
use crate::server::defaults;

pub(super) struct Composite {
    /// With the defaults of its XRD.
    pub(super) given: Value,
    /// Whether Crossplane's own fields are directly under `spec`.
    pub(super) is_legacy: bool,
}

/// The XRD of an XR's group and kind.
pub(super) fn definition<'a>(xr: &Value, xrds: &'a [Manifest]) -> Option<&'a Manifest> {
    let defines =
        |spec: &Value| spec["group"] == group(xr.api_version()) && spec["names"]["kind"] == xr["kind"];
    xrds.iter()
        .find(|xrd| xrd.object()["kind"] == "CompositeResourceDefinition" && defines(&xrd.object()["spec"]))
}

impl Composite {
    pub(super) fn new(xr: Value, xrd: Option<&Manifest>, has_cluster: bool) -> Result<Self, Error> {
        let Some(xrd) = xrd else {
            let is_bare = |field: &&str| !xr["spec"][field].is_null();
            let is_legacy = has_cluster && ["compositionRevisionRef", "resourceRefs"].iter().any(is_bare);
            return Ok(Self { given: xr, is_legacy });
        };
        let (spec, version) = (&xrd.object()["spec"], object::version(xr.api_version()));
        let defined = spec["versions"].items().iter().find(|it| it["name"] == version).ok_or_else(|| {
            misfit(
                xrd,
                Path::of_keys(&["spec", "versions"]),
                format!("the XR's version {} is not among these", quote(version)),
            )
        })?;
        let schema = Node::of(&defined["schema"]["openAPIV3Schema"]);
        let given = defaults::applied(Cow::Owned(xr), &schema).map(Cow::into_owned).ok_or_else(|| {
            Error::new(Code::LimitExceeded, "the XRD's defaults are larger than the limit of 3 MiB")
        })?;
        let is_legacy = spec["scope"]
            .as_str()
            .map_or(xrd.object().api_version().ends_with("/v1"), |it| it == "LegacyCluster");
        Ok(Self { given, is_legacy })
    }

    /// The one that it has, or else a UUID of version 5 from its identity.
    pub(super) fn uid(&self) -> String {
        let xr = &self.given;
        if let Some(uid) = xr["metadata"]["uid"].as_str().filter(|uid| !uid.is_empty()) {
            return uid.to_owned();
        }
        let identity = format!("{}, Kind={}\0{}\0{}", xr.api_version(), xr.kind(), xr.namespace(), xr.name());
        let mut bytes: [u8; 20] = Sha1::new().chain_update([0; 16]).chain_update(identity).finalize().into();
        (bytes[6], bytes[8]) = (bytes[6] & 0x0F | 0x50, bytes[8] & 0x3F | 0x80);
        [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&bytes[part])).join("-")
    }

    /// The name of the XR at the top of its tree.
    pub(super) fn root_name(&self) -> &str {
        let label = self.given["metadata"]["labels"][COMPOSITE_LABEL].text();
        if label.is_empty() { self.given.name() } else { label }
    }

    pub(super) fn is_paused(&self) -> bool {
        self.given["metadata"]["annotations"]["crossplane.io/paused"] == "true"
    }

    pub(super) fn is_being_deleted(&self) -> bool {
        !self.given["metadata"]["deletionTimestamp"].is_null()
    }

    /// Where one of Crossplane's own fields is in a form of this XR.
    pub(super) fn machinery_in<'a>(&self, xr: &'a mut Value, field: &str) -> &'a mut Value {
        if self.is_legacy { place(xr, &["spec", field]) } else { place(xr, &["spec", "crossplane", field]) }
    }

    /// With what the controller writes before it calls a function.
    pub(super) fn as_seen<'a>(
        &self,
        profile: Profile,
        composition: &Value,
        observed: impl Iterator<Item = &'a Value>,
    ) -> Value {
        let mut xr = self.given.clone();
        if profile == Profile::Classic {
            return xr;
        }
        *place(&mut xr, &["metadata", "uid"]) = self.uid().into();
        *place(&mut xr, &["metadata", "resourceVersion"]) = "999".into();
        *place(&mut xr, &["metadata", "labels", COMPOSITE_LABEL]) = self.root_name().into();
        *self.machinery_in(&mut xr, "compositionRef") = json!({"name": composition.name()});
        let references = self.references(observed);
        if !references.is_empty() {
            *self.machinery_in(&mut xr, "resourceRefs") = references.into();
        }
        let secrets = &composition["spec"]["writeConnectionSecretsToNamespace"];
        if self.is_legacy && secrets.is_string() && xr["spec"]["writeConnectionSecretToRef"].is_null() {
            *place(&mut xr, &["spec", "writeConnectionSecretToRef"]) =
                json!({"name": self.uid(), "namespace": secrets});
        }
        let mut own = Conditions::of(&xr);
        own.set(conditions::responsive());
        *place(&mut xr, &["status", "conditions"]) = own.into();
        xr
    }

    /// Its `resourceRefs` to these objects.
    pub(super) fn references<'a>(&self, objects: impl Iterator<Item = &'a Value>) -> Vec<Value> {
        let reference = |object: &Value| {
            let mut reference =
                json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "name": object.name()});
            if self.given.namespace().is_empty() && !object.namespace().is_empty() {
                reference["namespace"] = object.namespace().into();
            }
            reference
        };
        let mut references: Vec<_> = objects.map(reference).collect();
        references.sort_by_cached_key(|it| {
            ["apiVersion", "kind", "name", "namespace"].map(|field| it[field].text()).concat()
        });
        references
    }
}
