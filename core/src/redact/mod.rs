//! Masks Secret values, and any other paths, in objects, free text and source snippets.
//!
//! ```
//! use kmanifest::redact::Redactor;
//! use serde_json::json;
//!
//! let secret = json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"password": "hunter2"}});
//! let redactor = Redactor::default();
//! assert_eq!(redactor.redact(&secret)["stringData"], json!({"password": "*******"}));
//! assert_eq!(redactor.scrub("refused aHVudGVyMg==", &[&secret]), "refused *******");
//! ```

mod scrub;
mod sensitive;
mod snippet;

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;

use crate::diagnostic::{Code, Error};
use crate::path::{Path, PathRule};

pub(crate) use scrub::scrub;
#[cfg(feature = "render")]
pub(crate) use scrub::scrubber;
pub(crate) use sensitive::Sensitive;
pub use snippet::{Snippet, Snippets};

/// What stands in for a masked value.
pub const MASK: &str = "*******";

/// Enough to tell values apart, and short enough to read.
const HASH_BYTES: usize = 12;

/// Knows what is sensitive: always a Secret's values and their last-applied copy, and a caller's paths.
#[derive(Clone, Default)]
pub struct Redactor {
    rules: Vec<PathRule>,
    hasher: Option<Hmac<Sha256>>,
}

impl Redactor {
    /// Masks what `paths` match, as well as Secrets.
    pub fn new(paths: &[PathRule]) -> Self {
        Self { rules: paths.to_vec(), hasher: None }
    }

    /// Writes a truncated HMAC-SHA-256 instead of the mask, so that equal values can be recognised.
    pub fn hashing(self, key: &[u8]) -> Result<Self, Error> {
        match Hmac::new_from_slice(key) {
            Ok(hasher) if !key.is_empty() => Ok(Self { hasher: Some(hasher), ..self }),
            _ => Err(Error::new(Code::InvalidArgument, "the hash key is empty")
                .with_help("without a secret key, short values can be guessed from their hashes")),
        }
    }

    /// A copy of an object, a List or an array of objects that is safe to show.
    pub fn redact(&self, object: &Value) -> Value {
        self.sensitive(object).mask(&Path::root(), object)
    }

    /// Removes the sensitive values of `objects`, plain and base64, from text such as a server's error.
    pub fn scrub(&self, text: &str, objects: &[&Value]) -> String {
        scrub(text, objects.iter().flat_map(|object| self.sensitive(object).secrets(object)))
    }

    /// Whether objects of this one's kind may have sensitive values, be there none in this one.
    #[cfg(feature = "cluster")]
    pub(crate) fn concerns(&self, object: &Value) -> bool {
        let has_rule = self.rules.iter().any(|rule| rule.path_for(object).is_some());
        object["kind"] == "Secret" || has_rule || !self.sensitive(object).is_empty()
    }

    pub(crate) fn sensitive(&self, object: &Value) -> Sensitive<'_> {
        Sensitive::find(self, object)
    }

    fn stand_in(&self, secret: &[u8]) -> String {
        let Some(hasher) = &self.hasher else { return MASK.to_owned() };
        let digest = hasher.clone().chain_update(secret).finalize().into_bytes();
        let hex: String = digest.iter().take(HASH_BYTES).map(|byte| format!("{byte:02x}")).collect();
        format!("hmac-sha256:{hex}")
    }
}

/// Leaves the key out.
impl fmt::Debug for Redactor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Redactor").field("rules", &self.rules).finish_non_exhaustive()
    }
}
