//! Masking.

use serde_json::Value;

use crate::api::{Context, Failure};
use crate::gostd::base64::Bytes;
use crate::path::PathRule;
use crate::redact::{Redaction, Redactor};

requests! {
    /// What to mask.
    struct RedactRequest {
        /// An object, a List or a list of objects.
        object: Value,
        /// Fields to mask besides credentials and the values of Secrets.
        #[serde(default)]
        paths: Vec<PathRule>,
        /// Writes keyed hashes instead of masks, so that equal values can be recognised.
        #[serde(default)]
        key: Option<Bytes>,
        /// Fields that are not masked.
        #[serde(default)]
        visible: Vec<PathRule>,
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

impl RedactRequest {
    fn redactor(&self) -> Result<Redactor, Failure> {
        let redactor = Redactor::new(&self.paths).showing(&self.visible);
        Ok(match &self.key {
            Some(key) => redactor.hashing(&key.0)?,
            None => redactor,
        })
    }
}

pub(in crate::api) fn redact(request: RedactRequest, _: &Context) -> Result<Value, Failure> {
    Ok(request.redactor()?.redact(&request.object))
}

pub(in crate::api) fn redact_report(request: RedactRequest, _: &Context) -> Result<Redaction, Failure> {
    let objects = request.object.as_array().map_or(std::slice::from_ref(&request.object), Vec::as_slice);
    Ok(request.redactor()?.report(&objects.iter().collect::<Vec<_>>()))
}

pub(in crate::api) fn scrub(request: ScrubRequest, _: &Context) -> Result<String, Failure> {
    Ok(Redactor::new(&request.paths).scrub(&request.text, &request.objects.iter().collect::<Vec<_>>()))
}
