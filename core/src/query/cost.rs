//! Bounds the work of a query: by an estimate for RFC 9535, whose evaluator cannot be stopped, and by a count for kubectl's dialect.

use serde_json::Value;

use super::shorthand::string_body;
use crate::diagnostic::{Code, Error};

const LONGEST: usize = 4096;
/// The parser backtracks, so its time multiplies with each level.
const DEEPEST: usize = 8;
/// A query may always visit each node this often.
const FREE_VISITS: f64 = 100.0;
const MOST_VISITS: f64 = 5e6;
/// Text counts as one step for this many bytes.
const BYTES_PER_STEP: usize = 16;

pub(super) fn check_length(query: &str) -> Result<(), Error> {
    if query.len() > LONGEST {
        return Err(too_much(format!("the query is longer than the limit of {LONGEST} bytes")));
    }
    Ok(())
}

pub(super) fn check_depth(depth: usize) -> Result<(), Error> {
    if depth > DEEPEST {
        return Err(too_much(format!("the query is nested deeper than the limit of {DEEPEST} levels")));
    }
    Ok(())
}

/// The parts of a query that make it visit a node more than once.
#[derive(Clone, Debug)]
pub(super) struct Cost {
    /// The product of the numbers of selectors in each pair of brackets.
    branches: f64,
    descents: u32,
    /// Filters that search from the root again for each node that they test.
    restarts: i32,
}

impl Cost {
    pub(super) fn of(query: &str) -> Result<Self, Error> {
        check_length(query)?;
        let mut cost = Self { branches: 1.0, descents: 0, restarts: 0 };
        let (mut rest, mut selectors, mut is_restarted) =
            (query.chars().peekable(), Vec::<f64>::new(), false);
        while let Some(c) = rest.next() {
            let is_descent = c == '.' && rest.next_if_eq(&'.').is_some();
            cost.descents += u32::from(is_descent);
            if is_restarted && (is_descent || "*?:".contains(c)) {
                (cost.restarts, is_restarted) = (cost.restarts + 1, false);
            }
            match c {
                '\'' | '"' => drop(string_body(&mut rest, c)),
                '[' | '(' => selectors.push(1.0),
                ',' => selectors.last_mut().into_iter().for_each(|count| *count += 1.0),
                ']' => cost.branches *= selectors.pop().unwrap_or(1.0),
                ')' => drop(selectors.pop()),
                '$' => is_restarted = !selectors.is_empty(),
                _ => {}
            }
            is_restarted &= !selectors.is_empty();
            check_depth(selectors.len())?;
        }
        Ok(cost)
    }

    pub(super) fn check(&self, value: &Value) -> Result<(), Error> {
        if self.branches <= FREE_VISITS && self.descents < 2 && self.restarts == 0 {
            return Ok(());
        }
        let (nodes, depth) = measure(value);
        // Each further `..` picks one more of a node's ancestors to start from.
        let ancestors =
            (1..self.descents).map(|picked| (depth / f64::from(picked)).max(1.0)).product::<f64>();
        let visits = self.branches * ancestors * nodes.powi(self.restarts);
        if visits <= FREE_VISITS || visits * nodes <= MOST_VISITS {
            return Ok(());
        }
        Err(too_much(format!(
            "the query could take more than the limit of {MOST_VISITS} steps on this value"
        ))
        .with_help("use `..`, lists of selectors, and `$` in filters less, or query each object alone"))
    }
}

/// The steps that a running query has taken.
pub(super) struct Budget<'v> {
    root: &'v Value,
    /// Measured only once [`MOST_VISITS`] is passed.
    root_size: Option<usize>,
    spent: usize,
}

impl<'v> Budget<'v> {
    pub(super) fn new(root: &'v Value) -> Self {
        Self { root, root_size: None, spent: 0 }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(steps);
        let spent = self.spent as f64;
        if spent <= MOST_VISITS
            || spent <= FREE_VISITS * *self.root_size.get_or_insert_with(|| size(self.root)) as f64
        {
            return Ok(());
        }
        Err(too_much(format!("the query takes more than the limit of {MOST_VISITS} steps on this value"))
            .with_help("use `..` and lists of selectors less, or query each object alone"))
    }

    pub(super) fn spend_on_text(&mut self, text: &str) -> Result<(), Error> {
        self.spend(text.len() / BYTES_PER_STEP)
    }

    pub(super) fn spend_on_value(&mut self, value: &Value) -> Result<(), Error> {
        self.spend(size(value))
    }
}

/// The steps that it takes to copy or print a value.
fn size(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / BYTES_PER_STEP,
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(map) => map.iter().map(|(key, member)| key.len() / BYTES_PER_STEP + size(member)).sum(),
        _ => 0,
    }
}

/// The number of nodes, and of levels.
fn measure(value: &Value) -> (f64, f64) {
    let items = value.as_array().into_iter().flatten();
    let children = items.chain(value.as_object().into_iter().flat_map(|map| map.values()));
    children
        .map(measure)
        .fold((1.0, 1.0), |(nodes, depth), child| (nodes + child.0, f64::max(depth, child.1 + 1.0)))
}

fn too_much(message: String) -> Error {
    Error::new(Code::LimitExceeded, message)
}
