//! Sends each of several patches to the objects that it is for.

use std::collections::HashMap;

use serde_json::Value;

use super::{PatchType, apply_patch};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Manifest, ObjectId};
use crate::schema::Schemas;

/// Applies each patch, in order, to the objects with the kind, namespace and name that it states.
///
/// A patch that states none goes to every object, and one patch for one object always applies.
/// A List stands for its items. CRDs among `objects` count as schemas.
///
/// # Errors
/// A patch is for none of the objects, or does not fit one. The error has its place in the patch.
pub fn patch_all(
    objects: &[Manifest],
    patches: &[Manifest],
    patch_type: PatchType,
    schemas: &Schemas,
) -> Result<Vec<Value>, Error> {
    let schemas = schemas.with_definitions(objects.iter().map(Manifest::object));
    let ids: Vec<_> = objects.iter().map(|manifest| ObjectId::of(manifest.object())).collect();
    // Under its name alone, and with its namespace, since one name may be in thousands of those.
    let mut by_name = HashMap::<_, Vec<usize>>::new();
    for (index, id) in ids.iter().enumerate() {
        for namespace in [None, Some(id.namespace.as_deref())] {
            by_name.entry((id.name.as_deref(), namespace)).or_default().push(index);
        }
    }
    let patches: Vec<_> = patches.iter().flat_map(Manifest::items).collect();
    let mut patched: Vec<_> = objects.iter().map(|manifest| manifest.object().clone()).collect();
    let is_lone_pair = objects.len() == 1 && patches.len() == 1;
    for patch in &patches {
        let wanted = if is_lone_pair { ObjectId::default() } else { ObjectId::of(patch.object()) };
        let named =
            |namespace| by_name.get(&(wanted.name.as_deref(), namespace)).cloned().unwrap_or_default();
        let mut targets = match (&wanted.name, wanted.namespace.as_deref()) {
            (None, _) => (0..ids.len()).collect(),
            (_, None) => named(None),
            (_, namespace) => [named(Some(namespace)), named(Some(None))].concat(),
        };
        targets.retain(|index| is_target(&wanted, &ids[*index]));
        if targets.is_empty() {
            let fault = Diagnostic::error(Code::InvalidPatch, "this patch is for none of the objects");
            return Err(patch.place(fault.with_help("check its kind, namespace and name")).into());
        }
        for index in targets {
            let result = apply_patch(&patched[index], patch.object(), patch_type, &schemas);
            patched[index] = result.map_err(|error| patch.place(error.into()))?;
            if let Some(field) =
                ["apiVersion", "kind"].into_iter().find(|field| !patched[index][field].is_string())
            {
                let message = format!("this patch leaves {} without `{field}`", ids[index]);
                return Err(patch.place(Diagnostic::error(Code::InvalidPatch, message)).into());
            }
        }
    }
    Ok(patched)
}

fn is_target(wanted: &ObjectId, id: &ObjectId) -> bool {
    let group = |id: &ObjectId| {
        Some(id.api_version.as_deref()?.rsplit_once('/').map_or("", |(group, _)| group).to_owned())
    };
    let fits = |wanted: &Option<String>, found: &Option<String>| {
        wanted.is_none() || found.is_none() || wanted == found
    };
    fits(&wanted.kind, &id.kind) && fits(&wanted.namespace, &id.namespace) && fits(&group(wanted), &group(id))
}
