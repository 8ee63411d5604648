//! Functions on times and durations.

use crate::cel::budget::Budget;
use crate::cel::operators::checked_time;
use crate::cel::value::{Failure, Outcome, Val};
use crate::gostd::duration::{self, SECOND};
use crate::gostd::time::Time;

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], _: &mut Budget) -> Outcome<'a> {
    match (name, arguments) {
        ("duration", [same @ Val::Duration(_)]) | ("timestamp", [same @ Val::Time(_)]) => Ok(same.clone()),
        ("duration", &[Val::Int(nanos)]) => Ok(Val::Duration(nanos)),
        ("duration", [Val::Text(text)]) => duration::parse(text)
            .map(Val::Duration)
            .ok_or(Failure::Error("it reads a duration from a text that is none")),
        ("timestamp", &[Val::Int(seconds)]) => checked_time(Time { seconds, ..Time::default() }),
        ("timestamp", [Val::Text(text)]) => {
            checked_time(Time::parse(text).ok_or(Failure::Error("it reads a time from a text that is none"))?)
        }
        ("getHours", [Val::Duration(nanos)]) => Ok(Val::Int(nanos / SECOND / 3600)),
        ("getMinutes", [Val::Duration(nanos)]) => Ok(Val::Int(nanos / SECOND / 60)),
        ("getSeconds", [Val::Duration(nanos)]) => Ok(Val::Int(nanos / SECOND)),
        ("getMilliseconds", [Val::Duration(nanos)]) => Ok(Val::Int(nanos / 1_000_000)),
        (_, [Val::Time(time)]) => part(name, Time { offset: 0, ..*time }),
        (_, [Val::Time(time), Val::Text(zone)]) => part(name, Time { offset: offset(zone)?, ..*time }),
        _ => Err(Failure::Mismatch),
    }
}

fn part<'a>(name: &str, time: Time) -> Outcome<'a> {
    let ([year, month, day, day_of_year], [hour, minute, second]) = (time.date(), time.clock());
    Ok(Val::Int(match name {
        "getFullYear" => year,
        "getMonth" => month - 1,
        "getDate" => day,
        "getDayOfMonth" => day - 1,
        "getDayOfYear" => day_of_year - 1,
        "getDayOfWeek" => time.weekday(),
        "getHours" => hour,
        "getMinutes" => minute,
        "getSeconds" => second,
        "getMilliseconds" => i64::from(time.nanos / 1_000_000),
        _ => return Err(Failure::Mismatch),
    }))
}

fn offset(zone: &str) -> Result<i32, Failure> {
    let zone = if matches!(zone, "" | "UTC") { "+00:00" } else { zone };
    let time = Time::parse(&format!("2000-01-01T00:00:00{zone}")).filter(|_| zone.starts_with(['+', '-']));
    time.map(|time| time.offset).ok_or(Failure::Gap("it needs the rules of a time zone"))
}
