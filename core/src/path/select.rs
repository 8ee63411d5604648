//! Finds the places of an object that a path stands for.

use serde_json::{Map, Value};

use super::{Path, Segment};

/// Maps whose keys often hold dots, which people then write without quotes.
const DOTTED_KEY_MAPS: &[&str] =
    &["annotations", "binaryData", "data", "labels", "matchLabels", "nodeSelector", "selector", "stringData"];

impl Path {
    /// Every place in `root` that matches, each spelled with plain keys and list positions.
    pub fn select(&self, root: &Value) -> Vec<Path> {
        let mut search = Search::default();
        search.visit(&self.0, root);
        search.found
    }

    /// The value at the first place that matches.
    pub fn get<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.get_exact(root).or_else(|| self.select(root).first()?.get_exact(root))
    }

    fn get_exact<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(root, |value, segment| match segment {
            Segment::Key(key) => value.get(key),
            Segment::Index(index) => value.get(index),
            _ => None,
        })
    }

    /// The value at a path of plain keys and positions, as [`Path::select`] gives them.
    pub(crate) fn get_exact_mut<'a>(&self, root: &'a mut Value) -> Option<&'a mut Value> {
        self.0.iter().try_fold(root, |value, segment| match segment {
            Segment::Key(key) => value.get_mut(key),
            Segment::Index(index) => value.get_mut(index),
            _ => None,
        })
    }
}

#[derive(Default)]
struct Search {
    here: Path,
    found: Vec<Path>,
}

impl Search {
    fn visit(&mut self, pattern: &[Segment], value: &Value) {
        let Some((segment, rest)) = pattern.split_first() else {
            self.found.push(self.here.clone());
            return;
        };
        match (segment, value) {
            (Segment::Key(key), Value::Object(map)) => {
                let found_before = self.found.len();
                if let Some(child) = map.get(key) {
                    self.enter(Segment::Key(key.clone()), rest, child);
                }
                if self.found.len() == found_before {
                    self.visit_dotted(key, rest, map);
                }
            }
            (Segment::EveryKey | Segment::EveryItem, Value::Object(map)) => {
                map.iter().for_each(|(key, child)| self.enter(Segment::Key(key.clone()), rest, child));
            }
            (_, Value::Array(items)) => self.visit_items(segment, rest, items),
            _ => {}
        }
    }

    fn visit_items(&mut self, segment: &Segment, rest: &[Segment], items: &[Value]) {
        let position = match segment {
            Segment::Index(index) => Some(*index),
            Segment::Key(digits) => digits.parse().ok(),
            Segment::Where(_) | Segment::EveryKey | Segment::EveryItem => {
                for (index, item) in items.iter().enumerate() {
                    if !matches!(segment, Segment::Where(tests) if !passes(item, tests)) {
                        self.enter(Segment::Index(index), rest, item);
                    }
                }
                return;
            }
        };
        if let Some((index, item)) = position.and_then(|index| Some((index, items.get(index)?))) {
            self.enter(Segment::Index(index), rest, item);
        }
    }

    /// Reads `data.db.conf` as the key `db.conf`, where the nested reading finds nothing.
    fn visit_dotted(&mut self, first: &str, mut rest: &[Segment], map: &Map<String, Value>) {
        if !matches!(self.here.0.last(), Some(Segment::Key(name)) if DOTTED_KEY_MAPS.contains(&name.as_str()))
        {
            return;
        }
        let mut key = first.to_owned();
        while let [Segment::Key(next), further @ ..] = rest {
            key.push('.');
            key.push_str(next);
            rest = further;
            if let Some(child) = map.get(&key) {
                self.enter(Segment::Key(key.clone()), rest, child);
            }
        }
    }

    fn enter(&mut self, segment: Segment, rest: &[Segment], child: &Value) {
        self.here.push(segment);
        self.visit(rest, child);
        self.here.pop();
    }
}

fn passes(item: &Value, tests: &[(String, String)]) -> bool {
    tests.iter().all(|(field, wanted)| match item.get(field) {
        Some(Value::String(text)) => text == wanted,
        Some(Value::Number(number)) => number.to_string() == *wanted,
        Some(Value::Bool(flag)) => wanted.parse() == Ok(*flag),
        _ => false,
    })
}
