//! One request, with its retries and its deadline.

use std::time::Duration;

use serde_json::Value;

use super::url::Url;
use super::{Client, failure, warnings};
use crate::cluster::transport::{Request, Response, TransportError, TransportErrorKind};
use crate::cluster::{Event, seconds};
use crate::diagnostic::{Code, Diagnostic, Error};

/// A failure with a larger body is told by its status alone.
const MOST_FAILURE_BYTES: usize = 8 << 20;

pub(super) struct Call<'a> {
    pub(super) request: Request,
    /// Whether it does no harm if the server acts on it twice.
    pub(super) is_repeatable: bool,
    /// The object whose secrets the server's words must not show.
    pub(super) sent: Option<&'a Value>,
}

impl<'a> Call<'a> {
    pub(super) fn raw(request: Request, sent: Option<&'a Value>) -> Self {
        Self { is_repeatable: matches!(request.method.as_str(), "GET" | "HEAD"), request, sent }
    }

    pub(super) fn get(url: Url) -> Self {
        Self { request: Request::new("GET", url), is_repeatable: true, sent: None }
    }
}

/// A whole, successful answer.
pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) headers: Vec<(String, String)>,
    pub(super) body: Vec<u8>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Reply {
    /// The body, which is a JSON object in every answer of an API server.
    pub(super) fn object(&self) -> Result<Value, Error> {
        let body = serde_json::from_slice(&self.body).map_err(|error| failure::of_json(&error))?;
        Some(body).filter(Value::is_object).ok_or_else(failure::foreign_reply)
    }
}

/// One failed attempt.
struct Setback {
    error: Error,
    may_retry: bool,
    asked_delay: Option<Duration>,
}

impl Client {
    pub(super) async fn read(&self, url: Url) -> Result<Value, Error> {
        self.read_reply(url).await?.object()
    }

    pub(super) async fn read_reply(&self, url: Url) -> Result<Reply, Error> {
        self.call_and_warn(Call::get(url)).await
    }

    /// For a call whose answer has no place for warnings, which go to the observer.
    pub(super) async fn call_and_warn(&self, call: Call<'_>) -> Result<Reply, Error> {
        let mut reply = self.call(call).await?;
        self.pass_on(std::mem::take(&mut reply.warnings));
        Ok(reply)
    }

    fn pass_on(&self, warnings: Vec<Diagnostic>) {
        warnings.into_iter().for_each(|warning| self.tell(|| Event::Warned(Box::new(warning))));
    }

    pub(super) async fn call(&self, call: Call<'_>) -> Result<Reply, Error> {
        let attempt = || async {
            let (mut response, warnings) = self.attempt(&call).await?;
            let limit = self.options.max_reply_bytes;
            let body = self.turns.collect(&mut response.body, limit).await;
            let body = body.map_err(|error| self.broken(&call, &error))?.ok_or_else(|| Setback {
                error: failure::too_large(limit),
                may_retry: false,
                asked_delay: None,
            })?;
            Ok(Reply { status: response.status, headers: response.headers, body, warnings })
        };
        self.persist(&call, attempt).await
    }

    /// Leaves the body to the caller, with no deadline on it.
    pub(super) async fn open(&self, call: Call<'_>) -> Result<Response, Error> {
        let (response, warnings) = self.persist(&call, || self.attempt(&call)).await?;
        self.pass_on(warnings);
        Ok(response)
    }

    async fn persist<T, Attempt>(&self, call: &Call<'_>, attempt: impl Fn() -> Attempt) -> Result<T, Error>
    where
        Attempt: Future<Output = Result<T, Setback>>,
    {
        let (retry, timeout) = (&self.options.retry, self.options.timeout);
        let deadline = self.now().saturating_add(timeout);
        let mut failures = 0;
        loop {
            let setback = match self.within(deadline.saturating_sub(self.now()), attempt()).await {
                Some(Ok(answer)) => return Ok(answer),
                Some(Err(setback)) => setback,
                None => {
                    let message = format!("the server did not answer within {}", seconds::spell(timeout));
                    return Err(in_doubt(call, Error::new(Code::Timeout, message)));
                }
            };
            let delay = setback.asked_delay.unwrap_or_else(|| retry.delay(failures, self.now()));
            if !setback.may_retry || failures >= retry.count || self.now().saturating_add(delay) >= deadline {
                return Err(setback.error);
            }
            self.tell(|| Event::Retrying { cause: Box::new(setback.error.into()), delay });
            self.sleep(delay).await;
            failures += 1;
        }
    }

    async fn attempt(&self, call: &Call<'_>) -> Result<(Response, Vec<Diagnostic>), Setback> {
        let (mut request, identity) = (call.request.clone(), self.options.impersonation());
        let identity = identity.map_err(|error| Setback { error, may_retry: false, asked_delay: None })?;
        request.headers.retain(|(name, _)| identity.is_empty() || !name.starts_with("impersonate-"));
        request.headers.extend(identity);
        let sent = self.transport.send(request).await;
        let mut response = sent.map_err(|error| self.broken(call, &error))?;
        let (Request { method, path, .. }, status) = (&call.request, response.status);
        self.tell(|| Event::Answered { method: method.clone(), path: path.clone(), status });
        let censor = failure::Censor { redactor: self.redactor(), sent: call.sent };
        let warnings = warnings::of(&response, &censor);
        if (200..300).contains(&status) {
            return match warnings.first().filter(|_| self.options.fatal_warnings) {
                Some(first) => {
                    let error = Error::new(Code::ServerWarning, &first.message);
                    Err(Setback { error, may_retry: false, asked_delay: None })
                }
                None => Ok((response, warnings)),
            };
        }
        self.pass_on(warnings);
        let asked_delay =
            response.header_values("retry-after").find_map(|seconds| seconds.trim().parse().ok());
        let body = self.turns.collect(&mut response.body, MOST_FAILURE_BYTES).await;
        let body = body.ok().flatten().unwrap_or_default();
        let error = failure::of_status(status, &serde_json::from_slice(&body).unwrap_or_default(), &censor);
        // The server turns a request away with 429 before it looks at it.
        let is_safe = call.is_repeatable || status == 429;
        let may_retry =
            is_safe && self.options.retry.statuses.contains(&status) && error.code() != Code::Rejected;
        let error = if error.code() == Code::ServerError { in_doubt(call, error) } else { error };
        Err(Setback { error, may_retry, asked_delay: asked_delay.map(Duration::from_secs) })
    }

    fn broken(&self, call: &Call, cause: &TransportError) -> Setback {
        let error = failure::of_transport(cause);
        let (is_safe, error) = match cause.kind {
            TransportErrorKind::NotSent => (true, error),
            TransportErrorKind::Broken => (call.is_repeatable, in_doubt(call, error)),
            TransportErrorKind::Credentials | TransportErrorKind::Permanent => (false, error),
        };
        Setback { error, may_retry: is_safe && self.options.retry.connection_errors, asked_delay: None }
    }
}

fn in_doubt(call: &Call, error: Error) -> Error {
    match call.is_repeatable {
        true => error,
        false => error.with_help("the server may have carried the request out, so look before you repeat it"),
    }
}
