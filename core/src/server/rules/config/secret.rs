//! Secrets. No message here may quote a value, or a parser's account of one.
//! As `ValidateSecret` and `ValidateSecretUpdate`.

use std::collections::BTreeMap;

use super::{bytes, is_json, limit_size, refuse_change, stays_immutable};
use crate::diagnostic::Code;
use crate::format::DATA_KEY;
use crate::server::field::Field;

const ACCOUNT_ANNOTATION: &str = "kubernetes.io/service-account.name";

/// By key, as the server stores them: `stringData` over `data`.
type Entries<'a> = BTreeMap<&'a str, Entry<'a>>;

struct Entry<'a> {
    map: Field<'a>,
    field: Field<'a>,
    /// `None` if decoding has refused the value.
    bytes: Option<Vec<u8>>,
}

pub(super) fn check(secret: Field) {
    let entries = entries(secret);
    for (key, entry) in &entries {
        if !entry.field.is_null() || (DATA_KEY.accepts)(key) {
            entry.field.key_format(key, DATA_KEY);
        } else {
            // For want of a space, the key of `{password:hunter2}` holds the value.
            entry
                .map
                .fail(Code::InvalidValue, "a key with no value is not a file name")
                .help("put `: ` between a key and its value");
        }
    }
    let size = entries.values().flat_map(|entry| &entry.bytes).map(Vec::len).sum();
    limit_size(secret.at(if secret.at("data").is_zero() { "stringData" } else { "data" }), size);
    by_type(secret, &entries);

    secret.at("type").immutable();
    if let Some(old) = secret.old().filter(|_| stays_immutable(secret)) {
        unchanged(secret, &entries, &self::entries(old));
    }
}

fn entries(secret: Field) -> Entries {
    let map = secret.at("data");
    let encoded = map.entries().map(move |(key, field)| (key, Entry { map, field, bytes: bytes(field) }));
    let map = secret.at("stringData");
    let plain = map.entries().map(move |(key, field)| {
        (key, Entry { map, field, bytes: field.given_text().map(|text| text.as_bytes().to_vec()) })
    });
    let mut entries: Entries = encoded.collect();
    entries.extend(plain);
    entries
}

fn by_type(secret: Field, entries: &Entries) {
    let type_name = secret.at("type").text();
    let lacks = |key, what: &str| {
        let message = format!("a Secret of the type `{type_name}` needs {what}");
        secret.at("data").key(key).fail(Code::Required, message).help("add it to `data` or `stringData`");
    };
    let has = |key| entries.contains_key(key) || outlasts_apply(secret, key);
    let required = |key| {
        if !has(key) {
            lacks(key, &format!("the key `{key}`"));
        }
        entries.get(key)
    };
    match type_name {
        "kubernetes.io/service-account-token" => {
            secret.at("metadata.annotations").key(ACCOUNT_ANNOTATION).required();
        }
        "kubernetes.io/dockercfg" => required(".dockercfg").into_iter().for_each(json_object),
        "kubernetes.io/dockerconfigjson" => required(".dockerconfigjson").into_iter().for_each(json_object),
        "kubernetes.io/basic-auth" if !has("username") && !has("password") => {
            lacks("username", "the key `username` or `password`");
        }
        "kubernetes.io/ssh-auth" => required("ssh-privatekey").into_iter().for_each(not_empty),
        "kubernetes.io/tls" => {
            required("tls.crt");
            required("tls.key");
        }
        _ => {}
    }
}

fn not_empty(entry: &Entry) {
    if entry.bytes.as_ref().is_some_and(Vec::is_empty) {
        entry.field.missing();
    }
}

fn json_object(entry: &Entry) {
    let Some(bytes) = &entry.bytes else { return };
    // Go takes any bytes inside a string.
    if !is_json(&String::from_utf8_lossy(bytes), '{') {
        entry.field.fail(Code::InvalidValue, "expected this value to hold a JSON object");
    }
}

fn unchanged(secret: Field, new: &Entries, old: &Entries) {
    for (key, entry) in new {
        if old.get(key).is_none_or(|old| old.bytes != entry.bytes) {
            refuse_change(entry.field);
        }
    }
    if old.keys().any(|key| !new.contains_key(key) && !outlasts_apply(secret, key)) {
        refuse_change(secret.at("data"));
    }
}

/// Whether the old object has a key that stays if the manifest drops it: one that came in through
/// `stringData`, or that may be another writer's.
fn outlasts_apply(secret: Field, key: &str) -> bool {
    let had = |name| secret.at(name).old().is_some_and(|old| old.value.get(key).is_some());
    had("stringData") || (had("data") && secret.old_is_live())
}
