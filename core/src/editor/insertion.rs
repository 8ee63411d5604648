//! The text that puts a key or a value at the cursor.

use serde_json::Value;

use super::Cursor;
use super::outline::{Role, Spot};
use crate::diagnostic::TextEdit;
use crate::yaml;

pub(super) struct Insertion<'a> {
    pub(super) line: &'a str,
    pub(super) spot: &'a Spot,
    pub(super) cursor: Cursor,
}

impl Insertion<'_> {
    /// With its colon, unless that is there or would land inside the quotes.
    pub(super) fn key(&self, name: &str, has_block_value: bool, starts_item: bool) -> TextEdit {
        let colon = match self.spot.role {
            Role::Key(_) => "",
            _ if self.spot.word.is_closed => "",
            _ if has_block_value && !self.spot.is_in_flow => ":",
            _ => ": ",
        };
        self.edit(self.string(name) + colon, starts_item)
    }

    /// `None` if the value is no scalar, or cannot stand inside the quotes that are there.
    pub(super) fn value(&self, value: &Value, starts_item: bool) -> Option<TextEdit> {
        let text = match value {
            Value::String(text) => self.string(text),
            Value::Bool(_) | Value::Number(_) if self.spot.word.quote.is_none() => value.to_string(),
            _ => return None,
        };
        Some(self.edit(text, starts_item))
    }

    fn string(&self, text: &str) -> String {
        let (word, quoted) = (&self.spot.word, Value::from(text).to_string());
        let inside = match word.quote {
            None if self.can_be_plain(text) => return text.to_owned(),
            None => return quoted,
            Some('\'') => text.replace('\'', "''"),
            Some(_) => quoted[1..quoted.len() - 1].to_owned(),
        };
        inside + &String::from_iter(word.quote.filter(|_| !word.is_closed))
    }

    fn can_be_plain(&self, text: &str) -> bool {
        let has_bracket = self.spot.is_in_flow && text.contains([',', '[', ']', '{', '}', ':', '?']);
        !has_bracket && yaml::write(&Value::from([text])) == format!("- {text}\n")
    }

    fn edit(&self, text: String, starts_item: bool) -> TextEdit {
        let word = &self.spot.word;
        let before = &self.line[..word.span.start];
        let follows_indicator = word.span.is_empty() && word.quote.is_none() && before.ends_with([':', '-']);
        let text = format!(
            "{}{}{text}",
            if follows_indicator { " " } else { "" },
            if starts_item { "- " } else { "" }
        );
        let [column, end_column] =
            [word.span.start, word.span.end].map(|at| self.cursor.column_at(self.line, at));
        TextEdit { line: self.cursor.line(), column, end_line: self.cursor.line(), end_column, text }
    }
}
