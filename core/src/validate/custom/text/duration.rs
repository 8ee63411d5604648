//! Durations, in nanoseconds.

use super::{is_space, split_digits, split_while};

const SECOND: i64 = 1_000_000_000;
const HOUR: i64 = 3600 * SECOND;

/// The names that Go has for a unit, further names, how a long name starts, and the length.
const UNITS: [(&[&str], &[&str], &str, i64); 8] = [
    (&["ns"], &[], "nano", 1),
    (&["us", "µs", "μs"], &[], "micro", 1000),
    (&["ms"], &[], "milli", 1_000_000),
    (&["s"], &[], "sec", SECOND),
    (&["m"], &[], "min", 60 * SECOND),
    (&["h"], &["hr"], "hour", HOUR),
    (&[], &["d"], "day", 24 * HOUR),
    (&[], &["w", "wk"], "week", 7 * 24 * HOUR),
];

/// Such as `1h30m` or `-1.5s`.
pub(crate) fn of_go(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest.is_empty() || rest == "0" {
        return rest.parse().ok();
    }
    let mut total = 0_i128;
    while !rest.is_empty() {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let (unit, after) = split_while(after, |c| c != '.' && !c.is_ascii_digit());
        let (.., length) = UNITS.iter().find(|(names, ..)| names.contains(&unit))?;
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
        let fraction = fraction.get(..18).unwrap_or(fraction);
        let part = fraction.parse().unwrap_or(0.0) * (*length as f64 / 10_f64.powi(fraction.len() as i32));
        total = total.checked_add(i128::from(whole) * i128::from(*length) + part as i128)?;
        rest = after;
    }
    i64::try_from(if text.starts_with('-') { -total } else { total }).ok()
}

/// The format `duration` also takes any text in which a number has a unit after it, such as `in 3 days`.
pub(in crate::validate) fn of_schema(text: &str) -> Option<i64> {
    of_go(text).or_else(|| {
        let (mut rest, mut total) = (text, None::<i64>);
        while !rest.is_empty() {
            let (digits, after) = split_digits(split_while(rest, |c| !c.is_ascii_digit()).1);
            let unit;
            (unit, rest) =
                split_while(after.trim_start_matches(is_space), |c| c.is_ascii_alphabetic() || c == 'µ');
            if unit.is_empty() {
                continue;
            }
            let (count, unit) = (digits.parse::<i64>().ok()?, unit.to_ascii_lowercase());
            for (names, more_names, start, length) in UNITS {
                if names.iter().chain(more_names).any(|name| *name == unit) || unit.starts_with(start) {
                    total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(length)));
                }
            }
        }
        total
    })
}
