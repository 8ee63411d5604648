//! The XR that Crossplane makes for a claim.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::RenderInputs;
use super::composite::definition;
use super::composition::{is_for, misfit, unmatched_label};
use super::store::Store;
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::manifest::Manifest;
use crate::object::{Read, group};
use crate::path::Path;

/// These fields of `spec` are about the claim itself.
const OF_CLAIM: [&str; 4] =
    ["compositeDeletePolicy", "publishConnectionDetailsTo", "resourceRef", "writeConnectionSecretToRef"];
/// Crossplane writes these into the `spec` of an XR that exists.
const OF_LIVE_XR: [&str; 4] =
    ["compositionRef", "compositionRevisionRef", "resourceRefs", "writeConnectionSecretToRef"];
/// Those of a name that Kubernetes generates.
const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
const SUFFIX_LETTERS: usize = 5;
const LONGEST_NAME: usize = 63;

/// `None` if `given` is no claim. The XR has the claim's positions, so that findings point at what was written.
pub(super) async fn composite(
    given: &Manifest,
    store: &Store<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Manifest>, Error> {
    let claim = given.object();
    let Some((api_version, kind)) = composite_type(given, store.inputs, warnings) else { return Ok(None) };
    if !(claim["spec"].is_object() || claim["spec"].is_null()) {
        return Err(misfit(given, Path::of_keys(&["spec"]), "expected a map"));
    }
    let mut xr =
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata(claim), "spec": spec(claim)});
    if let Some(live) = store.fetch(&api_version, kind, "", bound_name(claim)).await? {
        continue_from(&mut xr, &live);
    }
    Ok(Some(given.clone().with_object(xr)))
}

/// The `apiVersion` and `kind` of the XR.
fn composite_type<'a>(
    given: &'a Manifest,
    inputs: &'a RenderInputs,
    warnings: &mut Vec<Diagnostic>,
) -> Option<(String, &'a str)> {
    let claim = given.object();
    let is_composed = inputs.compositions.iter().any(|it| is_for(it, &claim["apiVersion"], &claim["kind"]));
    if is_composed || inputs.python.is_some() || definition(claim, &inputs.xrds).is_some() {
        return None;
    }
    let home = group(claim.api_version());
    let offers = |xrd: &&Value| xrd["group"] == home && xrd["claimNames"]["kind"] == claim.kind();
    if let Some(xrd) = inputs.xrds.iter().map(|xrd| &xrd.object()["spec"]).find(offers) {
        let versions = xrd["versions"].items();
        let is_defined =
            versions.iter().any(|it| claim["apiVersion"] == format!("{home}/{}", it["name"].text()));
        // A version that the XRD lacks is kept, to be refused as that of any XR is.
        let api_version = match versions.iter().find(|it| is_defined && it["referenceable"] == true) {
            Some(version) => format!("{home}/{}", version["name"].text()),
            None => claim.api_version().to_owned(),
        };
        return Some((api_version, xrd["names"]["kind"].text()));
    }
    let bound = &claim["spec"]["resourceRef"];
    if !claim.namespace().is_empty() && !bound.kind().is_empty() && group(bound.api_version()) == home {
        return Some((bound.api_version().to_owned(), bound.kind()));
    }
    let kind = likely_kind(claim, &inputs.compositions)?;
    let message = format!("this is treated as a claim, whose XR is of the kind {}", quote(kind));
    let doubt = Diagnostic::warning(Code::InvalidComposition, message)
        .with_path(Path::of_keys(&["kind"]))
        .with_help("give its XRD, which also has its defaults");
    warnings.push(given.place(doubt));
    Some((claim.api_version().to_owned(), kind))
}

/// With no XRD: the kind that is named after the claim's by custom, or else the only one that the claim selects.
fn likely_kind<'a>(claim: &Value, compositions: &'a [Manifest]) -> Option<&'a str> {
    let kind_of = |composition: &'a Value| composition["spec"]["compositeTypeRef"].kind();
    let related = compositions.iter().map(Manifest::object);
    let related = related.filter(|it| it["spec"]["compositeTypeRef"]["apiVersion"] == claim["apiVersion"]);
    // Only an XR of Crossplane 2 has this field.
    if !claim["spec"]["crossplane"].is_null() {
        return None;
    }
    let is_customary =
        |kind: &&str| ["X", "Composite"].iter().any(|it| kind.strip_prefix(it) == Some(claim.kind()));
    // What has a namespace and selects directly under `spec` can only be a claim.
    let is_selected = |composition: &&Value| match claim["spec"]["compositionRef"]["name"].as_str() {
        Some(name) => composition.name() == name,
        None => {
            claim["spec"]["compositionSelector"].is_object() && unmatched_label(claim, composition).is_none()
        }
    };
    related.clone().map(kind_of).find(is_customary).or_else(|| {
        let kinds: BTreeSet<_> = related.filter(is_selected).map(kind_of).collect();
        kinds.first().copied().filter(|_| kinds.len() == 1 && !claim.namespace().is_empty())
    })
}

fn namespace(claim: &Value) -> &str {
    if claim.namespace().is_empty() { "default" } else { claim.namespace() }
}

fn bound_name(claim: &Value) -> &str {
    claim["spec"]["resourceRef"]["name"].text()
}

fn metadata(claim: &Value) -> Value {
    let mut labels = passed_on(&claim["metadata"]["labels"]);
    labels.insert("crossplane.io/claim-name".to_owned(), claim.name().into());
    labels.insert("crossplane.io/claim-namespace".to_owned(), namespace(claim).into());
    let mut metadata = json!({"name": bound_name(claim), "labels": labels});
    if bound_name(claim).is_empty() {
        metadata["name"] = generated_name(claim).into();
        metadata["generateName"] = format!("{}-", claim.name()).into();
    }
    let annotations = passed_on(&claim["metadata"]["annotations"]);
    if !annotations.is_empty() {
        metadata["annotations"] = annotations.into();
    }
    metadata
}

/// Labels or annotations, without those in Kubernetes' own domains.
fn passed_on(entries: &Value) -> Map<String, Value> {
    let mut entries = entries.as_object().cloned().unwrap_or_default();
    entries.retain(|key, _| {
        let domain = key.split('/').next().unwrap_or_default();
        !(domain.ends_with("kubernetes.io") || domain.ends_with("k8s.io"))
    });
    entries
}

/// Crossplane draws the suffix at random. This one is the same in every render.
fn generated_name(claim: &Value) -> String {
    let hash = Sha256::digest([claim.kind(), namespace(claim), claim.name()].join("\0"));
    let mut name = format!("{}-", claim.name());
    name.truncate(name.floor_char_boundary(LONGEST_NAME - SUFFIX_LETTERS));
    name.extend(
        hash[..SUFFIX_LETTERS].iter().map(|it| char::from(LETTERS[usize::from(*it) % LETTERS.len()])),
    );
    name
}

fn spec(claim: &Value) -> Map<String, Value> {
    let mut spec = claim["spec"].as_object().cloned().unwrap_or_default();
    spec.retain(|field, _| !OF_CLAIM.contains(&field.as_str()));
    if claim["spec"]["compositionUpdatePolicy"] != "Manual" {
        spec.shift_remove("compositionRevisionRef");
    }
    let reference = json!({
        "apiVersion": claim["apiVersion"],
        "kind": claim["kind"],
        "name": claim.name(),
        "namespace": namespace(claim),
    });
    spec.insert("claimRef".to_owned(), reference);
    spec
}

/// Keeps what the XR of the cluster has from others than its claim.
fn continue_from(xr: &mut Value, live: &Value) {
    let of_spec = OF_LIVE_XR.map(|field| ("spec", field));
    for (part, field) in of_spec.into_iter().chain([("metadata", "uid")]) {
        if xr[part][field].is_null() && !live[part][field].is_null() {
            xr[part][field] = live[part][field].clone();
        }
    }
    if let Some(status) = live.get("status") {
        xr["status"] = status.clone();
    }
}
