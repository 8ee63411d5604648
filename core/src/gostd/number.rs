//! Numbers as Go's `strconv` writes and reads them.

/// A finite number without its sign, for the verb `e`, `f` or `g`. No precision means the fewest digits.
pub(crate) fn float(number: f64, verb: char, precision: Option<usize>) -> String {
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
pub(crate) fn shortest(number: f64, verb: char) -> String {
    match number {
        _ if number.is_nan() => "NaN".to_owned(),
        f64::INFINITY => "+Inf".to_owned(),
        f64::NEG_INFINITY => "-Inf".to_owned(),
        _ => format!("{}{}", if number.is_sign_negative() { "-" } else { "" }, float(number, verb, None)),
    }
}

/// An integer as Go's source has it: `0x1f`, `0o17`, `017`, `0b1` or `1_000`.
#[cfg(feature = "render")]
pub(crate) fn parse_int(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    let prefixed = |(prefix, radix): (&str, u32)| Some((unsigned.strip_prefix(prefix)?, radix));
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(prefixed)
        .unwrap_or((&unsigned, if unsigned.starts_with('0') { 8 } else { 10 }));
    if unsigned.starts_with('_')
        || digits.ends_with('_')
        || digits.contains("__")
        || digits.contains(['+', '-'])
    {
        return None;
    }
    let size = i128::from_str_radix(&digits.replace('_', ""), radix).ok()?;
    (if text.starts_with('-') { -size } else { size }).try_into().ok()
}

/// Digits that overflow are no number, though `Inf` is.
#[cfg(feature = "render")]
pub(crate) fn parse_float(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() || !text.contains(|one: char| one.is_ascii_digit()))
}
