//! Go's `fmt`: one value under one verb.

use crate::gostd::hex::hex;
use crate::gostd::number::float;
use crate::render::go::quote::{is_invalid, quoted, runes};
use crate::render::go::value::{Outcome, Val, own_text, within_limits};

/// A double has no more digits than this, and Rust refuses far greater precisions.
const MAX_PLACES: usize = 2_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Spec {
    pub(super) sharp: bool,
    pub(super) zero: bool,
    pub(super) plus: bool,
    pub(super) left: bool,
    pub(super) space: bool,
    pub(super) width: usize,
    pub(super) precision: Option<usize>,
    /// `%#v`.
    pub(super) go_syntax: bool,
    /// `%+v`.
    pub(super) field_names: bool,
}

impl Spec {
    pub(super) fn for_verb(self, verb: char) -> Self {
        match verb {
            'v' => Self { go_syntax: self.sharp, field_names: self.plus, sharp: false, plus: false, ..self },
            _ => self,
        }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>, verb: char, value: &Val, depth: usize) -> Outcome<()> {
        within_limits(out.len(), depth)?;
        if self.scalar(out, verb, value, depth).is_some() {
            return Ok(());
        }
        match value {
            Val::Bytes(bytes) => {
                let mut bytes = bytes.iter().map(|byte| (None, Val::byte(byte)));
                self.members(out, verb, (value, "[", "]"), &mut bytes, depth)
            }
            Val::List(list) => {
                let mut items = list.items.iter().map(|item| (None, item.clone()));
                self.members(out, verb, (value, "[", "]"), &mut items, depth)
            }
            Val::Map(map) => {
                let entries = map.entries.borrow();
                let mut entries =
                    entries.iter().map(|(key, item)| (Some(Val::Str(key.clone())), item.clone()));
                self.members(out, verb, (value, "map[", "]"), &mut entries, depth)
            }
            Val::Struct(object) => {
                let fields = object.fields.iter();
                let mut fields =
                    fields.map(|(name, item)| (self.field_names.then(|| Val::str(name)), item.clone()));
                self.members(out, verb, (value, "{", "}"), &mut fields, depth)
            }
            _ => {
                out.extend(format!("%!{verb}(").bytes());
                self.write_with_type(out, value, depth)?;
                out.push(b')');
                Ok(())
            }
        }
    }

    pub(super) fn write_with_type(&self, out: &mut Vec<u8>, value: &Val, depth: usize) -> Outcome<()> {
        if !value.is_nil() {
            out.extend(value.type_name().bytes().chain([b'=']));
        }
        self.write(out, 'v', value, depth)
    }

    fn members(
        &self,
        out: &mut Vec<u8>,
        verb: char,
        (whole, open, close): (&Val, &str, &str),
        members: &mut dyn Iterator<Item = (Option<Val>, Val)>,
        depth: usize,
    ) -> Outcome<()> {
        let (open, between, close) = if self.go_syntax { ("{", ", ", "}") } else { (open, " ", close) };
        if self.go_syntax {
            out.extend(whole.type_name().bytes());
        }
        out.extend(open.bytes());
        for (at, (key, item)) in members.enumerate() {
            out.extend(if at == 0 { "" } else { between }.bytes());
            if let Some(key) = key {
                self.write(out, verb, &key, depth + 1)?;
                out.push(b':');
            }
            self.write(out, verb, &item, depth + 1)?;
        }
        out.extend(close.bytes());
        Ok(())
    }

    /// `None` if the value has members, or does not suit the verb.
    fn scalar(&self, out: &mut Vec<u8>, verb: char, value: &Val, depth: usize) -> Option<()> {
        if let Some(text) = own_text(value).filter(|_| "vsxXq".contains(verb)) {
            return self.string(out, verb, text.as_bytes());
        }
        match (value, verb) {
            (_, 'T') => return self.string(out, 's', value.type_name().as_bytes()),
            (Val::Nil | Val::Missing, _) if depth > 0 => {
                out.extend(if self.go_syntax { "interface {}(nil)" } else { "<nil>" }.bytes());
            }
            (Val::Nil | Val::Missing, 'v') => self.pad(out, b"<nil>"),
            (Val::Bool(flag), 'v' | 't') => self.pad(out, flag.to_string().as_bytes()),
            (Val::Int(number, _), _) => return self.integer(out, verb, *number),
            (Val::Float(number), _) => return self.float(out, verb, *number),
            (Val::Str(text), _) | (Val::Bytes(text), 's' | 'q' | 'x' | 'X') => {
                return self.string(out, verb, text);
            }
            _ => return None,
        }
        Some(())
    }

    fn string(&self, out: &mut Vec<u8>, verb: char, whole: &[u8]) -> Option<()> {
        let cut = |length| whole.get(..length).unwrap_or(whole);
        let text = self
            .precision
            .map_or(whole, |count| cut(runes(cut(count * 4)).take(count).map(|(_, one)| one.len()).sum()));
        let raw = |(rune, bytes): (char, &[u8])| {
            !is_invalid(rune, bytes) && (rune == '\t' || !matches!(rune, ..' ' | '`' | '\x7f' | '\u{feff}'))
        };
        match verb {
            'v' if self.go_syntax => self.pad(out, quoted(text, '"', false).as_bytes()),
            'v' | 's' => self.pad(out, text),
            'q' if self.sharp && runes(text).all(raw) => self.pad(out, &[b"`", text, b"`"].concat()),
            'q' => self.pad(out, quoted(text, '"', self.plus).as_bytes()),
            'x' | 'X' => {
                let (bytes, mut digits) = (self.precision.map_or(whole, cut), String::new());
                for (at, group) in bytes.chunks(if self.space { 1 } else { usize::MAX }).enumerate() {
                    digits.extend([
                        if at > 0 { " " } else { "" },
                        if self.sharp { "0x" } else { "" },
                        &hex(group),
                    ]);
                }
                self.pad(out, in_case_of(verb, digits).as_bytes());
            }
            _ => return None,
        }
        Some(())
    }

    fn integer(&self, out: &mut Vec<u8>, verb: char, number: i64) -> Option<()> {
        let size = number.unsigned_abs();
        let rune = || u32::try_from(number).ok().and_then(char::from_u32).unwrap_or('\u{fffd}').to_string();
        let (prefix, digits) = match verb {
            'v' | 'd' => ("", size.to_string()),
            'b' => ("0b", format!("{size:b}")),
            'o' => ("0", format!("{size:o}")),
            'O' => ("0o", format!("{size:o}")),
            'x' => ("0x", format!("{size:x}")),
            'X' => ("0X", format!("{size:X}")),
            'c' => return Self { precision: None, ..*self }.string(out, 's', rune().as_bytes()),
            'q' => return self.string(out, 's', quoted(rune().as_bytes(), '\'', self.plus).as_bytes()),
            'U' => return self.string(out, 's', format!("U+{number:04X}").as_bytes()),
            _ => return None,
        };
        let sign = self.sign(number < 0);
        let least = self.precision.unwrap_or(if self.zero && !self.left {
            self.width.saturating_sub(sign.len())
        } else {
            0
        });
        let zeros = "0".repeat(least.saturating_sub(digits.len()));
        let prefix = if self.sharp || verb == 'O' { prefix } else { "" };
        let text = if self.precision == Some(0) && number == 0 {
            String::new()
        } else {
            [sign, prefix, &zeros, &digits].concat()
        };
        Self { zero: false, ..*self }.pad(out, text.as_bytes());
        Some(())
    }

    fn float(&self, out: &mut Vec<u8>, verb: char, number: f64) -> Option<()> {
        let precision = self.precision.map(|places| places.min(MAX_PLACES));
        let (style, precision) = match verb {
            'v' | 'g' | 'G' => ('g', precision),
            'e' | 'E' | 'f' | 'F' => (verb.to_ascii_lowercase(), precision.or(Some(6))),
            _ => return None,
        };
        let sign = self.sign(number.is_sign_negative() && !number.is_nan());
        let text = if number.is_finite() {
            let digits = in_case_of(verb, float(number, style, precision));
            let zeros = if self.zero && !self.left {
                self.width.saturating_sub(sign.len() + digits.len())
            } else {
                0
            };
            [sign, &"0".repeat(zeros), &digits].concat()
        } else if number.is_nan() {
            format!("{sign}NaN")
        } else {
            format!("{}Inf", if sign.is_empty() { "+" } else { sign })
        };
        Self { zero: false, ..*self }.pad(out, text.as_bytes());
        Some(())
    }

    fn sign(&self, negative: bool) -> &'static str {
        [(negative, "-"), (self.plus, "+"), (self.space, " ")]
            .iter()
            .find(|sign| sign.0)
            .map_or("", |sign| sign.1)
    }

    fn pad(&self, out: &mut Vec<u8>, text: &[u8]) {
        let gap = self.width - runes(text).take(self.width).count();
        let (before, after) = if self.left { (0, gap) } else { (gap, 0) };
        out.resize(out.len() + before, if self.zero { b'0' } else { b' ' });
        out.extend_from_slice(text);
        out.resize(out.len() + after, b' ');
    }
}

fn in_case_of(verb: char, text: String) -> String {
    if verb.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
}
