//! Sprig's functions for defaults, types and whole values.

use std::rc::Rc;

use super::call::{boolean, string};
use super::runtime::{ENTRY_BYTES, ITEM_BYTES};
use super::{Function, Runtime};
use crate::render::go::value::{Outcome, Val, fail, within_limits};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("default", "aa*", |call| Ok(call.any(usize::from(call.any(1).is_true())).clone())),
    Function("empty", "a", |call| boolean(!call.any(0).is_true())),
    Function("coalesce", "a*", |call| {
        Ok(call.arguments.iter().find(|value| value.is_true()).cloned().unwrap_or(Val::Nil))
    }),
    Function("all", "a*", |call| boolean(call.arguments.iter().all(Val::is_true))),
    Function("any", "a*", |call| boolean(call.arguments.iter().any(Val::is_true))),
    Function("ternary", "aab", |call| Ok(call.any(usize::from(!call.any(2).is_true())).clone())),
    Function("fail", "s", |call| fail(call.str(0).trim().replace('\n', " "))),
    Function("typeOf", "a", |call| string(call.any(0).type_name())),
    Function("kindOf", "a", |call| string(call.any(0).kind())),
    Function("typeIs", "sa", |call| boolean(call.str(0) == call.any(1).type_name())),
    Function("typeIsLike", "sa", |call| {
        let name = call.any(1).type_name();
        boolean([name, name.trim_start_matches('*')].contains(&&*call.str(0)))
    }),
    Function("kindIs", "sa", |call| boolean(call.str(0) == call.any(1).kind())),
    Function("deepEqual", "aa", |call| {
        let (left, right) = (call.any(0), call.any(1));
        boolean(deep_equal(call.runtime, left, right, 0)?)
    }),
    Function("deepCopy mustDeepCopy", "a", |call| match call.any(0) {
        Val::Nil => fail("cannot copy a null or missing value"),
        value => deep_copy(call.runtime, value, 0),
    }),
    Function(
        "bcrypt htpasswd derivePassword genPrivateKey buildCustomCert genCA genCAWithKey genSelfSignedCert \
         genSelfSignedCertWithKey genSignedCert genSignedCertWithKey encryptAES decryptAES getHostByName",
        "a*",
        |_| {
            fail(
                "the built-in function has no keys, ciphers, password hashes or network; run the real one for this step",
            )
        },
    ),
];

pub(super) fn deep_equal(runtime: &mut Runtime, left: &Val, right: &Val, depth: usize) -> Outcome<bool> {
    within_limits(0, depth)?;
    runtime.work(if let Val::Str(text) | Val::Bytes(text) = left { 1 + text.len() / 256 } else { 1 })?;
    Ok(match (left, right) {
        _ if left.type_name() != right.type_name() => false,
        (Val::Bool(left), Val::Bool(right)) => left == right,
        (Val::Int(left, _), Val::Int(right, _)) => left == right,
        (Val::Float(left), Val::Float(right)) => left == right,
        (Val::Str(left), Val::Str(right)) | (Val::Bytes(left), Val::Bytes(right)) => left == right,
        (Val::List(left), Val::List(right)) => {
            (left.is_nil, left.items.len()) == (right.is_nil, right.items.len())
                && all_equal(runtime, &mut left.items.iter().zip(&right.items), depth)?
        }
        (Val::Map(left), Val::Map(right)) if !Rc::ptr_eq(left, right) => {
            let (one, other) = (left.entries.borrow(), right.entries.borrow());
            runtime.work(one.len().min(other.len()))?;
            left.is_nil == right.is_nil
                && one.keys().eq(other.keys())
                && all_equal(runtime, &mut one.values().zip(other.values()), depth)?
        }
        (Val::Struct(left), Val::Struct(right)) => {
            let mut fields = left.fields.iter().zip(&right.fields).map(|(left, right)| (&left.1, &right.1));
            all_equal(runtime, &mut fields, depth)?
        }
        _ => true,
    })
}

fn all_equal(
    runtime: &mut Runtime,
    pairs: &mut dyn Iterator<Item = (&Val, &Val)>,
    depth: usize,
) -> Outcome<bool> {
    for (left, right) in pairs {
        if !deep_equal(runtime, left, right, depth + 1)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// It counts as it goes, because shared parts can make a copy far larger than its original.
pub(super) fn deep_copy(runtime: &mut Runtime, value: &Val, depth: usize) -> Outcome {
    within_limits(0, depth)?;
    runtime.allocate(ITEM_BYTES)?;
    Ok(match value {
        Val::List(list) if !list.is_nil => {
            runtime.allocate(ENTRY_BYTES)?;
            let mut items = Vec::with_capacity(list.items.len());
            for item in &list.items {
                items.push(deep_copy(runtime, item, depth + 1)?);
            }
            Val::list_of(list.type_name, items)
        }
        Val::Map(map) if !map.is_nil => {
            runtime.allocate(4 * ENTRY_BYTES)?;
            let mut entries = map.entries.borrow().clone();
            for item in entries.values_mut() {
                *item = deep_copy(runtime, item, depth + 1)?;
            }
            Val::map_of(map.type_name, entries)
        }
        _ => value.clone(),
    })
}
