//! Reads requests. What is wrong with one is told by its place, never by its value, which may be a secret.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Failure;
use super::reader::{Mistake, Reader};
use crate::diagnostic::{Code, Error};

/// Levels of nesting in a whole request, as `serde_json` allows them. Deeper documents can be given as text.
pub const MAX_REQUEST_DEPTH: usize = 127;

/// Reads the JSON text of a request.
pub fn parse_request(json: &str) -> Result<Value, Failure> {
    serde_json::from_str(json).map_err(|error| {
        let cause = error.to_string();
        if cause.starts_with("recursion limit") {
            let message =
                format!("an argument is nested deeper than the limit of {MAX_REQUEST_DEPTH} levels");
            return Error::new(Code::LimitExceeded, message).into();
        }
        Error::new(Code::InvalidArgument, format!("an argument is not JSON data: {cause}")).into()
    })
}

pub(super) fn decode<T: DeserializeOwned>(request: Value) -> Result<T, Failure> {
    T::deserialize(Reader(request)).map_err(invalid)
}

fn invalid(Mistake { place, cause }: Mistake) -> Failure {
    let place = if place.is_empty() {
        "the request".to_owned()
    } else {
        format!("`{}`", place.strip_prefix('.').unwrap_or(&place).replace(char::is_control, " "))
    };
    let code = if cause.contains("` is not a path: ") { Code::InvalidPath } else { Code::InvalidArgument };
    let shows_value = ["invalid ", "unknown "].iter().any(|start| cause.starts_with(start));
    let message = match cause.rsplit_once(", expected ") {
        Some((_, known)) if cause.starts_with("unknown field") => {
            format!("{place} is unknown: expected {known}")
        }
        Some((_, expected)) if shows_value => format!("{place} must be {}", in_plain_words(expected)),
        None if shows_value => format!("{place} is not allowed"),
        _ => format!("{place} is wrong: {cause}"),
    };
    Error::new(code, message).into()
}

fn in_plain_words(expected: &str) -> &str {
    match expected {
        "usize" | "u32" | "u64" => "a whole number, not below zero",
        "f64" => "a number",
        "a sequence" => "a list",
        _ if expected.starts_with("struct ") => "a map",
        _ => expected,
    }
}
