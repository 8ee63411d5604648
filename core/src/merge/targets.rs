//! Sends each of several patches to the objects that it is for.

use serde_json::Value;

use super::index::{Index, Stated};
use super::{PatchType, apply_patch};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::Manifest;
use crate::object::LazyValue;
use crate::schema::Schemas;

/// Applies each patch, in order, to the one object with the kind, group, namespace and name that it states.
///
/// A patch need state only enough to tell its object from the others.
/// A List stands for its items. CRDs among `objects` count as schemas.
///
/// # Errors
/// A patch is for none of the objects or for several, or [`apply_patch`] refuses it. The error has its place in the patch.
pub fn patch_all(
    objects: &[Manifest],
    patches: &[Manifest],
    patch_type: PatchType,
    schemas: &Schemas,
) -> Result<Vec<Value>, Error> {
    patched(objects, patches, patch_type, schemas, Reach::OneObject, &mut || Ok(())).map(Iterator::collect)
}

/// As [`patch_all`], but a patch goes to every object that fits what it states. One that states nothing fits all.
///
/// # Errors
/// A patch is for none of the objects, or [`apply_patch`] refuses it for one.
pub fn patch_every_match(
    objects: &[Manifest],
    patches: &[Manifest],
    patch_type: PatchType,
    schemas: &Schemas,
) -> Result<Vec<Value>, Error> {
    patched(objects, patches, patch_type, schemas, Reach::EveryMatch, &mut || Ok(())).map(Iterator::collect)
}

/// How many objects a patch may go to.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// As in [`patch_all`].
    OneObject,
    /// As in [`patch_every_match`].
    EveryMatch,
}

/// Applies every patch, and then gives the objects one at a time. Until then, packed objects stay packed.
///
/// `between_objects` can end the work, such as when memory runs short.
pub fn patched<'a>(
    objects: &'a [Manifest],
    patches: &[Manifest],
    patch_type: PatchType,
    schemas: &Schemas,
    reach: Reach,
    between_objects: &mut dyn FnMut() -> Result<(), Error>,
) -> Result<impl Iterator<Item = Value> + use<'a>, Error> {
    let mut schemas = schemas.clone();
    schemas.add_definitions(objects);
    let index = Index::of(objects, &schemas);
    let mut results: Vec<Option<Box<LazyValue>>> = vec![None; objects.len()];
    for patch in patches.iter().flat_map(Manifest::items) {
        for target in index.targets(Stated::by(&patch), reach).map_err(|error| patch.place(error.into()))? {
            between_objects()?;
            let before = results[target].as_deref().unwrap_or(objects[target].lazy_object());
            let after = apply_patch(&before.peek(), patch.object(), patch_type, &schemas)
                .map_err(|error| patch.place(error.into()))?;
            if let Some(field) = ["apiVersion", "kind"].into_iter().find(|field| !after[field].is_string()) {
                let message = format!("this patch leaves {} without `{field}`", index.id(target));
                return Err(patch.place(Diagnostic::error(Code::InvalidPatch, message)).into());
            }
            let (was_packed, after) = (before.packed().is_some(), LazyValue::from(after));
            results[target] = Some(Box::new(if was_packed { after.pack() } else { after }));
        }
    }
    Ok(objects.iter().zip(results).map(|(object, result)| match result {
        Some(result) => result.into_value(),
        None => object.lazy_object().peek().into_owned(),
    }))
}
