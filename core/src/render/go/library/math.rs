//! Sprig's arithmetic and conversions. What is no number counts as zero, and integers wrap.

use super::Function;
use super::call::Call;
use crate::gostd::number::{parse_float, parse_int};
use crate::render::go::value::{IntType, Outcome, Val, fail};

/// The places that Sprig keeps of a quotient.
const QUOTIENT_PLACES: i32 = 16;

pub(super) const FUNCTIONS: &[Function] = &[
    Function("int", "a", |call| Ok(Val::int(to_int(call.any(0))))),
    Function("int64", "a", |call| Ok(Val::int64(to_int(call.any(0))))),
    Function("float64", "a", |call| Ok(Val::Float(to_float(call.any(0))))),
    Function("atoi", "s", |call| Ok(Val::int(atoi(&call.str(0))))),
    Function("toDecimal", "a", |call| {
        Ok(Val::int64(
            i64::from_str_radix(&String::from_utf8_lossy(&call.text(call.any(0))?), 8).unwrap_or(0),
        ))
    }),
    Function("add1", "a", |call| Ok(Val::int64(to_int(call.any(0)).wrapping_add(1)))),
    Function("add", "a*", |call| integers(call, i64::wrapping_add)),
    Function("sub", "aa", |call| integers(call, i64::wrapping_sub)),
    Function("mul", "aa*", |call| integers(call, i64::wrapping_mul)),
    Function("div mod", "aa", |call| match to_int(call.any(1)) {
        0 => fail("cannot divide by zero"),
        _ => integers(call, if call.name == "div" { i64::wrapping_div } else { i64::wrapping_rem }),
    }),
    Function("max biggest", "aa*", |call| integers(call, i64::max)),
    Function("min", "aa*", |call| integers(call, i64::min)),
    Function("maxf", "aa*", |call| {
        Ok(Val::Float(call.arguments.iter().map(to_float).fold(f64::NAN, f64::max)))
    }),
    Function("minf", "aa*", |call| {
        Ok(Val::Float(call.arguments.iter().map(to_float).fold(f64::NAN, f64::min)))
    }),
    Function("floor", "a", |call| Ok(Val::Float(to_float(call.any(0)).floor()))),
    Function("ceil", "a", |call| Ok(Val::Float(to_float(call.any(0)).ceil()))),
    Function("round", "aif*", |call| {
        let scale = 10_f64.powi(call.int(1).clamp(-400, 400) as i32);
        let (scaled, half) = (to_float(call.any(0)) * scale, call.rest(2).first().map_or(0.5, to_float));
        Ok(Val::Float(if scaled.fract() >= half { scaled.ceil() } else { scaled.floor() } / scale))
    }),
    Function("add1f", "a", |call| decimals(&[call.any(0).clone(), Val::int(1)], '+')),
    Function("addf", "a*", |call| decimals(call.arguments, '+')),
    Function("subf", "aa*", |call| decimals(call.arguments, '-')),
    Function("mulf", "aa*", |call| decimals(call.arguments, '*')),
    Function("divf", "aa*", |call| decimals(call.arguments, '/')),
];

pub(super) fn to_int(value: &Val) -> i64 {
    match value {
        Val::Bool(flag) => (*flag).into(),
        Val::Int(_, IntType::Duration) => 0,
        Val::Int(number, _) => *number,
        Val::Float(number) if number.abs() < 2_f64.powi(63) => *number as i64,
        Val::Float(_) => i64::MIN,
        Val::Str(text) => {
            let text = String::from_utf8_lossy(text);
            let only_zeros = |(_, decimals): &(&str, &str)| {
                !decimals.is_empty() && decimals.bytes().all(|digit| digit == b'0')
            };
            parse_int(text.split_once('.').filter(only_zeros).map_or(&text, |(whole, _)| whole)).unwrap_or(0)
        }
        _ => 0,
    }
}

fn to_float(value: &Val) -> f64 {
    match value {
        Val::Float(number) => *number,
        Val::Str(text) => parse_float(&String::from_utf8_lossy(text)).unwrap_or(0.0),
        _ => to_int(value) as f64,
    }
}

fn atoi(text: &str) -> i64 {
    text.parse().unwrap_or_else(|error: std::num::ParseIntError| match error.kind() {
        std::num::IntErrorKind::PosOverflow => i64::MAX,
        std::num::IntErrorKind::NegOverflow => i64::MIN,
        _ => 0,
    })
}

fn integers(call: &Call, combine: fn(i64, i64) -> i64) -> Outcome {
    Ok(Val::int64(call.arguments.iter().map(to_int).reduce(combine).unwrap_or(0)))
}

/// Sprig reckons in decimal, so that 0.1 and 0.2 make 0.3. Past 38 digits this falls back on binary.
fn decimals(operands: &[Val], operator: char) -> Outcome {
    let numbers: Vec<f64> = operands.iter().map(to_float).collect();
    if numbers.iter().any(|number| !number.is_finite()) {
        return fail("the numbers must be finite");
    }
    let Some((&first, rest)) = numbers.split_first() else { return Ok(Val::Float(0.0)) };
    if operator == '/' && rest.contains(&0.0) {
        return fail("cannot divide by zero");
    }
    let exact = || {
        let result = rest
            .iter()
            .try_fold(Decimal::of(first)?, |left, right| left.with(operator, Decimal::of(*right)?))?;
        format!("{}e{}", result.digits, result.exponent).parse().ok()
    };
    let binary = |left: f64, right: &f64| match operator {
        '+' => left + right,
        '-' => left - right,
        '*' => left * right,
        _ => left / right,
    };
    Ok(Val::Float(exact().unwrap_or_else(|| rest.iter().fold(first, binary))))
}

#[derive(Clone, Copy)]
struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    fn of(number: f64) -> Option<Self> {
        let text = format!("{number:e}");
        let (digits, exponent) = text.split_once('e')?;
        let places = digits.split_once('.').map_or(0, |(_, places)| places.len() as i32);
        Some(Self {
            digits: digits.replace('.', "").parse().ok()?,
            exponent: exponent.parse::<i32>().ok()? - places,
        })
    }

    /// Its digits for an exponent that is no greater than its own.
    fn scaled(self, exponent: i32) -> Option<i128> {
        self.digits.checked_mul(10_i128.checked_pow(self.exponent.checked_sub(exponent)?.try_into().ok()?)?)
    }

    fn with(self, operator: char, other: Self) -> Option<Self> {
        let least = self.exponent.min(other.exponent);
        let (digits, exponent) = match operator {
            '+' => (self.scaled(least)?.checked_add(other.scaled(least)?)?, least),
            '-' => (self.scaled(least)?.checked_sub(other.scaled(least)?)?, least),
            '*' => (self.digits.checked_mul(other.digits)?, self.exponent.checked_add(other.exponent)?),
            _ => {
                let doubled = self
                    .scaled(least - QUOTIENT_PLACES)?
                    .checked_mul(2)?
                    .checked_div(other.scaled(least)?)?;
                (doubled / 2 + doubled % 2, -QUOTIENT_PLACES)
            }
        };
        Some(Self { digits, exponent })
    }
}
