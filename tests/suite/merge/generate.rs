//! Random objects and patches. Small alphabets make keys collide often.

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// A part of a kind's schema.
#[derive(Clone, Copy)]
enum Shape {
    Text,
    Fields(&'static [(&'static str, Shape)]),
    Keyed(&'static str, &'static [(&'static str, Shape)]),
    Set,
    Words,
    Records(&'static [(&'static str, Shape)]),
}
use Shape::{Fields, Keyed, Records, Set, Text, Words};

const LABELS: Shape = Fields(&[("a", Text), ("b", Text), ("c", Text)]);
const CONTAINER: &[(&str, Shape)] = &[
    ("image", Text),
    ("args", Words),
    ("env", Keyed("name", &[("value", Text)])),
    ("ports", Keyed("containerPort", &[("name", Text), ("protocol", Text)])),
    ("resources", Fields(&[("limits", LABELS)])),
];
const VOLUME: &[(&str, Shape)] =
    &[("hostPath", Fields(&[("path", Text)])), ("emptyDir", Fields(&[("medium", Text)]))];
const METADATA: Shape =
    Fields(&[("labels", LABELS), ("finalizers", Set), ("ownerReferences", Keyed("uid", &[("name", Text)]))]);
const POD_SPEC: Shape = Fields(&[
    ("containers", Keyed("name", CONTAINER)),
    ("volumes", Keyed("name", VOLUME)),
    ("nodeSelector", LABELS),
    ("tolerations", Records(&[("key", Text), ("value", Text)])),
]);
const POD: &[(&str, Shape)] = &[("metadata", METADATA), ("spec", POD_SPEC)];

pub(super) fn pod(rng: &mut Rng, name: &str) -> Value {
    let mut pod = json!({"apiVersion": "v1", "kind": "Pod"});
    pod.as_object_mut().unwrap().extend(fields(rng, POD));
    pod["metadata"]["name"] = name.into();
    pod
}

/// A patch that leaves the name alone. With `mistakes`, it is now and then malformed.
pub(super) fn pod_patch(rng: &mut Rng, mistakes: bool) -> Value {
    let mut patches = Patches { rng, mistakes };
    let mut patch = Map::new();
    for (name, shape) in POD {
        let Fields(shapes) = shape else { continue };
        patch.insert((*name).into(), patches.fields(shapes).into());
    }
    patch.into()
}

fn word(rng: &mut Rng) -> Value {
    rng.char('a'..='f').to_string().into()
}

fn key(rng: &mut Rng, field: &str) -> Value {
    if field == "containerPort" { rng.u8(1..=6).into() } else { word(rng) }
}

fn several(rng: &mut Rng, mut make: impl FnMut(&mut Rng) -> Value) -> Vec<Value> {
    (0..rng.usize(1..=5)).map(|_| make(rng)).collect()
}

fn distinct(items: Vec<Value>) -> Vec<Value> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

fn keys(rng: &mut Rng, field: &str) -> Vec<Value> {
    let keys = several(rng, |rng| key(rng, field));
    if rng.u8(..4) == 0 { keys } else { distinct(keys) }
}

fn fields(rng: &mut Rng, shapes: &[(&str, Shape)]) -> Map<String, Value> {
    let present: Vec<_> = shapes.iter().filter(|_| rng.u8(..6) > 0).collect();
    present.into_iter().map(|(name, shape)| ((*name).into(), value(rng, *shape))).collect()
}

fn value(rng: &mut Rng, shape: Shape) -> Value {
    match shape {
        Text => word(rng),
        Fields(shapes) => fields(rng, shapes).into(),
        // What kubectl makes of a set that already holds duplicates depends on Go's slice capacities.
        Set => distinct(several(rng, word)).into(),
        Words => several(rng, word).into(),
        Records(shapes) => several(rng, |rng| fields(rng, shapes).into()).into(),
        Keyed(field, shapes) => keys(rng, field)
            .into_iter()
            .map(|key| [(field.to_owned(), key)].into_iter().chain(fields(rng, shapes)).collect::<Value>())
            .collect(),
    }
}

struct Patches<'a> {
    rng: &'a mut Rng,
    mistakes: bool,
}

impl Patches<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn mistake(&mut self) -> bool {
        self.mistakes && self.one_in(40)
    }

    fn fields(&mut self, shapes: &[(&str, Shape)]) -> Map<String, Value> {
        let mut patch = Map::new();
        for &(name, shape) in shapes {
            match self.rng.u8(..12) {
                0..5 => {}
                5 => drop(patch.insert(name.into(), Value::Null)),
                _ => self.field(&mut patch, name, shape),
            }
        }
        patch
    }

    fn map(&mut self, shapes: &[(&str, Shape)], key: Option<(&str, Value)>) -> Value {
        let mut patch: Map<_, _> = key.map(|(field, key)| (field.to_owned(), key)).into_iter().collect();
        patch.extend(self.fields(shapes));
        if self.one_in(8) {
            let mut kept: Vec<String> = patch.keys().filter(|key| !key.starts_with('$')).cloned().collect();
            kept.push(self.rng.choice(shapes).unwrap().0.into());
            patch.insert("$retainKeys".into(), kept.into());
        }
        patch.into()
    }

    fn field(&mut self, patch: &mut Map<String, Value>, name: &str, shape: Shape) {
        let change = match shape {
            Fields(_) if self.one_in(8) => json!({"$patch": "delete"}),
            Fields(shapes) if self.one_in(8) => {
                fields(self.rng, shapes).into_iter().chain([("$patch".into(), "replace".into())]).collect()
            }
            Fields(shapes) => self.map(shapes, None),
            Keyed(field, shapes) => return self.keyed(patch, name, field, shapes),
            Set | Words => return self.words(patch, name),
            _ => value(self.rng, shape),
        };
        patch.insert(name.into(), change);
    }

    /// kubectl handles a list and its deletions in random order, unless there is an order directive too.
    fn words(&mut self, patch: &mut Map<String, Value>, name: &str) {
        let words = several(self.rng, word);
        let (ordered, deleting) = (self.one_in(3), self.one_in(3));
        if ordered {
            patch.insert(format!("$setElementOrder/{name}"), self.order(&words, "").into());
        }
        if deleting {
            patch.insert(format!("$deleteFromPrimitiveList/{name}"), several(self.rng, word).into());
        }
        if if ordered { self.rng.bool() } else { !deleting } {
            patch.insert(name.into(), words.into());
        }
    }

    fn keyed(&mut self, patch: &mut Map<String, Value>, name: &str, field: &str, shapes: &[(&str, Shape)]) {
        let replacing = self.one_in(10);
        let mut items = Vec::from_iter(replacing.then(|| json!({"$patch": "replace"})));
        let mut changed = Vec::new();
        let keys = keys(self.rng, field);
        for (position, key) in keys.iter().cloned().enumerate() {
            if self.one_in(4) {
                items.push(json!({field: key, "$patch": "delete"}));
            } else if self.mistake() {
                items.push(json!({}));
            } else if keys[position + 1..].contains(&key) {
                // kubectl would keep the directives of a new item as data, and merge the repeat into them.
                changed.push(key.clone());
                items.push([(field.to_owned(), key)].into_iter().chain(fields(self.rng, shapes)).collect());
            } else {
                changed.push(key.clone());
                items.push(self.map(shapes, Some((field, key))));
            }
        }
        if self.one_in(3) {
            let order = self.order(&changed, field).into_iter().map(|key| json!({field: key})).collect();
            patch.insert(format!("$setElementOrder/{name}"), order);
            if self.one_in(4) {
                return;
            }
        }
        patch.insert(name.into(), items.into());
    }

    /// `keys` in their order, with others strewn in.
    fn order(&mut self, keys: &[Value], field: &str) -> Vec<Value> {
        let mut order = keys.to_vec();
        for extra in several(self.rng, |rng| key(rng, field)) {
            if !order.contains(&extra) {
                order.insert(self.rng.usize(..=order.len()), extra);
            }
        }
        if self.mistake() {
            order.reverse();
        }
        order
    }
}

/// Any JSON, rich in the words that patches give a meaning to.
pub(super) fn any(rng: &mut Rng, depth: u8, vocabulary: &[&str]) -> Value {
    let word = |rng: &mut Rng| (*rng.choice(vocabulary).unwrap()).to_owned();
    match rng.u8(..if depth == 0 { 4 } else { 11 }) {
        0 => Value::Null,
        1 => rng.i8(-1..3).into(),
        2 | 3 => word(rng).into(),
        4 | 5 => (0..rng.u8(..4)).map(|_| any(rng, depth - 1, vocabulary)).collect(),
        _ => (0..rng.u8(..5)).map(|_| (word(rng), any(rng, depth - 1, vocabulary))).collect(),
    }
}
