//! One edit of an object, and its notation: `PATH=JSON`, `PATH=JSON*COUNT` or `!PATH`.

use std::fmt;

use anyhow::{Context, Result, bail};
use serde_json::{Deserializer, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub(crate) path: Vec<Step>,
    /// `None` removes the value.
    pub(crate) value: Option<Value>,
}

impl Change {
    /// Gives the rest of the text too.
    pub(crate) fn read(text: &str) -> Result<(Self, &str)> {
        if let Some(text) = text.strip_prefix('!') {
            let (path, rest) = read_path(text)?;
            return Ok((Self { path, value: None }, rest));
        }
        let (path, rest) = read_path(text)?;
        let (mut value, mut rest) = read_json(rest.strip_prefix('=').context("expected `=`")?)?;
        if let Some(count) = rest.strip_prefix('*') {
            let (count, after) = count.split_at(count.find(' ').unwrap_or(count.len()));
            (value, rest) = (repeated(&value, count.parse()?)?, after);
        }
        Ok((Self { path, value: Some(value) }, rest))
    }

    /// Makes the maps and lists along the way.
    pub(crate) fn apply(&self, object: &mut Value) {
        let Some((last, way)) = self.path.split_last() else { return };
        let parent = way.iter().fold(object, enter);
        match (&self.value, last, parent) {
            (Some(value), _, parent) => *enter(parent, last) = value.clone(),
            (None, Step::Key(key), Value::Object(entries)) => drop(entries.shift_remove(key)),
            (None, Step::Index(index), Value::Array(items)) if *index < items.len() => {
                drop(items.remove(*index))
            }
            (None, ..) => {}
        }
    }

    pub(crate) fn place(&self) -> String {
        let path = self.path.iter().fold(kmanifest::path::Path::root(), |path, step| match step {
            Step::Key(key) => path.key(key),
            Step::Index(index) => path.index(*index),
        });
        path.to_string()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            None => write!(out, "!{}", self.place()),
            Some(Value::String(text)) if text.len() > 9 && text.bytes().all(|byte| byte == b'a') => {
                write!(out, r#"{}="a"*{}"#, self.place(), text.len())
            }
            Some(value) => write!(out, "{}={value}", self.place()),
        }
    }
}

fn enter<'a>(value: &'a mut Value, step: &Step) -> &'a mut Value {
    match step {
        Step::Key(key) => {
            if !value.is_object() {
                *value = Value::Null;
            }
            &mut value[key]
        }
        Step::Index(index) => {
            let mut items = value.as_array_mut().map(std::mem::take).unwrap_or_default();
            items.resize(items.len().max(index + 1), Value::Null);
            *value = items.into();
            &mut value[index]
        }
    }
}

fn read_path(mut text: &str) -> Result<(Vec<Step>, &str)> {
    let mut path = Vec::new();
    while !text.is_empty() && !text.starts_with(['=', ' ']) {
        if let Some(inner) = text.strip_prefix('[') {
            let (step, rest) = read_json(inner)?;
            path.push(match step {
                Value::String(key) => Step::Key(key),
                index => Step::Index(serde_json::from_value(index)?),
            });
            text = rest.strip_prefix(']').context("expected `]`")?;
        } else {
            let bare = text.strip_prefix('.').unwrap_or(text);
            let (key, rest) = bare.split_at(bare.find(['.', '[', '=', ' ']).unwrap_or(bare.len()));
            path.push(Step::Key(key.to_owned()));
            text = rest;
        }
    }
    Ok((path, text))
}

fn read_json(text: &str) -> Result<(Value, &str)> {
    let mut values = Deserializer::from_str(text).into_iter();
    let value = values.next().context("expected JSON")??;
    Ok((value, &text[values.byte_offset()..]))
}

/// Each `#` in the items of a list or the entries of a map becomes the number of the round.
fn repeated(value: &Value, count: usize) -> Result<Value> {
    let json = value.to_string();
    let (open, close) = match value {
        Value::String(text) => return Ok(text.repeat(count).into()),
        Value::Array(_) => ('[', ']'),
        Value::Object(_) => ('{', '}'),
        _ => bail!("only a string, a list or a map can be repeated"),
    };
    let rounds: Vec<_> =
        (0..count).map(|round| json[1..json.len() - 1].replace('#', &round.to_string())).collect();
    Ok(serde_json::from_str(&format!("{open}{}{close}", rounds.join(",")))?)
}
