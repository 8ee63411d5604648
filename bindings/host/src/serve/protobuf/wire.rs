//! Splits a message into its fields, without knowing their types.

use std::borrow::Cow;

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

use super::problem::Problem;

/// One occurrence of a field.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    number: u32,
    wire_type: WireType,
    /// What follows the key and any length.
    content: &'a [u8],
}

/// Sorted by number, and otherwise in the order in which they were sent.
pub(super) struct Entries<'a>(Vec<Entry<'a>>);

/// The occurrences of one field. Of a scalar, the last counts, and none stands for zero.
#[derive(Clone, Copy)]
pub(super) struct Sent<'a>(&'a [Entry<'a>]);

impl<'a> Entries<'a> {
    pub(super) fn read(mut rest: &'a [u8]) -> Result<Self, Problem> {
        let mut entries = Vec::new();
        while !rest.is_empty() {
            let (number, wire_type) = decode_key(&mut rest)?;
            let start = rest;
            skip_field(wire_type, number, &mut rest, DecodeContext::default())?;
            let mut content = &start[..start.len() - rest.len()];
            if wire_type == WireType::LengthDelimited {
                decode_varint(&mut content)?;
            }
            entries.push(Entry { number, wire_type, content });
        }
        entries.sort_by_key(|entry| entry.number);
        Ok(Self(entries))
    }

    pub(super) fn get(&self, number: u32) -> Sent<'_> {
        let rest = &self.0[self.0.partition_point(|entry| entry.number < number)..];
        Sent(&rest[..rest.partition_point(|entry| entry.number == number)])
    }
}

impl<'a> Sent<'a> {
    pub(super) fn is_absent(self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn each(self) -> impl Iterator<Item = Self> {
        self.0.chunks(1).map(Self)
    }

    pub(super) fn integer(self) -> Result<i64, Problem> {
        let mut content = self.last(WireType::Varint)?.unwrap_or(&[0]);
        Ok(decode_varint(&mut content)?.cast_signed())
    }

    /// The items of a list, whether it is packed or not.
    pub(super) fn integers(self) -> Result<Vec<i64>, Problem> {
        let mut integers = Vec::new();
        for entry in self.0 {
            let mut content =
                entry.as_type(WireType::Varint).or_else(|_| entry.as_type(WireType::LengthDelimited))?;
            while !content.is_empty() {
                integers.push(decode_varint(&mut content)?.cast_signed());
            }
        }
        Ok(integers)
    }

    pub(super) fn double(self) -> Result<f64, Problem> {
        let bytes = self.last(WireType::SixtyFourBit)?.and_then(<[u8]>::first_chunk);
        Ok(bytes.map_or(0.0, |bytes| f64::from_le_bytes(*bytes)))
    }

    pub(super) fn bytes(self) -> Result<&'a [u8], Problem> {
        Ok(self.last(WireType::LengthDelimited)?.unwrap_or_default())
    }

    /// A Go string can hold any bytes. As in Go's JSON, those that are not UTF-8 are replaced.
    pub(super) fn text(self) -> Result<Cow<'a, str>, Problem> {
        self.bytes().map(String::from_utf8_lossy)
    }

    /// A message that is sent in parts means the same as those parts joined.
    pub(super) fn message(self) -> Result<Cow<'a, [u8]>, Problem> {
        match self.0 {
            [] | [_] => self.bytes().map(Cow::Borrowed),
            _ => Ok(self.each().map(Self::bytes).collect::<Result<Vec<_>, _>>()?.concat().into()),
        }
    }

    fn last(self, wire_type: WireType) -> Result<Option<&'a [u8]>, Problem> {
        self.0.iter().try_fold(None, |_, entry| entry.as_type(wire_type).map(Some))
    }
}

impl<'a> Entry<'a> {
    fn as_type(&self, wire_type: WireType) -> Result<&'a [u8], Problem> {
        (self.wire_type == wire_type)
            .then_some(self.content)
            .ok_or_else(|| Problem::new("a value has the wrong type"))
    }
}
