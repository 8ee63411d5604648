//! RFC 3339 times, which the server rewrites in UTC.

/// Seconds since 1970, and microseconds.
pub(crate) fn instant(text: &str) -> Option<(i64, i64)> {
    let (date, rest) = text.split_once('T')?;
    let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
    let [year, month, day] = numbers(date, '-')?;
    let [hour, minute, second] = numbers(clock, ':')?;
    let offset = match zone.split_at_checked(1)? {
        ("Z", "") => 0,
        ("+", offset) => numbers(offset, ':').map(|[hours, minutes]| hours * 60 + minutes)?,
        ("-", offset) => numbers(offset, ':').map(|[hours, minutes]| -(hours * 60 + minutes))?,
        _ => return None,
    };
    let micros: String = fraction.chars().chain(std::iter::repeat('0')).take(6).collect();
    let minutes = (days_since_1970(year, month, day) * 24 + hour) * 60 + minute - offset;
    Some((minutes * 60 + second, micros.parse().ok()?))
}

fn numbers<const N: usize>(text: &str, separator: char) -> Option<[i64; N]> {
    let parts = text.split(separator).map(|part| part.parse::<u16>().ok().map(i64::from));
    parts.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn days_since_1970(year: i64, month: i64, day: i64) -> i64 {
    // Years that start in March have their leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469
}

#[cfg(test)]
mod tests {
    use super::instant;

    #[test]
    fn offsets_leap_days_and_fractions_count() {
        assert_eq!(instant("1970-01-01T00:00:00Z"), Some((0, 0)));
        assert_eq!(instant("2024-03-01T01:30:00.25+02:00"), Some((1_709_249_400, 250_000)));
        assert_eq!(instant("2024-02-29T18:30:00-05:00"), Some((1_709_249_400, 0)));
        assert_eq!(instant("2024-02-29T18:30:00"), None);
    }
}
