//! The observed state of one XR.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Profile;
use super::composite::Composite;
use super::composition::{machinery, misfit, tolerated};
use super::objects::{RESOURCE_NAME, controller, stored_on_wire};
use super::protocol::{FunctionRequest, Resource, SecretBytes, State};
use super::store::Store;
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::gostd::base64::bytes;
use crate::manifest::{Manifest, ObjectId};
use crate::object::Read;
use crate::path::Path;

/// The composed resources that exist, by their keys.
pub(super) type Observed = BTreeMap<String, Value>;

/// Those that are given, and those of the cluster that the XR refers to.
pub(super) async fn gather(
    xr: &Composite,
    given: &[&Manifest],
    store: &Store<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Observed, Error> {
    let (mut observed, mut doubt) = (Observed::new(), None);
    // The output of a render starts with the XR.
    let identity = |it: &Value| [it.group(), it.kind(), it.namespace(), it.name()].map(str::to_owned);
    for manifest in given.iter().filter(|it| identity(it.object()) != identity(&xr.given)) {
        let is_checked = store.profile == Profile::Current;
        if is_checked && manifest.object().name().is_empty() {
            continue;
        }
        if is_checked {
            doubt = doubt.or(check(manifest, xr)?);
        }
        observed.extend(key_of(manifest.object()).map(|key| (key, manifest.object().clone())));
    }
    warnings.extend(doubt);
    for reference in machinery(&xr.given, "resourceRefs").items() {
        let [api_version, kind, name] = ["apiVersion", "kind", "name"].map(|field| reference[field].text());
        let namespace = reference["namespace"].as_str().unwrap_or(xr.given.namespace());
        if let Some(live) = store.fetch(api_version, kind, namespace, name).await?
            && let Some(key) = key_of(&live)
        {
            observed.entry(key).or_insert(live);
        }
    }
    Ok(observed)
}

fn key_of(object: &Value) -> Option<String> {
    object["metadata"]["annotations"][RESOURCE_NAME].as_str().filter(|key| !key.is_empty()).map(str::to_owned)
}

fn check(manifest: &Manifest, xr: &Composite) -> Result<Option<Diagnostic>, Error> {
    let (object, home) = (manifest.object(), xr.given.namespace());
    let refusal = |field, fault: &str, help: &str| {
        let message = format!("the observed {} {fault}", ObjectId::of(object));
        misfit(manifest, Path::of_keys(&["metadata", field]), message).with_help(help)
    };
    if key_of(object).is_none() {
        let help =
            "set it to the resource's name in the Composition, or give the object as a required resource";
        return Err(refusal("annotations", &format!("lacks the annotation `{RESOURCE_NAME}`"), help));
    }
    if !home.is_empty() && object.namespace() != home {
        return Err(refusal(
            "namespace",
            "is outside the XR's namespace",
            &format!("set it to {}", quote(home)),
        ));
    }
    let Some(owner) = controller(object).filter(|owner| owner["uid"] != xr.uid()) else { return Ok(None) };
    let help =
        format!("the XR's uid is {}; use that, or give the XR the one that is meant", quote(&xr.uid()));
    let refusal = refusal("ownerReferences", "is controlled by an owner with another uid than the XR", &help);
    // An object that was copied from a cluster cannot have a uid that the render has made up.
    let is_made_up = xr.given["metadata"]["uid"].text().is_empty();
    match is_made_up && owner["kind"] == xr.given["kind"] && owner["name"] == xr.given.name() {
        true => Ok(Some(tolerated(refusal))),
        false => Err(refusal),
    }
}

/// `seen` is the XR as functions see it.
pub(super) async fn state(
    xr: &Composite,
    seen: &Value,
    observed: &Observed,
    store: &Store<'_>,
) -> Result<State, Error> {
    let has_details = store.profile == Profile::Current;
    let mut state =
        State { composite: resource(seen, has_details && xr.is_legacy, store).await?, ..State::default() };
    for (key, object) in observed {
        state.resources.insert(key.clone(), resource(object, has_details, store).await?);
    }
    Ok(state)
}

async fn resource(object: &Value, has_details: bool, store: &Store<'_>) -> Result<Resource, Error> {
    let reference = &object["spec"]["writeConnectionSecretToRef"];
    let home = Some(object.namespace()).filter(|it| !it.is_empty()).unwrap_or(reference["namespace"].text());
    let secret = match reference["name"].text() {
        name if has_details && !name.is_empty() => store.secret(home, name).await?,
        _ => None,
    };
    let connection_details = secret.as_ref().map(secret_data).transpose()?.unwrap_or_default();
    Ok(Resource { resource: Some(stored_on_wire(object)), connection_details, ..Resource::default() })
}

/// The classic `crossplane render` passes on no connection details, but function-pythonic's own render does.
pub(super) async fn add_details_as_pythonic(
    request: &mut FunctionRequest,
    store: &Store<'_>,
) -> Result<(), Error> {
    let State { composite, resources } = &mut request.observed;
    let required = request.required_resources.values_mut().flat_map(|found| &mut found.items);
    for resource in resources.values_mut().chain([composite]).chain(required) {
        let object = Value::from(resource.resource.clone().unwrap_or_default());
        let reference = object.at("spec.writeConnectionSecretToRef");
        let home =
            Some(reference.key("namespace").text()).filter(|it| !it.is_empty()).unwrap_or(object.namespace());
        if !reference.key("name").text().is_empty()
            && let Some(secret) = store.secret(home, reference.key("name").text()).await?
        {
            resource.connection_details = secret_data(&secret)?;
        }
    }
    Ok(())
}

/// As the API server stores it, with `stringData` over `data`.
pub(super) fn secret_data(secret: &Value) -> Result<BTreeMap<String, SecretBytes>, Error> {
    let mut data = BTreeMap::new();
    for (field, expected) in [("data", "base64"), ("stringData", "a string")] {
        for (key, value) in secret[field].entries().filter(|(_, value)| !value.is_null()) {
            let content = if field == "data" { bytes(value) } else { value.as_str().map(Vec::from) };
            let content = content.ok_or_else(|| {
                let (key, id) = (quote(key), ObjectId::of(secret));
                Error::new(Code::InvalidValue, format!("{key} in the `{field}` of {id} is not {expected}"))
            })?;
            data.insert(key.clone(), SecretBytes(content));
        }
    }
    Ok(data)
}
