//! Dates and times.

use std::fmt;

use super::{has_shape, split_digits};

pub(crate) const NANOS_PER_SECOND: i64 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;

/// An instant, and the offset with which it was written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Time {
    /// Since 1970.
    pub(crate) seconds: i64,
    pub(crate) nanos: u32,
    /// In seconds east of UTC.
    pub(crate) offset: i32,
}

impl Time {
    /// Such as `2030-01-31`.
    pub(crate) fn of_date(text: &str) -> Option<Self> {
        let [year, month, day] = numbers(text, "0000-00-00")?;
        let days = days_before(year, month) + day - 1;
        let exists = (1..=12).contains(&month) && day > 0 && days < days_before(year, month + 1);
        exists.then(|| Self { seconds: days * SECONDS_PER_DAY, ..Self::default() })
    }

    /// RFC 3339 as Go parses it: also with an hour of one digit, a decimal comma or an offset up to `24:60`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (date, rest) = text.split_once('T')?;
        let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
        let (clock, decimals) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
        let [hour, minute, second] = numbers(clock, "00:00:00").or_else(|| numbers(clock, "0:00:00"))?;
        let [hours, minutes] =
            if zone == "Z" { [0, 0] } else { numbers(zone.strip_prefix(['+', '-'])?, "00:00")? };
        let has_decimals = !decimals.is_empty() && split_digits(decimals).1.is_empty();
        if hour > 23 || minute > 59 || second > 59 || hours > 24 || minutes > 60 || !has_decimals {
            return None;
        }
        let offset = (hours * 3600 + minutes * 60) * if zone.starts_with('-') { -1 } else { 1 };
        Some(Self {
            seconds: Self::of_date(date)?.seconds + hour * 3600 + minute * 60 + second - offset,
            nanos: format!("{decimals:0<9.9}").parse().ok()?,
            offset: offset as i32,
        })
    }

    /// Since 1970.
    pub(crate) fn total_nanos(self) -> i128 {
        i128::from(self.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(self.nanos)
    }

    /// Since 1970, at the offset.
    pub(crate) fn days(self) -> i64 {
        (self.seconds + i64::from(self.offset)).div_euclid(SECONDS_PER_DAY)
    }

    /// Hour, minute and second, at the offset.
    pub(crate) fn clock(self) -> [i64; 3] {
        let seconds = (self.seconds + i64::from(self.offset)).rem_euclid(SECONDS_PER_DAY);
        [seconds / 3600, seconds / 60 % 60, seconds % 60]
    }

    /// Year, month, day of the month and day of the year, at the offset and counted from one.
    pub(crate) fn date(self) -> [i64; 4] {
        let days = self.days();
        let guess = 1970 + (days * 400).div_euclid(146_097);
        let year =
            [guess + 1, guess].into_iter().find(|year| days_before(*year, 1) <= days).unwrap_or(guess - 1);
        let month = (1..=12).rfind(|month| days_before(year, *month) <= days).unwrap_or(1);
        [year, month, days - days_before(year, month) + 1, days - days_before(year, 1) + 1]
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([year, month, day, _], [hour, minute, second]) = (self.date(), self.clock());
        let decimals = format!(".{:09}", self.nanos);
        let decimals = decimals.trim_end_matches('0').trim_end_matches('.');
        write!(out, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{decimals}")?;
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / 60);
        if minutes == 0 {
            out.write_str("Z")
        } else {
            write!(out, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
        }
    }
}

/// The format `date-time` takes any case, any character for the point, any offset, and anything after a second `t`.
pub(super) fn is_date_time(text: &str) -> bool {
    let check = || {
        let mut parts = text.split(['t', 'T']);
        Time::of_date(parts.next()?)?;
        let (clock, rest) = parts.next()?.split_at_checked(8)?;
        let [hour, minute, second] = numbers(clock, "00:00:00")?;
        let fraction = rest.strip_suffix(['z', 'Z']).or_else(|| {
            let (fraction, offset) = rest.split_at_checked(rest.len().checked_sub(6)?)?;
            has_shape(offset.strip_prefix(['+', '-'])?, "00:00").then_some(fraction)
        })?;
        let decimals = if fraction.is_empty() { "0" } else { fraction.strip_prefix(|c| c != '\n')? };
        Some(
            hour < 24
                && minute < 60
                && second < 60
                && !decimals.is_empty()
                && split_digits(decimals).1.is_empty(),
        )
    };
    check().unwrap_or(false)
}

fn numbers<const COUNT: usize>(text: &str, shape: &str) -> Option<[i64; COUNT]> {
    let mut parts = has_shape(text, shape).then(|| text.split(['-', ':']))?;
    Some(std::array::from_fn(|_| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0)))
}

/// From 1970 to the start of a month, where month 13 is the next January.
fn days_before(year: i64, month: i64) -> i64 {
    // A year that starts in March has its leap day last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}
