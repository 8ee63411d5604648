//! Go's `time.Duration`: a number of nanoseconds.

use super::scan::{split_digits, split_while};

pub(crate) const SECOND: i64 = 1_000_000_000;
const HOUR: i64 = 3600 * SECOND;

/// The names that Go has for a unit, those that `strfmt` adds, how a long name starts, and the length.
pub(super) const UNITS: [(&[&str], &[&str], &str, i64); 8] = [
    (&["ns"], &[], "nano", 1),
    (&["us", "µs", "μs"], &[], "micro", 1000),
    (&["ms"], &[], "milli", 1_000_000),
    (&["s"], &[], "sec", SECOND),
    (&["m"], &[], "min", 60 * SECOND),
    (&["h"], &["hr"], "hour", HOUR),
    (&[], &["d"], "day", 24 * HOUR),
    (&[], &["w", "wk"], "week", 7 * 24 * HOUR),
];

/// As Go's `time.ParseDuration`: such as `1h30m` or `-1.5s`. Decimals beyond the 18th are dropped.
pub(crate) fn parse(text: &str) -> Option<i64> {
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

/// As Go's `Duration.String`: such as `1h2m3.5s`.
#[cfg(feature = "render")]
pub(crate) fn format(nanos: i64) -> String {
    const MINUTE: u64 = 60_000_000_000;
    let decimal = |count: u64, places: u32| {
        let (unit, places) = (10_u64.pow(places), places as usize);
        format!("{}.{:0places$}", count / unit, count % unit)
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    };
    let (sign, size) = (if nanos < 0 { "-" } else { "" }, nanos.unsigned_abs());
    let (minutes, seconds) = (size / MINUTE, decimal(size % MINUTE, 9));
    match size {
        0 => "0s".to_owned(),
        1..1_000 => format!("{nanos}ns"),
        1_000..1_000_000 => format!("{sign}{}µs", decimal(size, 3)),
        1_000_000..1_000_000_000 => format!("{sign}{}ms", decimal(size, 6)),
        _ if minutes == 0 => format!("{sign}{seconds}s"),
        _ if minutes < 60 => format!("{sign}{minutes}m{seconds}s"),
        _ => format!("{sign}{}h{}m{seconds}s", minutes / 60, minutes % 60),
    }
}
