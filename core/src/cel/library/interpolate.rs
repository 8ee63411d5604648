//! Fills in a template, as in `'%s of %d'.format([name, count])`.
//! As the first version of `format` in cel-go, which is the one that Kubernetes has.

use super::convert::written;
use crate::cel::budget::Budget;
use crate::cel::value::{Failure, List, Val};
use crate::gostd::scan::split_while;

const UNFIT: Failure = Failure::Error("a clause of `format` does not fit its value");
const UNUSUAL: Failure = Failure::Gap("it formats a value in a way that is not supported");
const MOST_PRECISION: usize = 100;

pub(in crate::cel) enum Piece<'t> {
    Text(&'t str),
    Clause { verb: char, precision: usize },
}

/// A faulty clause is `None`, and the last.
pub(in crate::cel) fn pieces(mut rest: &str) -> impl Iterator<Item = Option<Piece<'_>>> {
    std::iter::from_fn(move || {
        let next = (!rest.is_empty()).then(|| piece(rest))?;
        rest = next.as_ref().map_or("", |(_, after)| after);
        Some(next.map(|(piece, _)| piece))
    })
}

fn piece(text: &str) -> Option<(Piece<'_>, &str)> {
    let Some(clause) = text.strip_prefix('%') else {
        let (plain, rest) = split_while(text, |c| c != '%');
        return Some((Piece::Text(plain), rest));
    };
    if let Some(rest) = clause.strip_prefix('%') {
        return Some((Piece::Text("%"), rest));
    }
    let (digits, rest) =
        clause.strip_prefix('.').map_or(("6", clause), |it| split_while(it, |c| c.is_ascii_digit()));
    let verb = rest.chars().next().filter(|verb| "sdfebxXo".contains(*verb))?;
    Some((Piece::Clause { verb, precision: digits.parse().ok()? }, rest.get(1..)?))
}

pub(super) fn filled(template: &str, values: &List, budget: &mut Budget) -> Result<String, Failure> {
    let (mut text, mut values) = (String::new(), values.iter());
    for piece in pieces(template) {
        match piece.ok_or(Failure::Error("the format string of `format` is malformed"))? {
            Piece::Text(plain) => text += plain,
            Piece::Clause { verb, precision } => {
                let value =
                    values.next().ok_or(Failure::Error("`format` has more clauses than values"))??;
                budget.spend_on(&value)?;
                let part = clause(verb, precision, &value, budget)?;
                budget.spend_bytes(part.len())?;
                text += &part;
            }
        }
    }
    Ok(text)
}

fn clause(verb: char, precision: usize, value: &Val, budget: &mut Budget) -> Result<String, Failure> {
    match (verb, value) {
        ('s', Val::List(_) | Val::Map(_) | Val::Object(..)) => nested(value, budget),
        ('s', _) => plain(value),
        ('f' | 'e', Val::Double(number)) => decimal(verb, precision, *number),
        ('f' | 'e', Val::Text(text)) if matches!(&**text, "NaN" | "Infinity" | "-Infinity") => {
            decimal(verb, precision, text.parse().or(Err(UNFIT))?)
        }
        ('b', Val::Bool(flag)) => whole(verb, (*flag).into()),
        ('x' | 'X', Val::Text(text)) => Ok(hexadecimal(verb, text.as_bytes())),
        ('x' | 'X', Val::Bytes(bytes)) => Ok(hexadecimal(verb, bytes)),
        (_, Val::Int(number)) => whole(verb, (*number).into()),
        (_, Val::Uint(number)) => whole(verb, (*number).into()),
        _ => Err(UNFIT),
    }
}

fn plain(value: &Val) -> Result<String, Failure> {
    match value {
        Val::Null => Ok("null".to_owned()),
        Val::Type(name) => Ok((*name).to_owned()),
        Val::Ip(_) | Val::Cidr(..) => Err(UNFIT),
        _ => written(value).or(Err(UNFIT)),
    }
}

/// Roughly as a literal.
fn nested(value: &Val, budget: &mut Budget) -> Result<String, Failure> {
    budget.spend(1)?;
    let text = match value {
        Val::Text(text) => quoted(text)?,
        Val::Bytes(_) => format!("b{}", quoted(&plain(value)?)?),
        Val::Double(number) if number.is_finite() => format!("{number:.6}"),
        Val::Double(_) => quoted(&plain(value)?)?,
        Val::Time(_) => format!("timestamp(\"{}\")", plain(value)?),
        Val::Duration(_) => format!("duration(\"{}\")", plain(value)?),
        Val::List(list) => {
            let items: Result<Vec<_>, _> = list.iter().map(|item| nested(&item?, budget)).collect();
            format!("[{}]", items?.join(", "))
        }
        Val::Object(_, schema) if schema.has_properties() => return Err(UNUSUAL),
        Val::Map(_) | Val::Object(..) => {
            let mut entries = Vec::new();
            for (key, value) in value.pairs()? {
                if !matches!(key, Val::Text(_) | Val::Bool(_) | Val::Int(_) | Val::Uint(_)) {
                    return Err(UNFIT);
                }
                entries.push([nested(&key, budget)?, nested(&value?, budget)?]);
            }
            entries.sort();
            format!("{{{}}}", entries.iter().map(|entry| entry.join(":")).collect::<Vec<_>>().join(", "))
        }
        _ => plain(value)?,
    };
    budget.spend_bytes(text.len()).map(|()| text)
}

/// As Go's `%q`, for the characters that are surely printable or surely not.
fn quoted(text: &str) -> Result<String, Failure> {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c).and_then(|position| "abfnrtv\\\"".chars().nth(position)) {
            Some(mark) => quoted.extend(['\\', mark]),
            None if c.is_ascii_control() => quoted += &format!("\\x{:02x}", u32::from(c)),
            None if c.is_ascii() || c.is_alphanumeric() => quoted.push(c),
            None => return Err(UNUSUAL),
        }
    }
    Ok(quoted + "\"")
}

fn whole(verb: char, number: i128) -> Result<String, Failure> {
    let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
    Ok(match verb {
        'd' => number.to_string(),
        'b' => format!("{sign}{size:b}"),
        'o' => format!("{sign}{size:o}"),
        'x' => format!("{sign}{size:x}"),
        'X' => format!("{sign}{size:X}"),
        _ => return Err(UNFIT),
    })
}

fn hexadecimal(verb: char, bytes: &[u8]) -> String {
    let digits = crate::gostd::hex::hex(bytes);
    if verb == 'X' { digits.to_ascii_uppercase() } else { digits }
}

/// In American English: `1,234.50`, or `1.234500 × 10⁰³`. The precision of `%e` is taken for a width.
fn decimal(verb: char, precision: usize, number: f64) -> Result<String, Failure> {
    if precision > MOST_PRECISION {
        return Err(UNUSUAL);
    }
    let (sign, size) = (if number < 0.0 { "-" } else { "" }, number.abs());
    let digits = match verb {
        _ if number.is_nan() => "NaN".to_owned(),
        _ if number.is_infinite() => "∞".to_owned(),
        'f' => grouped(&format!("{size:.precision$}")),
        _ => scientific(size).ok_or(UNUSUAL)?,
    };
    Ok(format!("{:>1$}", format!("{sign}{digits}"), if verb == 'e' { precision } else { 0 }))
}

fn grouped(digits: &str) -> String {
    let (whole, fraction) = split_while(digits, |c| c != '.');
    let mut grouped = String::new();
    for (position, digit) in whole.chars().enumerate() {
        grouped.extend((position > 0 && (whole.len() - position) % 3 == 0).then_some(','));
        grouped.push(digit);
    }
    grouped + fraction
}

fn scientific(size: f64) -> Option<String> {
    let text = format!("{size:.6e}");
    let (digits, exponent) = text.split_once('e')?;
    let exponent: i32 = exponent.parse().ok()?;
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let power: String = format!("{:02}", exponent.abs()).chars().filter_map(raised).collect();
    Some(format!("{digits}\u{202f}×\u{202f}10{}{power}", if exponent < 0 { "⁻" } else { "" }))
}
