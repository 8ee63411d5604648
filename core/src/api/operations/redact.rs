//! Masking.

use serde_json::Value;

use crate::api::{Context, Failure};
use crate::bytes::Bytes;
use crate::path::PathRule;
use crate::redact::Redactor;

requests! {
    /// What to mask.
    struct RedactRequest {
        /// An object, a List or a list of objects.
        object: Value,
        /// Fields to mask besides the values of Secrets.
        #[serde(default)]
        paths: Vec<PathRule>,
        /// Writes keyed hashes instead of masks, so that equal values can be recognised.
        #[serde(default)]
        key: Option<Bytes>,
    }

    /// What to remove, and from where.
    struct ScrubRequest {
        /// Free text, such as a server's error.
        text: String,
        /// The objects whose sensitive values are removed.
        objects: Vec<Value>,
        /// Fields that are sensitive besides the values of Secrets.
        #[serde(default)]
        paths: Vec<PathRule>,
    }
}

pub(in crate::api) fn redact(request: RedactRequest, _: &Context) -> Result<Value, Failure> {
    let mut redactor = Redactor::new(&request.paths);
    if let Some(key) = request.key {
        redactor = redactor.hashing(&key.0)?;
    }
    Ok(redactor.redact(&request.object))
}

pub(in crate::api) fn scrub(request: ScrubRequest, _: &Context) -> Result<String, Failure> {
    Ok(Redactor::new(&request.paths).scrub(&request.text, &request.objects.iter().collect::<Vec<_>>()))
}
