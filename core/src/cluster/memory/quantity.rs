//! Quantities as the server writes them.

use serde_json::Value;

use crate::quantity::Quantity;

const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10⁻⁹ up, in steps of a thousand.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// A whole number with the largest suffix of the sort that was given. `None` if it is no quantity.
pub(super) fn canonical(given: &Value) -> Option<String> {
    let exact = Quantity::from_value(given)?.to_string();
    let Some((digits, exponent)) = exact.split_once('e') else { return Some(exact) };
    let (exponent, given) = (exponent.parse::<i64>().ok()?, given.as_str().unwrap_or_default().trim());
    if let Some(spelt) = binary(digits, exponent).filter(|_| given.ends_with('i')) {
        return Some(spelt);
    }
    let (thousands, zeros) = (exponent.div_euclid(3), "0".repeat(exponent.rem_euclid(3) as usize));
    let has_exponent = given.contains(['e', 'E']) && given.ends_with(|last: char| last.is_ascii_digit());
    let suffix = usize::try_from(thousands + 3).ok().and_then(|index| DECIMAL.get(index));
    Some(match suffix.filter(|_| !has_exponent || thousands == 0) {
        Some(suffix) => format!("{digits}{zeros}{suffix}"),
        None => format!("{digits}{zeros}e{}", thousands * 3),
    })
}

/// Fractions and amounts below 1Ki are written as decimals.
fn binary(digits: &str, exponent: i64) -> Option<String> {
    let amount = digits.parse::<i64>().ok()?.checked_mul(10i64.checked_pow(exponent.try_into().ok()?)?)?;
    let steps = (amount.trailing_zeros() / 10).min(6);
    let suffix = BINARY.get(steps as usize).filter(|_| amount.unsigned_abs() >= 1024)?;
    Some(format!("{}{suffix}", amount >> (10 * steps)))
}
