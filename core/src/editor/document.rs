//! Finds the schema of a place in a text.

use std::sync::LazyLock;

use serde_json::json;

use super::outline::{Id, Outline, ROOT, Spot};
use super::place::Place;
use super::{Cursor, kinds};
use crate::object::Read;
use crate::schema::{Node, Schemas, Shape};
use crate::yaml;

const EMBEDDED: &str = "x-kubernetes-embedded-resource";
/// No schema is this deep, but a recursive one would let a path grow with the text.
const DEEPEST: usize = 200;

static ANY_OBJECT: LazyLock<Node> = LazyLock::new(|| Node::of(&json!({EMBEDDED: true})));
static ANY_LIST: LazyLock<Node> = LazyLock::new(|| {
    Node::of(&json!({EMBEDDED: true, "properties": {"items": {"type": "array", "items": {EMBEDDED: true}}}}))
});

/// The document at the cursor.
pub(super) struct Document<'t> {
    pub(super) outline: Outline<'t>,
    pub(super) spot: Spot,
    /// With the CRDs of the other documents.
    pub(super) schemas: Schemas,
}

impl<'t> Document<'t> {
    /// `None` if the cursor is at no key or value.
    pub(super) fn at(text: &'t str, cursor: Cursor, schemas: &Schemas) -> Option<Self> {
        let (mut outline, others) = Outline::at(text, cursor)?;
        let spot = outline.spot.take()?;
        let definitions = others.into_iter().filter(|text| text.contains("ResourceDefinition"));
        let values = Vec::from_iter(definitions.filter_map(|text| yaml::read(text).ok()).flatten());
        let objects = values.iter().flat_map(|value| value["items"].items().iter().chain([value]));
        let objects = objects.filter(|object| object.kind().ends_with("ResourceDefinition"));
        Some(Self {
            outline,
            spot,
            schemas: schemas.clone().keeping_descriptions().with_definitions(objects),
        })
    }

    /// `None` where no schema says what an entry holds.
    pub(super) fn place(&self, id: Id) -> Option<Place<'_>> {
        let way = Some(self.outline.way_to(id)).filter(|way| way.len() <= DEEPEST)?;
        let mut place = Some(Place::of_any_kind(&self.schemas, &ANY_OBJECT));
        for id in way {
            if id != ROOT {
                place = place.and_then(|outer| match self.outline.key(id) {
                    Some(key) => outer.field(key),
                    // A document may be a plain list of objects.
                    None if outer.path.is_root() && self.outline.parent(id) == ROOT => Some(outer),
                    None => outer.item(),
                });
            }
            place = self.object(id, place.as_ref()).or(place);
        }
        place
    }

    /// The schema of an entry that states its own kind, where an object of any kind may stand.
    fn object(&self, id: Id, place: Option<&Place>) -> Option<Place<'_>> {
        let takes_any = place.is_some_and(Place::is_object);
        let is_open = |node: &Node| {
            node.shape == Shape::Any || (node.preserves_unknown_fields && !node.has_properties())
        };
        if !takes_any && !place.is_none_or(|place| is_open(place.node)) {
            return None;
        }
        let (api_version, kind) = self.type_of(id, takes_any)?;
        let known = match api_version {
            Some(api_version) => Place::of_kind(&self.schemas, api_version, kind),
            None if takes_any => kinds::preferred(&self.schemas, kind)
                .and_then(|it| Place::of_kind(&self.schemas, &it.api_version, kind)),
            None => None,
        };
        known.or_else(|| {
            (takes_any && kind.ends_with("List")).then(|| Place::of_any_kind(&self.schemas, &ANY_LIST))
        })
    }

    /// An item of a list such as `PodList` need not repeat its type.
    fn type_of(&self, id: Id, takes_any: bool) -> Option<(Option<&'t str>, &'t str)> {
        let stated = |id| Some((self.outline.scalar(id, "apiVersion"), self.outline.scalar(id, "kind")?));
        stated(id).or_else(|| {
            let items = self.outline.parent(id);
            let is_item = takes_any && self.outline.key(items) == Some("items");
            let (api_version, list) = stated(self.outline.parent(items)).filter(|_| is_item)?;
            Some((api_version, list.strip_suffix("List")?))
        })
    }
}
