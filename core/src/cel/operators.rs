//! The operators between two values.

use super::budget::Budget;
use super::compare::{contains, equal, find, order, position};
use super::value::{Failure, List, Outcome, Text, Val};
use crate::gostd::duration::SECOND;
use crate::gostd::time::Time;
use crate::schema::ListType;

pub(super) const OUT_OF_RANGE: Failure = Failure::Error("a number, time or duration is out of range");

/// The years 1 to 9999.
const SECONDS_OF_TIMES: std::ops::RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;

pub(super) fn binary<'a>(
    operator: &str,
    left: &Val<'a>,
    right: &Val<'a>,
    budget: &mut Budget,
) -> Outcome<'a> {
    let mut ordering = || match (left, right) {
        // It passes for a time or a duration when types are checked.
        (Val::Null, _) | (_, Val::Null) => Err(Failure::Error("it orders `null`")),
        _ => budget.spend_on(left).and_then(|()| order(left, right)),
    };
    Ok(Val::Bool(match (operator, right) {
        ("==", _) => equal(left, right, budget)?,
        ("!=", _) => !equal(left, right, budget)?,
        ("<", _) => ordering()?.is_lt(),
        ("<=", _) => ordering()?.is_le(),
        (">", _) => ordering()?.is_gt(),
        (">=", _) => ordering()?.is_ge(),
        ("in", Val::List(list)) => contains(list, left, budget)?,
        ("in", _) => find(right, left, budget)?.is_some(),
        _ => {
            budget.spend_on(left).and(budget.spend_on(right))?;
            return arithmetic(operator, left, right, budget);
        }
    }))
}

pub(super) fn negated<'a>(value: &Val) -> Outcome<'a> {
    match *value {
        Val::Int(number) => number.checked_neg().map(Val::Int).ok_or(OUT_OF_RANGE),
        Val::Double(number) => Ok(Val::Double(-number)),
        _ => Err(Failure::Mismatch),
    }
}

pub(super) fn checked_time<'a>(time: Time) -> Outcome<'a> {
    if SECONDS_OF_TIMES.contains(&time.seconds) { Ok(Val::Time(time)) } else { Err(OUT_OF_RANGE) }
}

fn arithmetic<'a>(operator: &str, left: &Val<'a>, right: &Val<'a>, budget: &mut Budget) -> Outcome<'a> {
    match (left, operator, right) {
        (&Val::Int(one), _, &Val::Int(other)) => whole(operator, one.into(), other.into()).map(Val::Int),
        (&Val::Uint(one), _, &Val::Uint(other)) => whole(operator, one.into(), other.into()).map(Val::Uint),
        (Val::Double(one), "+", Val::Double(other)) => Ok(Val::Double(one + other)),
        (Val::Double(one), "-", Val::Double(other)) => Ok(Val::Double(one - other)),
        (Val::Double(one), "*", Val::Double(other)) => Ok(Val::Double(one * other)),
        (Val::Double(one), "/", Val::Double(other)) => Ok(Val::Double(one / other)),
        (Val::Text(one), "+", Val::Text(other)) => Ok(Val::text([&**one, other].concat())),
        (Val::Bytes(one), "+", Val::Bytes(other)) => Ok(Val::Bytes([&**one, other].concat().into())),
        (Val::List(one), "+", Val::List(other)) => joined(one, other, budget),
        (&Val::Duration(one), "+" | "-", &Val::Duration(other)) => {
            whole(operator, one.into(), other.into()).map(Val::Duration)
        }
        (Val::Time(one), "-", Val::Time(other)) => {
            whole(operator, one.total_nanos(), other.total_nanos()).map(Val::Duration)
        }
        (&Val::Time(time), "+" | "-", &Val::Duration(span))
        | (&Val::Duration(span), "+", &Val::Time(time)) => {
            let (total, second) = (whole::<i128>(operator, time.total_nanos(), span.into())?, SECOND.into());
            checked_time(Time {
                seconds: total.div_euclid(second) as i64,
                nanos: total.rem_euclid(second) as u32,
                ..time
            })
        }
        _ => Err(Failure::Mismatch),
    }
}

fn whole<T: TryFrom<i128>>(operator: &str, left: i128, right: i128) -> Result<T, Failure> {
    let result = match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        _ if right == 0 => return Err(Failure::Error("it divides by zero")),
        "/" => left.checked_div(right),
        _ if (left, right) == (i64::MIN.into(), -1) => None,
        _ => left.checked_rem(right),
    };
    result.and_then(|result| T::try_from(result).ok()).ok_or(OUT_OF_RANGE)
}

/// A set on the left makes this a union, and a keyed list a merge in which the right side wins.
fn joined<'a>(left: &List<'a>, right: &List<'a>, budget: &mut Budget) -> Outcome<'a> {
    let (schema, mut items) = (left.schema(), left.items()?);
    let (list_type, list_keys) = (schema.list_type, &schema.list_keys);
    if list_type == ListType::Atomic {
        return Ok(Val::list(items.into_iter().chain(right.items()?)));
    }
    let identity = |item: &Val<'a>, budget: &mut Budget| {
        if list_type == ListType::Set {
            return Ok(item.clone());
        }
        let keys = list_keys.iter().map(|key| find(item, &Val::Text(Text::Borrowed(key)), budget));
        Ok(Val::list(keys.map(|key| key.map(Val::optional)).collect::<Result<Vec<_>, _>>()?))
    };
    let mut identities =
        items.iter().map(|item| identity(item, budget)).collect::<Result<Vec<_>, Failure>>()?;
    for item in right.items()? {
        let own = identity(&item, budget)?;
        match position(identities.iter().cloned().map(Ok), &own, budget)?
            .and_then(|index| items.get_mut(index))
        {
            Some(earlier) => *earlier = item,
            None => {
                identities.push(own);
                items.push(item);
            }
        }
    }
    Ok(Val::List(List::Built(items.into(), schema)))
}
