//! Writes new values in a given style. `indent` is always that of the key or dash that owns the value.

use serde_json::Value;

use super::style::{Layout, Style};
use crate::yaml::write::{
    LONGEST_SIMPLE_KEY, is_printable, needs_quotes, suits_block, write_double_quoted, write_node,
};

impl Style {
    /// One item of a collection, with no indentation on its first line.
    pub(super) fn item(&self, key: Option<&str>, value: &Value, indent: &str) -> String {
        let octal = key.and_then(|key| self.octals.spelling(key, value));
        let key = key.map(|key| self.string(key, self.key_quote)).map(|key| match self.layout {
            _ if key.len() <= LONGEST_SIMPLE_KEY || self.is_json => key,
            Layout::Block => format!("? {key}\n{indent}"),
            _ => format!("? {key} "),
        });
        if let Some((key, octal)) = key.as_ref().zip(octal) {
            return format!("{key}: {octal}");
        }
        match (key, self.layout) {
            (Some(key), Layout::Block) => format!("{key}:{}", self.after_key(value, indent)),
            (None, Layout::Block) => format!("-{}", self.after_dash(value, indent)),
            (Some(key), _) => format!("{key}:{}{}", self.space, self.inline(value, indent)),
            (None, _) => self.inline(value, indent),
        }
    }

    /// Starts with a space or a line feed.
    pub(super) fn after_key(&self, value: &Value, indent: &str) -> String {
        let inner = indent.to_owned() + if value.is_array() { &self.list_step } else { &self.step };
        match self.block_items(value, &inner) {
            Some(items) => format!("\n{inner}{items}"),
            None => format!(" {}", self.leaf(value, &inner)),
        }
    }

    pub(super) fn after_dash(&self, value: &Value, indent: &str) -> String {
        let inner = format!("{indent} {}", self.after_dash);
        self.after_dash.clone() + &self.block_items(value, &inner).unwrap_or_else(|| self.leaf(value, &inner))
    }

    /// `None` for what is no block map or block list.
    pub(super) fn block_items(&self, value: &Value, indent: &str) -> Option<String> {
        let is_scalar = |item: &Value| !item.is_object() && !item.is_array();
        let is_flow = match value {
            Value::Array(items) => self.has_flow_lists && items.iter().all(is_scalar),
            _ => self.has_flow_maps,
        };
        let inner = Self { has_flow_maps: false, has_flow_lists: false, ..self.clone() };
        let items = if is_flow { Vec::new() } else { inner.items(value, indent) };
        (!items.is_empty()).then(|| items.join(&format!("\n{indent}")))
    }

    fn items(&self, value: &Value, indent: &str) -> Vec<String> {
        match value {
            Value::Object(map) => {
                map.iter().map(|(key, value)| self.item(Some(key), value, indent)).collect()
            }
            Value::Array(items) => items.iter().map(|item| self.item(None, item, indent)).collect(),
            _ => Vec::new(),
        }
    }

    fn leaf(&self, value: &Value, inner: &str) -> String {
        let text = value.as_str().filter(|text| text.contains('\n'));
        text.and_then(|text| self.block_scalar(text, inner)).unwrap_or_else(|| self.inline(value, inner))
    }

    pub(super) fn block_scalar(&self, text: &str, inner: &str) -> Option<String> {
        let body = text.strip_suffix('\n').unwrap_or(text);
        let is_usual = !text.starts_with(char::is_whitespace) && suits_block(&format!("{body}\n"));
        let chomping = match text.len() - text.trim_end_matches('\n').len() {
            0 => "-",
            1 => "",
            _ => "+",
        };
        let lines =
            body.split('\n').map(|line| format!("\n{}{line}", if line.is_empty() { "" } else { inner }));
        (self.has_block_scalars && is_usual).then(|| format!("|{chomping}{}", lines.collect::<String>()))
    }

    /// A scalar, or a collection between brackets.
    pub(super) fn inline(&self, value: &Value, indent: &str) -> String {
        let (open, close, padding) = match value {
            Value::Object(_) => ('{', '}', self.inside_braces.as_str()),
            Value::Array(_) => ('[', ']', ""),
            Value::String(text) => return self.string(text, self.quote),
            _ => {
                let mut written = String::new();
                write_node(&mut written, value, 0);
                return written.trim_end().to_owned();
            }
        };
        let layout = if self.layout == Layout::Block { Layout::Flow } else { self.layout };
        let inner = format!("{indent}{}", self.step);
        let items = Self { layout, ..self.clone() }.items(value, &inner);
        match layout {
            _ if items.is_empty() => format!("{open}{close}"),
            Layout::FlowLines => {
                format!("{open}\n{inner}{}\n{indent}{close}", items.join(&format!(",\n{inner}")))
            }
            _ => format!("{open}{padding}{}{padding}{close}", items.join(&format!(",{}", self.space))),
        }
    }

    fn string(&self, text: &str, quote: Option<char>) -> String {
        let is_cut_short = self.layout != Layout::Block && text.contains([',', '[', ']', '{', '}', '?']);
        let needed = (is_cut_short || needs_quotes(text)).then_some(self.needed_quote);
        let mut written = String::new();
        match if self.is_json { Some('"') } else { quote.or(needed) } {
            None => written.push_str(text),
            Some('\'') if text.chars().all(is_printable) => {
                written = format!("'{}'", text.replace('\'', "''"))
            }
            Some(_) => write_double_quoted(&mut written, text),
        }
        written
    }
}
