//! What a tool stores about one applied object. Format 1 must never change.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::projection::{self, ListKeys};
use crate::cluster::{ApplyOptions, ObjectRef};
use crate::diagnostic::{Code, Error};
use crate::drift::holds_secret;
use crate::gostd::hex::hex;
use crate::manifest::ObjectId;
use crate::object::Read;
use crate::path::PathRule;
use crate::redact::MASK;
use crate::schema::Schemas;

const FORMAT: u64 = 1;
const KEY_ID_DIGITS: usize = 8;

/// The identity of an applied object, and fingerprints of it. It holds none of its values. Store it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Record(Fields);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    format: u64,
    api_version: String,
    kind: String,
    namespace: Option<String>,
    name: String,
    uid: String,
    key_id: Option<String>,
    /// With `list_keys`, all that the fingerprints depend on, so that new rules or schemas leave them comparable.
    ignore: Vec<PathRule>,
    list_keys: ListKeys,
    manifest: String,
    /// Of the live values at the manifest's fields.
    live: String,
    /// Of the whole live object, for when that manifest is no longer at hand.
    object: String,
}

/// Makes the fingerprints of records HMACs, so that a short secret cannot be guessed from them.
#[derive(Clone, PartialEq, Eq)]
pub struct RecordKey(Vec<u8>);

impl RecordKey {
    /// Fails for an empty key.
    pub fn new(key: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let key = Some(key.into()).filter(|key| !key.is_empty());
        key.map(Self).ok_or_else(|| Error::new(Code::InvalidArgument, "the key is empty"))
    }

    fn id(&self) -> String {
        digest(Some(self), "key").chars().take(KEY_ID_DIGITS).collect()
    }
}

impl fmt::Debug for RecordKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("RecordKey").field(&MASK).finish()
    }
}

/// What a record's fingerprints say about a manifest and a live object.
pub(super) struct Likeness {
    pub(super) is_same_manifest: bool,
    pub(super) is_untouched: bool,
}

impl Record {
    /// The record of a manifest, and of the object that the server answered with when it was applied.
    /// Of the options, `ignore`, `record_key` and `unkeyed` count. A Secret needs one of the last two.
    pub fn new(
        manifest: &Value,
        live: &Value,
        schemas: &Schemas,
        options: &ApplyOptions,
    ) -> Result<Self, Error> {
        Self::check_key(manifest, options)?;
        Self::check_key(live, options)?;
        let ObjectRef { api_version, kind, namespace, name } = ObjectRef::of(live)?;
        let (uid, key) = (uid(live), options.record_key.as_ref());
        let ignore: Vec<_> =
            options.ignore.iter().filter(|it| it.path_for(live).is_some()).cloned().collect();
        let shape = projection::shape(manifest, &ignore);
        let list_keys = projection::list_keys(&shape, schemas.root(&api_version, &kind), schemas);
        Ok(Self(Fields {
            format: FORMAT,
            manifest: salted(key, uid, &projection::whole(manifest, &ignore)),
            live: salted(key, uid, &projection::at_fields(&shape, live, &list_keys)),
            object: salted(key, uid, &projection::whole(live, &ignore)),
            uid: uid.to_owned(),
            key_id: key.map(RecordKey::id),
            api_version,
            kind,
            namespace,
            name,
            ignore,
            list_keys,
        }))
    }

    /// Refuses a record from which the values of a Secret could be guessed.
    pub(in crate::cluster) fn check_key(object: &Value, options: &ApplyOptions) -> Result<(), Error> {
        let is_allowed = options.record_key.is_some() || options.unkeyed;
        if is_allowed || !holds_secret(&projection::shape(object, &options.ignore), &[]) {
            return Ok(());
        }
        let id = ObjectId::of(object);
        let message = format!("a record of {id} with no key would let others guess a Secret's values");
        Err(Error::new(Code::UnkeyedSecret, message).with_help(
            "give a key with `--key-file`, or accept that with `--unkeyed`; \
             the libraries take `record_key` or `recordKey`, and `unkeyed`",
        ))
    }

    /// The object that it is about.
    pub fn target(&self) -> ObjectRef {
        let Fields { api_version, kind, namespace, name, .. } = &self.0;
        ObjectRef { namespace: namespace.clone(), ..ObjectRef::new(api_version, kind, name) }
    }

    /// The object's `metadata.uid`. A delete that is guarded by it cannot take another object of the same name.
    pub fn uid(&self) -> &str {
        &self.0.uid
    }

    pub(super) fn is_of(&self, live: &Value) -> bool {
        uid(live) == self.uid()
    }

    /// The key to compare with: none if the record was made without one.
    pub(super) fn key<'k>(&self, given: Option<&'k RecordKey>) -> Result<Option<&'k RecordKey>, Error> {
        let message = match (&self.0.key_id, given) {
            (None, _) => return Ok(None),
            (Some(id), Some(key)) if *id == key.id() => return Ok(given),
            (Some(_), Some(_)) => "the record was made with another key",
            (Some(_), None) => "the record was made with a key, and none is given",
        };
        Err(Error::new(Code::InvalidArgument, message)
            .with_help("give its key, or apply again for a new record"))
    }

    pub(super) fn compare(&self, manifest: &Value, live: &Value, key: Option<&RecordKey>) -> Likeness {
        let Fields { uid, ignore, list_keys, .. } = &self.0;
        let is_same_manifest = self.0.manifest == salted(key, uid, &projection::whole(manifest, ignore));
        let (then, now) = match is_same_manifest {
            true => {
                (&self.0.live, projection::at_fields(&projection::shape(manifest, ignore), live, list_keys))
            }
            false => (&self.0.object, projection::whole(live, ignore)),
        };
        Likeness { is_same_manifest, is_untouched: *then == salted(key, uid, &now) }
    }
}

impl TryFrom<Value> for Record {
    type Error = Error;

    fn try_from(json: Value) -> Result<Self, Error> {
        let refuse = |message: &str| Error::new(Code::InvalidRecord, message);
        match json["format"].as_u64() {
            Some(FORMAT) => serde_json::from_value(json).map(Self).map_err(|_| {
                refuse("the record lacks a field, or has one of the wrong type")
                    .with_help("import the object again")
            }),
            Some(later) if later > FORMAT => {
                let message =
                    format!("the record is in format {later}, and this release reads up to {FORMAT}");
                Err(refuse(&message).with_help("upgrade kmanifest"))
            }
            _ => Err(refuse("a record is a map with a `format` of 1 or more")),
        }
    }
}

fn uid(live: &Value) -> &str {
    live["metadata"]["uid"].text()
}

/// The uid keeps equal secrets in two objects from having equal fingerprints.
fn salted(key: Option<&RecordKey>, uid: &str, text: &str) -> String {
    digest(key, &format!("{uid}\n{text}"))
}

fn digest(key: Option<&RecordKey>, text: &str) -> String {
    // An HMAC takes a key of any length.
    let digest = match key.and_then(|key| Hmac::<Sha256>::new_from_slice(&key.0).ok()) {
        Some(mac) => mac.chain_update(text).finalize().into_bytes(),
        None => Sha256::digest(text),
    };
    hex(&digest)
}
