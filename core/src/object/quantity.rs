//! Resource quantities (`500m`, `1.5Gi`, `2e3`), read as the API server reads them.

use std::cmp::Ordering;
use std::fmt;

use serde_json::Value;

use crate::gostd::scan::split_digits;

/// The server rounds every quantity up to a whole number of these: nano units.
const FINEST_EXPONENT: i64 = -9;

const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10⁻⁹ up, in steps of a thousand.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An exact decimal amount. Equal amounts are equal, however they were written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Quantity {
    negative: bool,
    /// Most significant first, with no leading or trailing zero; empty for zero.
    digits: Vec<u8>,
    exponent: i64,
}

impl Quantity {
    /// A quantity is written as a string or as a bare number.
    pub(crate) fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text.trim()),
            Value::Number(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        let negative = text.starts_with('-');
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (decimal_exponent, kibi_steps) = scale_of(suffix)?;
        // The server reads no digits at all as zero, except where it turns to arbitrary precision.
        if whole.is_empty() && fraction.is_empty() && (kibi_steps >= 5 || decimal_exponent < FINEST_EXPONENT)
        {
            return None;
        }
        let digits = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0').collect();
        let exponent = decimal_exponent - i64::try_from(fraction.len()).ok()?;
        let mut quantity = Self { negative, digits, exponent };
        for _ in 0..kibi_steps {
            quantity.multiply_add(1024, 0);
        }
        let quantity = quantity.normalized().round_up(FINEST_EXPONENT);
        Some(if kibi_steps > 0 { quantity.capped_at_int64() } else { quantity })
    }

    /// Rounds away from zero to a multiple of `10^exponent`.
    pub(crate) fn round_up(mut self, exponent: i64) -> Self {
        if self.digits.is_empty() || self.exponent >= exponent {
            return self;
        }
        let dropped = usize::try_from(exponent - self.exponent).unwrap_or(usize::MAX);
        self.digits.truncate(self.digits.len().saturating_sub(dropped));
        self.exponent = exponent;
        self.multiply_add(1, 1);
        self.normalized()
    }

    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for digit in self.digits.iter_mut().rev() {
            carry += u32::from(*digit) * factor;
            *digit = (carry % 10) as u8;
            carry /= 10;
        }
        while carry > 0 {
            self.digits.insert(0, (carry % 10) as u8);
            carry /= 10;
        }
    }

    fn normalized(mut self) -> Self {
        let Some(first) = self.digits.iter().position(|digit| *digit != 0) else { return Self::default() };
        self.digits.drain(..first);
        while self.digits.pop_if(|digit| *digit == 0).is_some() {
            self.exponent += 1;
        }
        self
    }

    fn capped_at_int64(self) -> Self {
        let digits = i64::MAX.to_string().bytes().map(|digit| digit - b'0').collect();
        let cap = Self { negative: self.negative, digits, exponent: 0 };
        if self.magnitude() > cap.magnitude() { cap } else { self }
    }

    /// Orders as the absolute value does.
    fn magnitude(&self) -> Option<(i64, &[u8])> {
        (!self.digits.is_empty()).then(|| (self.exponent + self.digits.len() as i64, self.digits.as_slice()))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.negative, other.negative) {
            (false, false) => self.magnitude().cmp(&other.magnitude()),
            (true, true) => other.magnitude().cmp(&self.magnitude()),
            (negative, other_negative) => other_negative.cmp(&negative),
        }
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One spelling for each amount, such as `5e-1`. Fingerprints hash it, so it must not change.
impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.digits.is_empty() {
            return out.write_str("0");
        }
        let digits: String = self.digits.iter().map(|digit| char::from(b'0' + digit)).collect();
        write!(out, "{}{digits}e{}", if self.negative { "-" } else { "" }, self.exponent)
    }
}

/// The power of ten and the power of 1024 that a suffix stands for.
fn scale_of(suffix: &str) -> Option<(i64, usize)> {
    if let Some(steps) = BINARY.iter().position(|known| *known == suffix) {
        return Some((0, steps));
    }
    let exponent = match DECIMAL.iter().position(|known| *known == suffix) {
        Some(steps) => FINEST_EXPONENT + 3 * steps as i64,
        // The server reads the exponent as 64 bits and keeps the low 32.
        None => i64::from(suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32),
    };
    Some((exponent, 0))
}

/// As the server writes a quantity: a whole number with the largest suffix of the sort that was given. `None` if it is no quantity.
#[cfg(feature = "validate")]
pub(crate) fn canonical(given: &Value) -> Option<String> {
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
#[cfg(feature = "validate")]
fn binary(digits: &str, exponent: i64) -> Option<String> {
    let amount = digits.parse::<i64>().ok()?.checked_mul(10i64.checked_pow(exponent.try_into().ok()?)?)?;
    let steps = (amount.trailing_zeros() / 10).min(6);
    let suffix = BINARY.get(steps as usize).filter(|_| amount.unsigned_abs() >= 1024)?;
    Some(format!("{}{suffix}", amount >> (10 * steps)))
}

#[cfg(test)]
mod tests {
    use super::Quantity;

    fn amount(text: &str) -> Quantity {
        Quantity::parse(text).unwrap()
    }

    #[test]
    fn spellings_of_one_amount_are_equal() {
        for (left, right) in [
            ("0.5", "500m"),
            ("1.5Gi", "1536Mi"),
            ("1Ki", "1024"),
            ("2e3", "2k"),
            ("1E", "1e18"),
            ("-0", "0m"),
            ("+007.", "7"),
            ("0.0000000001", "1n"),
            ("0.9999999999", "1"),
            ("9Ei", "9223372036854775807"),
        ] {
            assert_eq!(amount(left), amount(right), "{left} and {right}");
        }
    }

    #[test]
    fn amounts_order_by_value() {
        let ascending =
            ["-1Gi", "-1", "-1m", "0", "1n", "999m", "1", "1.5", "1k", "1Ki", "1G", "1Gi", "1e100"];
        assert!(ascending.map(amount).is_sorted_by(|left, right| left < right));
    }

    #[test]
    fn other_text_is_refused() {
        for text in
            ["", "1K", "1gi", "1GB", "1 Gi", "1.2.3", "1e", "1e1.5", "one", "1i", "--1", "1m5", "Pi", "e-20"]
        {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }
}
