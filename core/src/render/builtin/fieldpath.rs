//! Crossplane's field paths, such as `spec.ports[0].name` and `metadata.labels[a.b/c]`.

use serde_json::{Map, Value};

use super::budget::{Budget, STEP, beyond};
use super::input::Node;
use crate::diagnostic::{quote, type_name};
use crate::render::InputError;

/// Crossplane pads no list further than this.
const HIGHEST_INDEX: usize = 1024;
const MOST_STEPS: usize = 100;

#[derive(Clone)]
enum Step {
    Key(String),
    Index(usize),
}

/// A path, and the place in the input that its faults are laid at.
#[derive(Clone)]
pub(super) struct FieldPath<'a> {
    text: &'a str,
    at: &'a Node<'a>,
    steps: Vec<Step>,
}

impl<'a> FieldPath<'a> {
    pub(super) fn at(at: &'a Node<'a>) -> Result<Self, InputError> {
        Self::parse(at.text(), at)
    }

    pub(super) fn parse(text: &'a str, at: &'a Node<'a>) -> Result<Self, InputError> {
        let steps =
            steps(text).map_err(|why| at.fault(format!("{} is not a field path: {why}", quote(text))))?;
        if steps.len() > MOST_STEPS {
            return Err(beyond(at, format!("the field path has more than the limit of {MOST_STEPS} parts")));
        }
        Ok(Self { text, at, steps })
    }

    pub(super) fn depth(&self) -> usize {
        self.steps.len()
    }

    /// `None` if nothing is there. A value of the wrong type on the way is a fault.
    pub(super) fn get<'v>(&self, root: &'v Map<String, Value>) -> Result<Option<&'v Value>, InputError> {
        let Some((Step::Key(first), rest)) = self.steps.split_first() else { return Err(self.no_key()) };
        let mut found = root.get(first);
        for step in rest {
            let Some(value) = found else { break };
            found = self.step_into(value, step)?;
        }
        Ok(found)
    }

    /// The place for a value, with all that is missing on the way made. A new place holds null.
    pub(super) fn make<'v>(
        &self,
        root: &'v mut Map<String, Value>,
        budget: &mut Budget,
    ) -> Result<&'v mut Value, InputError> {
        let Some((Step::Key(first), rest)) = self.steps.split_first() else { return Err(self.no_key()) };
        budget.spend(self.text.len() + STEP * self.depth(), self.at)?;
        // A null that is written under a key is in the way, but one in a list is only padding.
        let mut is_vacant = !root.contains_key(first);
        let mut place = root.entry(first).or_insert(Value::Null);
        for step in rest {
            if is_vacant {
                *place = if let Step::Key(_) = step { Map::new().into() } else { Value::Array(Vec::new()) };
            }
            place = match (step, place) {
                (Step::Key(key), Value::Object(map)) => {
                    is_vacant = !map.contains_key(key);
                    map.entry(key).or_insert(Value::Null)
                }
                (Step::Index(index), Value::Array(items)) => {
                    let item = self.padded(items, *index, budget)?;
                    is_vacant = item.is_null();
                    item
                }
                (_, other) => return Err(self.mismatch(step, other)),
            };
        }
        Ok(place)
    }

    /// The paths that exist, with every item or key in place of each `*`. `None` if a `*` meets null.
    pub(super) fn expand(
        &self,
        root: &Map<String, Value>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Self>>, InputError> {
        let mut reached: Vec<(Vec<Step>, &Value)> = match self.steps.first() {
            Some(Step::Key(key)) if key == "*" => keys(root).map(|(step, it)| (vec![step], it)).collect(),
            Some(step @ Step::Key(key)) => {
                root.get(key).map(|it| (vec![step.clone()], it)).into_iter().collect()
            }
            _ => return Err(self.no_key()),
        };
        for step in self.steps.iter().skip(1) {
            for (way, value) in std::mem::take(&mut reached) {
                let Some(branches) = self.branches(value, step)? else { return Ok(None) };
                for (step, value) in branches {
                    let way: Vec<Step> = way.iter().cloned().chain([step]).collect();
                    let bytes = |step: &Step| STEP + if let Step::Key(key) = step { key.len() } else { 0 };
                    budget.spend(way.iter().map(bytes).sum(), self.at)?;
                    reached.push((way, value));
                }
            }
        }
        Ok(Some(reached.into_iter().map(|(steps, _)| Self { steps, ..*self }).collect()))
    }

    fn branches<'v>(
        &self,
        value: &'v Value,
        step: &Step,
    ) -> Result<Option<Vec<(Step, &'v Value)>>, InputError> {
        if !matches!(step, Step::Key(key) if key == "*") {
            return Ok(Some(self.step_into(value, step)?.map(|it| (step.clone(), it)).into_iter().collect()));
        }
        match value {
            Value::Null => Ok(None),
            Value::Array(items) => Ok(Some((0..).map(Step::Index).zip(items).collect())),
            Value::Object(map) => Ok(Some(keys(map).collect())),
            other => Err(self.fault(&format!("a list or a map for `[*]`, but finds {}", type_name(other)))),
        }
    }

    fn step_into<'v>(&self, value: &'v Value, step: &Step) -> Result<Option<&'v Value>, InputError> {
        match (step, value) {
            (Step::Key(key), Value::Object(map)) => Ok(map.get(key)),
            (Step::Key(_), Value::Null) => Ok(None),
            (Step::Index(index), Value::Array(items)) => Ok(items.get(*index)),
            _ => Err(self.mismatch(step, value)),
        }
    }

    fn padded<'v>(
        &self,
        items: &'v mut Vec<Value>,
        index: usize,
        budget: &mut Budget,
    ) -> Result<&'v mut Value, InputError> {
        if (items.len()..=HIGHEST_INDEX).contains(&index) {
            budget.spend(STEP * (index - items.len()), self.at)?;
            items.resize(index + 1, Value::Null);
        }
        let too_high = || beyond(self.at, format!("index {index} is over the limit of {HIGHEST_INDEX}"));
        items.get_mut(index).filter(|_| index <= HIGHEST_INDEX).ok_or_else(too_high)
    }

    fn mismatch(&self, step: &Step, found: &Value) -> InputError {
        let wanted = match step {
            Step::Key(key) => format!("a map for {}", quote(key)),
            Step::Index(index) => format!("a list for `[{index}]`"),
        };
        self.fault(&format!("{wanted}, but finds {}", type_name(found)))
    }

    fn no_key(&self) -> InputError {
        self.fault("a key at its start")
    }

    fn fault(&self, expectation: &str) -> InputError {
        self.at.fault(format!("the field path {} expects {expectation}", quote(self.text)))
    }
}

fn keys(map: &Map<String, Value>) -> impl Iterator<Item = (Step, &Value)> {
    map.iter().map(|(key, value)| (Step::Key(key.clone()), value))
}

fn steps(mut rest: &str) -> Result<Vec<Step>, &'static str> {
    let key = |text: &str| Step::Key(text.trim_matches(['\'', '"']).to_owned());
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if let Some(inside) = rest.strip_prefix('[') {
            let (inside, after) = inside.split_once(']').ok_or("a `[` is not closed")?;
            if inside.is_empty() || inside.contains('[') {
                return Err("brackets must hold an index or a key");
            }
            let index = inside.parse::<u32>().ok().filter(|_| !inside.starts_with('+'));
            steps.push(index.map_or_else(|| key(inside), |index| Step::Index(index as usize)));
            rest = after;
            continue;
        }
        let named = rest.strip_prefix('.').filter(|_| !steps.is_empty()).unwrap_or(rest);
        let (name, after) = named.split_at(named.find(['.', '[', ']']).unwrap_or(named.len()));
        if name.is_empty() {
            return Err(if named.starts_with(']') {
                "a `]` closes nothing"
            } else {
                "a dot must be between keys"
            });
        }
        steps.push(key(name));
        rest = after;
    }
    Ok(steps)
}
