//! The arguments of a function, whose types have been checked.

use std::borrow::Cow;
use std::rc::Rc;

use super::runtime::{ITEM_BYTES, Runtime};
use crate::render::go::format;
use crate::render::go::value::{Map, Outcome, Text, Val, fail, within_limits};

pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    pub(super) arguments: &'a [Val],
    pub(super) runtime: &'a mut Runtime,
}

impl<'a> Call<'a> {
    pub(super) fn any(&self, at: usize) -> &'a Val {
        self.arguments.get(at).unwrap_or(&Val::Nil)
    }

    pub(super) fn rest(&self, from: usize) -> &'a [Val] {
        self.arguments.get(from..).unwrap_or_default()
    }

    pub(super) fn bytes(&self, at: usize) -> &'a [u8] {
        if let Val::Str(text) = self.any(at) { text } else { &[] }
    }

    pub(super) fn str(&self, at: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(at))
    }

    pub(super) fn int(&self, at: usize) -> i64 {
        if let Val::Int(number, _) = self.any(at) { *number } else { 0 }
    }

    /// An integer that cannot be negative.
    pub(super) fn count(&self, at: usize) -> Outcome<usize> {
        if self.int(at) < 0 {
            return fail("the count cannot be negative");
        }
        Ok(self.int(at).try_into().unwrap_or(usize::MAX))
    }

    pub(super) fn map(&self, at: usize) -> Outcome<&'a Rc<Map>> {
        match self.any(at) {
            Val::Map(map) => Ok(map),
            other => fail(format!("expected a map, not {}", other.described())),
        }
    }

    pub(super) fn items(&mut self, at: usize) -> Outcome<Cow<'a, [Val]>> {
        match self.any(at) {
            Val::List(list) => Ok(Cow::Borrowed(&list.items)),
            Val::Bytes(bytes) => {
                self.runtime.allocate(bytes.len().saturating_mul(ITEM_BYTES))?;
                Ok(bytes.iter().map(Val::byte).collect())
            }
            other => fail(format!("expected a list, not {}", other.described())),
        }
    }

    /// Whether it is the form that fails where the plain one gives a default.
    pub(super) fn is_must(&self) -> bool {
        self.name.starts_with("must")
    }

    /// As `toString`.
    pub(super) fn text(&mut self, value: &Val) -> Outcome<Text> {
        match value {
            Val::Str(text) | Val::Bytes(text) => {
                self.runtime.work(1 + text.len() / 64).map(|()| text.clone())
            }
            _ => self.written(|out| format::print(out, value)).map(Text::from),
        }
    }

    /// Runs a writer, and counts its work even if it fails.
    pub(super) fn written(&mut self, write: impl FnOnce(&mut Vec<u8>) -> Outcome<()>) -> Outcome<Vec<u8>> {
        let mut out = Vec::new();
        let outcome = write(&mut out);
        self.runtime.work(1 + out.len() / 8)?;
        outcome.map(|()| out)
    }

    /// Collects no more than there is room for.
    pub(super) fn collect(&self, items: impl IntoIterator<Item = Val>) -> Outcome<Vec<Val>> {
        let (mut list, mut bytes) = (Vec::new(), 0);
        for item in items {
            bytes += if matches!(item, Val::Str(_)) { 3 * ITEM_BYTES } else { ITEM_BYTES };
            self.runtime.has_room(bytes)?;
            list.push(item);
        }
        Ok(list)
    }

    pub(super) fn strings(&self, items: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Outcome {
        Ok(Val::list_of("[]string", self.collect(items.into_iter().map(Val::str))?))
    }
}

pub(super) fn string(text: impl AsRef<[u8]>) -> Outcome {
    Ok(Val::str(text))
}

pub(super) fn boolean(flag: bool) -> Outcome {
    Ok(Val::Bool(flag))
}

/// Joins no more than a text may hold.
pub(super) fn joined(pieces: impl IntoIterator<Item = impl AsRef<[u8]>>, between: &[u8]) -> Outcome {
    let mut out = Vec::new();
    for (at, piece) in pieces.into_iter().enumerate() {
        out.extend_from_slice(if at == 0 { &[] } else { between });
        out.extend_from_slice(piece.as_ref());
        within_limits(out.len(), 0)?;
    }
    string(out)
}
