//! Numbers as Go writes and reads them.

use super::value::{IntType, Val};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// A finite number without its sign, for the verb `e`, `f` or `g`. No precision means the fewest digits.
pub fn float(number: f64, verb: char, precision: Option<usize>) -> String {
    let number = number.abs();
    match (verb, precision) {
        ('f', Some(places)) => format!("{number:.places$}"),
        ('f', None) => number.to_string(),
        ('e', _) => {
            let (digits, exponent) = scientific(number, precision);
            with_exponent(&digits, exponent)
        }
        _ => {
            let (digits, exponent) = scientific(number, precision.map(|digits| digits.saturating_sub(1)));
            let digits = if digits.contains('.') {
                digits.trim_end_matches('0').trim_end_matches('.')
            } else {
                &digits
            };
            let limit = precision.map_or(6, |digits| digits.max(1) as i64);
            if exponent < -4 || exponent >= limit {
                return with_exponent(digits, exponent);
            }
            let places = usize::try_from(digits.replace('.', "").len() as i64 - 1 - exponent).unwrap_or(0);
            format!("{number:.places$}")
        }
    }
}

fn scientific(number: f64, places: Option<usize>) -> (String, i64) {
    let text = places.map_or_else(|| format!("{number:e}"), |places| format!("{number:.places$e}"));
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

fn with_exponent(digits: &str, exponent: i64) -> String {
    format!("{digits}e{}{:02}", if exponent < 0 { '-' } else { '+' }, exponent.abs())
}

/// The fewest digits for the verb `f` or `g`, with the sign.
pub fn shortest(number: f64, verb: char) -> String {
    match number {
        _ if number.is_nan() => "NaN".to_owned(),
        f64::INFINITY => "+Inf".to_owned(),
        f64::NEG_INFINITY => "-Inf".to_owned(),
        _ => format!("{}{}", if number.is_sign_negative() { "-" } else { "" }, float(number, verb, None)),
    }
}

/// What the `String` method of a value gives, if it has one.
pub fn own_text(value: &Val) -> Option<String> {
    let name = |names: &[&str], at: i64| Some((*names.get(usize::try_from(at).ok()?)?).to_owned());
    match value {
        Val::Int(nanos, IntType::Duration) => Some(duration(*nanos)),
        Val::Int(month, IntType::Month) => name(&MONTHS, month.saturating_sub(1)),
        Val::Int(day, IntType::Weekday) => name(&WEEKDAYS, *day),
        Val::Struct(object) => object.text.clone(),
        _ => None,
    }
}

/// Such as `1h2m3.5s`.
pub fn duration(nanos: i64) -> String {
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
