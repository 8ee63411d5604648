//! The parts of a time, as the methods of Go's `time.Time` give them. There are offsets, but no named zones.

use std::fmt;

use super::duration::SECOND;
use super::time::{SECONDS_PER_DAY, Time, days_before};

impl Time {
    /// Since 1970.
    pub(crate) fn total_nanos(self) -> i128 {
        i128::from(self.seconds) * i128::from(SECOND) + i128::from(self.nanos)
    }

    /// Since 1970, at the offset.
    pub(crate) fn days(self) -> i64 {
        (self.seconds + i64::from(self.offset)).div_euclid(SECONDS_PER_DAY)
    }

    /// From Sunday, at the offset. 1970 began on a Thursday.
    pub(crate) fn weekday(self) -> i64 {
        (self.days() + 4).rem_euclid(7)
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

/// As Go's `Format(time.RFC3339Nano)`.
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
