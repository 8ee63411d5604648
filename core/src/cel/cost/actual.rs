//! What a call costs with the values at hand. In doubt it is the lower figure, so that no rule is refused wrongly.
//! As `CallCost`, and `costCall` in cel-go.

use super::{NEW_LIST, PER_CHARACTER, Price, reading, scaled, searching, total};
use crate::cel::budget::Budget;
use crate::cel::value::{Failure, Val};

/// Of the shortest pattern that a named format stands for.
const FORMAT_PATTERN: u64 = 30;

/// The server prices an overload only if it knew the overload when it compiled, which takes `knows_types`.
pub(in crate::cel) fn of_operator(operator: &str, left: &Val, right: &Val, knows_types: bool) -> u64 {
    let is_text = knows_types && matches!(left, Val::Text(_) | Val::Bytes(_));
    match (operator, right) {
        ("==" | "!=", _) => comparing(left, right),
        ("in", Val::List(list)) if knows_types => list.len() as u64,
        ("in", Val::List(list)) => list.len().min(1) as u64,
        ("+", _) if is_text => reading(size(left) + size(right)),
        ("<" | "<=" | ">" | ">=", _) if is_text => comparing(left, right),
        ("+" | "<" | "<=" | ">" | ">=", _) => comparing(left, right).min(1).max(u64::from(knows_types)),
        _ => 1,
    }
}

/// What is known before the call is made. The receiver is the first argument.
pub(in crate::cel) fn of_call(
    price: Price,
    is_method: bool,
    arguments: &[Val],
    budget: &mut Budget,
) -> Result<u64, Failure> {
    let knows_types = budget.knows_types;
    let size_of = |position: usize| arguments.get(position).map_or(0, size);
    let read_twice = || scaled(size_of(0), 2.0 * PER_CHARACTER);
    Ok(match (price, arguments) {
        (Price::ToBytes, [Val::Text(_)]) | (Price::ToText, [Val::Bytes(_)]) => {
            reading(size_of(0)).min(if knows_types { u64::MAX } else { 1 })
        }
        (Price::Affix | Price::Quote | Price::Format | Price::Rewrite, _) => reading(size_of(0)),
        (Price::Contains, _) => reading(size_of(0)).saturating_mul(reading(size_of(1))),
        (Price::Matches | Price::Find, _) if is_method => searching(size_of(0), size_of(1)),
        (Price::Scan, [whole, ..]) => traversal(whole, budget)?,
        (Price::Replace | Price::Split, _) => read_twice(),
        (Price::Parse(times), [Val::Text(_), ..]) => scaled(size_of(0), f64::from(times) * PER_CHARACTER),
        (Price::Sets(times), _) => {
            total([1, size_of(0).saturating_mul(size_of(1)).saturating_mul(times.into())])
        }
        (Price::ContainsIp | Price::ContainsCidr, [_, other]) => {
            let masking = if price == Price::ContainsCidr { reading(size_of(0)) + 1 } else { 0 };
            read_twice() + masking + if let Val::Text(_) = other { reading(size(other)) } else { 0 }
        }
        (Price::Validate, _) => searching(size_of(1), FORMAT_PATTERN),
        (Price::Range, [Val::Int(count)]) => new_list(u64::try_from(*count).unwrap_or(0), 1.0),
        (Price::Flatten, [_, Val::Int(levels)]) => new_list(size_of(0), *levels as f64),
        (Price::Flatten | Price::Reverse, _) => new_list(size_of(0), 1.0),
        (Price::Sort, _) if !knows_types => 1,
        (Price::Sort | Price::Distinct, [Val::List(list)]) => {
            of_sorting(list.len(), list.get(0).and_then(Result::ok).as_ref())
        }
        (Price::Join | Price::Slice, _) => 0,
        _ => 1,
    })
}

/// The rest, which depends on the result.
pub(in crate::cel) fn of_result(price: Price, result: &Val) -> u64 {
    match price {
        Price::Join => scaled(size(result), 2.0 * PER_CHARACTER),
        Price::Slice => new_list(size(result), 1.0),
        _ => 0,
    }
}

pub(in crate::cel) fn of_sorting(count: usize, first_key: Option<&Val>) -> u64 {
    let is_text = matches!(first_key, Some(Val::Text(_) | Val::Bytes(_)));
    new_list((count as u64).saturating_pow(2), if is_text { 2.0 + PER_CHARACTER } else { 2.0 })
}

fn new_list(size: u64, per_item: f64) -> u64 {
    total([(size as f64 * per_item) as u64, 1, NEW_LIST])
}

fn size(value: &Val) -> u64 {
    match value {
        Val::Text(text) => text.chars().count() as u64,
        Val::Cidr(_, bits) => bits.div_ceil(8).into(),
        Val::Optional(Some(inner)) => size(inner),
        _ => value.len().unwrap_or(1) as u64,
    }
}

/// By the smaller of the two, and without counting the characters of a long text beside a short one.
fn comparing(left: &Val, right: &Val) -> u64 {
    match left.len().unwrap_or(usize::MAX).min(right.len().unwrap_or(usize::MAX)) {
        0 => 0,
        1..=10 => 1,
        _ => reading(size(left).min(size(right))),
    }
}

/// Lists can share their items, and so hold far more of them than memory does. Hence each visit is a step.
fn traversal(value: &Val, budget: &mut Budget) -> Result<u64, Failure> {
    budget.spend(1)?;
    let mut add = |sum: u64, inner: Val| Ok(sum.saturating_add(traversal(&inner, budget)?));
    match value {
        Val::Text(_) | Val::Bytes(_) => Ok((value.len().unwrap_or(0) as f64 * PER_CHARACTER) as u64),
        Val::List(list) => list.iter().flatten().try_fold(0, &mut add),
        Val::Object(..) | Val::Map(_) => value
            .pairs()?
            .into_iter()
            .flat_map(|(key, value)| [Ok(key), value])
            .flatten()
            .try_fold(0, &mut add),
        _ => Ok(1),
    }
}
