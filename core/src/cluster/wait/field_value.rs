//! A wait for a value at a path, as `kubectl wait --for jsonpath` does.

use std::collections::HashSet;
use std::ptr;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::until::Progress;
use crate::diagnostic::{Code, Error, quote};
use crate::path::Path;
use crate::query::{Query, has_braces, printed, split_at_equals};

/// A value to wait for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FieldValue {
    /// JSONPath, as in `$.status.replicas` or kubectl's `{.status.replicas}`, or one of our paths.
    pub path: String,
    /// What each match must be; a string also stands for the number or boolean that it spells. `None` takes any.
    pub value: Option<Value>,
}

impl FieldValue {
    /// Waits until there is a value at `path`, and it is `value`.
    pub fn new(path: &str, value: Option<Value>) -> Self {
        Self { path: path.to_owned(), value }
    }

    pub(super) fn check_syntax(&self) -> Result<(), Error> {
        self.selector().map(drop)
    }

    fn selector(&self) -> Result<Selector, Error> {
        let text = self.path.trim();
        // As kubectl's `RelaxedJSONPathExpression`, for what only its dialect has, such as `[]` and `[?(.a=="b")]`.
        let relaxed = || format!("{{{text}}}").parse::<Query>().ok().filter(|_| text.contains('['));
        let is_ours = !text.contains("[?") && text.parse::<Path>().is_ok();
        let or_relaxed = |error| relaxed().filter(|_| !is_ours && !has_braces(text)).ok_or(error);
        match text.parse::<Query>().or_else(or_relaxed) {
            Ok(query) if query.is_template() || text == "{}" => {
                let message = format!("a wait takes one path, and {} is not one", quote(text));
                Err(Error::new(Code::InvalidQuery, message).with_help("write it like `{.status.phase}`"))
            }
            Ok(query) => Ok(Selector::Query(query)),
            // As one of our paths, a broken filter would be a test of a field that no item has.
            Err(error) if has_braces(text) || text.contains("[?") => Err(error),
            Err(_) => text.parse().map(Selector::Path).map_err(|_| {
                Error::new(Code::InvalidPath, format!("{} is neither JSONPath nor a path", quote(text)))
            }),
        }
    }

    fn select<'a>(&self, object: &'a Value) -> Result<Vec<&'a Value>, Error> {
        let mut found = match self.selector()? {
            Selector::Query(query) => query.all(object)?,
            Selector::Path(path) => {
                path.select(object).iter().filter_map(|place| place.get(object)).collect()
            }
        };
        found.retain(|value| !value.is_null());
        Ok(found)
    }

    pub(super) fn judge(&self, object: &Value) -> Progress {
        let found = match self.select(object) {
            Ok(found) if found.is_empty() => {
                return Progress::Pending(format!("there is nothing at {}", quote(&self.path)));
            }
            Ok(found) => found,
            // A list that is too short may yet grow.
            Err(error) => return Progress::Pending(format!("{} fails: {error}", quote(&self.path))),
        };
        match found.into_iter().find(|value| !self.accepts(value)) {
            // Only a status is sure to hold no secret.
            Some(other) if is_any_in_status(&[other], object) => {
                Progress::Pending(format!("{} is {}", quote(&self.path), quote(&spelt(other))))
            }
            Some(_) => Progress::Pending(format!("{} has another value", quote(&self.path))),
            None => Progress::Done,
        }
    }

    fn accepts(&self, found: &Value) -> bool {
        self.value.as_ref().map(spelt).is_none_or(|wanted| {
            // Also as kubectl's `compareResults`.
            spelt(found) == wanted || (self.is_kubectls() && printed([found]).trim() == wanted.trim())
        })
    }

    /// Whether `kubectl wait` takes the path.
    fn is_kubectls(&self) -> bool {
        has_braces(&self.path) || self.path.trim_start().starts_with('.')
    }

    pub(super) fn is_about_status(&self, object: &Value) -> bool {
        self.select(object).is_ok_and(|found| is_any_in_status(&found, object))
    }
}

/// Reads `PATH` or `PATH=VALUE` as kubectl's `processJSONPathInput`, but takes a lone `=` in a filter or the value too.
impl FromStr for FieldValue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((path, written)) = split_at_equals(text) else { return Ok(Self::new(text, None)) };
        let refuse = |message| Err(Error::new(Code::InvalidArgument, message));
        match written.trim_matches(['\'', '"']) {
            "" => refuse("expected a value after `=`; leave the `=` out to wait for any value"),
            _ if written.starts_with('=') => refuse("expected one `=` between the path and the value"),
            value => Ok(Self::new(path, Some(value.into()))),
        }
    }
}

enum Selector {
    Query(Query),
    Path(Path),
}

fn spelt(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Goes by address, since the text of a query does not say where its matches lie.
fn is_any_in_status(found: &[&Value], object: &Value) -> bool {
    let addresses: HashSet<_> = found.iter().copied().map(ptr::from_ref).collect();
    let mut pending = Vec::from_iter(object.get("status"));
    while let Some(value) = pending.pop() {
        if addresses.contains(&ptr::from_ref(value)) {
            return true;
        }
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|map| map.values()));
    }
    false
}
