//! Reads a template, as `jsonpath.Parse` does.
//!
//! Like it, this finds the end of a bracket first and then reads the pieces as expressions of their own,
//! which decides what quotes and escapes mean there.

use serde_json::{Number, Value};

use super::compare::Operator;
use super::unquote::unquote;
use super::{End, Part, Slice, Step};
use crate::diagnostic::{Code, Error, quote};
use crate::query::cost::{check_depth, check_length};

const OPERATOR_SIGNS: [char; 4] = ['!', '<', '>', '='];

pub(super) fn template(text: &str) -> Result<Vec<Part>, Error> {
    check_length(text)?;
    let relaxed = with_leading_dot(text);
    Reader { query: text, rest: relaxed.as_deref().unwrap_or(text), depth: 0 }.parts()
}

/// A lone `{status.phase}` means `{.status.phase}`, as in kubectl's `RelaxedJSONPathExpression`.
fn with_leading_dot(text: &str) -> Option<String> {
    let inner = text.strip_prefix('{')?.strip_suffix('}').filter(|inner| !inner.contains(['{', '}']))?;
    let is_name = inner.starts_with(|c: char| c.is_alphabetic() || c == '_');
    (is_name && !inner.starts_with("range ")).then(|| format!("{{.{inner}}}"))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    query: &'a str,
    rest: &'a str,
    /// The ranges and brackets around this place.
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Reads to the end of the text or, in a range, past its `{end}`.
    fn parts(&mut self) -> Result<Vec<Part>, Error> {
        let mut parts = Vec::new();
        loop {
            let text = self.take_until(|c| c == '{');
            if !text.is_empty() {
                parts.push(Part::Expression(vec![Step::Literal(text.into())]));
            }
            if !self.eat("{") {
                return Ok(parts);
            }
            if self.eat_keyword("end") {
                return match (self.steps()?.is_empty(), self.depth) {
                    (true, 1..) => Ok(parts),
                    (true, 0) => Err(self.error("it has an `end` with no `range`")),
                    (false, _) => Err(self.error("it has a path after `end`")),
                };
            }
            parts.push(if self.eat_keyword("range") {
                self.range()?
            } else {
                Part::Expression(self.steps()?)
            });
        }
    }

    fn range(&mut self) -> Result<Part, Error> {
        let over = self.steps()?;
        let mut inner = self.nested(self.rest)?;
        let body = inner.parts()?;
        self.rest = inner.rest;
        Ok(Part::Range { over, body })
    }

    /// Reads past the closing brace, as `parseInsideAction`.
    fn steps(&mut self) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        loop {
            if self.eat("}") {
                return Ok(steps);
            } else if self.eat("[?(") {
                steps.push(self.filter()?);
            } else if self.eat("[") {
                steps.extend(self.bracket()?);
            } else if self.eat("..") {
                if matches!(steps.last(), Some(Step::Descent)) {
                    return Err(self.error("it has `..` twice in a row"));
                }
                steps.push(Step::Descent);
                if self.rest.starts_with(starts_word) {
                    steps.push(self.field());
                }
            } else if self.eat(".") {
                steps.push(self.field());
            } else if !(self.eat(" ") || self.eat("@") || self.eat("$")) {
                steps.push(Step::Literal(self.literal()?));
            }
        }
    }

    fn field(&mut self) -> Step {
        let mut is_escaped = false;
        let name = self.take_until(|c| {
            let ends = !is_escaped && ends_word(c);
            is_escaped = !is_escaped && c == '\\';
            ends
        });
        if name == "*" { Step::Wildcard } else { Step::Field(name.replace('\\', "")) }
    }

    fn literal(&mut self) -> Result<Value, Error> {
        match self.rest.chars().next() {
            None | Some('\r' | '\n') => Err(self.error("it has a `{` that is not closed on its line")),
            Some(mark @ ('"' | '\'')) => self.string(mark),
            Some('+' | '-' | '0'..='9') => self.number(),
            Some(c) if starts_word(c) => match self.take_until(ends_word) {
                "true" => Ok(true.into()),
                "false" => Ok(false.into()),
                word => Err(self
                    .error(&format!("it has the unknown word {}", quote(word)))
                    .with_help("put a dot before the name of a field, and quotes around text")),
            },
            Some(_) => Err(self.error(&format!("it goes wrong at {}", quote(self.rest)))),
        }
    }

    fn string(&mut self, mark: char) -> Result<Value, Error> {
        let mark_text = mark.to_string();
        self.eat(&mark_text);
        let mut previous = mark;
        let body = self.take_until(|c| {
            let is_escaped = std::mem::replace(&mut previous, c) == '\\';
            c == '\n' || (c == mark && !is_escaped)
        });
        if !self.eat(&mark_text) {
            return Err(self.error("it has a string that is not closed"));
        }
        let text = unquote(body, mark).map(Value::from);
        text.ok_or_else(|| self.error(&format!("it has a wrong escape in {}", quote(body))))
    }

    fn number(&mut self) -> Result<Value, Error> {
        let mut is_first = true;
        let text = self.take_until(|c| !(std::mem::take(&mut is_first) || c == '.' || c.is_ascii_digit()));
        let number =
            text.parse::<i64>().map(Number::from).ok().or_else(|| Number::from_f64(text.parse().ok()?));
        number.map(Value::Number).ok_or_else(|| self.error(&format!("it has {} for a number", quote(text))))
    }

    /// As `parseArray`.
    fn bracket(&mut self) -> Result<Vec<Step>, Error> {
        let text = self.take_until(|c| c == ']' || c == '\n');
        if !self.eat("]") {
            return Err(self.error("it has a `[` that is not closed"));
        }
        if text.contains(',') {
            let members =
                text.split(',').map(|member| self.piece(&format!("[{}]", member.trim_matches(' '))));
            return Ok(vec![Step::Union(members.collect::<Result<_, _>>()?)]);
        }
        let key = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        match (key.filter(|key| !key.contains('\'')), slice(text)) {
            (Some(key), _) => self.piece(&format!(".{key}")),
            (None, Some(slice)) => Ok(vec![Step::Slice(slice)]),
            (None, None) => Err(self.error(&format!(
                "it has {} where an index, a slice, a name in single quotes or `?(` belongs",
                quote(text)
            ))),
        }
    }

    /// As `parseFilter`, to which only the first string may hold a `)`.
    fn filter(&mut self) -> Result<Step, Error> {
        let (mut first_mark, mut is_in_string, mut previous) = (None, false, '(');
        let text = self.take_until(|c| {
            match first_mark {
                None if c == '"' || c == '\'' => (first_mark, is_in_string) = (Some(c), true),
                Some(mark) if c == mark && previous != '\\' => is_in_string = false,
                _ => {}
            }
            previous = c;
            c == '\n' || (c == ')' && !is_in_string)
        });
        if !self.eat(")]") {
            return Err(self.error("it has a filter that does not end with `)]`"));
        }
        let Some((left, sign, right)) = split_comparison(text) else {
            return self.piece(text).map(Step::Exists);
        };
        let (left, right) = (self.piece(left)?, self.piece(right)?);
        let operator = Operator::from_sign(sign)
            .ok_or_else(|| self.error(&format!("it has the unknown operator {}", quote(sign))))?;
        Ok(Step::Compare(left, operator, right))
    }

    /// Reads a part of a bracket, as `parseAction`.
    fn piece(&self, text: &str) -> Result<Vec<Step>, Error> {
        self.nested(&format!("{text}}}"))?.steps()
    }

    fn nested<'b>(&self, text: &'b str) -> Result<Reader<'b>, Error>
    where
        'a: 'b,
    {
        check_depth(self.depth + 1)?;
        Ok(Reader { query: self.query, rest: text, depth: self.depth + 1 })
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = Self { rest: self.rest.trim_start_matches(' '), ..*self };
        let is_there = ahead.take_until(ends_word) == keyword;
        if is_there {
            *self = ahead;
        }
        is_there
    }

    fn take_until(&mut self, is_end: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn error(&self, reason: &str) -> Error {
        Error::new(Code::InvalidQuery, format!("{} is not JSONPath: {reason}", quote(self.query))).with_help(
            "in braces, write it for kubectl, like `{.spec.ports[?(@.name==\"web\")].port}`; \
             for RFC 9535, leave the braces out",
        )
    }
}

fn starts_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

fn ends_word(c: char) -> bool {
    " \t\r\n.,[]$@{}".contains(c)
}

fn slice(text: &str) -> Option<Slice> {
    let number_or = |text: &str, default| match text {
        "" => Some(default),
        _ if text.starts_with('+') => None,
        _ => text.parse().ok(),
    };
    let mut bounds = if text == "*" { ":" } else { text }.splitn(3, ':');
    let start = number_or(bounds.next()?, 0)?;
    let end = match bounds.next() {
        None => End::AfterStart,
        Some("") => End::OfList,
        Some(end) => End::At(number_or(end, 0)?),
    };
    Some(Slice { start, end, stride: number_or(bounds.next().unwrap_or_default(), 1)? })
}

/// Splits at the first run of signs, even in a string. Each of the three parts has a character at least.
fn split_comparison(text: &str) -> Option<(&str, &str, &str)> {
    let (left, rest) = text.split_at(text.find(OPERATOR_SIGNS)?);
    let (sign, right) = rest.split_at(rest.find(|c| !OPERATOR_SIGNS.contains(&c)).unwrap_or(rest.len() - 1));
    (!left.is_empty() && !sign.is_empty()).then_some((left, sign, right))
}
