//! ConfigMaps, Secrets and ServiceAccounts.
//! As `ValidateConfigMap`, `ValidateConfigMapUpdate` and `ValidateServiceAccount`.

mod secret;

use serde::de::IgnoredAny;

use super::Rules;
use crate::diagnostic::Code;
use crate::format::{DATA_KEY, DNS_SUBDOMAIN};
use crate::server::field::Field;

pub(super) const KINDS: &[Rules] = &[
    Rules { group: "", kind: "ConfigMap", name: DNS_SUBDOMAIN, check: config_map },
    Rules { group: "", kind: "Secret", name: DNS_SUBDOMAIN, check: secret::check },
    Rules { group: "", kind: "ServiceAccount", name: DNS_SUBDOMAIN, check: |_| {} },
];

const MOST_BYTES: usize = 1 << 20;

fn config_map(map: Field) {
    let (text, binary) = (map.at("data"), map.at("binaryData"));
    let mut size = 0;
    for (key, value) in text.entries() {
        value.key_format(key, DATA_KEY);
        if binary.value.get(key).is_some() {
            value.fail_key(Code::DuplicateValue, "`binaryData` has this key too");
        }
        size += value.len();
    }
    for (key, value) in binary.entries() {
        value.key_format(key, DATA_KEY);
        size += bytes(value).map_or(0, |bytes| bytes.len());
    }
    limit_size(if text.is_zero() { binary } else { text }, size);
    if stays_immutable(map) {
        [text, binary].into_iter().filter(|data| data.changed()).for_each(refuse_change);
    }
}

/// What a field of bytes holds, or `None` if decoding has refused it.
pub(super) fn bytes(field: Field) -> Option<Vec<u8>> {
    if field.value.is_null() { Some(Vec::new()) } else { crate::gostd::base64::bytes(field.value) }
}

/// Whether a text is JSON that starts with this bracket, or is `null`, which Go takes for an empty one.
pub(super) fn is_json(text: &str, opening: char) -> bool {
    text.trim_start().starts_with([opening, 'n']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

fn limit_size(data: Field, size: usize) {
    if size > MOST_BYTES {
        data.fail(
            Code::TooLong,
            format!("expected at most {MOST_BYTES} bytes of values in all, found {size}"),
        );
    }
}

/// Whether the old object is marked immutable. Refuses to take that mark off.
fn stays_immutable(object: Field) -> bool {
    let mark = object.at("immutable");
    let is_immutable = mark.old().is_some_and(Field::is_true);
    if is_immutable {
        mark.immutable();
    }
    is_immutable
}

fn refuse_change(data: Field) {
    data.fail_key(Code::Immutable, "this cannot be changed, since the object is `immutable`")
        .help("create an object of another name, or delete this one first");
}
