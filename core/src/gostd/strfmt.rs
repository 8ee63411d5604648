//! The loose times and durations of go-openapi's `strfmt`, by which the server reads a schema's formats.

use super::duration::{self, UNITS};
use super::scan::{has_shape, is_space, split_digits, split_while};
use super::time::{Time, numbers};

/// As `strfmt.IsDateTime`: any case, any character for the point, any offset, and anything after a second `t`.
pub(crate) fn is_date_time(text: &str) -> bool {
    let check = || {
        let mut parts = text.split(['t', 'T']);
        Time::of_date(parts.next()?)?;
        let (clock, rest) = parts.next()?.split_at_checked(8)?;
        let [hour, minute, second] = numbers(clock, "00:00:00")?;
        let fraction = rest.strip_suffix(['z', 'Z']).or_else(|| {
            let (fraction, offset) = rest.split_at_checked(rest.len().checked_sub(6)?)?;
            has_shape(offset.strip_prefix(['+', '-'])?, "00:00").then_some(fraction)
        })?;
        let decimals = if fraction.is_empty() { "0" } else { fraction.strip_prefix(|c| c != '\n')? };
        Some(
            hour < 24
                && minute < 60
                && second < 60
                && !decimals.is_empty()
                && split_digits(decimals).1.is_empty(),
        )
    };
    check().unwrap_or(false)
}

/// As `strfmt.ParseDuration`, which also takes any text in which a number has a unit after it, such as `in 3 days`.
pub(crate) fn parse_duration(text: &str) -> Option<i64> {
    duration::parse(text).or_else(|| {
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
