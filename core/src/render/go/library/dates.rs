//! Sprig's dates and durations. The local zone is UTC, as in the function's container.

use std::rc::Rc;

use super::Function;
use super::call::{Call, boolean, string};
use crate::gostd::duration::{self, SECOND};
use crate::gostd::layout;
use crate::gostd::time::Time;
use crate::render::go::value::{IntType, Outcome, Struct, Val, fail};

/// The start of the year 1.
pub(super) const ZERO: Time = Time { seconds: -62_135_596_800, nanos: 0, offset: 0 };
/// Some 30 million years, within which no sum overflows.
const FURTHEST_SECONDS: i64 = 1 << 50;

pub(super) const FUNCTIONS: &[Function] = &[
    Function("now", "", |call| value(now(call))),
    Function("date", "sa", |call| formatted(call, &call.str(0), call.any(1), "UTC")),
    Function("dateInZone date_in_zone", "sas", |call| {
        formatted(call, &call.str(0), call.any(1), &call.str(2))
    }),
    Function("htmlDate", "a", |call| formatted(call, "2006-01-02", call.any(0), "UTC")),
    Function("htmlDateInZone", "as", |call| formatted(call, "2006-01-02", call.any(0), &call.str(1))),
    Function("unixEpoch", "t", |call| string(time(call, 0).seconds.to_string())),
    Function("toDate mustToDate", "ss", |call| {
        call.runtime.work(4 * call.bytes(0).len())?;
        match layout::parse(&call.str(0), &call.str(1)) {
            None if call.is_must() => fail("the text is not a time in that layout"),
            time => value(time.unwrap_or(ZERO)),
        }
    }),
    Function("dateModify date_modify mustDateModify must_date_modify", "st", |call| {
        match duration::parse(&call.str(0)) {
            None if call.is_must() => fail("expected a duration such as `-1.5h`"),
            nanos => value(later(time(call, 1), nanos.unwrap_or(0).into())),
        }
    }),
    Function("ago", "a", |call| {
        let nanos = between(now(call), instant(call, call.any(0)));
        string(duration::format((nanos.saturating_add(nanos.signum() * SECOND / 2) / SECOND) * SECOND))
    }),
    Function("duration", "a", |call| {
        let seconds = if let Val::Int(seconds, IntType::Int64) = call.any(0) {
            *seconds
        } else {
            call.str(0).parse().unwrap_or(0)
        };
        string(duration::format(seconds.wrapping_mul(SECOND)))
    }),
    Function("durationRound", "a", rounded),
];

pub(super) const TIME_METHODS: &[Function] = &[
    Function("Format", "as", |call| {
        call.runtime.work(4 * call.bytes(1).len())?;
        string(layout::format(time(call, 0), &call.str(1)))
    }),
    Function("String", "a", |call| call.text(call.any(0)).map(Val::Str)),
    Function("Unix", "a", |call| Ok(Val::int64(time(call, 0).seconds))),
    Function("UnixMilli", "a", |call| {
        Ok(Val::int64(time(call, 0).total_nanos().div_euclid(1_000_000) as i64))
    }),
    Function("UnixMicro", "a", |call| Ok(Val::int64(time(call, 0).total_nanos().div_euclid(1_000) as i64))),
    Function("UnixNano", "a", |call| Ok(Val::int64(time(call, 0).total_nanos() as i64))),
    Function("Year", "a", |call| Ok(Val::int(time(call, 0).date()[0]))),
    Function("Month", "a", |call| Ok(Val::Int(time(call, 0).date()[1], IntType::Month))),
    Function("Day", "a", |call| Ok(Val::int(time(call, 0).date()[2]))),
    Function("YearDay", "a", |call| Ok(Val::int(time(call, 0).date()[3]))),
    Function("Weekday", "a", |call| Ok(Val::Int(time(call, 0).weekday(), IntType::Weekday))),
    Function("Hour", "a", |call| Ok(Val::int(time(call, 0).clock()[0]))),
    Function("Minute", "a", |call| Ok(Val::int(time(call, 0).clock()[1]))),
    Function("Second", "a", |call| Ok(Val::int(time(call, 0).clock()[2]))),
    Function("Nanosecond", "a", |call| Ok(Val::int(time(call, 0).nanos))),
    Function("UTC Local", "a", |call| value(Time { offset: 0, ..time(call, 0) })),
    Function("Time", "a", |call| value(time(call, 0))),
    Function("IsZero", "a", |call| boolean(between(time(call, 0), ZERO) == 0)),
    Function("Before", "at", |call| boolean(between(time(call, 0), time(call, 1)) < 0)),
    Function("After", "at", |call| boolean(between(time(call, 0), time(call, 1)) > 0)),
    Function("Equal", "at", |call| boolean(between(time(call, 0), time(call, 1)) == 0)),
    Function("Sub", "at", |call| Ok(Val::Int(between(time(call, 0), time(call, 1)), IntType::Duration))),
    Function("Add", "ad", |call| value(later(time(call, 0), call.int(1).into()))),
    Function("AddDate", "aiii", |call| {
        let (start, [year, month, day, _]) = (time(call, 0), time(call, 0).date());
        let months = (i128::from(year) + i128::from(call.int(1))) * 12
            + i128::from(month - 1)
            + i128::from(call.int(2));
        let Some(first) = Time::of_date(&format!("{:04}-{:02}-01", months / 12, months % 12 + 1)) else {
            return fail("the year must be from 0 to 9999");
        };
        let days = i128::from(first.days() + day - 1 - start.days()) + i128::from(call.int(3));
        value(later(start, days * 86_400 * i128::from(SECOND)))
    }),
];

pub(super) const DURATION_METHODS: &[Function] = &[
    Function("String", "a", |call| call.text(call.any(0)).map(Val::Str)),
    Function("Hours", "d", |call| Ok(Val::Float(call.int(0) as f64 / 3.6e12))),
    Function("Minutes", "d", |call| Ok(Val::Float(call.int(0) as f64 / 6e10))),
    Function("Seconds", "d", |call| Ok(Val::Float(call.int(0) as f64 / 1e9))),
    Function("Milliseconds", "d", |call| Ok(Val::int64(call.int(0) / 1_000_000))),
    Function("Nanoseconds", "d", |call| Ok(Val::int64(call.int(0)))),
];

pub(super) fn of_type(type_name: &'static str, time: Time) -> Val {
    let fields = vec![
        ("seconds", Val::int(time.seconds)),
        ("nanos", Val::int(time.nanos)),
        ("offset", Val::int(time.offset)),
    ];
    let text = Some(layout::format(time, "2006-01-02 15:04:05.999999999 -0700 MST"));
    Val::Struct(Rc::new(Struct { type_name, fields, text, json: Val::str(time.to_string()) }))
}

fn value(time: Time) -> Outcome {
    Ok(of_type("time.Time", time))
}

fn time_of(value: &Val) -> Option<Time> {
    let field = |name| if let Val::Int(number, _) = value.field(name)? { Some(number) } else { None };
    Some(Time { seconds: field("seconds")?, nanos: field("nanos")? as u32, offset: field("offset")? as i32 })
}

fn time(call: &Call, at: usize) -> Time {
    time_of(call.any(at)).unwrap_or(ZERO)
}

fn now(call: &Call) -> Time {
    later(Time::default(), call.runtime.now.as_nanos() as i128)
}

/// A time, or seconds since 1970. Anything else means now.
fn instant(call: &Call, value: &Val) -> Time {
    match value {
        Val::Int(seconds, IntType::Int | IntType::Int64) => {
            later(Time::default(), i128::from(*seconds) * i128::from(SECOND))
        }
        _ => time_of(value).filter(|_| value.type_name() == "time.Time").unwrap_or_else(|| now(call)),
    }
}

fn later(time: Time, nanos: i128) -> Time {
    let total = time.total_nanos() + nanos;
    let seconds =
        total.div_euclid(SECOND.into()).clamp((-FURTHEST_SECONDS).into(), FURTHEST_SECONDS.into()) as i64;
    Time { seconds, nanos: total.rem_euclid(SECOND.into()) as u32, ..time }
}

fn between(end: Time, start: Time) -> i64 {
    (end.total_nanos() - start.total_nanos()).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

fn formatted(call: &mut Call, layout: &str, value: &Val, zone: &str) -> Outcome {
    if !matches!(zone, "" | "UTC" | "Local" | "Etc/UTC") {
        return fail("the built-in function knows no time zone but `UTC`; run the real one for this step");
    }
    call.runtime.work(4 * layout.len())?;
    string(layout::format(Time { offset: 0, ..instant(call, value) }, layout))
}

/// In the largest unit that it exceeds.
fn rounded(call: &mut Call) -> Outcome {
    const UNITS: [(u64, &str); 6] =
        [(365 * 86_400, "y"), (30 * 86_400, "mo"), (86_400, "d"), (3600, "h"), (60, "m"), (1, "s")];
    let nanos = match (call.any(0), time_of(call.any(0))) {
        (Val::Int(nanos, IntType::Int64), _) => *nanos,
        (_, Some(time)) => between(now(call), time),
        _ => duration::parse(&call.str(0)).unwrap_or(0),
    };
    let mut units = UNITS.into_iter().map(|(seconds, name)| (seconds * SECOND.unsigned_abs(), name));
    let (size, unit) = (nanos.unsigned_abs(), units.find(|unit| nanos.unsigned_abs() > unit.0));
    string(unit.map_or("0s".to_owned(), |(length, name)| format!("{}{name}", size / length)))
}
