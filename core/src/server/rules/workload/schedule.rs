//! The syntax of a CronJob's schedule. As `validateScheduleFormat`.

use crate::gostd::duration;

const SHORTHANDS: [&str; 7] = ["yearly", "annually", "monthly", "weekly", "daily", "midnight", "hourly"];

/// One of the five columns of a schedule.
struct Column {
    title: &'static str,
    least: i64,
    most: i64,
    /// For the values from `least` on.
    names: &'static [&'static str],
}

const COLUMNS: [Column; 5] = [
    Column { title: "minute", least: 0, most: 59, names: &[] },
    Column { title: "hour", least: 0, most: 23, names: &[] },
    Column { title: "day of the month", least: 1, most: 31, names: &[] },
    Column {
        title: "month",
        least: 1,
        most: 12,
        names: &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
    },
    Column {
        title: "day of the week",
        least: 0,
        most: 6,
        names: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"],
    },
];

/// The error is advice, which repeats nothing from the schedule.
pub(super) fn parse(schedule: &str) -> Result<(), String> {
    if let Some(interval) = schedule.strip_prefix("@every ") {
        return duration::parse(interval).map(drop).ok_or_else(|| "write a duration like `1h30m`".to_owned());
    }
    if let Some(shorthand) = schedule.strip_prefix('@') {
        let help = || format!("the shorthands are `@{}` and `@every`", SHORTHANDS.join("`, `@"));
        return if SHORTHANDS.contains(&shorthand) { Ok(()) } else { Err(help()) };
    }
    if schedule.split_whitespace().count() != COLUMNS.len() {
        return Err(
            "write five columns: minute, hour, day of the month, month and day of the week".to_owned()
        );
    }
    let mut columns = COLUMNS.iter().zip(schedule.split_whitespace());
    match columns.find(|(column, text)| !column.takes(text)) {
        Some((Column { title, least, most, .. }, _)) => Err(format!(
            "for the {title}, write `*`, or numbers and rising ranges from {least} to {most}; \
             a step such as `/2` may follow"
        )),
        None => Ok(()),
    }
}

impl Column {
    fn takes(&self, list: &str) -> bool {
        list.split(',').filter(|term| !term.is_empty()).all(|term| {
            let (range, step) = term.split_once('/').unwrap_or((term, "1"));
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            // The server does not read what follows a `*-`.
            let is_range = matches!(first, "*" | "?")
                || self.value(first).zip(self.value(last)).is_some_and(|(first, last)| first <= last);
            is_range && step.parse::<i64>().is_ok_and(|step| step > 0)
        })
    }

    fn value(&self, text: &str) -> Option<i64> {
        let named = (self.least..).zip(self.names).find(|(_, name)| name.eq_ignore_ascii_case(text));
        let value = named.map(|(value, _)| value).or_else(|| text.parse().ok())?;
        ((self.least..=self.most).contains(&value) && !text.starts_with('-')).then_some(value)
    }
}
