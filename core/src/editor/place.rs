//! A place in the schema of a kind.

use super::kinds;
use crate::path::{Path, Segment};
use crate::schema::{Described, Node, Schemas, Shape};

#[derive(Clone)]
pub(super) struct Place<'s> {
    pub(super) schemas: &'s Schemas,
    pub(super) api_version: String,
    pub(super) kind: String,
    pub(super) root: &'s Node,
    /// Keys, and [`Segment::EveryItem`].
    pub(super) path: Path,
    pub(super) node: &'s Node,
    /// The map or list that holds it.
    pub(super) owner: Option<&'s Node>,
    described: Option<Described<'s>>,
}

impl<'s> Place<'s> {
    /// A whole object.
    pub(super) fn of_kind(schemas: &'s Schemas, api_version: &str, kind: &str) -> Option<Self> {
        let root = kinds::root(schemas, api_version, kind)?;
        let (described, names) = (schemas.described(api_version, kind), (api_version.into(), kind.into()));
        Some(Self { api_version: names.0, kind: names.1, described, ..Self::of_any_kind(schemas, root) })
    }

    /// A whole object of which only this much is known.
    pub(super) fn of_any_kind(schemas: &'s Schemas, root: &'s Node) -> Self {
        let (api_version, kind, path) = Default::default();
        Self { schemas, api_version, kind, root, path, node: root, owner: None, described: None }
    }

    pub(super) fn field(&self, name: &str) -> Option<Self> {
        let node = self.node.field(name).or_else(|| self.node.member(name))?;
        Some(self.inner(Segment::Key(name.to_owned()), node, self.described_field(name)))
    }

    pub(super) fn item(&self) -> Option<Self> {
        Some(self.inner(Segment::EveryItem, self.node.item()?, self.described.and_then(Described::element)))
    }

    /// The items of a list, however deep, or else this place.
    pub(super) fn through_lists(&self) -> Self {
        self.item().map_or_else(|| self.clone(), |item| item.through_lists())
    }

    /// What holds the fields to show: the items of a list, the values of a map, or else this place.
    pub(super) fn innermost(&self) -> Self {
        let value = || self.field("*").filter(|_| self.node.shape == Shape::Map);
        self.item().or_else(value).map_or_else(|| self.clone(), |inner| inner.innermost())
    }

    /// Whether it is a whole object, or one that is embedded in another.
    pub(super) fn is_object(&self) -> bool {
        self.path.is_root() || self.node.is_embedded
    }

    /// `None` for an item, and for a whole object.
    pub(super) fn name(&self) -> Option<&str> {
        if let Some(Segment::Key(name)) = self.path.segments().last() { Some(name) } else { None }
    }

    pub(super) fn is_required(&self) -> bool {
        let is_top = self.path.segments().len() == 1;
        self.owner.zip(self.name()).is_some_and(|(owner, name)| requires(owner, name, is_top))
    }

    pub(super) fn requires(&self, name: &str) -> bool {
        requires(self.node, name, self.path.is_root())
    }

    pub(super) fn description(&self) -> Option<String> {
        self.described?.text().map(str::to_owned)
    }

    pub(super) fn description_of(&self, name: &str) -> Option<String> {
        self.described_field(name)?.text().map(str::to_owned)
    }

    /// The path as `explain` takes it.
    pub(super) fn field_path(&self) -> String {
        let keys = self.path.segments().iter().filter(|step| matches!(step, Segment::Key(_)));
        Some(Path::from_iter(keys.cloned()))
            .filter(|it| !it.is_root())
            .map(|it| it.to_string())
            .unwrap_or_default()
    }

    fn described_field(&self, name: &str) -> Option<Described<'s>> {
        let own = self.described.and_then(|it| it.field(name).or_else(|| it.element()));
        let is_shared = name == "metadata" && self.is_object() && !self.node.is_builtin;
        is_shared.then(|| self.schemas.described_metadata()).flatten().or(own)
    }

    fn inner(&self, step: Segment, node: &'s Node, described: Option<Described<'s>>) -> Self {
        Self { path: self.path.with(step), node, owner: Some(self.node), described, ..self.clone() }
    }
}

/// No schema lists the fields that every object needs.
fn requires(owner: &Node, name: &str, is_top: bool) -> bool {
    match name {
        "apiVersion" | "kind" if is_top || owner.is_embedded => true,
        "metadata" if is_top => true,
        _ => owner.requires(name),
    }
}
