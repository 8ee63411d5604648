//! YAML as Go's yaml.v3 writes and reads it.

mod order;
mod read;
mod scalar;

pub(super) use read::read;
use scalar::Style;

use super::value::{IntType, Outcome, Val, own_text, within_limits};
use crate::gostd::number::shortest;

const INDENT: usize = 4;
const LONGEST_SIMPLE_KEY: usize = 128;

pub(super) fn write(out: &mut Vec<u8>, value: &Val) -> Outcome<()> {
    let mut writer = Writer { out, line_start: 0, only_indicators: true };
    writer.value(value, None, 0)?;
    writer.indent(0);
    Ok(())
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    line_start: usize,
    /// Whether the line has nothing but spaces and such marks as `-`, so that a collection may start on it.
    only_indicators: bool,
}

impl Writer<'_> {
    /// `column` is where its members or lines go. The root has none.
    fn value(&mut self, value: &Val, column: Option<usize>, depth: usize) -> Outcome<()> {
        within_limits(self.out.len(), depth)?;
        let (start, lines) = (column.unwrap_or(0), column.unwrap_or(INDENT));
        match value {
            Val::Missing | Val::Nil => self.word("null"),
            Val::Bool(flag) => self.word(&flag.to_string()),
            Val::Int(_, IntType::Duration) => self.word(&own_text(value).unwrap_or_default()),
            Val::Int(number, _) => self.word(&number.to_string()),
            Val::Float(number) => {
                self.word(
                    &shortest(*number, 'g')
                        .replace("+Inf", "Inf")
                        .replace("Inf", ".inf")
                        .replace("NaN", ".nan"),
                );
            }
            Val::Str(text) => self.string(text, lines)?,
            Val::List(_) | Val::Bytes(_) if !value.is_true() => self.word("[]"),
            Val::Map(_) if !value.is_true() => self.word("{}"),
            Val::List(list) => list.items.iter().try_for_each(|item| self.item(item, start, depth))?,
            Val::Bytes(bytes) => {
                bytes.iter().try_for_each(|byte| self.item(&Val::byte(byte), start, depth))?
            }
            Val::Map(map) => {
                let entries = map.entries.borrow();
                for (key, item) in order::sorted(entries.iter().map(|(key, item)| (&**key, item)).collect()) {
                    self.entry(key, item, start, depth)?;
                }
            }
            Val::Struct(object) => match &object.json {
                Val::Str(text) if object.type_name == "time.Time" => {
                    self.word(&String::from_utf8_lossy(text))
                }
                Val::Str(text) => self.string(text, lines)?,
                _ => {
                    for (name, item) in &object.fields {
                        self.entry(name.to_lowercase().as_bytes(), item, start, depth)?;
                    }
                }
            },
        }
        Ok(())
    }

    fn item(&mut self, item: &Val, column: usize, depth: usize) -> Outcome<()> {
        self.indent(column);
        self.out.push(b'-');
        self.value(item, Some(column + 2), depth + 1)
    }

    fn entry(&mut self, key: &[u8], item: &Val, column: usize, depth: usize) -> Outcome<()> {
        let inner = (column / INDENT + 1) * INDENT;
        let is_simple = key.len() <= LONGEST_SIMPLE_KEY && !key.contains(&b'\n') && !key.contains(&b'\r');
        self.indent(column);
        self.out.extend((!is_simple).then_some(b'?'));
        self.string(key, inner)?;
        if !is_simple {
            self.indent(column);
        }
        self.out.push(b':');
        self.value(item, Some(inner), depth + 1)
    }

    fn string(&mut self, bytes: &[u8], column: usize) -> Outcome<()> {
        let Ok(text) = std::str::from_utf8(bytes) else {
            self.word("!!binary");
            return self.string(scalar::binary(bytes).as_bytes(), column);
        };
        match scalar::style(text) {
            Style::Plain => self.word(text),
            Style::Single => self.word(&format!("'{}'", text.replace('\'', "''"))),
            Style::Double => self.word(&scalar::double_quoted(text)),
            Style::Literal => {
                self.word(&scalar::block_header(text));
                self.new_line();
                for line in text.split_terminator('\n') {
                    if !line.is_empty() {
                        within_limits(self.out.len(), 0)?;
                        self.indent(column);
                        self.out.extend(line.bytes());
                    }
                    self.new_line();
                }
            }
        }
        Ok(())
    }

    fn word(&mut self, text: &str) {
        if self.out.last().is_some_and(|last| !b" \n".contains(last)) {
            self.out.push(b' ');
        }
        self.out.extend(text.bytes());
        self.only_indicators = false;
    }

    fn indent(&mut self, column: usize) {
        if !self.only_indicators {
            self.new_line();
        }
        self.out.resize(self.out.len().max(self.line_start + column), b' ');
    }

    fn new_line(&mut self) {
        self.out.push(b'\n');
        (self.line_start, self.only_indicators) = (self.out.len(), true);
    }
}
