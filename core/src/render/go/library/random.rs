//! Functions of chance. The seed decides, so that a render can be repeated.

use base64::Engine;

use super::Function;
use super::call::{Call, string};
use crate::gostd::base64::BASE64;
use crate::gostd::hex::hex;
use crate::render::go::value::{Outcome, Val, fail};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("randAlphaNum", "i", |call| {
        string(drawn(call, call.count(0).unwrap_or(0), u8::is_ascii_alphanumeric)?)
    }),
    Function("randAlpha", "i", |call| {
        string(drawn(call, call.count(0).unwrap_or(0), u8::is_ascii_alphabetic)?)
    }),
    Function("randNumeric", "i", |call| string(drawn(call, call.count(0).unwrap_or(0), u8::is_ascii_digit)?)),
    Function("randAscii", "i", |call| {
        string(drawn(call, call.count(0).unwrap_or(0), |byte| (b' '..=b'~').contains(byte))?)
    }),
    Function("randBytes", "i", |call| string(BASE64.encode(drawn(call, call.count(0)?, |_| true)?))),
    Function("randInt", "ii", |call| match (call.int(0), call.int(1)) {
        (low, high) if low < high => {
            Ok(Val::int(low.wrapping_add_unsigned(call.runtime.below(high.abs_diff(low)))))
        }
        _ => fail("the upper bound must be above the lower one"),
    }),
    Function("randomChoice", "ss*", |call| {
        let at = call.runtime.below(call.arguments.len() as u64);
        Ok(call.any(at as usize).clone())
    }),
    Function("shuffle", "s", |call| {
        call.runtime.work(call.bytes(0).len())?;
        let mut letters: Vec<char> = call.str(0).chars().collect();
        for at in 1..letters.len() {
            letters.swap(at, call.runtime.below(at as u64 + 1) as usize);
        }
        string(String::from_iter(letters))
    }),
    Function("uuidv4", "", |call| {
        let variant = 8 + call.runtime.below(4);
        let mut digits =
            |count: usize| hex(&call.runtime.below(u64::MAX).to_be_bytes()).split_off(16 - count);
        string(format!("{}-{}-4{}-{variant:x}{}-{}", digits(8), digits(4), digits(3), digits(3), digits(12)))
    }),
];

fn drawn(call: &mut Call, count: usize, is_allowed: fn(&u8) -> bool) -> Outcome<Vec<u8>> {
    call.runtime.work(count.saturating_add(16))?;
    let allowed: Vec<u8> = (0..=u8::MAX).filter(is_allowed).collect();
    Ok((0..count)
        .filter_map(|_| allowed.get(call.runtime.below(allowed.len() as u64) as usize).copied())
        .collect())
}
