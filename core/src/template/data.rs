//! Writes a template's values as JSON and as YAML. A `serde_json::Value` could not hold the digits of `1.10`.

use crate::yaml::{LONGEST_SIMPLE_KEY, write_inline, write_node};

pub(super) enum Data {
    /// A number, a boolean or null.
    Bare {
        yaml: String,
        json: String,
    },
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    /// The spaces for each level. Without any, JSON is on one line and YAML has two.
    pub(super) indent: Option<usize>,
    pub(super) sorts_keys: bool,
}

impl Data {
    pub(super) fn bare(word: String) -> Self {
        Self::Bare { yaml: word.clone(), json: word }
    }

    /// The sum of the levels of all nodes, which is what indentation grows with.
    pub(super) fn levels(&self, level: usize) -> usize {
        level
            + match self {
                Self::Bare { .. } => 0,
                Self::Text(text) => level * text.matches('\n').count(),
                Self::List(items) => items.iter().map(|item| item.levels(level + 1)).sum(),
                Self::Map(entries) => entries.iter().map(|(_, value)| value.levels(level + 1)).sum(),
            }
    }

    pub(super) fn json(&self, style: Style) -> String {
        let mut out = String::new();
        self.write_json(&mut out, style, 0);
        out
    }

    /// Block YAML that ends with a line break.
    pub(super) fn yaml(&self, style: Style) -> String {
        let mut out = String::new();
        self.write_yaml(&mut out, style, 0, 0);
        out
    }

    fn write_json(&self, out: &mut String, style: Style, level: usize) {
        let (open, close, members): (_, _, Vec<_>) = match self {
            Self::Bare { json, .. } => return out.push_str(json),
            Self::Text(text) => return out.push_str(&json_string(text)),
            Self::List(items) => ('[', ']', items.iter().map(|item| (None, item)).collect()),
            Self::Map(entries) => (
                '{',
                '}',
                ordered(entries, style).into_iter().map(|(key, value)| (Some(key), value)).collect(),
            ),
        };
        let break_line =
            |out: &mut String, level| style.indent.into_iter().for_each(|step| new_line(out, step * level));
        out.push(open);
        for (position, (key, value)) in members.iter().enumerate() {
            out.extend((position > 0).then_some(','));
            break_line(out, level + 1);
            if let Some(key) = key {
                out.extend([json_string(key).as_str(), if style.indent.is_some() { ": " } else { ":" }]);
            }
            value.write_json(out, style, level + 1);
        }
        if !members.is_empty() {
            break_line(out, level);
        }
        out.push(close);
    }

    /// The first line is already indented. Further ones go at `margin`, and the collection around is at `outer`.
    fn write_yaml(&self, out: &mut String, style: Style, margin: usize, outer: usize) {
        let step = style.indent.unwrap_or(2);
        let start_entry = |out: &mut String, position| pad(out, if position > 0 { margin } else { 0 });
        match self {
            // A block scalar on its own would depend on where the template puts it.
            Self::Text(text) if out.is_empty() => *out = crate::yaml::write(&text.as_str().into()),
            Self::Text(text) => write_node(out, &text.as_str().into(), outer + 2),
            Self::Bare { yaml, .. } => out.extend([yaml, "\n"]),
            _ if !self.has_members() => out.extend([&self.json(style), "\n"]),
            Self::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    start_entry(out, position);
                    out.push('-');
                    pad(out, if item.has_members() { step - 1 } else { 1 });
                    item.write_yaml(out, style, margin + step, margin);
                }
            }
            Self::Map(entries) => {
                for (position, (key, value)) in ordered(entries, style).into_iter().enumerate() {
                    start_entry(out, position);
                    write_key(out, key, margin);
                    let inner = if matches!(value, Self::List(_)) { margin } else { margin + step };
                    if value.has_members() {
                        new_line(out, inner)
                    } else {
                        out.push(' ')
                    }
                    value.write_yaml(out, style, inner, margin);
                }
            }
        }
    }

    fn has_members(&self) -> bool {
        matches!(self, Self::List(items) if !items.is_empty())
            || matches!(self, Self::Map(entries) if !entries.is_empty())
    }
}

/// A JSON string that is YAML too, which has no raw C1 characters and more line breaks.
pub(super) fn json_string(text: &str) -> String {
    let mut escaped = String::new();
    for c in serde_json::Value::from(text).to_string().chars() {
        match c {
            '\u{7F}'..='\u{9F}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
                escaped += &format!("\\u{:04x}", u32::from(c));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

fn write_key(out: &mut String, key: &str, margin: usize) {
    let start = out.len();
    write_inline(out, key);
    if out.len() - start > LONGEST_SIMPLE_KEY {
        out.insert_str(start, "? ");
        new_line(out, margin);
    }
    out.push(':');
}

fn ordered(entries: &[(String, Data)], style: Style) -> Vec<&(String, Data)> {
    let mut entries: Vec<_> = entries.iter().collect();
    if style.sorts_keys {
        entries.sort_by_key(|(key, _)| key);
    }
    entries
}

fn new_line(out: &mut String, margin: usize) {
    out.push('\n');
    pad(out, margin);
}

fn pad(out: &mut String, spaces: usize) {
    out.extend(std::iter::repeat_n(' ', spaces));
}
