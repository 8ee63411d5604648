//! The order in which yaml.v3 writes keys: numbers in them count by their value.

use crate::render::go::value::Val;

type Entry<'a> = (&'a [u8], &'a Val);

/// A merge sort, because the order is not total and Rust's own sort may then panic.
pub(super) fn sorted(mut entries: Vec<Entry>) -> Vec<Entry> {
    if entries.len() < 2 {
        return entries;
    }
    let mut later = sorted(entries.split_off(entries.len() / 2)).into_iter().peekable();
    let mut merged = Vec::new();
    for entry in sorted(entries) {
        let key = String::from_utf8_lossy(entry.0);
        merged.extend(std::iter::from_fn(|| {
            later.next_if(|other| precedes(&String::from_utf8_lossy(other.0), &key))
        }));
        merged.push(entry);
    }
    merged.extend(later);
    merged
}

fn precedes(left: &str, right: &str) -> bool {
    let Some(((at, one), other)) =
        left.char_indices().zip(right.chars()).find(|((_, one), other)| one != other)
    else {
        return left.len() < right.len();
    };
    let digits_before = || left.get(..at).unwrap_or_default().bytes().rev().take_while(u8::is_ascii_digit);
    match (one.is_alphabetic(), other.is_alphabetic()) {
        (true, true) => one < other,
        (false, false) => {
            let lead = i64::from(digits_before().any(|digit| digit != b'0') && [one, other].contains(&'0'));
            let number = |text: &str| {
                text.bytes().skip(at).take_while(u8::is_ascii_digit).fold(
                    (lead, 0),
                    |(value, length), digit| {
                        (value.wrapping_mul(10).wrapping_add((digit - b'0').into()), length + 1)
                    },
                )
            };
            (number(left), one) < (number(right), other)
        }
        (is_letter, _) => is_letter == digits_before().next().is_some(),
    }
}
