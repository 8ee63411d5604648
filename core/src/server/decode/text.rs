//! Text that the server parses while decoding, accepted exactly as Go accepts it.

use serde_json::Value;

use crate::gostd::scan::split_digits;
use crate::gostd::time::Time;
use crate::object::Quantity;

pub(super) fn is_quantity(value: &Value) -> bool {
    // The server reads the JSON text without undoing escapes, so it does not trim a tab or a line end.
    let is_escaped = |c: char| c.is_ascii_control() || matches!(c, '\u{2028}' | '\u{2029}');
    !value.as_str().is_some_and(|text| text.contains(is_escaped)) && Quantity::from_value(value).is_some()
}

/// As `metav1.Time` reads a time, or `metav1.MicroTime`, which wants exactly six decimals.
pub(super) fn is_time(text: &str, microseconds: bool) -> bool {
    let has_six_decimals =
        || text.split_once(['.', ',']).is_some_and(|(_, rest)| split_digits(rest).0.len() == 6);
    Time::parse(text).is_some() && (!microseconds || has_six_decimals())
}
