//! kubectl's JSONPath templates, as `k8s.io/client-go/util/jsonpath` runs them with `AllowMissingKeys`.
//!
//! `docs/reference/queries.md` lists the differences.

mod compare;
mod evaluate;
mod parse;
mod print;
mod unquote;

use serde_json::Value;

use crate::diagnostic::Error;
use compare::Operator;
use evaluate::Item;
pub(crate) use print::printed;

#[derive(Clone, Debug)]
pub(super) struct Template(Vec<Part>);

#[derive(Clone, Debug)]
enum Part {
    /// One pair of braces. Text between pairs is a literal.
    Expression(Vec<Step>),
    Range {
        over: Vec<Step>,
        body: Vec<Part>,
    },
}

#[derive(Clone, Debug)]
enum Step {
    Field(String),
    Wildcard,
    Descent,
    Slice(Slice),
    Union(Vec<Vec<Step>>),
    Exists(Vec<Step>),
    Compare(Vec<Step>, Operator, Vec<Step>),
    Literal(Value),
}

/// `[start:end:stride]`, or an index.
#[derive(Clone, Copy, Debug)]
struct Slice {
    start: i64,
    end: End,
    stride: i64,
}

#[derive(Clone, Copy, Debug)]
enum End {
    AfterStart,
    OfList,
    At(i64),
}

impl Template {
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        parse::template(text).map(Self)
    }

    /// Whether it is one pair of braces with no text to print.
    pub(super) fn is_one_path(&self) -> bool {
        let is_literal = |step: &Step| matches!(step, Step::Literal(_));
        matches!(&self.0[..], [Part::Expression(steps)] if !steps.iter().any(is_literal))
    }

    /// What the expressions find in `value`, without the template's own text.
    pub(super) fn matches<'v>(&self, value: &'v Value) -> Result<Vec<&'v Value>, Error> {
        let mut matches = Vec::new();
        evaluate::run(&self.0, value, &mut |items| {
            matches.extend(items.iter().filter_map(|item| item.found()))
        })?;
        Ok(matches)
    }

    /// As `JSONPath.Execute`.
    pub(super) fn print(&self, value: &Value) -> Result<String, Error> {
        let mut text = String::new();
        evaluate::run(&self.0, value, &mut |items| text += &printed(items.iter().map(Item::value)))?;
        Ok(text)
    }
}
