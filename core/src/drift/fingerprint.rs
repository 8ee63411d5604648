//! Hashes of the live values at the paths that a manifest sets.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::canonical::framed;
use super::compare::{Comparison, Purpose};
use super::guessable::{holds_secret, is_secret};
use super::pairing::{caveats, pair};
use super::prepare::Prepared;
use super::terraform::terraform_fields;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::gostd::hex::hex;
use crate::manifest::{Manifest, ObjectId};
use crate::path::PathRule;
use crate::schema::{LackingSchemas, Schemas};

/// A way to compute fingerprints. Each one stays as it is in later releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum FingerprintFormat {
    /// `v1:` and 64 hex digits, by the rules of [`diff`](super::diff()).
    #[default]
    V1,
    /// The `yaml_incluster` value of the Terraform kubectl provider: 64 hex digits.
    Terraform,
}

impl FingerprintFormat {
    /// The format of a stored fingerprint, with which to compute one that can be compared with it.
    pub fn of(fingerprint: &str) -> Result<Self, Error> {
        let (format, digest) =
            fingerprint.strip_prefix("v1:").map_or((Self::Terraform, fingerprint), |rest| (Self::V1, rest));
        if digest.len() == 64 && digest.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')) {
            return Ok(format);
        }
        Err(Error::new(Code::InvalidFingerprint, "a fingerprint is 64 hex digits, after `v1:` or alone"))
    }
}

/// How to compute a fingerprint. Two fingerprints only compare if these and the schemas were the same.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FingerprintOptions {
    /// The format, by default the newest.
    pub format: FingerprintFormat,
    /// Fields that are left out.
    pub ignore: Vec<PathRule>,
    /// Makes the hash an HMAC, so that a short secret cannot be guessed from it.
    #[serde(deserialize_with = "crate::gostd::base64::deserialize_optional")]
    #[cfg_attr(feature = "describe", schemars(with = "Option<crate::gostd::base64::Bytes>"))]
    pub key: Option<Vec<u8>>,
    /// Hashes a Secret even with no key.
    pub unkeyed: bool,
}

impl fmt::Debug for FingerprintOptions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("FingerprintOptions")
            .field("format", &self.format)
            .field("ignore", &self.ignore)
            .field("key", &self.key.as_ref().map(|_| crate::redact::MASK))
            .field("unkeyed", &self.unkeyed)
            .finish()
    }
}

/// The fingerprints of many objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FingerprintReport {
    /// One row for each manifest, in input order.
    pub resources: Vec<ResourceFingerprint>,
    /// Findings that belong to no object.
    #[serde(default)]
    pub notes: Vec<Diagnostic>,
}

/// The fingerprint of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ResourceFingerprint {
    /// The manifest.
    #[serde(flatten)]
    pub id: ObjectId,
    /// `None` when live objects were given and this one is not among them, or when it is a Secret that needs a key.
    pub fingerprint: Option<String>,
    /// The error of a Secret that needs a key, and warnings and notes on how the object was matched and compared.
    pub diagnostics: Vec<Diagnostic>,
}

/// Hashes the live values at the paths that `desired` sets.
///
/// In our own format the result equals `fingerprint(desired, desired, ..)` exactly when the diff is empty,
/// by the built-in kinds of Kubernetes 1.34 at the latest.
/// It fails for an empty key, a key with the Terraform format, and a Secret with neither a key nor `unkeyed`.
///
/// ```
/// use kmanifest::drift::fingerprint;
/// use serde_json::json;
///
/// let map = |data| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data});
/// let desired = map(json!({"mode": "fast"}));
/// let of = |live| fingerprint(&desired, &live, &Default::default(), &Default::default());
/// assert_eq!(of(map(json!({"mode": "fast", "added": "1"})))?, of(desired.clone())?);
/// assert_ne!(of(map(json!({"mode": "slow"})))?, of(desired.clone())?);
/// # Ok::<(), kmanifest::Error>(())
/// ```
pub fn fingerprint(
    desired: &Value,
    live: &Value,
    schemas: &Schemas,
    options: &FingerprintOptions,
) -> Result<String, Error> {
    let hasher = Fingerprinter::new(schemas, options)?;
    hasher.check_key(desired, live)?;
    Ok(hasher.hash(desired, live))
}

/// The [`fingerprint`] of each manifest with its live object or, without live objects, with itself.
///
/// With neither a key nor `unkeyed`, the row of a Secret has an error and no fingerprint.
pub fn fingerprints(
    desired: &[Manifest],
    live: Option<&[Manifest]>,
    schemas: &Schemas,
    options: &FingerprintOptions,
) -> Result<FingerprintReport, Error> {
    let hasher = Fingerprinter::new(schemas, options)?;
    let mut resources: Vec<_> = match live {
        None => desired.iter().map(|manifest| hasher.of(&manifest.unpacked())).collect(),
        Some(live) => (desired.iter().zip(pair(desired, live, schemas)))
            .map(|(manifest, found)| {
                let live = found.live.and_then(|index| live.get(index)).map(|it| it.lazy_object().peek());
                hasher.row(&manifest.unpacked(), live.as_deref(), found.diagnostics)
            })
            .collect(),
    };
    let mut notes = FingerprintNotes::default();
    resources.iter_mut().for_each(|row| notes.take_from(row));
    Ok(FingerprintReport { resources, notes: notes.finish() })
}

/// Gathers the notes that many rows have in common.
#[doc(hidden)]
#[derive(Default)]
pub struct FingerprintNotes(LackingSchemas);

impl FingerprintNotes {
    /// Takes those notes out of a row.
    pub fn take_from(&mut self, ResourceFingerprint { id, diagnostics, .. }: &mut ResourceFingerprint) {
        self.0.take_from(diagnostics, id.api_version.as_deref(), id.kind.as_deref());
    }

    /// The notes of the report.
    pub fn finish(self) -> Vec<Diagnostic> {
        self.0.compared_by_position().into_iter().collect()
    }
}

/// Makes the rows of [`fingerprints`] one at a time, on any thread.
#[doc(hidden)]
pub struct Fingerprinter<'a> {
    schemas: Schemas,
    options: &'a FingerprintOptions,
    mac: Option<Hmac<Sha256>>,
}

impl<'a> Fingerprinter<'a> {
    /// It fails for an empty key, and for a key with the Terraform format.
    pub fn new(schemas: &Schemas, options: &'a FingerprintOptions) -> Result<Self, Error> {
        let refuse = |message| Error::new(Code::InvalidArgument, message);
        let mac = match (options.key.as_deref(), options.format) {
            (None, _) => None,
            (Some(_), FingerprintFormat::Terraform) => {
                return Err(refuse("a Terraform fingerprint takes no key"));
            }
            (Some([]), _) => return Err(refuse("the key is empty")),
            (Some(key), _) => Some(Hmac::new_from_slice(key).map_err(|_| refuse("the key cannot be used"))?),
        };
        Ok(Self { schemas: schemas.for_fingerprints(), options, mac })
    }

    /// The row of a manifest that is hashed with itself.
    pub fn of(&self, manifest: &Manifest) -> ResourceFingerprint {
        self.row(manifest, Some(manifest.object()), Vec::new())
    }

    fn row(
        &self,
        manifest: &Manifest,
        live: Option<&Value>,
        mut diagnostics: Vec<Diagnostic>,
    ) -> ResourceFingerprint {
        if let Err(error) = self.check_key(manifest.object(), live.unwrap_or(manifest.object())) {
            diagnostics.push(manifest.place(error.into()));
            return ResourceFingerprint { id: manifest.id(), fingerprint: None, diagnostics };
        }
        if let Some(live) = live.filter(|_| self.options.format != FingerprintFormat::Terraform) {
            diagnostics.extend(caveats(manifest, live, &self.schemas));
        }
        let fingerprint = live.map(|live| self.hash(manifest.object(), live));
        ResourceFingerprint { id: manifest.id(), fingerprint, diagnostics }
    }

    fn check_key(&self, desired: &Value, live: &Value) -> Result<(), Error> {
        let is_allowed = self.mac.is_some() || self.options.unkeyed;
        if is_allowed || !(is_secret(live) || holds_secret(desired, &self.options.ignore)) {
            return Ok(());
        }
        let help = match self.options.format {
            FingerprintFormat::V1 => {
                "give a key with `--key-file`, or accept that with `--unkeyed`; the libraries take `key` and `unkeyed`"
            }
            FingerprintFormat::Terraform => {
                "the Terraform format takes no key; accept that with `--unkeyed`, which is `unkeyed` in the libraries"
            }
        };
        let id = ObjectId::of(desired);
        let message = format!("a plain fingerprint of {id} would let others guess a Secret's values");
        Err(Error::new(Code::UnkeyedSecret, message).with_help(help))
    }

    fn hash(&self, desired: &Value, live: &Value) -> String {
        let ignore = &self.options.ignore;
        match self.options.format {
            FingerprintFormat::Terraform => self.digest(&terraform_fields(desired, live, ignore)),
            FingerprintFormat::V1 => {
                let objects = Prepared::new(desired, live, &self.schemas);
                let mut records =
                    Comparison::of(&objects, &self.schemas, ignore, Purpose::Fingerprint).records;
                records.sort_unstable();
                let text = records.iter().fold("v1".to_owned(), |text, record| framed(text, record));
                format!("v1:{}", self.digest(&text))
            }
        }
    }

    fn digest(&self, text: &str) -> String {
        let digest = match self.mac.clone() {
            Some(mac) => mac.chain_update(text).finalize().into_bytes(),
            None => Sha256::digest(text),
        };
        hex(&digest)
    }
}
