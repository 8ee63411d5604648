//! JSONPath as RFC 9535 defines it.

use serde_json::Value;
use serde_json_path::JsonPath;

use super::cost::Cost;
use super::shorthand;
use crate::diagnostic::{Code, Error, quote};

#[derive(Clone, Debug)]
pub(super) struct Standard {
    path: JsonPath,
    cost: Cost,
}

impl Standard {
    /// Takes names in [`shorthand`] too.
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_strictly(text)
            .or_else(|error| Self::parse_strictly(&shorthand::quote_names(text)).or(Err(error)))
    }

    pub(super) fn matches<'v>(&self, value: &'v Value) -> Result<Vec<&'v Value>, Error> {
        self.cost.check(value)?;
        Ok(self.path.query(value).all())
    }

    fn parse_strictly(text: &str) -> Result<Self, Error> {
        let cost = Cost::of(text)?;
        // The parser panics if the text ends in a string's `\u` escape.
        let parsed = match shorthand::has_open_string(text) {
            true => Err(text.len()),
            false => JsonPath::parse(text).map_err(|error| error.position()),
        };
        let path = parsed.map_err(|position| {
            let rest = text.get(position..).filter(|rest| !rest.is_empty());
            let place = rest
                .map_or("it ends too early".to_owned(), |rest| format!("it goes wrong at {}", quote(rest)));
            Error::new(Code::InvalidQuery, format!("{} is not JSONPath: {place}", quote(text)))
                .with_help("write it like `$.spec.containers[?@.name == 'web'].image`")
        })?;
        Ok(Self { path, cost })
    }
}
