//! Selectors as a query has them, such as `tier in (web, api),!canary`.

use super::{Operator, Requirement, Selector};

impl Selector {
    /// As `labels.Parse`, except that it checks only the characters of keys and values, and not their form.
    pub(crate) fn parse_labels(text: &str) -> Option<Self> {
        split(text, true).into_iter().map(label_term).collect::<Option<_>>().map(Self)
    }

    /// As `fields.ParseSelector`, except that a backslash may escape any character.
    pub(crate) fn parse_fields(text: &str) -> Option<Self> {
        split(text, false).into_iter().map(field_term).collect::<Option<_>>().map(Self)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|requirement| requirement.key.as_str())
    }
}

/// At the commas that are neither escaped nor in a set.
fn split(selector: &str, has_sets: bool) -> Vec<&str> {
    let (mut is_in_set, mut is_escaped) = (false, false);
    let is_separator = |letter| {
        is_in_set = has_sets && (letter == '(' || (is_in_set && letter != ')'));
        let separates = letter == ',' && !is_in_set && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        separates
    };
    if selector.trim().is_empty() { Vec::new() } else { selector.split(is_separator).collect() }
}

fn label_term(term: &str) -> Option<Requirement> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./".contains(letter);
    let word = |word: &str| word.trim().chars().all(is_plain).then(|| word.trim().to_owned());
    let (term, is_absent) = term.trim().strip_prefix('!').map_or((term, false), |rest| (rest, true));
    let term = term.trim();
    let (key, rest) = term.split_at_checked(term.find(|letter| !is_plain(letter)).unwrap_or(term.len()))?;
    let rest = rest.trim();
    let symbol = ["==", "!=", "=", ">", "<", "notin", "in"].into_iter().find(|it| rest.starts_with(it));
    let operand = rest.strip_prefix(symbol.unwrap_or_default())?.trim();
    let operator = match symbol {
        None if operand.is_empty() => Operator::Exists,
        None => return None,
        Some(_) if is_absent => return None,
        Some(">") => Operator::GreaterThan(operand.parse().ok()?),
        Some("<") => Operator::LessThan(operand.parse().ok()?),
        Some("in" | "notin") => Operator::In(
            operand.strip_prefix('(')?.strip_suffix(')')?.split(',').map(word).collect::<Option<_>>()?,
        ),
        Some(_) => Operator::In(vec![word(operand)?]),
    };
    let is_negated = is_absent || matches!(symbol, Some("!=" | "notin"));
    (!key.is_empty()).then(|| Requirement { key: key.to_owned(), operator, is_negated })
}

fn field_term(term: &str) -> Option<Requirement> {
    let (key, escaped) = term.split_once('=')?;
    let (mut letters, mut value) = (escaped.strip_prefix('=').unwrap_or(escaped).chars(), String::new());
    while let Some(letter) = letters.next() {
        value.push(if letter == '\\' { letters.next()? } else { letter });
    }
    let (key, is_negated) = key.strip_suffix('!').map_or((key, false), |key| (key, true));
    Some(Requirement { key: key.to_owned(), operator: Operator::In(vec![value]), is_negated })
}
