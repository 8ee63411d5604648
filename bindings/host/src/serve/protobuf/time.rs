//! Writes times as `metav1.Time` and `metav1.MicroTime` do.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use super::problem::Problem;
use super::wire::Entries;

/// The start of the year 1, which is Go's zero time.
const ZERO: i64 = -62_135_596_800;
/// The calendar repeats after 400 years, which have this many seconds.
const CYCLE: i64 = 146_097 * 86_400;

pub(super) fn to_json(message: &[u8], has_micros: bool) -> Result<Value, Problem> {
    let entries = Entries::read(message)?;
    let seconds = entries.get(1).integer()?;
    let nanos = if has_micros { entries.get(2).integer()? } else { 0 };
    if message.is_empty() || (seconds, nanos) == (ZERO, 0) {
        return Ok(Value::Null);
    }
    let text = format(seconds, nanos, has_micros);
    text.map(Value::from).ok_or_else(|| Problem::new("a time is out of range"))
}

fn format(seconds: i64, nanos: i64, has_micros: bool) -> Option<String> {
    let nanos = u32::try_from(nanos).ok().filter(|nanos| *nanos < 1_000_000_000)?;
    // humantime writes nothing before 1970, so it is given the same day of another cycle.
    let moved = UNIX_EPOCH + Duration::new(seconds.rem_euclid(CYCLE).unsigned_abs(), nanos);
    let write = if has_micros { humantime::format_rfc3339_micros } else { humantime::format_rfc3339_seconds };
    let text = write(moved).to_string();
    let (year, rest) = text.split_once('-')?;
    let year = year.parse::<i64>().ok()? + 400 * seconds.div_euclid(CYCLE);
    (0..=9999).contains(&year).then(|| format!("{year:04}-{rest}"))
}
