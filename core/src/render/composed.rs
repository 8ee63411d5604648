//! What Crossplane adds to each object that the functions ask for.

use std::collections::HashMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::composite::Composite;
use super::objects::{COMPOSITE_LABEL, RESOURCE_NAME, controller, place, set_metadata};
use super::{Composed, Profile};
use crate::diagnostic::{Code, Diagnostic, Error, quote, type_name};
use crate::format::is_dns_subdomain;
use crate::gostd::hex::hex;
use crate::manifest::ObjectId;
use crate::object::{Read, group};

const CLAIM_LABELS: [&str; 2] = ["crossplane.io/claim-name", "crossplane.io/claim-namespace"];
const LONGEST_NAME: usize = 63;
const HASH_BYTES: usize = 6;

/// Gives the namespace that the object had, if the XR's has taken its place.
pub(super) fn complete(
    object: &mut Value,
    key: &str,
    xr: &Composite,
    observed: Option<&Value>,
    profile: Profile,
) -> Result<Option<String>, Error> {
    let refuse = |fault: &str| {
        Error::new(Code::InvalidComposed, format!("the composed resource {} {fault}", quote(key)))
    };
    if profile == Profile::Current && lacks_type(object) {
        return Err(refuse("needs an `apiVersion` and a `kind`"));
    }
    for (field, observed) in
        ["name", "namespace", "generateName"].into_iter().zip(observed.into_iter().cycle())
    {
        set_metadata(object, field, observed["metadata"][field].text());
    }
    if object.name().is_empty() && object["metadata"]["generateName"].text().is_empty() {
        set_metadata(object, "generateName", &format!("{}-", xr.root_name()));
    }
    let (home, asked) = (xr.given.namespace(), object.namespace().to_owned());
    if !home.is_empty() {
        set_metadata(object, "namespace", home);
    }
    label(object, key, xr);
    let uid =
        if profile == Profile::Current { xr.uid() } else { xr.given["metadata"]["uid"].text().to_owned() };
    if controller(object).is_some_and(|owner| owner["uid"].text() != uid) {
        return Err(refuse("names another controller than the XR in its `ownerReferences`"));
    }
    own(object, &xr.given, &uid);
    if profile == Profile::Current {
        give_name(object, key, xr);
        if !has_valid_name(object) {
            return Err(refuse(&format!(
                "has the name {}, which is not a DNS subdomain",
                quote(object.name())
            ))
            .with_help(
                "use at most 253 lowercase letters, digits, `-` and `.`, with a letter or digit at each end",
            ));
        }
    }
    Ok(Some(asked).filter(|asked| !home.is_empty() && !asked.is_empty() && asked != home))
}

fn lacks_type(object: &Value) -> bool {
    object.kind().is_empty() || object.api_version().is_empty()
}

/// The classic `crossplane render` prints such an object, which people use to look at a function's data.
pub(super) fn warn_of_lacking_type(object: &Value, key: &str) -> Option<Diagnostic> {
    let message = || {
        format!(
            "the composed resource {} lacks its `apiVersion` or `kind`, so a cluster would refuse it",
            quote(key)
        )
    };
    lacks_type(object).then(|| Diagnostic::warning(Code::InvalidComposed, message()))
}

/// Crossplane reads labels and annotations as strings before it adds its own: a null becomes empty,
/// and one value of another type loses them all. Gives a warning for each such loss.
pub(super) fn keep_strings(object: &mut Value, key: &str) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for field in ["annotations", "labels"] {
        let map = object.get_mut("metadata").and_then(|it| it.get_mut(field)?.as_object_mut());
        let Some(map) = map else { continue };
        map.values_mut().filter(|value| value.is_null()).for_each(|value| *value = "".into());
        if let Some((name, value)) = map.iter().find(|(_, value)| !value.is_string()) {
            let (key, name, found) = (quote(key), quote(name), type_name(value));
            let message = format!(
                "the composed resource {key} loses all its {field}, as {name} is {found} and not a string"
            );
            warnings.push(
                Diagnostic::warning(Code::InvalidComposed, message)
                    .with_help("quote the value, or convert it to a string"),
            );
            map.clear();
        }
    }
    warnings
}

fn label(object: &mut Value, key: &str, xr: &Composite) {
    *place(object, &["metadata", "annotations", RESOURCE_NAME]) = key.into();
    *place(object, &["metadata", "labels", COMPOSITE_LABEL]) = xr.root_name().into();
    let claim = CLAIM_LABELS.map(|label| (label, xr.given["metadata"]["labels"][label].text()));
    if claim.iter().all(|(_, value)| !value.is_empty()) {
        for (label, value) in claim {
            *place(object, &["metadata", "labels", label]) = value.into();
        }
    }
}

fn own(object: &mut Value, xr: &Value, uid: &str) {
    let owner = json!({
        "apiVersion": xr["apiVersion"],
        "kind": xr["kind"],
        "name": xr.name(),
        "uid": uid,
        "controller": true,
        "blockOwnerDeletion": true,
    });
    let mut owners = object["metadata"]["ownerReferences"].items().to_vec();
    match owners.iter_mut().find(|known| known["uid"].text() == uid) {
        Some(known) => *known = owner,
        None => owners.push(owner),
    }
    *place(object, &["metadata", "ownerReferences"]) = owners.into();
}

/// One that has none gets a name from its `generateName`, which is the same in every render.
pub(super) fn give_name(object: &mut Value, key: &str, xr: &Composite) {
    if !object.name().is_empty() {
        return;
    }
    let hash = hex(&Sha256::new().chain_update(xr.uid()).chain_update(key).finalize()[..HASH_BYTES]);
    let prefix = object["metadata"]["generateName"].text();
    let stem = prefix.strip_suffix('-').unwrap_or(prefix);
    let name = format!("{}-{hash}", &stem[..stem.floor_char_boundary(LONGEST_NAME - hash.len() - 1)]);
    set_metadata(object, "name", &name);
}

fn has_valid_name(object: &Value) -> bool {
    let takes_colons = group(object.api_version()) == "rbac.authorization.k8s.io";
    is_dns_subdomain(&if takes_colons { object.name().replace(':', "") } else { object.name().to_owned() })
}

/// Crossplane would write both to one object, in turn and for ever.
pub(super) fn warn_of_shared_identities(resources: &[Composed]) -> Vec<Diagnostic> {
    let mut keys = HashMap::new();
    let named = resources.iter().filter(|it| !it.object.name().is_empty());
    let warnings = named.filter_map(|Composed { key, object, .. }| {
        let earlier = keys.insert((object.group_kind(), object.namespace(), object.name()), key)?;
        let (earlier, key, id) = (quote(earlier), quote(key), ObjectId::of(object));
        let message = format!("the composed resources {earlier} and {key} are both {id}");
        Some(Diagnostic::warning(Code::DuplicateObject, message))
    });
    warnings.collect()
}
