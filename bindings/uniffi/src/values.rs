//! Turns arguments into the values of a request.

use std::collections::{BTreeMap, HashMap};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kmanifest::api::{self, Failure};
use kmanifest::{Code, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Number, Value};

/// Free-form data, such as a manifest, as JSON text.
#[derive(Clone)]
pub(crate) struct Json(String);

uniffi::custom_newtype!(Json, String);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Value::deserialize(deserializer)?.to_string()))
    }
}

/// The answer of a job that may find no object.
#[derive(Deserialize)]
pub(crate) struct Found {
    object: Option<Json>,
}

impl Found {
    pub(crate) fn object(self) -> Option<Json> {
        self.object
    }
}

pub(crate) type Encoded = Result<Value, Failure>;

pub(crate) trait Encode {
    fn encode(self) -> Encoded;
}

/// The fields of a request. One that is left out takes the core's default.
#[derive(Default)]
pub(crate) struct Fields(Map<String, Value>);

impl Fields {
    pub(crate) fn with(mut self, name: &str, value: impl Encode) -> Result<Self, Failure> {
        self.0.insert(name.to_owned(), value.encode()?);
        Ok(self)
    }

    pub(crate) fn with_optional(self, name: &str, value: Option<impl Encode>) -> Result<Self, Failure> {
        match value {
            Some(value) => self.with(name, value),
            None => Ok(self),
        }
    }
}

impl Encode for Fields {
    fn encode(self) -> Encoded {
        Ok(self.0.into())
    }
}

impl Encode for Json {
    fn encode(self) -> Encoded {
        api::parse_request(&self.0)
    }
}

impl Encode for bool {
    fn encode(self) -> Encoded {
        Ok(self.into())
    }
}

impl Encode for i64 {
    fn encode(self) -> Encoded {
        Ok(self.into())
    }
}

impl Encode for String {
    fn encode(self) -> Encoded {
        Ok(self.into())
    }
}

impl Encode for f64 {
    fn encode(self) -> Encoded {
        let not_finite = || Error::new(Code::InvalidArgument, "a number must be finite");
        Ok(Number::from_f64(self).ok_or_else(not_finite)?.into())
    }
}

impl Encode for Vec<u8> {
    fn encode(self) -> Encoded {
        Ok(STANDARD.encode(self).into())
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(self) -> Encoded {
        self.into_iter().map(T::encode).collect()
    }
}

impl<T: Encode> Encode for HashMap<String, T> {
    /// The caller's order is lost at the border. Sorting keeps answers the same from run to run.
    fn encode(self) -> Encoded {
        BTreeMap::from_iter(self).into_iter().map(|(key, value)| Ok((key, value.encode()?))).collect()
    }
}
