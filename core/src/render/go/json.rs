//! Go's `encoding/json`, for writing.

use base64::Engine;

use super::quote::{is_invalid, runes};
use super::value::{Outcome, Val, fail, within_limits};
use crate::gostd::base64::BASE64;
use crate::gostd::number::shortest;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Compact,
    /// Indented by two spaces.
    Pretty,
    /// Compact, with `<`, `>` and `&` as they are.
    Raw,
}

pub(super) fn write(out: &mut Vec<u8>, value: &Val, style: Style) -> Outcome<()> {
    Writer { out, style }.value(value, 0)
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    style: Style,
}

impl Writer<'_> {
    fn value(&mut self, value: &Val, depth: usize) -> Outcome<()> {
        within_limits(self.out.len(), depth)?;
        match value {
            Val::Missing | Val::Nil => self.out.extend(b"null"),
            Val::List(list) if list.is_nil => self.out.extend(b"null"),
            Val::Map(map) if map.is_nil => self.out.extend(b"null"),
            Val::Bool(flag) => self.out.extend(flag.to_string().bytes()),
            Val::Int(number, _) => self.out.extend(number.to_string().bytes()),
            Val::Float(number) => self.out.extend(float(*number)?.bytes()),
            Val::Str(text) => self.string(text),
            Val::Bytes(bytes) => self.string(BASE64.encode(bytes).as_bytes()),
            Val::List(list) => {
                self.members(*b"[]", &mut list.items.iter().map(|item| (None, item)), depth)?
            }
            Val::Map(map) => {
                let entries = map.entries.borrow();
                self.members(*b"{}", &mut entries.iter().map(|(key, item)| (Some(&**key), item)), depth)?;
            }
            Val::Struct(object) => match &object.json {
                // A list of pairs keeps the order of the fields.
                Val::List(pairs) => {
                    let mut fields = pairs.items.chunks(2).filter_map(|pair| match pair {
                        [Val::Str(key), item] => Some((Some(&**key), item)),
                        _ => None,
                    });
                    self.members(*b"{}", &mut fields, depth)?;
                }
                other => self.value(other, depth)?,
            },
        }
        Ok(())
    }

    fn members<'v>(
        &mut self,
        [open, close]: [u8; 2],
        members: &mut dyn Iterator<Item = (Option<&'v [u8]>, &'v Val)>,
        depth: usize,
    ) -> Outcome<()> {
        self.out.push(open);
        let mut any = false;
        for (key, item) in members {
            if std::mem::replace(&mut any, true) {
                self.out.push(b',');
            }
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.string(key);
                self.out.extend(if self.style == Style::Pretty { ": " } else { ":" }.bytes());
            }
            self.value(item, depth + 1)?;
        }
        if any {
            self.new_line(depth);
        }
        self.out.push(close);
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.style == Style::Pretty {
            self.out.push(b'\n');
            self.out.extend(b"  ".repeat(depth));
        }
    }

    fn string(&mut self, text: &[u8]) {
        self.out.push(b'"');
        for (rune, bytes) in runes(text) {
            let by_number = matches!(rune, ..' ' | '\u{2028}' | '\u{2029}')
                || is_invalid(rune, bytes)
                || (matches!(rune, '<' | '>' | '&') && self.style != Style::Raw);
            match rune {
                '"' => self.out.extend(b"\\\""),
                '\\' => self.out.extend(b"\\\\"),
                '\n' => self.out.extend(b"\\n"),
                '\r' => self.out.extend(b"\\r"),
                '\t' => self.out.extend(b"\\t"),
                '\x08' => self.out.extend(b"\\b"),
                '\x0c' => self.out.extend(b"\\f"),
                _ if by_number => self.out.extend(format!("\\u{:04x}", u32::from(rune)).bytes()),
                _ => self.out.extend(bytes),
            }
        }
        self.out.push(b'"');
    }
}

fn float(number: f64) -> Outcome<String> {
    match number.abs() {
        size if !size.is_finite() => fail("JSON has no infinite or undefined numbers"),
        1e21.. => Ok(format!("{number:e}").replace('e', "e+")),
        size if size != 0.0 && size < 1e-6 => Ok(format!("{number:e}")),
        _ => Ok(shortest(number, 'f')),
    }
}
