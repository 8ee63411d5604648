//! What the steps of a Composition call.

use super::protocol::{FunctionRequest, FunctionResponse};
use crate::cluster::{BoxFuture, MaybeSend, MaybeSync};
use crate::diagnostic::Error;

/// A composition function. A closure from a request to a response is one.
pub trait Function: MaybeSend + MaybeSync {
    /// An error says that the function could not be called. Its own failures are fatal results.
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> BoxFuture<'a, Result<FunctionResponse, Error>>;
}

impl<F: Fn(&FunctionRequest) -> FunctionResponse + MaybeSend + MaybeSync> Function for F {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> BoxFuture<'a, Result<FunctionResponse, Error>> {
        Box::pin(async move { Ok(self(request)) })
    }
}
