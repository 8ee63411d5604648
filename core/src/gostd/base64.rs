//! Bytes in objects and in requests, where they travel as base64.

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// As Go's `base64.StdEncoding`, which ignores the unused bits of the last character. Only [`decode`] skips line breaks.
pub(crate) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// As Go's `base64.StdEncoding.DecodeString`.
pub(crate) fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text).or_else(|_| BASE64.decode(text.replace(['\r', '\n'], ""))).ok()
}

/// As Go's `json.Unmarshal` into a `[]byte`: from base64, or from a list of numbers.
pub(crate) fn bytes(value: &Value) -> Option<Vec<u8>> {
    match value {
        Value::String(text) => decode(text),
        Value::Array(items) => items.iter().map(|item| item.as_u64()?.try_into().ok()).collect(),
        _ => None,
    }
}

/// Has no `Debug`, since it may be a key.
pub(crate) struct Bytes(pub(crate) Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64
            .decode(String::deserialize(deserializer)?)
            .map(Self)
            .map_err(|_| de::Error::custom("expected base64"))
    }
}

pub(crate) fn deserialize_optional<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<u8>>, D::Error> {
    Ok(Option::<Bytes>::deserialize(deserializer)?.map(|bytes| bytes.0))
}

#[cfg(feature = "describe")]
impl schemars::JsonSchema for Bytes {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Bytes".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "format": "byte"})
    }
}
