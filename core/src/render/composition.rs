//! Which Composition an XR gets, and whether it can be rendered.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};

use super::objects::is_type;
use super::store::Store;
use crate::diagnostic::{Code, Diagnostic, Error, Severity, quote};
use crate::manifest::{Manifest, ObjectId};
use crate::object::Read;
use crate::path::Path;

const API_VERSION: &str = "apiextensions.crossplane.io/v1";
const PYTHONIC_VERSIONS: [&str; 2] = ["pythonic.crossplane.io/v1alpha1", "pythonic.fortra.com/v1alpha1"];

pub(super) fn misfit(manifest: &Manifest, path: Path, message: impl Into<String>) -> Error {
    manifest.place(Diagnostic::error(Code::InvalidComposition, message).with_path(path)).into()
}

/// A fault that does not change what is rendered.
pub(super) fn tolerated(fault: Error) -> Diagnostic {
    let fault = Diagnostic::from(fault);
    Diagnostic {
        severity: Severity::Warning,
        message: format!("{}, which `crossplane render` refuses", fault.message),
        ..fault
    }
}

/// A field that Crossplane keeps under `spec.crossplane`, and in a legacy XR under `spec`.
pub(super) fn machinery<'a>(xr: &'a Value, field: &str) -> &'a Value {
    xr["spec"]["crossplane"].get(field).unwrap_or(&xr["spec"][field])
}

pub(super) fn is_for(composition: &Manifest, api_version: &Value, kind: &Value) -> bool {
    is_type(&composition.object()["spec"]["compositeTypeRef"], api_version.text(), kind.text())
}

/// Of those for its kind: the one that it or its XRD names, or else the first that its selector matches.
pub(super) fn choose<'a>(xr: &Value, xrd: Option<&Value>, among: &[&'a Manifest]) -> Option<&'a Manifest> {
    let fitting = || among.iter().copied().filter(|it| is_for(it, &xr["apiVersion"], &xr["kind"]));
    let named = |reference: &Value| fitting().find(|it| reference["name"] == it.object().name());
    let of_xrd = |field: &str| named(&xrd?["spec"][field]);
    let has_selector = !machinery(xr, "compositionSelector").is_null();
    of_xrd("enforcedCompositionRef")
        .or_else(|| named(machinery(xr, "compositionRef")))
        .or_else(|| of_xrd("defaultCompositionRef").filter(|_| !has_selector))
        .or_else(|| fitting().find(|it| unmatched_label(xr, it.object()).is_none()))
}

/// The first XR's. Where there is nothing to select from, it is the nearest fit, for [`check`] to judge.
pub(super) fn select<'a>(
    xr: &Manifest,
    xrd: Option<&Value>,
    among: &[&'a Manifest],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<&'a Manifest>, Error> {
    let object = xr.object();
    let fitting: Vec<_> =
        among.iter().copied().filter(|it| is_for(it, &object["apiVersion"], &object["kind"])).collect();
    let chosen = choose(object, xrd, &fitting);
    let names: BTreeSet<_> = fitting.iter().map(|it| it.object().name()).collect();
    if names.len() < 2 {
        return Ok(chosen.or(fitting.first().or(among.first()).copied()));
    }
    let refusal = |field: &str, message: &str| {
        let is_nested = object["spec"]["crossplane"].get(field).is_some();
        let parent = Path::of_keys(if is_nested { &["spec", "crossplane"] } else { &["spec"] });
        let names: Vec<_> = names.iter().map(|name| quote(name)).collect();
        misfit(xr, parent.key(field), message)
            .with_help(format!("for its kind there are {}", names.join(", ")))
    };
    let Some(chosen) = chosen else {
        return Err(refusal("compositionSelector", "no Composition has the labels that this selects"));
    };
    let name = chosen.object().name();
    let of_xrd = |field: &str| xrd.is_some_and(|xrd| xrd["spec"][field]["name"] == name);
    match machinery(object, "compositionRef")["name"].as_str() {
        _ if of_xrd("enforcedCompositionRef") => {}
        Some(wanted) if wanted != name => {
            return Err(refusal("compositionRef", &format!("there is no Composition {}", quote(wanted))));
        }
        Some(_) => {}
        None if of_xrd("defaultCompositionRef") && machinery(object, "compositionSelector").is_null() => {}
        None => {
            let mut rivals = fitting.iter().map(|it| it.object()).filter(|it| it.name() != name);
            if let Some(rival) = rivals.find(|it| unmatched_label(object, it).is_none()) {
                let (name, rival) = (quote(name), quote(rival.name()));
                let message =
                    format!("this gets the Composition {name}, but Crossplane might also pick {rival}");
                let doubt = Diagnostic::warning(Code::InvalidComposition, message)
                    .with_help("set `compositionRef`, or a `compositionSelector` that only one matches");
                warnings.push(xr.place(doubt));
            }
        }
    }
    Ok(Some(chosen))
}

pub(super) fn unmatched_label<'a>(xr: &'a Value, composition: &Value) -> Option<&'a String> {
    let wanted = machinery(xr, "compositionSelector")["matchLabels"].as_object()?;
    wanted.iter().find(|(key, value)| composition["metadata"]["labels"][key] != **value).map(|(key, _)| key)
}

pub(super) fn check_type(composition: &Manifest) -> Result<(), Error> {
    if is_type(composition.object(), API_VERSION, "Composition") {
        return Ok(());
    }
    let found = ObjectId::of(composition.object());
    Err(misfit(
        composition,
        Path::of_keys(&["kind"]),
        format!("expected a Composition of `{API_VERSION}`, found {found}"),
    ))
}

pub(super) fn check(composition: &Manifest, xr: &Value) -> Result<(), Error> {
    let (spec, at) = (&composition.object()["spec"], |field| Path::of_keys(&["spec", field]));
    let described = |it: &Value| format!("{} of {}", quote(it.kind()), quote(it.api_version()));
    if !is_for(composition, &xr["apiVersion"], &xr["kind"]) {
        let (ours, theirs) = (described(&spec["compositeTypeRef"]), described(xr));
        return Err(misfit(
            composition,
            at("compositeTypeRef"),
            format!("this is for {ours}, and the XR is {theirs}"),
        ));
    }
    if let Some(label) = unmatched_label(xr, composition.object()) {
        let message =
            format!("the XR's `compositionSelector` asks for another value of the label {}", quote(label));
        return Err(misfit(composition, Path::of_keys(&["metadata", "labels"]), message));
    }
    Ok(())
}

/// For a Composition that is not of the mode `Resources`.
pub(super) fn check_pipeline(composition: &Manifest) -> Result<(), Error> {
    let (spec, at) = (&composition.object()["spec"], |field| Path::of_keys(&["spec", field]));
    if spec["mode"].as_str().is_some_and(|mode| mode != "Pipeline") {
        return Err(misfit(composition, at("mode"), "expected `Pipeline` or `Resources`"));
    }
    if spec["pipeline"].items().is_empty() {
        return Err(misfit(composition, at("pipeline"), "expected a list of at least one step"));
    }
    let mut names = HashSet::new();
    for (position, step) in spec["pipeline"].items().iter().enumerate() {
        let is_list = |value: &Value| value.is_null() || value.is_array();
        let (field, message) = match step {
            _ if step["step"].text().is_empty() => ("step", "a step needs a name"),
            _ if !names.insert(step["step"].text()) => ("step", "an earlier step has this name"),
            _ if step["functionRef"]["name"].text().is_empty() => {
                ("functionRef", "a step needs the `name` of a function")
            }
            _ if !(step["input"].is_null() || step["input"].is_object()) => ("input", "expected a map"),
            _ if !is_list(&step["credentials"]) => ("credentials", "expected a list"),
            _ if !["requiredResources", "requiredSchemas"]
                .iter()
                .all(|it| is_list(&step["requirements"][it])) =>
            {
                ("requirements", "expected lists of requirements")
            }
            _ => continue,
        };
        return Err(misfit(composition, at("pipeline").index(position).key(field), message));
    }
    Ok(())
}

/// The Composition of an XR that was given none.
pub(super) async fn implied(xr: &Value, python: Option<&str>, store: &Store<'_>) -> Result<Manifest, Error> {
    if python.is_some() || PYTHONIC_VERSIONS.iter().any(|version| is_type(xr, version, "Composite")) {
        return Ok(pythonic(xr, python).into());
    }
    for (field, kind) in
        [("compositionRevisionRef", "CompositionRevision"), ("compositionRef", "Composition")]
    {
        let wanted = machinery(xr, field)["name"].text();
        if let Some(mut found) = store.fetch(API_VERSION, kind, "", wanted).await? {
            let labelled = found["metadata"]["labels"]["crossplane.io/composition-name"].as_str();
            let metadata = json!({"name": labelled.unwrap_or(wanted), "labels": found["metadata"]["labels"]});
            let spec = found["spec"].take();
            return Ok(
                json!({"apiVersion": API_VERSION, "kind": "Composition", "metadata": metadata, "spec": spec})
                    .into(),
            );
        } else if store.has_cluster() && !wanted.is_empty() {
            return Err(Error::new(Code::NotFound, format!("the cluster has no {kind} {}", quote(wanted))));
        }
    }
    Err(Error::new(Code::InvalidComposition, format!("there is no Composition for {}", ObjectId::of(xr)))
        .with_help("give one, or a cluster in which the XR refers to one"))
}

fn pythonic(xr: &Value, python: Option<&str>) -> Value {
    // The standalone kind has its code in `spec.composite`.
    let (field, value) = python.map_or(("inlined", "composite"), |code| ("composite", code));
    let input =
        json!({"apiVersion": "pythonic.fn.crossplane.io/v1alpha1", "kind": "Composite", field: value});
    json!({
        "apiVersion": API_VERSION,
        "kind": "Composition",
        "metadata": {"name": "function-pythonic-render", "labels": machinery(xr, "compositionSelector")["matchLabels"]},
        "spec": {
            "compositeTypeRef": {"apiVersion": xr["apiVersion"], "kind": xr["kind"]},
            "pipeline": [{"step": "function-pythonic-render", "functionRef": {"name": "function-pythonic"}, "input": input}],
        },
    })
}
