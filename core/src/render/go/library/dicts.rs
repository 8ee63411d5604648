//! Sprig's functions for maps. `set`, `unset` and the merges change their first argument.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::call::{Call, boolean};
use super::{Function, Runtime};
use crate::render::go::value::{ANY_MAP, Map, Outcome, Val, fail, within_limits};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("dict", "a*", |call| {
        let keys = (0..call.arguments.len()).step_by(2);
        let entry = |at: usize| {
            Ok((call.text(call.any(at))?, call.rest(at + 1).first().cloned().unwrap_or(Val::str(""))))
        };
        Ok(Val::map(keys.map(entry).collect::<Outcome<Vec<_>>>()?))
    }),
    Function("get", "ms", |call| Ok(call.any(0).get(call.bytes(1)).unwrap_or(Val::str("")))),
    Function("hasKey", "ms", |call| boolean(call.any(0).get(call.bytes(1)).is_some())),
    Function("set", "msa", |call| {
        let (map, key) = (call.map(0)?, call.text(call.any(1))?);
        if map.is_nil {
            return fail("the map is missing; start from `dict`");
        }
        call.runtime.insert(map, key, call.any(2).clone()).map(|()| call.any(0).clone())
    }),
    Function("unset", "ms", |call| {
        let _removed = call.map(0)?.entries.borrow_mut().remove(call.bytes(1));
        Ok(call.any(0).clone())
    }),
    Function("pluck", "sm*", |call| {
        Ok(Val::list(call.rest(1).iter().filter_map(|map| map.get(call.bytes(0)))))
    }),
    Function("keys", "m*", |call| {
        let maps = (0..call.arguments.len())
            .map(|at| Ok(call.map(at)?.entries.borrow()))
            .collect::<Outcome<Vec<_>>>()?;
        Ok(Val::list_of(
            "[]string",
            call.collect(maps.iter().flat_map(|map| map.keys().cloned().map(Val::Str)))?,
        ))
    }),
    Function("values", "m", |call| Ok(Val::list(call.map(0)?.entries.borrow().values().cloned()))),
    Function("pick", "ms*", |call| {
        let keys = (1..call.arguments.len()).map(|at| call.bytes(at));
        Ok(Val::map(keys.filter_map(|key| Some((key.into(), call.any(0).get(key)?)))))
    }),
    Function("omit", "ms*", |call| {
        let keys: BTreeSet<_> = (1..call.arguments.len()).map(|at| call.bytes(at)).collect();
        Ok(Val::map(
            call.map(0)?.entries.borrow().clone().into_iter().filter(|(key, _)| !keys.contains(&**key)),
        ))
    }),
    Function("merge mustMerge", "mm*", |call| merge_all(call, false)),
    Function("mergeOverwrite mustMergeOverwrite", "mm*", |call| merge_all(call, true)),
    Function("dig", "aaaa*", dig),
];

fn dig(call: &mut Call) -> Outcome {
    let [keys @ .., default, whole] = call.arguments else { return Ok(Val::Nil) };
    let mut value = whole.clone();
    for (at, key) in keys.iter().enumerate() {
        let Val::Str(key) = key else {
            return fail(format!("a key must be a string, not {}", key.described()));
        };
        if value.type_name() != ANY_MAP {
            return fail(format!("key {} needs a map to look into, not {}", at + 1, value.described()));
        }
        let Some(inner) = value.get(key) else { return Ok(default.clone()) };
        value = inner;
    }
    Ok(value)
}

fn merge_all(call: &mut Call, overwrites: bool) -> Outcome {
    let mut target = call.any(0).clone();
    for at in 1..call.arguments.len() {
        let source = call.map(at)?;
        if matches!(&target, Val::Map(map) if map.is_nil) && !source.is_nil {
            target = Val::map([]);
        }
        if let Val::Map(target) = &target {
            merge(call.runtime, target, source, overwrites, 0)?;
        }
    }
    Ok(target)
}

/// Maps merge deeply. Without `overwrites` only an empty value gives way, and a null is not copied.
fn merge(
    runtime: &mut Runtime,
    target: &Rc<Map>,
    source: &Map,
    overwrites: bool,
    depth: usize,
) -> Outcome<()> {
    within_limits(0, depth)?;
    let entries = source.entries.borrow().clone();
    runtime.work(1 + 2 * entries.len())?;
    for (key, new) in entries {
        let old = target.entries.borrow().get(&key).cloned().unwrap_or(Val::Missing);
        if let (Val::Map(old_map), Val::Map(new_map)) = (&old, &new) {
            if !old_map.is_nil && !Rc::ptr_eq(old_map, new_map) {
                merge(runtime, old_map, new_map, overwrites, depth + 1)?;
            }
            if old.is_true() {
                continue;
            }
        }
        if overwrites || (!old.is_true() && !new.is_nil()) {
            runtime.insert(target, key, new)?;
        }
    }
    Ok(())
}
