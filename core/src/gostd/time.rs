//! Reads dates and times.

use super::scan::{has_shape, split_digits};

pub(super) const SECONDS_PER_DAY: i64 = 86_400;

/// An instant, and the offset with which it was written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Time {
    /// Since 1970.
    pub(crate) seconds: i64,
    pub(crate) nanos: u32,
    /// In seconds east of UTC.
    #[cfg_attr(not(feature = "validate"), expect(dead_code))]
    pub(crate) offset: i32,
}

impl Time {
    /// As Go's `time.Parse(time.DateOnly, text)`: such as `2030-01-31`.
    pub(crate) fn of_date(text: &str) -> Option<Self> {
        let [year, month, day] = numbers(text, "0000-00-00")?;
        let days = days_before(year, month) + day - 1;
        let exists = (1..=12).contains(&month) && day > 0 && days < days_before(year, month + 1);
        exists.then(|| Self { seconds: days * SECONDS_PER_DAY, ..Self::default() })
    }

    /// As Go's `time.Parse(time.RFC3339, text)`, which goes beyond the RFC: it takes an hour of one digit,
    /// a decimal comma and an offset up to `24:60`.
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
        let digits = decimals.bytes().chain(std::iter::repeat(b'0')).take(9);
        Some(Self {
            seconds: Self::of_date(date)?.seconds + hour * 3600 + minute * 60 + second - offset,
            nanos: digits.fold(0, |nanos, digit| nanos * 10 + u32::from(digit - b'0')),
            offset: offset as i32,
        })
    }
}

pub(super) fn numbers<const COUNT: usize>(text: &str, shape: &str) -> Option<[i64; COUNT]> {
    let mut parts = has_shape(text, shape).then(|| text.split(['-', ':']))?;
    Some(std::array::from_fn(|_| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0)))
}

/// From 1970 to the start of a month, where month 13 is the next January.
pub(super) fn days_before(year: i64, month: i64) -> i64 {
    // A year that starts in March has its leap day last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

#[cfg(test)]
mod tests {
    use super::Time;

    #[test]
    fn offsets_leap_days_and_fractions_count() {
        let instant = |text| Time::parse(text).map(|time| (time.seconds, time.nanos / 1000));
        assert_eq!(instant("1970-01-01T00:00:00Z"), Some((0, 0)));
        assert_eq!(instant("2024-03-01T01:30:00.25+02:00"), Some((1_709_249_400, 250_000)));
        assert_eq!(instant("2024-02-29T18:30:00-05:00"), Some((1_709_249_400, 0)));
        assert_eq!(instant("2024-02-29T18:30:00"), None);
    }
}
