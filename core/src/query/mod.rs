//! JSONPath queries, as RFC 9535 defines them and as kubectl spells them.
//!
//! ```
//! use kmanifest::query::Query;
//! use serde_json::json;
//!
//! let pod = json!({"spec": {"containers": [{"name": "web", "image": "shop:2"}, {"name": "log"}]}});
//! let query: Query = "$.spec.containers[?@.name == 'web'].image".parse()?;
//! assert_eq!(query.only(&pod)?, "shop:2");
//! # Ok::<(), kmanifest::Error>(())
//! ```

mod cost;
mod spelling;

use std::str::FromStr;

use serde_json::Value;
use serde_json_path::JsonPath;

use crate::diagnostic::{Code, Error, quote};
use cost::Cost;

/// A parsed query. Running one fails only if it could take too long on that value.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    path: JsonPath,
    cost: Cost,
}

impl Query {
    /// Every match, in the order of the document.
    pub fn all<'a>(&self, value: &'a Value) -> Result<Vec<&'a Value>, Error> {
        self.cost.check(value)?;
        Ok(self.path.query(value).all())
    }

    /// The first match, if there is one.
    pub fn first<'a>(&self, value: &'a Value) -> Result<Option<&'a Value>, Error> {
        Ok(self.all(value)?.first().copied())
    }

    /// The one match. None, or several, is an error with [`Code::NotOneMatch`].
    pub fn only<'a>(&self, value: &'a Value) -> Result<&'a Value, Error> {
        self.only_among([value])
    }

    /// The one match in all of `values` together.
    pub fn only_among<'a>(&self, values: impl IntoIterator<Item = &'a Value>) -> Result<&'a Value, Error> {
        let matches =
            values.into_iter().map(|value| self.all(value)).collect::<Result<Vec<_>, _>>()?.concat();
        match matches[..] {
            [only] => Ok(only),
            _ => {
                let message = format!("expected one match of {}, found {}", quote(&self.text), matches.len());
                Err(Error::new(Code::NotOneMatch, message))
            }
        }
    }

    /// Takes the syntax of the RFC alone.
    pub(crate) fn standard(text: &str) -> Result<Self, Error> {
        let cost = Cost::of(text)?;
        // The parser panics if the text ends in a string's `\u` escape.
        let parsed = match spelling::has_open_string(text) {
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
        Ok(Self { text: text.to_owned(), path, cost })
    }
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let rooted = spelling::rooted(text);
        Self::standard(&rooted)
            .or_else(|error| Self::standard(&spelling::quote_names(&rooted)).or(Err(error)))
    }
}
