//! Equality, order and look-up.

use std::cmp::Ordering;

use super::budget::Budget;
use super::value::{Failure, List, Outcome, Val};
use crate::schema::ListType;

type Answer = Result<bool, Failure>;

/// Values of different types are unequal, except for numbers.
pub(super) fn equal<'a>(left: &Val<'a>, right: &Val<'a>, budget: &mut Budget) -> Answer {
    budget.spend(1)?;
    Ok(match (left, right) {
        (Val::Text(one), Val::Text(other)) => {
            budget.spend_bytes(one.len().min(other.len()))?;
            **one == **other
        }
        (Val::List(one), Val::List(other)) => one.len() == other.len() && equal_lists(one, other, budget)?,
        (Val::Object(..) | Val::Map(_), Val::Object(..) | Val::Map(_)) => {
            left.len() == right.len() && equal_maps(left, right, budget)?
        }
        (Val::Optional(Some(one)), Val::Optional(Some(other))) => equal(one, other, budget)?,
        (Val::Null, Val::Null) | (Val::Optional(None), Val::Optional(None)) => true,
        (Val::Type(one), Val::Type(other)) => one == other,
        (Val::Quantity(one), Val::Quantity(other)) => one.nanos == other.nanos,
        (Val::Version(one), Val::Version(other)) => budget.spend_on(left).map(|()| one == other)?,
        (Val::Url(one), Val::Url(other)) => budget.spend_on(left).map(|()| one == other)?,
        (Val::Ip(one), Val::Ip(other)) => one == other,
        (Val::Cidr(one, bits), Val::Cidr(other, other_bits)) => (one, bits) == (other, other_bits),
        (Val::Format(one), Val::Format(other)) => one.name == other.name,
        (Val::Bytes(one), Val::Bytes(other)) => budget.spend_on(left).map(|()| one == other)?,
        _ => order(left, right).is_ok_and(Ordering::is_eq),
    })
}

/// A set or a keyed list on the left ignores order.
fn equal_lists<'a>(left: &List<'a>, right: &List<'a>, budget: &mut Budget) -> Answer {
    let is_ordered = left.schema().list_type == ListType::Atomic;
    for (one, other) in left.iter().zip(right.iter()) {
        let other = other?;
        if !equal(&one?, &other, budget)? && (is_ordered || !contains(left, &other, budget)?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn equal_maps<'a>(left: &Val<'a>, right: &Val<'a>, budget: &mut Budget) -> Answer {
    budget.spend_on(left)?;
    for (key, value) in left.pairs()? {
        let Some(other) = find(right, &key, budget)? else { return Ok(false) };
        if !equal(&value?, &other, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn contains<'a>(list: &List<'a>, wanted: &Val<'a>, budget: &mut Budget) -> Answer {
    Ok(position(list.iter(), wanted, budget)?.is_some())
}

pub(super) fn position<'a>(
    items: impl Iterator<Item = Outcome<'a>>,
    wanted: &Val<'a>,
    budget: &mut Budget,
) -> Result<Option<usize>, Failure> {
    for (index, item) in items.enumerate() {
        if equal(wanted, &item?, budget)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// The value of a map under a key, or the item of a list at an index.
pub(super) fn find<'a>(
    within: &Val<'a>,
    key: &Val<'a>,
    budget: &mut Budget,
) -> Result<Option<Val<'a>>, Failure> {
    match (within, key) {
        (Val::Object(entries, schema), Val::Text(text)) => {
            budget.spend_on(key)?;
            entries.get(&**text).map(|value| Val::of(value, schema.member_or_any(text))).transpose()
        }
        (Val::Map(entries), _) => {
            let found = position(entries.iter().map(|(key, _)| Ok(key.clone())), key, budget)?;
            Ok(found.and_then(|index| entries.get(index)).map(|(_, value)| value.clone()))
        }
        (Val::List(list), Val::Int(index)) => {
            usize::try_from(*index).ok().and_then(|it| list.get(it)).transpose()
        }
        (Val::List(list), Val::Uint(index)) => {
            usize::try_from(*index).ok().and_then(|it| list.get(it)).transpose()
        }
        _ => Err(Failure::Mismatch),
    }
}

/// Gives whether the key is new.
pub(super) fn insert<'a>(
    entries: &mut Vec<(Val<'a>, Val<'a>)>,
    key: Val<'a>,
    value: Val<'a>,
    budget: &mut Budget,
) -> Answer {
    let earlier = position(entries.iter().map(|(key, _)| Ok(key.clone())), &key, budget)?;
    match earlier.and_then(|index| entries.get_mut(index)) {
        Some(entry) => entry.1 = value,
        None => entries.push((key, value)),
    }
    Ok(earlier.is_none())
}

pub(super) fn order(left: &Val, right: &Val) -> Result<Ordering, Failure> {
    Ok(match (left, right) {
        (Val::Int(one), Val::Int(other)) | (Val::Duration(one), Val::Duration(other)) => one.cmp(other),
        (Val::Uint(one), Val::Uint(other)) => one.cmp(other),
        (Val::Int(one), Val::Uint(other)) => i128::from(*one).cmp(&i128::from(*other)),
        (Val::Uint(one), Val::Int(other)) => i128::from(*one).cmp(&i128::from(*other)),
        (Val::Bool(one), Val::Bool(other)) => one.cmp(other),
        (Val::Text(one), Val::Text(other)) => (**one).cmp(other),
        (Val::Bytes(one), Val::Bytes(other)) => one.cmp(other),
        (Val::Time(one), Val::Time(other)) => one.total_nanos().cmp(&other.total_nanos()),
        _ => {
            let (one, other) = as_double(left).zip(as_double(right)).ok_or(Failure::Mismatch)?;
            one.partial_cmp(&other).ok_or(Failure::Error("it compares something that is not a number"))?
        }
    })
}

pub(super) fn as_double(value: &Val) -> Option<f64> {
    match *value {
        Val::Int(number) => Some(number as f64),
        Val::Uint(number) => Some(number as f64),
        Val::Double(number) => Some(number),
        _ => None,
    }
}
