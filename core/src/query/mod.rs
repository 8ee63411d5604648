//! JSONPath queries, as RFC 9535 defines them or, in braces, as kubectl does.
//!
//! ```
//! use kmanifest::query::Query;
//! use serde_json::json;
//!
//! let pod = json!({"spec": {"containers": [{"name": "web", "image": "shop:2"}, {"name": "log"}]}});
//! let query: Query = "$.spec.containers[?@.name == 'web'].image".parse()?;
//! assert_eq!(query.only(&pod)?, "shop:2");
//!
//! let template: Query = "{range .spec.containers[*]}{.name};{end}".parse()?;
//! assert_eq!(template.print(&pod)?, "web;log;");
//! # Ok::<(), kmanifest::Error>(())
//! ```

mod cost;
mod kubectl;
mod outline;
mod shorthand;
mod standard;

use std::str::FromStr;

use serde_json::Value;

use crate::diagnostic::{Code, Error, quote};
use kubectl::Template;
use standard::Standard;
#[cfg(feature = "cluster")]
pub(crate) use {
    kubectl::printed,
    outline::{has_braces, split_at_equals},
};

/// A parsed query. Running one fails if it would take too long on that value and, in braces, where kubectl fails.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    dialect: Dialect,
}

#[derive(Clone, Debug)]
enum Dialect {
    Standard(Standard),
    Kubectl(Template),
}

impl Query {
    /// Every match, in order. The text of a template is no match.
    pub fn all<'a>(&self, value: &'a Value) -> Result<Vec<&'a Value>, Error> {
        match &self.dialect {
            Dialect::Standard(path) => path.matches(value),
            Dialect::Kubectl(template) => template.matches(value),
        }
    }

    /// The first match, if there is one.
    pub fn first<'a>(&self, value: &'a Value) -> Result<Option<&'a Value>, Error> {
        Ok(self.all(value)?.first().copied())
    }

    /// The one match. None, or several, is an error with [`Code::NotOneMatch`].
    pub fn only<'a>(&self, value: &'a Value) -> Result<&'a Value, Error> {
        let matches = self.all(value)?;
        self.expect_one(matches.len()).map(|()| matches[0])
    }

    /// The error of [`Query::only`] for this number of matches.
    #[doc(hidden)]
    pub fn expect_one(&self, matches: usize) -> Result<(), Error> {
        let message = || format!("expected one match of {}, found {matches}", quote(&self.text));
        if matches == 1 { Ok(()) } else { Err(Error::new(Code::NotOneMatch, message())) }
    }

    /// Whether it is more than one path: it has text of its own, a `range`, or several pairs of braces.
    pub fn is_template(&self) -> bool {
        matches!(&self.dialect, Dialect::Kubectl(template) if !template.is_one_path())
    }

    /// The text that `kubectl -o jsonpath` prints: the matches of a path with spaces between them, and a template's own text.
    pub fn print(&self, value: &Value) -> Result<String, Error> {
        match &self.dialect {
            Dialect::Standard(path) => path.matches(value).map(kubectl::printed),
            Dialect::Kubectl(template) => template.print(value),
        }
    }
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if outline::has_braces(text) {
            return Ok(Self { text: text.to_owned(), dialect: Dialect::Kubectl(Template::parse(text)?) });
        }
        let text = shorthand::rooted(text);
        Ok(Self { dialect: Dialect::Standard(Standard::parse(&text)?), text })
    }
}
