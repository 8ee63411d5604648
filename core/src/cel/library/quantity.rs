//! Functions on quantities.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::cel::budget::Budget;
use crate::cel::value::{Failure, Outcome, Val};
use crate::gostd::scan::split_while;
use crate::object::Quantity;

const UNIT: i128 = 1_000_000_000;
const FINEST_SCALE: i32 = -9;
const TOO_LARGE: Failure = Failure::Gap("a quantity is too large to work with");

#[derive(Clone, Copy)]
pub(in crate::cel) struct Amount {
    pub(in crate::cel) nanos: i128,
    /// The power of ten of the last digit that the server holds. It goes by that, so to it `1000m`, `1.0` and
    /// `1.5Gi` are no integers.
    scale: i32,
}

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], _: &mut Budget) -> Outcome<'a> {
    Ok(match (name, arguments) {
        ("isQuantity", [Val::Text(text)]) => Val::Bool(Quantity::parse(text).is_some()),
        ("quantity", [Val::Text(text)]) => Val::Quantity(Rc::new(Amount::parse(text)?)),
        ("sign", [Val::Quantity(amount)]) => Val::Int(amount.nanos.signum() as i64),
        ("isInteger", [Val::Quantity(amount)]) => Val::Bool(amount.integer().is_some()),
        ("asInteger", [Val::Quantity(amount)]) => Val::Int(
            amount
                .integer()
                .ok_or(Failure::Error("it converts a quantity that is not a 64-bit integer to an integer"))?,
        ),
        ("asApproximateFloat", [Val::Quantity(amount)]) => Val::Double(amount.approximately()),
        ("add" | "sub", [Val::Quantity(amount), other]) => {
            let other = match other {
                Val::Quantity(other) => **other,
                Val::Int(units) => Amount { nanos: i128::from(*units) * UNIT, scale: 0 },
                _ => return Err(Failure::Mismatch),
            };
            let combine = if name == "add" { i128::checked_add } else { i128::checked_sub };
            let scale =
                [**amount, other].iter().filter(|it| it.nanos != 0).map(|it| it.scale).min().unwrap_or(0);
            Val::Quantity(Rc::new(Amount {
                nanos: combine(amount.nanos, other.nanos).ok_or(TOO_LARGE)?,
                scale,
            }))
        }
        (_, [Val::Quantity(one), Val::Quantity(other)]) => {
            return comparison(name, one.nanos.cmp(&other.nanos));
        }
        _ => return Err(Failure::Mismatch),
    })
}

/// The methods that quantities share with versions.
pub(super) fn comparison<'a>(name: &str, ordering: Ordering) -> Outcome<'a> {
    match name {
        "compareTo" => Ok(Val::Int(ordering as i64)),
        "isGreaterThan" => Ok(Val::Bool(ordering.is_gt())),
        "isLessThan" => Ok(Val::Bool(ordering.is_lt())),
        _ => Err(Failure::Mismatch),
    }
}

impl Amount {
    fn parse(text: &str) -> Result<Self, Failure> {
        let exact =
            Quantity::parse(text).ok_or(Failure::Error("it parses a string that is not a quantity"))?;
        Ok(Self { nanos: nanos(&exact).ok_or(TOO_LARGE)?, scale: scale(text).unwrap_or(FINEST_SCALE) })
    }

    fn integer(self) -> Option<i64> {
        i64::try_from(self.nanos / UNIT).ok().filter(|_| self.scale >= 0)
    }

    /// With the server's error of rounding.
    fn approximately(self) -> f64 {
        let digits =
            10_i128.checked_pow(self.scale.abs_diff(FINEST_SCALE)).map_or(0, |unit| self.nanos / unit);
        let power = 10_f64.powi(self.scale.abs());
        digits as f64 * if self.scale < 0 { 1.0 / power } else { power }
    }
}

fn nanos(quantity: &Quantity) -> Option<i128> {
    let written = quantity.to_string();
    let (digits, power) = written.split_once('e').unwrap_or(("0", "0"));
    let scale = 10_i128.checked_pow(u32::try_from(power.parse::<i64>().ok()? + 9).ok()?)?;
    digits.parse::<i128>().ok()?.checked_mul(scale)
}

/// `None` if the server does not hold the digits in 64 bits.
fn scale(text: &str) -> Option<i32> {
    let (number, suffix) =
        split_while(text.trim_start_matches(['+', '-', '0']), |c| c.is_ascii_digit() || c == '.');
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    let digits = whole.len().max(1) + decimals.len();
    if let Some(steps) = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|known| *known == suffix) {
        return (decimals.is_empty() && digits + 3 * (steps + 1) <= 14).then_some(0);
    }
    let power =
        match ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|known| *known == suffix) {
            Some(steps) => FINEST_SCALE + 3 * steps as i32,
            None => suffix.get(1..)?.parse::<i8>().ok()?.into(),
        };
    (digits <= 18).then(|| power - decimals.len() as i32).filter(|scale| *scale >= FINEST_SCALE)
}
