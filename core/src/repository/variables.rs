//! Flux's variables: `${NAME}`, `${NAME:=default}`, and `$${NAME}` for the text itself.
//! As `SubstituteVariables` in fluxcd/pkg, except that a variable with no known value stays as it is.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde_json::Value;

use crate::manifest::{Entry, Manifest};
use crate::object::Read;
use crate::yaml;

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";
/// Defaults may have variables in them.
const DEEPEST: usize = 8;

/// Values for variables.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Variables {
    /// `None` for one that is set, but encrypted.
    values: BTreeMap<String, Option<String>>,
}

/// A variable in a text.
pub(crate) struct Variable<'a> {
    pub(crate) name: &'a str,
    /// What follows the name, such as `:=default`.
    operation: &'a str,
    range: Range<usize>,
    is_escaped: bool,
}

impl Variables {
    /// Sets one, in place of any earlier value.
    pub fn set(&mut self, name: &str, value: &str) {
        self.set_if_known(name, Some(value));
    }

    /// Flux drops the line breaks of a value.
    pub(super) fn set_if_known(&mut self, name: &str, value: Option<&str>) {
        self.values.insert(name.to_owned(), value.map(|value| value.replace('\n', "")));
    }

    pub(super) fn overridden_by(mut self, others: &Self) -> Self {
        self.values.extend(others.values.clone());
        self
    }

    /// Whether none is set.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// An entry with the values filled in. With no variable set, it stays as it is.
    pub fn fill_entry(&self, entry: Entry) -> Entry {
        match entry {
            Entry::Object(manifest) if !self.is_empty() => Entry::Object(self.fill(manifest)),
            other => other,
        }
    }

    /// Fills in the values and the defaults, unless the object opts out.
    pub(crate) fn fill(&self, manifest: Manifest) -> Manifest {
        if opts_out(manifest.object()) {
            return manifest;
        }
        manifest.changed(|object| self.fill_value(object))
    }

    fn fill_value(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.contains("${") => {
                let filled = self.fill_text(text, DEEPEST);
                if filled != *text {
                    *value = retyped(text, filled);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.fill_value(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.fill_value(field));
                if fields.keys().any(|key| key.contains("${")) {
                    let renamed = |(key, field): (String, _)| (self.fill_text(&key, DEEPEST), field);
                    *fields = std::mem::take(fields).into_iter().map(renamed).collect();
                }
            }
            _ => {}
        }
    }

    fn fill_text(&self, text: &str, levels: usize) -> String {
        let (mut filled, mut done) = (String::new(), 0);
        for variable in variables_in(text) {
            let written = &text[variable.range.clone()];
            filled += &text[done..variable.range.start];
            match variable.is_escaped {
                true => filled += &written[1..],
                false => filled += self.value_of(&variable, levels).as_deref().unwrap_or(written),
            }
            done = variable.range.end;
        }
        filled + &text[done..]
    }

    fn value_of(&self, variable: &Variable, levels: usize) -> Option<String> {
        let default = [":=", ":-", "="].iter().find_map(|sign| variable.operation.strip_prefix(sign));
        let default = default.filter(|_| levels > 0).map(|default| self.fill_text(default, levels - 1));
        match (self.values.get(variable.name), default) {
            // It is set, so its default must not count later either.
            (Some(None), _) => Some(format!("${{{}}}", variable.name)),
            (Some(Some(value)), Some(default)) => {
                Some(if value.is_empty() { default } else { value.clone() })
            }
            (Some(Some(value)), None) if variable.operation.is_empty() => Some(value.clone()),
            // An empty default is there to make the variable optional, and says nothing of its value.
            (None, Some(default)) => Some(default).filter(|default| !default.is_empty()),
            (_, None) => None,
        }
    }
}

impl<N: AsRef<str>, V: AsRef<str>> FromIterator<(N, V)> for Variables {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut variables = Self::default();
        pairs.into_iter().for_each(|(name, value)| variables.set(name.as_ref(), value.as_ref()));
        variables
    }
}

/// Shows no value, since they may be secrets.
impl fmt::Debug for Variables {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.values.keys()).finish()
    }
}

/// Flux substitutes in the text that kustomize prints, where a value has quotes only if it needs them. So
/// `"${PORT}"` can become a number.
fn retyped(written: &str, filled: String) -> Value {
    let read =
        |text: &str| yaml::read(&format!("value: {text}")).ok()?.pop().map(|mut it| it["value"].take());
    let was_plain = !written.contains('\n') && read(written).is_some_and(|value| value == written);
    match was_plain.then(|| read(&filled)).flatten() {
        // Only quotes that the value brings along are YAML's. A `#` in it is no comment.
        Some(Value::String(_)) if !filled.starts_with(['"', '\'']) => filled.into(),
        Some(value) => value,
        None => filled.into(),
    }
}

pub(crate) fn opts_out(object: &Value) -> bool {
    ["annotations", "labels"].iter().any(|field| object.key("metadata").key(field).key(OPT_OUT) == "disabled")
}

/// The variables in a text, less the escaped ones.
pub(crate) fn unresolved(text: &str) -> impl Iterator<Item = Variable<'_>> {
    variables_in(text).filter(|variable| !variable.is_escaped)
}

fn variables_in(text: &str) -> impl Iterator<Item = Variable<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + text.get(from..)?.find("${")?;
            let (is_escaped, inner) = (text[from..start].ends_with('$'), &text[start + 2..]);
            let length = closing_brace(inner)?;
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let (name, operation) =
                inner[..length].split_at(inner.find(|c| !is_in_name(c)).unwrap_or(length));
            let is_name = name.starts_with(|c: char| !c.is_ascii_digit());
            let is_operation = match operation.strip_prefix(':') {
                Some(rest) => !rest.starts_with(char::is_alphabetic),
                None => operation.is_empty() || operation.starts_with(['=', '/', '#', '%', '^', ',']),
            };
            if is_name && is_operation {
                from = start + 2 + length + 1;
                return Some(Variable {
                    name,
                    operation,
                    range: start - usize::from(is_escaped)..from,
                    is_escaped,
                });
            }
            from = start + 2 + length;
        }
    })
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut open = 1;
    text.bytes().enumerate().position(|(at, byte)| {
        open += i32::from(byte == b'{' && text[..at].ends_with('$')) - i32::from(byte == b'}');
        open == 0
    })
}
