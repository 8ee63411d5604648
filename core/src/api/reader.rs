//! Deserialises a value and knows where it failed.
//!
//! `serde_json` with `serde_path_to_error` does the same, but compiles every way of visiting for every type,
//! which the small wasm build has no room for.

use std::fmt::{self, Display};

use serde::de::value::{StrDeserializer, StringDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Expected, MapAccess, SeqAccess, Unexpected, Visitor};
use serde_json::{Number, Value, map};

/// What is wrong, and where.
#[derive(Debug)]
pub(super) struct Mistake {
    /// Such as `.inputs[0].text`; empty for the whole value.
    pub(super) place: String,
    pub(super) cause: String,
}

impl Mistake {
    fn expected(what: &dyn Expected) -> Self {
        de::Error::invalid_type(Unexpected::Other("value"), what)
    }

    #[inline(never)]
    fn new(cause: &dyn Display) -> Self {
        Self { place: String::new(), cause: cause.to_string() }
    }

    #[inline(never)]
    fn under_key(self, key: &str) -> Self {
        Self { place: format!(".{key}{}", self.place), ..self }
    }

    #[inline(never)]
    fn under_index(self, index: usize) -> Self {
        Self { place: format!("[{index}]{}", self.place), ..self }
    }
}

impl Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.cause)
    }
}

impl std::error::Error for Mistake {}

impl de::Error for Mistake {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(&cause)
    }
}

pub(super) struct Reader(pub(super) Value);

/// Each method takes one kind of value, so that only one way of visiting is compiled for it.
macro_rules! accept {
    ($($($method:ident)+ : $kind:pat => |$visitor:ident| $visit:expr;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value, Mistake> {
            match self.0 {
                $kind => $visit,
                _ => Err(Mistake::expected(&$visitor)),
            }
        }
    )+)*};
}

impl<'de> Deserializer<'de> for Reader {
    type Error = Mistake;

    accept! {
        deserialize_bool: Value::Bool(flag) => |visitor| visitor.visit_bool(flag);
        deserialize_u32 deserialize_u64 deserialize_i64 deserialize_f64:
            Value::Number(number) => |visitor| visit_number(&number, visitor);
        deserialize_str deserialize_string: Value::String(text) => |visitor| visitor.visit_string(text);
        deserialize_seq: Value::Array(items) => |visitor| visitor.visit_seq(Items(items.into_iter().enumerate()));
        deserialize_map: Value::Object(map) => |visitor| visitor.visit_map(Fields { rest: map.into_iter(), current: None });
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(_) => self.deserialize_bool(visitor),
            Value::Number(_) => self.deserialize_f64(visitor),
            Value::String(_) => self.deserialize_string(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_map(visitor)
    }

    /// The enums of requests are plain strings.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Mistake> {
        match self.0 {
            Value::String(name) => visitor.visit_enum(StringDeserializer::new(name)),
            _ => Err(Mistake::expected(&"a string")),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 f32 char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

fn visit_number<'de, V: Visitor<'de>>(number: &Number, visitor: V) -> Result<V::Value, Mistake> {
    match (number.as_u64(), number.as_i64()) {
        (Some(whole), _) => visitor.visit_u64(whole),
        (_, Some(whole)) => visitor.visit_i64(whole),
        _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
    }
}

struct Items(std::iter::Enumerate<std::vec::IntoIter<Value>>);

impl<'de> SeqAccess<'de> for Items {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Reader(item)).map(Some).map_err(|mistake| mistake.under_index(index))
    }
}

struct Fields {
    rest: map::IntoIter,
    current: Option<(String, Value)>,
}

impl Fields {
    #[inline(never)]
    fn advance(&mut self) -> Option<&str> {
        self.current = self.rest.next();
        self.current.as_ref().map(|(key, _)| key.as_str())
    }
}

impl<'de> MapAccess<'de> for Fields {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        let Some(key) = self.advance() else { return Ok(None) };
        seed.deserialize(StrDeserializer::<Mistake>::new(key))
            .map(Some)
            .map_err(|mistake| mistake.under_key(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let Some((key, value)) = &mut self.current else { return Err(Mistake::expected(&"a key")) };
        seed.deserialize(Reader(value.take())).map_err(|mistake| mistake.under_key(key))
    }
}
