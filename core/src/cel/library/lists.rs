//! Functions on lists, and on lists as sets.

use std::cmp::Ordering;

use crate::cel::budget::Budget;
use crate::cel::compare::{contains, equal, order, position};
use crate::cel::operators::binary;
use crate::cel::value::{Failure, List, Outcome, Val};
use crate::schema::ScalarType;

const EMPTY: Failure = Failure::Error("it takes the least or greatest item of an empty list");

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], budget: &mut Budget) -> Outcome<'a> {
    if let ("lists.range", &[Val::Int(end)]) = (name, arguments) {
        budget.spend(usize::try_from(end.max(0)).unwrap_or(usize::MAX))?;
        return Ok(Val::list((0..end).map(Val::Int)));
    }
    if let ("includes", [whole, wanted]) = (name, arguments) {
        let found = if let Val::List(list) = whole {
            contains(list, wanted, budget)
        } else {
            equal(whole, wanted, budget)
        };
        return found.map(Val::Bool);
    }
    let [Val::List(list), rest @ ..] = arguments else { return Err(Failure::Mismatch) };
    Ok(match (name, rest) {
        ("sets.contains", [Val::List(other)]) => Val::Bool(!has_any(other, false, list, budget)?),
        ("sets.intersects", [Val::List(other)]) => Val::Bool(has_any(other, true, list, budget)?),
        ("sets.equivalent", [Val::List(other)]) => {
            Val::Bool(!has_any(other, false, list, budget)? && !has_any(list, false, other, budget)?)
        }
        ("indexOf", [wanted]) => position(list.iter(), wanted, budget)?.map_or(Val::Int(-1), Val::count),
        ("lastIndexOf", [wanted]) => {
            let from_end = position(list.items()?.into_iter().rev().map(Ok), wanted, budget)?;
            from_end.map_or(Val::Int(-1), |from_end| Val::count(list.len() - 1 - from_end))
        }
        ("isSorted", []) => Val::Bool(comparable(list, budget)?.is_sorted_by(|a, b| ordered(a, b).is_le())),
        ("min", []) => comparable(list, budget)?.into_iter().min_by(ordered).ok_or(EMPTY)?,
        ("max", []) => comparable(list, budget)?.into_iter().max_by(ordered).ok_or(EMPTY)?,
        ("sum", []) => sum(list, budget)?,
        ("first", []) => Val::optional(list.get(0).transpose()?),
        ("last", []) => Val::optional(list.get(list.len().saturating_sub(1)).transpose()?),
        ("reverse", []) => Val::list(list.items()?.into_iter().rev()),
        ("sort", []) => sorted(list.items()?.into_iter().map(|item| (item.clone(), item)).collect(), budget)?,
        ("distinct", []) => distinct(list, budget)?,
        ("flatten", []) => Val::list(flattened(list, 1, budget)?),
        ("flatten", &[Val::Int(levels @ 0..)]) => Val::list(flattened(list, levels, budget)?),
        ("flatten", [Val::Int(_)]) => return Err(Failure::Error("it flattens a negative number of levels")),
        ("slice", &[Val::Int(start), Val::Int(end)]) => {
            let (items, [start, end]) =
                (list.items()?, [start, end].map(|it| it.try_into().unwrap_or(usize::MAX)));
            Val::list(
                items.get(start..end).ok_or(Failure::Error("an index is out of range for a list"))?.to_vec(),
            )
        }
        ("optional.unwrap" | "unwrapOpt", []) => Val::list(list.items()?.into_iter().filter_map(|item| {
            if let Val::Optional(value) = item { value.as_deref().cloned() } else { Some(item) }
        })),
        _ => return Err(Failure::Mismatch),
    })
}

/// The values, in the order of their keys.
pub(in crate::cel) fn sorted<'a>(mut keyed: Vec<(Val<'a>, Val<'a>)>, budget: &mut Budget) -> Outcome<'a> {
    check_comparable(keyed.iter().map(|(key, _)| key), budget)?;
    keyed.sort_by(|a, b| ordered(&a.0, &b.0));
    Ok(Val::list(keyed.into_iter().map(|(_, value)| value)))
}

fn comparable<'a>(list: &List<'a>, budget: &mut Budget) -> Result<Vec<Val<'a>>, Failure> {
    let items = list.items()?;
    check_comparable(items.iter(), budget).map(|()| items)
}

/// Sorting needs a total order, which values of one type have.
fn check_comparable<'v, 'a: 'v>(
    values: impl Iterator<Item = &'v Val<'a>>,
    budget: &mut Budget,
) -> Result<(), Failure> {
    let mut first = None;
    for value in values {
        budget.spend_on(value)?;
        if *first.get_or_insert(value.type_name()) != value.type_name() || order(value, value).is_err() {
            return Err(Failure::Gap("it orders values that have no order"));
        }
    }
    Ok(())
}

fn ordered<'a>(left: &Val<'a>, right: &Val<'a>) -> Ordering {
    order(left, right).unwrap_or(Ordering::Equal)
}

/// Whether any of `items` is, or is not, in `within`.
fn has_any<'a>(
    items: &List<'a>,
    is_in: bool,
    within: &List<'a>,
    budget: &mut Budget,
) -> Result<bool, Failure> {
    for item in items.iter() {
        if contains(within, &item?, budget)? == is_in {
            return Ok(true);
        }
    }
    Ok(false)
}

fn sum<'a>(list: &List<'a>, budget: &mut Budget) -> Outcome<'a> {
    let mut items = list.iter();
    let first = items.next().unwrap_or(Ok(match list.schema().item_or_any().checks.scalar_type {
        ScalarType::Double => Val::Double(0.0),
        ScalarType::Duration => Val::Duration(0),
        _ => Val::Int(0),
    }));
    items.try_fold(first?, |sum, item| binary("+", &sum, &item?, budget))
}

fn distinct<'a>(list: &List<'a>, budget: &mut Budget) -> Outcome<'a> {
    let mut kept = Vec::new();
    for item in list.items()? {
        if position(kept.iter().cloned().map(Ok), &item, budget)?.is_none() {
            kept.push(item);
        }
    }
    Ok(Val::list(kept))
}

fn flattened<'a>(list: &List<'a>, levels: i64, budget: &mut Budget) -> Result<Vec<Val<'a>>, Failure> {
    budget.spend(list.len())?;
    let mut flat = Vec::new();
    for item in list.iter() {
        match item? {
            Val::List(inner) if levels > 0 => flat.extend(flattened(&inner, levels - 1, budget)?),
            item => flat.push(item),
        }
    }
    Ok(flat)
}
