//! The functions of the template language itself.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Function;
use super::call::{Call, boolean, joined, string};
use crate::gostd::url::escape;
use crate::render::go::format;
use crate::render::go::quote::{is_printable, runes};
use crate::render::go::value::{Outcome, Val, fail};

pub(super) const FUNCTIONS: &[Function] = &[
    // The evaluator has stopped early if an operand decided.
    Function("and or", "aa*", |call| Ok(call.arguments.last().cloned().unwrap_or(Val::Nil))),
    Function("not", "a", |call| boolean(!call.any(0).is_true())),
    Function("eq", "aaa*", |call| {
        let mut outcomes = call.rest(1).iter().map(|other| equal(call.any(0), other));
        outcomes.find(|outcome| !matches!(outcome, Ok(false))).unwrap_or(Ok(false)).map(Val::Bool)
    }),
    Function("ne", "aa", |call| boolean(!equal(call.any(0), call.any(1))?)),
    Function("lt", "aa", |call| boolean(order(call)?.is_lt())),
    Function("le", "aa", |call| boolean(order(call)?.is_le())),
    Function("gt", "aa", |call| boolean(order(call)?.is_gt())),
    Function("ge", "aa", |call| boolean(order(call)?.is_ge())),
    Function("len", "a", |call| match call.any(0) {
        Val::Str(text) | Val::Bytes(text) => Ok(Val::int(text.len())),
        Val::List(list) => Ok(Val::int(list.items.len())),
        Val::Map(map) => Ok(Val::int(map.entries.borrow().len())),
        other => fail(format!("{} has no length", other.described())),
    }),
    Function("index", "aa*", |call| match call.any(0) {
        Val::Nil => fail("cannot look into a null or missing value"),
        whole => call.rest(1).iter().try_fold(whole.clone(), |whole, key| index(&whole, key)),
    }),
    Function("print", "a*", |call| string(print(call, "<nil>")?)),
    Function("println", "a*", |call| string([print(call, "<nil>")?, vec![b'\n']].concat())),
    Function("printf", "sa*", |call| {
        let (format, arguments) = (call.bytes(0), call.rest(1));
        string(call.written(|out| format::printf(out, format, arguments))?)
    }),
    Function("html", "a*", |call| escaped(call, html)),
    Function("js", "a*", |call| escaped(call, javascript)),
    Function("urlquery", "a*", |call| string(escape(&print(call, "<no value>")?, " ").replace(' ', "+"))),
    Function("call", "aa*", |_| fail("no value here is a function")),
];

fn equal(left: &Val, right: &Val) -> Outcome<bool> {
    let is_nil = |value: &Val| match value {
        Val::List(list) => list.is_nil,
        Val::Map(map) => map.is_nil,
        _ => value.is_nil(),
    };
    match (left, right) {
        (Val::Bool(left), Val::Bool(right)) => Ok(left == right),
        (Val::Int(left, _), Val::Int(right, _)) => Ok(left == right),
        (Val::Float(left), Val::Float(right)) => Ok(left == right),
        (Val::Str(left), Val::Str(right)) => Ok(left == right),
        (Val::Struct(one), Val::Struct(other)) if left.kind() == "ptr" => Ok(Rc::ptr_eq(one, other)),
        (Val::Struct(one), Val::Struct(other)) if one.text.is_some() => Ok(one.text == other.text),
        _ if left.is_nil()
            || right.is_nil()
            || (left.kind() == right.kind() && (is_nil(left) || is_nil(right))) =>
        {
            Ok(is_nil(left) == is_nil(right))
        }
        _ => incomparable(left, right),
    }
}

fn order(call: &Call) -> Outcome<Ordering> {
    match (call.any(0), call.any(1)) {
        (Val::Int(left, _), Val::Int(right, _)) => Ok(left.cmp(right)),
        (Val::Float(left), Val::Float(right)) => Ok(left.partial_cmp(right).unwrap_or(Ordering::Greater)),
        (Val::Str(left), Val::Str(right)) => Ok(left.cmp(right)),
        (left, right) => incomparable(left, right),
    }
}

fn incomparable<T>(left: &Val, right: &Val) -> Outcome<T> {
    fail(format!("cannot compare {} with {}", left.described(), right.described()))
}

fn index(whole: &Val, key: &Val) -> Outcome {
    let place = |at: &i64| usize::try_from(*at).unwrap_or(usize::MAX);
    let found = match (whole, key) {
        (Val::Map(map), Val::Str(key)) => Some(whole.get(key).unwrap_or_else(|| map.zero())),
        (Val::List(list), Val::Int(at, _)) => list.items.get(place(at)).cloned(),
        (Val::Str(text) | Val::Bytes(text), Val::Int(at, _)) => text.get(place(at)).map(Val::byte),
        _ => return fail(format!("cannot look into {} with {}", whole.described(), key.described())),
    };
    found.map_or_else(|| fail("the index is out of range"), Ok)
}

/// `print` puts a space only between two values that are not strings.
fn print(call: &mut Call, nil: &str) -> Outcome<Vec<u8>> {
    let (arguments, always_apart) = (call.arguments, call.name == "println");
    call.written(|out| {
        let mut after_string = true;
        for (at, value) in arguments.iter().enumerate() {
            let is_string = matches!(value, Val::Str(_));
            if at > 0 && (always_apart || !(is_string || after_string)) {
                out.push(b' ');
            }
            after_string = is_string;
            if value.is_nil() { out.extend(nil.bytes()) } else { format::print(out, value)? }
        }
        Ok(())
    })
}

fn escaped(call: &mut Call, escape: fn(char) -> Option<String>) -> Outcome {
    let text = print(call, "<no value>")?;
    call.runtime.work(text.len() / 2)?;
    joined(
        runes(&text).map(|(rune, bytes)| escape(rune).map_or_else(|| bytes.to_vec(), String::into_bytes)),
        b"",
    )
}

fn html(rune: char) -> Option<String> {
    let names =
        [('"', "&#34;"), ('\'', "&#39;"), ('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('\0', "\u{fffd}")];
    names.iter().find(|name| name.0 == rune).map(|name| name.1.to_owned())
}

fn javascript(rune: char) -> Option<String> {
    if "\\'\"".contains(rune) {
        return Some(format!("\\{rune}"));
    }
    ("<>&=".contains(rune) || (rune != '\x7f' && !is_printable(rune)))
        .then(|| format!("\\u{:04X}", u32::from(rune)))
}
