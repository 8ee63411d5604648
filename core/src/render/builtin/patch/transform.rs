//! What a patch does to a value between reading and writing it.

use serde_json::Value;

use super::convert::{Conversion, double};
use super::strings::Edit;
use crate::diagnostic::type_name;
use crate::render::InputError;
use crate::render::builtin::budget::{Budget, Regex, STEP};
use crate::render::builtin::input::Node;
use crate::render::builtin::object::with_doubles;

pub(super) struct Transform<'a> {
    action: Action<'a>,
    settings: Node<'a>,
}

enum Action<'a> {
    Map,
    Match(Vec<Pattern<'a>>),
    Math(Operation, i64),
    String(Edit<'a>),
    Convert(Conversion<'a>),
}

#[derive(Clone, Copy)]
enum Operation {
    Multiply,
    ClampMin,
    ClampMax,
}

const OPERATIONS: &[(&str, (Operation, &str))] = &[
    ("Multiply", (Operation::Multiply, "multiply")),
    ("ClampMin", (Operation::ClampMin, "clampMin")),
    ("ClampMax", (Operation::ClampMax, "clampMax")),
];

struct Pattern<'a> {
    /// A literal has none.
    regex: Option<Regex>,
    at: Node<'a>,
}

impl<'a> Transform<'a> {
    /// Upstream lets a combine patch have an empty table, and no other.
    pub(super) fn read(at: &Node<'a>, may_be_empty: bool, budget: &mut Budget) -> Result<Self, InputError> {
        let kind = at.need("type")?;
        let settings = || at.need(kind.text());
        let action = match kind.text() {
            "map" if may_be_empty => Action::Map,
            "map" => at.need_filled("map").map(|_| Action::Map)?,
            "match" => {
                let patterns = if may_be_empty {
                    settings()?.get("patterns")
                } else {
                    settings()?.need_filled("patterns")?
                };
                Action::Match(patterns.items().map(|it| Pattern::read(it, budget)).collect::<Result<_, _>>()?)
            }
            "math" => {
                let (operation, operand) = settings()?.need("type")?.choice("", OPERATIONS)?;
                Action::Math(operation, settings()?.need(operand)?.whole())
            }
            "string" => Action::String(Edit::read(&settings()?, budget)?),
            "convert" => Action::Convert(Conversion::read(settings()?)?),
            _ => return Err(kind.none_of(&["map", "match", "math", "string", "convert"])),
        };
        Ok(Self { action, settings: settings()? })
    }

    pub(super) fn apply(&self, input: Value, budget: &mut Budget) -> Result<Value, InputError> {
        let output = match &self.action {
            Action::Map => {
                let found = self.settings.value.get(string(&input, &self.settings)?).cloned();
                with_doubles(found.ok_or_else(|| self.settings.fault("the map has no key for the value"))?)
            }
            Action::Match(patterns) => self.matched(patterns, input, budget)?,
            Action::Math(operation, operand) => self.calculated(*operation, *operand, input)?,
            Action::String(edit) => edit.apply(input, budget)?.into(),
            Action::Convert(conversion) => conversion.apply(&input)?,
        };
        budget.spend_on(&output, 0, &self.settings)?;
        Ok(output)
    }

    fn matched(&self, patterns: &[Pattern], input: Value, budget: &mut Budget) -> Result<Value, InputError> {
        for pattern in patterns {
            if pattern.matches(&input, budget)? {
                return Ok(with_doubles(pattern.at.get("result").value.clone()));
            }
        }
        let fallback = self.settings.get("fallbackValue");
        match self.settings.get("fallbackTo").text() {
            "Input" if fallback.is_set() => {
                Err(fallback.fault("`fallbackValue` cannot go with `fallbackTo: Input`"))
            }
            "Input" => Ok(input),
            _ => Ok(with_doubles(fallback.value.clone())),
        }
    }

    fn calculated(&self, operation: Operation, operand: i64, input: Value) -> Result<Value, InputError> {
        let no_number = || self.settings.fault(format!("expected a number, found {}", type_name(&input)));
        let amount = input.as_f64().ok_or_else(no_number)?;
        let whole = input.as_i64().unwrap_or(amount as i64);
        Ok(match operation {
            Operation::Multiply if input.is_i64() => whole.wrapping_mul(operand).into(),
            Operation::Multiply => double(amount * operand as f64)
                .ok_or_else(|| self.settings.fault("the product is too large"))?,
            Operation::ClampMin if whole < operand => operand.into(),
            Operation::ClampMax if whole > operand => operand.into(),
            Operation::ClampMin | Operation::ClampMax => input,
        })
    }
}

impl<'a> Pattern<'a> {
    fn read(at: Node<'a>, budget: &mut Budget) -> Result<Self, InputError> {
        let is_regex = at.get("type").choice("literal", &[("literal", false), ("regexp", true)])?;
        let source = at.need(if is_regex { "regexp" } else { "literal" })?;
        Ok(Self { regex: is_regex.then(|| budget.regex(source.text(), &source)).transpose()?, at })
    }

    fn matches(&self, input: &Value, budget: &mut Budget) -> Result<bool, InputError> {
        // Upstream minds a missing type only in a pattern that is reached.
        self.at.need_filled("type")?;
        let text = string(input, &self.at)?;
        budget.spend(STEP, &self.at)?;
        match &self.regex {
            Some(regex) => Ok(regex.on(text, budget, &self.at)?.is_match(text)),
            None => Ok(self.at.get("literal").text() == text),
        }
    }
}

fn string<'v>(input: &'v Value, at: &Node) -> Result<&'v str, InputError> {
    input
        .as_str()
        .ok_or_else(|| at.fault(format!("expected a string to look up, found {}", type_name(input))))
}
