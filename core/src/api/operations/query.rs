//! JSONPath queries.

use serde_json::Value;

use crate::api::{Context, Failure};
use crate::diagnostic::{Code, Error};
use crate::query::Query;

requests! {
    /// What to ask, and of what.
    struct QueryRequest {
        /// An object, or a list of objects.
        object: Value,
        /// JSONPath.
        query: String,
    }
}

impl QueryRequest {
    fn parse(&self) -> Result<Query, Error> {
        if self.object.is_string() {
            let error =
                Error::new(Code::InvalidArgument, "`object` must be an object or a list, and is text");
            return Err(error.with_help("load the text first"));
        }
        self.query.parse()
    }
}

pub(in crate::api) fn all(request: QueryRequest, _: &Context) -> Result<Vec<Value>, Failure> {
    Ok(request.parse()?.all(&request.object)?.into_iter().cloned().collect())
}

pub(in crate::api) fn first(request: QueryRequest, _: &Context) -> Result<Value, Failure> {
    Ok(request.parse()?.first(&request.object)?.cloned().unwrap_or_default())
}

pub(in crate::api) fn only(request: QueryRequest, _: &Context) -> Result<Value, Failure> {
    Ok(request.parse()?.only(&request.object)?.clone())
}
