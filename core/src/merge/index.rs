//! Finds the objects that a patch is for.

use super::Reach;
use crate::diagnostic::{Code, Error};
use crate::manifest::{Manifest, ObjectId};
use crate::object::group;
use crate::schema::Schemas;

/// What an object or a patch says of its identity. What it leaves out is empty.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stated<'a> {
    api_version: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
}

impl<'a> Stated<'a> {
    pub(super) fn by(manifest: &'a Manifest) -> Self {
        Self {
            api_version: manifest.text_at(&["apiVersion"]),
            kind: manifest.text_at(&["kind"]),
            namespace: manifest.text_at(&["metadata", "namespace"]),
            name: manifest.text_at(&["metadata", "name"]),
        }
    }

    fn fits(self, other: Stated) -> bool {
        let agree = |ours: &str, theirs: &str| ours.is_empty() || theirs.is_empty() || ours == theirs;
        let (ours, theirs) = (self.api_version, other.api_version);
        agree(self.kind, other.kind)
            && agree(self.namespace, other.namespace)
            && (agree(ours, theirs) || group(ours) == group(theirs))
    }
}

pub(super) struct Index<'a> {
    objects: &'a [Manifest],
    stated: Vec<Stated<'a>>,
    /// Positions, sorted by name and then by namespace, since one name may be in thousands of those.
    by_name: Vec<usize>,
    schemas: &'a Schemas,
}

impl<'a> Index<'a> {
    pub(super) fn of(objects: &'a [Manifest], schemas: &'a Schemas) -> Self {
        let stated: Vec<_> = objects.iter().map(Stated::by).collect();
        let mut by_name: Vec<_> = (0..objects.len()).collect();
        by_name.sort_unstable_by_key(|&position| (stated[position].name, stated[position].namespace));
        Self { objects, stated, by_name, schemas }
    }

    pub(super) fn id(&self, position: usize) -> ObjectId {
        ObjectId::with(|keys| self.objects[position].text_at(keys))
    }

    pub(super) fn targets(&self, wanted: Stated, reach: Reach) -> Result<Vec<usize>, Error> {
        // If the patch is for another object, applying it says in what they differ.
        if self.objects.len() == 1 {
            return Ok(vec![0]);
        }
        let mut targets = self.matches(wanted);
        let has_its_namespace = |target: &usize| self.stated[*target].namespace == wanted.namespace;
        if reach == Reach::OneObject && !wanted.namespace.is_empty() && targets.iter().any(has_its_namespace)
        {
            targets.retain(has_its_namespace);
        }
        let Some((&first, others)) = targets.split_first() else {
            return Err(Error::new(Code::InvalidPatch, "this patch is for none of the objects")
                .with_help("check its kind, namespace and name"));
        };
        // Several manifests of the object that a patch names, such as one for each environment, are one target.
        match others.iter().find(|other| wanted.name.is_empty() || self.stated[**other] != self.stated[first])
        {
            Some(&other) if reach == Reach::OneObject => {
                let (count, first, other) = (targets.len(), self.id(first), self.id(other));
                let message = format!("this patch fits {count} objects, such as {first} and {other}");
                Err(Error::new(Code::InvalidPatch, message).with_help(
                    "state the kind, name and namespace of one in a strategic or merge patch, \
                     or patch them all with `--all`, which is `all` in the libraries",
                ))
            }
            _ => Ok(targets),
        }
    }

    fn matches(&self, wanted: Stated) -> Vec<usize> {
        let named = self.having(&self.by_name, |it| it.name, wanted.name);
        let in_namespace = |namespace| in_input_order(self.having(named, |it| it.namespace, namespace));
        let mut targets = match (wanted.name, wanted.namespace) {
            ("", _) => (0..self.objects.len()).collect(),
            (_, "") => in_input_order(named),
            (_, namespace) => [in_namespace(namespace), in_namespace("")].concat(),
        };
        // A patch for all that is in a namespace is not for what can be in none.
        let is_outside = |Stated { api_version, kind, .. }| {
            wanted.name.is_empty()
                && !wanted.namespace.is_empty()
                && self.schemas.is_cluster_scoped(api_version, kind) == Some(true)
        };
        targets.retain(|target| wanted.fits(self.stated[*target]) && !is_outside(self.stated[*target]));
        targets
    }

    /// Those of the positions, which are sorted by the field, where it has this text.
    fn having<'p>(&self, positions: &'p [usize], field: fn(Stated) -> &str, text: &str) -> &'p [usize] {
        let rest = &positions[positions.partition_point(|it| field(self.stated[*it]) < text)..];
        &rest[..rest.partition_point(|it| field(self.stated[*it]) == text)]
    }
}

fn in_input_order(positions: &[usize]) -> Vec<usize> {
    let mut sorted = positions.to_vec();
    sorted.sort_unstable();
    sorted
}
