//! Sends each of several patches to the objects that it is for.

use std::collections::HashMap;

use serde_json::Value;

use super::{PatchType, apply_patch};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Manifest, ObjectId};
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
    patched(objects, patches, patch_type, schemas, Reach::OneObject).map(Iterator::collect)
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
    patched(objects, patches, patch_type, schemas, Reach::EveryMatch).map(Iterator::collect)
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
pub fn patched<'a>(
    objects: &'a [Manifest],
    patches: &[Manifest],
    patch_type: PatchType,
    schemas: &Schemas,
    reach: Reach,
) -> Result<impl Iterator<Item = Value> + use<'a>, Error> {
    let mut schemas = schemas.clone();
    schemas.add_definitions(objects);
    let ids: Vec<_> = objects.iter().map(stated_id).collect();
    let index = Index::of(&ids, &schemas);
    let mut results: Vec<Option<Box<LazyValue>>> = vec![None; objects.len()];
    for patch in patches.iter().flat_map(Manifest::items) {
        for target in index.targets(&stated_id(&patch), reach).map_err(|error| patch.place(error.into()))? {
            let before = results[target].as_deref().unwrap_or(objects[target].lazy_object());
            let after = apply_patch(&before.peek(), patch.object(), patch_type, &schemas)
                .map_err(|error| patch.place(error.into()))?;
            if let Some(field) = ["apiVersion", "kind"].into_iter().find(|field| !after[field].is_string()) {
                let message = format!("this patch leaves {} without `{field}`", ids[target]);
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

fn stated_id(manifest: &Manifest) -> ObjectId {
    ObjectId::with(|keys| manifest.text_at(keys))
}

/// A name, alone or with its object's namespace, since one name may be in thousands of those.
type NameKey<'a> = (Option<&'a str>, Option<Option<&'a str>>);

struct Index<'a> {
    ids: &'a [ObjectId],
    schemas: &'a Schemas,
    by_name: HashMap<NameKey<'a>, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(ids: &'a [ObjectId], schemas: &'a Schemas) -> Self {
        let mut by_name = HashMap::<_, Vec<usize>>::new();
        for (position, id) in ids.iter().enumerate() {
            for namespace in [None, Some(id.namespace.as_deref())] {
                by_name.entry((id.name.as_deref(), namespace)).or_default().push(position);
            }
        }
        Self { ids, schemas, by_name }
    }

    fn targets(&self, wanted: &ObjectId, reach: Reach) -> Result<Vec<usize>, Error> {
        let ids = self.ids;
        // If the patch is for another object, applying it says in what they differ.
        if ids.len() == 1 {
            return Ok(vec![0]);
        }
        let mut targets = self.matches(wanted);
        let has_its_namespace = |target: &usize| ids[*target].namespace == wanted.namespace;
        if reach == Reach::OneObject && wanted.namespace.is_some() && targets.iter().any(has_its_namespace) {
            targets.retain(has_its_namespace);
        }
        let mut found = targets.iter().map(|target| &ids[*target]);
        let Some(first) = found.next() else {
            return Err(Error::new(Code::InvalidPatch, "this patch is for none of the objects")
                .with_help("check its kind, namespace and name"));
        };
        // Several manifests of the object that a patch names, such as one for each environment, are one target.
        match found.find(|other| wanted.name.is_none() || *other != first) {
            Some(other) if reach == Reach::OneObject => {
                let count = targets.len();
                let message = format!("this patch fits {count} objects, such as {first} and {other}");
                Err(Error::new(Code::InvalidPatch, message).with_help(
                    "state the kind, name and namespace of one in a strategic or merge patch, \
                     or patch them all with `--all`, which is `all` in the libraries",
                ))
            }
            _ => Ok(targets),
        }
    }

    fn matches(&self, wanted: &ObjectId) -> Vec<usize> {
        let named =
            |namespace| self.by_name.get(&(wanted.name.as_deref(), namespace)).cloned().unwrap_or_default();
        let mut targets = match (&wanted.name, wanted.namespace.as_deref()) {
            (None, _) => (0..self.ids.len()).collect(),
            (_, None) => named(None),
            (_, namespace) => [named(Some(namespace)), named(Some(None))].concat(),
        };
        // A patch for all that is in a namespace is not for what can be in none.
        let is_outside = |ObjectId { api_version, kind, .. }: &ObjectId| {
            let [api_version, kind] = [api_version, kind].map(|text| text.as_deref().unwrap_or_default());
            wanted.name.is_none()
                && wanted.namespace.is_some()
                && self.schemas.is_cluster_scoped(api_version, kind) == Some(true)
        };
        targets.retain(|target| fits(wanted, &self.ids[*target]) && !is_outside(&self.ids[*target]));
        targets
    }
}

fn fits(wanted: &ObjectId, id: &ObjectId) -> bool {
    fn agree(wanted: Option<&str>, found: Option<&str>) -> bool {
        wanted.is_none() || found.is_none() || wanted == found
    }
    let [wanted_group, group] = [wanted, id].map(|id| id.api_version.as_deref().map(crate::object::group));
    agree(wanted.kind.as_deref(), id.kind.as_deref())
        && agree(wanted.namespace.as_deref(), id.namespace.as_deref())
        && agree(wanted_group, group)
}
