//! Where the value of a setting starts and ends, in a text whose format we do not know. In doubt, it is the longer.

use std::ops::Range;

use super::is_in_name;
use crate::redact::literal::leading_reference;

const BLANKS: [char; 2] = [' ', '\t'];
const QUOTES: [char; 2] = ['"', '\''];
/// A longer start of a line is not looked at, so that one long line takes linear time.
const LONGEST_LEAD: usize = 200;

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Colon,
    Equals,
    /// `--name value`, also as two items of a list.
    Flag,
    /// `<name>value</name>`
    Element,
    Space,
}

impl Sign {
    /// The sign after a name, and where the value starts.
    pub(super) fn after(text: &str, name: Range<usize>) -> Option<(Self, usize)> {
        let (before, after) = (&text[..name.start], &text[name.end..]);
        let unquoted = after.strip_prefix(QUOTES).unwrap_or(after);
        let rest = unquoted.strip_prefix(']').unwrap_or(unquoted).trim_start_matches(BLANKS);
        let (sign, value) = match rest.as_bytes() {
            [b'=', b'=' | b'~', ..] | [b':', b':' | b'/', ..] => return None,
            [b':', b'=', ..] | [b'=', b'>', ..] => (Self::Equals, &rest[2..]),
            [b'=', ..] => (Self::Equals, &rest[1..]),
            _ if name.len() > 1 && text[name].starts_with('-') => (Self::Flag, next_argument(unquoted)?),
            // As in `host:8080`, and in the middle of an ARN.
            [b':', next, ..] if is_in_name(*next) && unquoted.len() == after.len() => {
                let is_apart = !before.ends_with([':', '/']) && !next.is_ascii_digit();
                (Self::Colon, is_apart.then_some(&rest[1..])?)
            }
            [b':', ..] => (Self::Colon, &rest[1..]),
            [b'>', ..] if before.ends_with('<') => (Self::Element, &rest[1..]),
            _ => (Self::Space, after.strip_prefix(BLANKS)?),
        };
        // In a command line, `--password= next` gives no value.
        let is_empty = sign == Self::Equals && after.starts_with("= ") && value.trim_start().starts_with('-');
        (!is_empty).then_some((sign, text.len() - value.trim_start_matches(BLANKS).len()))
    }
}

fn next_argument(after_flag: &str) -> Option<&str> {
    let rest = after_flag.trim_start_matches([' ', '\t', '\r']);
    let argument = match rest.as_bytes().first()? {
        b',' | b'\\' => rest[1..].trim_start(),
        b'\n' => rest.trim_start().strip_prefix("- ")?,
        b'|' | b'&' | b';' | b'>' | b'<' => return None,
        _ => (rest.len() < after_flag.len()).then_some(rest)?,
    };
    (!argument.trim_start_matches(QUOTES).starts_with('-')).then_some(argument)
}

pub(super) struct Setting<'a> {
    pub(super) text: &'a str,
    /// That of the name, without its line break.
    pub(super) line: Range<usize>,
    pub(super) name: Range<usize>,
    pub(super) sign: Sign,
    /// Where the value starts.
    pub(super) value: usize,
}

impl<'a> Setting<'a> {
    pub(super) fn name(&self) -> &'a str {
        &self.text[self.name.clone()]
    }

    /// The name or path with which the value starts.
    pub(super) fn leading_word(&self) -> &'a str {
        let rest = self.text[self.value..].trim_start_matches(QUOTES);
        &rest[..rest.bytes().take_while(|byte| is_in_name(*byte) || *byte == b'/').count()]
    }

    /// Whether a name and the word after it are a setting, as in `requirepass abc`, and not part of a sentence.
    pub(super) fn is_directive(&self) -> bool {
        let (lead, rest) = (self.lead().unwrap_or("?"), self.rest());
        let starts_a_sentence = lead.is_empty() && self.name().starts_with(char::is_uppercase);
        let is_alone = || !rest.trim_end().contains(BLANKS) && self.line.len() < self.text.len();
        rest.starts_with(QUOTES)
            || lead.contains("login ")
            || (lead.trim().is_empty() && !starts_a_sentence && is_alone())
    }

    /// The end of the value, if it is a map in braces or on the following lines.
    pub(super) fn nested_end(&self) -> Option<usize> {
        let rest = self.rest();
        match rest.trim_end() {
            _ if rest.starts_with('{') && !rest.starts_with("{{") => {
                Some(self.value + bracketed_length(&self.text[self.value..]))
            }
            empty if empty.is_empty() || empty.starts_with('#') => Some(self.block_end()),
            _ => None,
        }
    }

    /// Without its quotes. `None` if it is a map, or absent.
    pub(super) fn value_range(&self) -> Option<Range<usize>> {
        let (start, rest) = (self.value, self.rest());
        let is_block =
            self.sign == Sign::Colon && rest.trim_matches(|c| "|>+-0123456789 \r".contains(c)).is_empty();
        match rest.trim_end().chars().next() {
            Some(quote @ ('"' | '\'')) => Some(self.quoted(quote)),
            Some('|' | '>') if is_block => Some(self.line.end..self.block_end()),
            None if is_block => {
                let first = self.text[self.line.end..].trim_start().lines().next()?;
                (!first.contains(": ") && !first.ends_with(':')).then(|| self.line.end..self.block_end())
            }
            Some('[') if self.sign == Sign::Colon && !rest[1..].trim_start().starts_with('{') => {
                Some(start + 1..(start + bracketed_length(&self.text[start..]) - 1).max(start + 1))
            }
            Some('[' | '{') if self.sign == Sign::Colon && leading_reference(rest).is_none() => None,
            Some(_) => self.unquoted(rest).map(|length| start..start + length),
            None => None,
        }
    }

    fn quoted(&self, quote: char) -> Range<usize> {
        let rest = self.rest();
        if let Some(inside) = self.text[self.value..].strip_prefix("\"\"\"") {
            return self.value + 3..self.value + 3 + inside.find("\"\"\"").unwrap_or(inside.len());
        }
        let unclosed = || if self.starts_its_line() { self.block_end() } else { self.value + rest.len() };
        self.value + 1..closing_quote(rest, quote).map_or_else(unclosed, |end| self.value + end)
    }

    /// The length of a value with no quotes.
    fn unquoted(&self, rest: &str) -> Option<usize> {
        let until = |ends: &[char]| {
            let skipped = leading_reference(rest).unwrap_or_default();
            rest[skipped..].find(ends).map_or(rest.len(), |end| skipped + end)
        };
        let word = || {
            let word = rest[..until(&[' ', '\t', '\r', '"', '`'])].split("\\n").next().unwrap_or_default();
            word.trim_end_matches([';', ',', '\'', '\\']).len()
        };
        let (before, after) = (&self.text[..self.name.start], &self.text[self.name.end..]);
        let is_quoted = after.starts_with(QUOTES);
        let open_quote = before.chars().next_back().filter(|c| QUOTES.contains(c) && !is_quoted);
        Some(match (self.sign, open_quote) {
            (Sign::Element, _) => until(&['<']),
            (Sign::Flag | Sign::Space, _) => word(),
            (_, Some(quote)) => until(&[quote]),
            (Sign::Colon, _) if self.starts_its_line() && !is_quoted => match self.block_end() {
                end if end > self.line.end => end - self.value,
                _ => rest.find(" #").unwrap_or(rest.len()),
            },
            (Sign::Colon, _) if is_quoted || before.trim_end().ends_with(['{', ',']) => until(&[',', '}']),
            (Sign::Colon, _) => {
                let is_sentence =
                    rest[..word()].bytes().all(|byte| byte.is_ascii_lowercase()) && word() < rest.len();
                (!is_sentence).then(word)?
            }
            (Sign::Equals, _) if before.ends_with(['?', '&']) => until(&['&', '#', ' ', '"', '\'']),
            (Sign::Equals, _) if before.ends_with(';') => until(&[';', '"']),
            (Sign::Equals, _) if before.ends_with('$') || (after.starts_with(' ') && is_code(rest)) => {
                return None;
            }
            (Sign::Equals, _) => {
                let is_command = || [" -", " \\", " &&", " |", "; "].iter().any(|sign| rest.contains(sign));
                let length = if self.is_in_first_word() && !is_command() { rest.len() } else { word() };
                self.before_next_setting(&rest[..length])
            }
        })
    }

    /// As in `password=abc host=db`. The value of a flag or a variable may itself hold `;`, `&` and `,`.
    fn before_next_setting(&self, value: &str) -> usize {
        let name = self.name();
        let is_whole = name.starts_with('-') || !name.contains(char::is_lowercase);
        let starts_setting = |(at, _): &(usize, &str)| {
            let next = &value[at + 1..];
            let length = next.bytes().take_while(|byte| is_in_name(*byte)).count();
            length > 0 && next[length..].starts_with('=')
        };
        let separators: &[char] = if is_whole { &[' '] } else { &[' ', ';', '&', ','] };
        value.match_indices(separators).find(starts_setting).map_or(value.len(), |(at, _)| at)
    }

    /// From the value to the end of its line, which for a flag may be the line after the name.
    fn rest(&self) -> &'a str {
        let on_next_line = || self.text[self.value..].lines().next().unwrap_or_default();
        self.text.get(self.value..self.line.end).unwrap_or_else(on_next_line)
    }

    fn lead(&self) -> Option<&'a str> {
        self.text.get(self.line.start..self.name.start).filter(|lead| lead.len() <= LONGEST_LEAD)
    }

    fn starts_its_line(&self) -> bool {
        self.lead().is_some_and(|lead| lead.chars().all(|c| " \t-#\"'".contains(c)))
    }

    fn is_in_first_word(&self) -> bool {
        let lead = self.lead().map(|lead| lead.trim_start_matches([' ', '\t', '-', '#']));
        lead.is_some_and(|lead| !lead.trim_start_matches("export ").contains(BLANKS))
    }

    /// The end of the following lines that are indented more than the name. A template's actions may stand anywhere.
    fn block_end(&self) -> usize {
        let column = self.text[self.line.start..self.name.start].trim_end_matches(QUOTES).len();
        let (mut end, mut at) = (self.line.end, self.line.end);
        for line in self.text[self.line.end..].split_inclusive('\n') {
            let content = line.trim();
            if !content.is_empty() && !content.starts_with("{{") && !content.starts_with('#') {
                if line.len() - line.trim_start().len() <= column {
                    break;
                }
                end = at + line.trim_end().len();
            }
            at += line.len();
        }
        end
    }
}

/// As in `token = session.get("token")`.
fn is_code(value: &str) -> bool {
    let callee = value.bytes().take_while(|byte| is_in_name(*byte)).count();
    let is_call = callee > 0 && value[callee..].starts_with(['(', '[']);
    is_call && value.trim_end().trim_end_matches([';', ',']).ends_with([')', ']'])
}

/// `text` starts with the opening quote. YAML doubles a single quote, and most others put a backslash before one.
fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut at = 1 + leading_reference(&text[1..]).unwrap_or_default();
    loop {
        at += text.get(at..)?.find([quote, '\\'])?;
        match text.as_bytes()[at..] {
            [b'\\', b'"' | b'\\', ..] | [b'\'', b'\'', ..] => at += 2,
            [b'\\', ..] => at += 1,
            _ => return Some(at),
        }
    }
}

/// `text` starts with a bracket. If that is never closed, its length.
fn bracketed_length(text: &str) -> usize {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(next) = text.get(at..).and_then(|rest| rest.find(['{', '[', '}', ']', '"'])) {
        at += next;
        match text.as_bytes()[at] {
            b'"' => at += closing_quote(&text[at..], '"').unwrap_or(text.len()),
            b'{' | b'[' => depth += 1,
            _ if depth <= 1 => return at + 1,
            _ => depth -= 1,
        }
        at += 1;
    }
    text.len()
}
