//! Sprig's functions for lists. None changes the list that it is given.

use super::Function;
use super::call::{Call, boolean};
use super::math::to_int;
use super::runtime::{ENTRY_BYTES, ITEM_BYTES};
use super::values::deep_equal;
use crate::render::go::value::{ANY_LIST, Outcome, Val, fail};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("list tuple", "a*", |call| copied(call.arguments)),
    Function("append push mustAppend mustPush", "aa", |call| {
        copied(call.items(0)?.iter().chain(call.rest(1)))
    }),
    Function("prepend mustPrepend", "aa", |call| copied(call.rest(1).iter().chain(&*call.items(0)?))),
    Function("first mustFirst", "a", |call| Ok(call.items(0)?.first().cloned().unwrap_or(Val::Nil))),
    Function("last mustLast", "a", |call| Ok(call.items(0)?.last().cloned().unwrap_or(Val::Nil))),
    Function("rest mustRest", "a", |call| remainder(call.items(0)?.split_first())),
    Function("initial mustInitial", "a", |call| remainder(call.items(0)?.split_last())),
    Function("reverse mustReverse", "a", |call| copied(call.items(0)?.iter().rev())),
    Function("compact mustCompact", "a", |call| kept(call, |_, _, item| Ok(item.is_true()))),
    Function("uniq mustUniq", "a", |call| kept(call, |call, earlier, item| Ok(!holds(call, earlier, item)?))),
    Function("without mustWithout", "aa*", |call| {
        kept(call, |call, _, item| Ok(!holds(call, call.rest(1), item)?))
    }),
    Function("has mustHas", "aa", |call| {
        let items = if call.any(1).is_nil() { Default::default() } else { call.items(1)? };
        boolean(holds(call, &items, call.any(0))?)
    }),
    Function("concat", "a*", |call| {
        let lists = (0..call.arguments.len()).map(|at| call.items(at)).collect::<Outcome<Vec<_>>>()?;
        let items = call.collect(lists.iter().flat_map(|items| items.iter().cloned()))?;
        Ok(if items.is_empty() { Val::nil_list(ANY_LIST) } else { Val::list(items) })
    }),
    Function("slice mustSlice", "aa*", slice),
    Function("chunk mustChunk", "ia", |call| {
        let (size, items) = (call.count(0)?, call.items(1)?);
        if size == 0 {
            return fail("the size must be at least 1");
        }
        call.runtime.has_room((items.len() / size).saturating_mul(ENTRY_BYTES + ITEM_BYTES))?;
        Ok(Val::list_of("[][]interface {}", items.chunks(size).map(|chunk| Val::list(chunk.to_vec()))))
    }),
    Function("until", "i", |call| {
        Ok(Val::list_of("[]int", steps(call, 0, call.int(0), call.int(0).signum())?))
    }),
    Function("untilStep", "iii", |call| {
        Ok(Val::list_of("[]int", steps(call, call.int(0), call.int(1), call.int(2))?))
    }),
    Function("seq", "i*", sequence),
];

fn copied<'a>(items: impl IntoIterator<Item = &'a Val>) -> Outcome {
    Ok(Val::list(items.into_iter().cloned()))
}

fn remainder(split: Option<(&Val, &[Val])>) -> Outcome {
    split.map_or(Ok(Val::nil_list(ANY_LIST)), |(_, rest)| copied(rest))
}

/// The items that pass a test, which also sees those kept so far.
fn kept(call: &mut Call, test: fn(&mut Call, &[Val], &Val) -> Outcome<bool>) -> Outcome {
    let mut kept = Vec::new();
    for item in call.items(0)?.iter() {
        call.runtime.work(1)?;
        if test(call, &kept, item)? {
            kept.push(item.clone());
        }
    }
    Ok(Val::list(kept))
}

fn holds(call: &mut Call, items: &[Val], sought: &Val) -> Outcome<bool> {
    for item in items {
        if deep_equal(call.runtime, item, sought, 0)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn slice(call: &mut Call) -> Outcome {
    let items = call.items(0)?;
    if items.is_empty() {
        return Ok(Val::Nil);
    }
    let bound = |at| call.arguments.get(at).map(|bound| usize::try_from(to_int(bound)).unwrap_or(usize::MAX));
    let range = bound(1).unwrap_or(0)..bound(2).unwrap_or(items.len());
    let part = match call.any(0) {
        Val::Bytes(bytes) => bytes.get(range).map(|part| Val::Bytes(part.into())),
        whole => items.get(range).map(|part| Val::list_of(whole.type_name(), part.to_vec())),
    };
    part.map_or_else(|| fail("the bounds are outside the list"), Ok)
}

/// From `start` up or down to just before `stop`.
fn steps(call: &Call, start: i64, stop: i64, step: i64) -> Outcome<Vec<Val>> {
    let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
    call.collect(
        numbers
            .take_while(|&number| (step > 0 && number < stop) || (step < 0 && number > stop))
            .map(Val::int),
    )
}

fn sequence(call: &mut Call) -> Outcome {
    let (start, step, end) = match call.arguments.len() {
        1 => (1, None, call.int(0)),
        2 => (call.int(0), None, call.int(1)),
        3 => (call.int(0), Some(call.int(1)), call.int(2)),
        _ => return Ok(Val::str("")),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(call, start, end.saturating_add(direction), step.unwrap_or(direction))?;
    let text = call.text(&Val::list(numbers))?;
    Ok(Val::str(text.get(1..text.len().saturating_sub(1)).unwrap_or_default()))
}
