//! Runs a template, as `JSONPath.FindResults` does.

use std::ops::Range;
use std::sync::LazyLock;

use serde_json::Value;

use super::compare::Operator;
use super::{End, Part, Slice, Step};
use crate::diagnostic::{Code, Error, type_name};
use crate::object::Read;
use crate::query::cost::Budget;

/// To kubectl, the members of a string are its bytes.
static BYTES: LazyLock<Vec<Value>> = LazyLock::new(|| (0..=u8::MAX).map(Value::from).collect());

/// A result, which is a part of the queried value or of the template.
#[derive(Clone, Copy)]
pub(super) enum Item<'t, 'v> {
    Found(&'v Value),
    Literal(&'t Value),
}

type Items<'t, 'v> = Vec<Item<'t, 'v>>;

impl<'t, 'v> Item<'t, 'v> {
    pub(super) fn value(&self) -> &Value {
        match self {
            Self::Found(value) => value,
            Self::Literal(value) => value,
        }
    }

    pub(super) fn found(self) -> Option<&'v Value> {
        if let Self::Found(value) = self { Some(value) } else { None }
    }

    fn members(self) -> Items<'t, 'v> {
        match self {
            Self::Found(value) => members(value).into_iter().map(Self::Found).collect(),
            Self::Literal(value) => members(value).into_iter().map(Self::Literal).collect(),
        }
    }

    fn list(self, verb: &str) -> Result<&'v [Value], Error> {
        self.found().and_then(Value::as_array).map(Vec::as_slice).ok_or_else(|| {
            let message =
                format!("a query in braces can {verb} only a list, but found {}", type_name(self.value()));
            Error::new(Code::WrongType, message)
        })
    }
}

/// Hands the results of each expression to `emit`, in order.
pub(super) fn run<'t, 'v>(
    parts: &'t [Part],
    root: &'v Value,
    emit: &mut dyn FnMut(&[Item<'t, 'v>]),
) -> Result<(), Error> {
    Evaluator { budget: Budget::new(root) }.parts(parts, Item::Found(root), emit)
}

struct Evaluator<'v> {
    budget: Budget<'v>,
}

impl<'t, 'v> Evaluator<'v> {
    fn parts(
        &mut self,
        parts: &'t [Part],
        current: Item<'t, 'v>,
        emit: &mut dyn FnMut(&[Item<'t, 'v>]),
    ) -> Result<(), Error> {
        for part in parts {
            match part {
                Part::Expression(steps) => {
                    let items = self.steps(steps, vec![current])?;
                    // The caller copies or prints each result whole.
                    items.iter().try_for_each(|item| self.budget.spend_on_value(item.value()))?;
                    emit(&items);
                }
                Part::Range { over, body } => {
                    for item in self.steps(over, vec![current])? {
                        self.parts(body, item, emit)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn steps(&mut self, steps: &'t [Step], input: Items<'t, 'v>) -> Result<Items<'t, 'v>, Error> {
        self.budget.spend(1 + steps.len() + input.len())?;
        steps.iter().try_fold(input, |items, step| self.step(step, &items))
    }

    fn step(&mut self, step: &'t Step, input: &[Item<'t, 'v>]) -> Result<Items<'t, 'v>, Error> {
        match step {
            Step::Literal(text @ Value::String(_)) => Ok(vec![Item::Literal(text)]),
            Step::Literal(other) => self.for_each(input, |_, _| Ok(vec![Item::Literal(other)])),
            Step::Field(name) => self.for_each(input, |this, item| {
                this.budget.spend_on_text(name)?;
                Ok(item.found().and_then(|value| value.get(name)).map(Item::Found).into_iter().collect())
            }),
            Step::Wildcard => self.for_each(input, |_, item| Ok(item.members())),
            Step::Descent => self.for_each(input, Self::descend),
            Step::Slice(slice) => self.slice(*slice, input),
            Step::Union(members) => {
                let results = members.iter().map(|steps| self.steps(steps, input.to_vec()));
                Ok(results.collect::<Result<Vec<_>, _>>()?.concat())
            }
            Step::Exists(path) => self.filter(input, |this, item| this.exists(path, item)),
            Step::Compare(left, operator, right) => {
                self.filter(input, |this, item| this.compare(left, *operator, right, item))
            }
        }
    }

    fn for_each(
        &mut self,
        input: &[Item<'t, 'v>],
        mut results_of: impl FnMut(&mut Self, Item<'t, 'v>) -> Result<Items<'t, 'v>, Error>,
    ) -> Result<Items<'t, 'v>, Error> {
        let mut all = Vec::new();
        for item in input {
            let results = results_of(self, *item)?;
            self.budget.spend(1 + results.len())?;
            all.extend(results);
        }
        Ok(all)
    }

    /// As `evalRecursive`: everything at or below `top` that has members.
    fn descend(&mut self, top: Item<'t, 'v>) -> Result<Items<'t, 'v>, Error> {
        let (mut results, mut pending) = (Vec::new(), vec![top]);
        while let Some(item) = pending.pop() {
            if let Value::String(text) = item.value() {
                results.extend((!text.is_empty()).then_some(item));
                continue;
            }
            let members = item.members();
            self.budget.spend(members.len())?;
            results.extend((!members.is_empty()).then_some(item));
            pending.extend(members.into_iter().rev());
        }
        Ok(results)
    }

    /// As `evalArray`.
    fn slice(&mut self, slice: Slice, input: &[Item<'t, 'v>]) -> Result<Items<'t, 'v>, Error> {
        let mut results = Vec::new();
        for item in input.iter().filter(|item| !item.value().is_null()) {
            let list = item.list("index")?;
            let positions = slice.positions(list.len())?;
            if positions.is_empty() {
                // kubectl leaves out the lists after it too.
                break;
            }
            if slice.stride <= 0 {
                return Err(Error::new(Code::OutOfRange, "the step of a slice in braces must be 1 or more"));
            }
            let picked = list[positions].iter().step_by(slice.stride.try_into().unwrap_or(usize::MAX));
            self.budget.spend(picked.len())?;
            results.extend(picked.map(Item::Found));
        }
        Ok(results)
    }

    /// As `evalFilter`.
    fn filter(
        &mut self,
        input: &[Item<'t, 'v>],
        mut passes: impl FnMut(&mut Self, Item<'t, 'v>) -> Result<bool, Error>,
    ) -> Result<Items<'t, 'v>, Error> {
        self.for_each(input, |this, item| {
            let candidates = item.list("filter")?.iter().map(Item::Found);
            candidates.filter_map(|it| passes(this, it).map(|pass| pass.then_some(it)).transpose()).collect()
        })
    }

    fn exists(&mut self, path: &'t [Step], item: Item<'t, 'v>) -> Result<bool, Error> {
        match self.steps(path, vec![item]) {
            // kubectl takes the input of the step that failed for its result.
            Err(error) if error.code() != Code::LimitExceeded => Ok(true),
            results => Ok(!results?.is_empty()),
        }
    }

    fn compare(
        &mut self,
        left: &'t [Step],
        operator: Operator,
        right: &'t [Step],
        item: Item<'t, 'v>,
    ) -> Result<bool, Error> {
        let Some(left) = self.operand(left, item)? else { return Ok(false) };
        let Some(right) = self.operand(right, item)? else { return Ok(false) };
        self.budget.spend_on_text(left.value().text())?;
        operator.holds(left.value(), right.value())
    }

    fn operand(&mut self, path: &'t [Step], item: Item<'t, 'v>) -> Result<Option<Item<'t, 'v>>, Error> {
        match self.steps(path, vec![item])?[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            _ => Err(Error::new(Code::WrongType, "a side of a comparison in braces has several values")),
        }
    }
}

impl Slice {
    /// An empty slice may lie anywhere; any other has to be inside the list.
    fn positions(self, length: usize) -> Result<Range<usize>, Error> {
        let from_front = |bound: i64| i128::from(bound) + if bound < 0 { length as i128 } else { 0 };
        let start = from_front(self.start);
        let end = match self.end {
            End::AfterStart => start + 1,
            End::OfList => length as i128,
            End::At(end) => from_front(end),
        };
        let message = match (usize::try_from(start), usize::try_from(end), self.end) {
            _ if start == end => return Ok(0..0),
            (Ok(start), Ok(end), _) if start < end && end <= length => return Ok(start..end),
            (.., End::AfterStart) => format!("a list of length {length} has no index {}", self.start),
            (.., End::OfList) => format!("a list of length {length} has no slice `{}:`", self.start),
            (.., End::At(end)) => format!("a list of length {length} has no slice `{}:{end}`", self.start),
        };
        Err(Error::new(Code::OutOfRange, message))
    }
}

fn members(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(map) => map.values().collect(),
        Value::String(text) => text.bytes().map(|byte| &BYTES[usize::from(byte)]).collect(),
        _ => Vec::new(),
    }
}
