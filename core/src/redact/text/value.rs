//! Where the value of a setting starts and ends, in a text whose format we do not know. In doubt, it is the longer.

use std::ops::Range;

use super::is_in_name;
use super::sign::Sign;
use crate::redact::literal::{is_no_secret, leading_reference};
use crate::redact::names::{Hint, is_password};

pub(super) const BLANKS: [char; 2] = [' ', '\t'];
pub(super) const QUOTES: [char; 2] = ['"', '\''];
/// How many bytes around a name tell its format. Looking further would make one long line slow.
pub(super) const NEAR: usize = 256;

#[derive(Clone)]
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

    /// A name and the word after it may be a setting, as in `requirepass abc`, or part of a sentence.
    pub(super) fn hint_of_directive(&self, hint: Hint) -> Option<Hint> {
        let (name, lead, rest) = (self.name(), self.lead().unwrap_or("?"), self.rest());
        let (word, after) = rest[..rest.floor_char_boundary(NEAR)].split_once(BLANKS).unwrap_or((rest, ""));
        let is_last = after.trim().is_empty() || after.trim_start().starts_with('#');
        let (is_first, is_quoted) = (lead.trim().is_empty(), rest.starts_with(QUOTES));
        let may_be_a_sentence = lead.is_empty() && name.starts_with(char::is_uppercase);
        let is_netrc = name == "password" && lead.contains("login ");
        match hint {
            _ if is_password(name)
                && (is_quoted || is_netrc || (is_first && is_last && !may_be_a_sentence)) =>
            {
                Some(hint)
            }
            Hint::Sure if (is_first || name.contains(['_', '-'])) && (is_last || is_quoted) => {
                Some(Hint::Likely)
            }
            Hint::Sure if word.trim_end_matches([';', '\r']).bytes().all(is_in_name) => Some(Hint::Faint),
            _ => None,
        }
    }

    /// Whether it is the first field of a map, or has another indentation than the setting before.
    pub(super) fn starts_a_map(&self, before: &Self) -> bool {
        let lead = self.text[..self.name.start].trim_end_matches([' ', '\n', '"', '\'']);
        let column = |setting: &Self| setting.name.start - setting.line.start;
        lead.ends_with(['{', '-']) || (self.starts_its_line() && column(self) != column(before))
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
        let is_list = || {
            let inside = self.text[start + 1..].trim_start();
            if self.sign == Sign::Colon { !inside.starts_with('{') } else { inside.starts_with(QUOTES) }
        };
        match rest.trim_end().chars().next() {
            _ if self.sign == Sign::Element => self.element_text(),
            Some(quote @ ('"' | '\'')) => Some(self.quoted(quote)),
            Some('|' | '>') if is_block => Some(self.line.end..self.block_end()),
            None if is_block => {
                let first = self.text[self.line.end..].trim_start().lines().next()?;
                (!first.contains(": ") && !first.ends_with(':')).then(|| self.line.end..self.block_end())
            }
            Some('[') if is_list() => {
                Some(start + 1..(start + bracketed_length(&self.text[start..]) - 1).max(start + 1))
            }
            Some('[' | '{') if self.sign == Sign::Colon && leading_reference(rest).is_none() => None,
            Some(_) => {
                let near = &rest[..rest.floor_char_boundary(NEAR)];
                let length = self.unquoted(near)?;
                let length = if 2 * length > near.len() { self.unquoted(rest)? } else { length };
                Some(
                    start..if length == rest.len() && rest.ends_with('\\') {
                        self.end_of_continued_line()
                    } else {
                        start + length
                    },
                )
            }
            None => None,
        }
    }

    fn quoted(&self, quote: char) -> Range<usize> {
        let (rest, three) = (self.rest(), quote.to_string().repeat(3));
        if let Some(inside) = self.text[self.value..].strip_prefix(&three) {
            return self.value + 3..self.value + 3 + inside.find(&three).unwrap_or(inside.len());
        }
        let unclosed = || if self.starts_its_line() { self.block_end() } else { self.value + rest.len() };
        self.value + 1..closing_quote(rest, quote).map_or_else(unclosed, |end| self.value + end)
    }

    /// `None` if the element holds others.
    fn element_text(&self) -> Option<Range<usize>> {
        let inside = self.text[self.value..].trim_start();
        let (inside, end) = inside.strip_prefix("<![CDATA[").map_or((inside, "<"), |data| (data, "]]>"));
        let start = self.text.len() - inside.len();
        inside.find(end).filter(|length| *length > 0).map(|length| start..start + length)
    }

    /// A backslash right after a value carries it on to the next line.
    fn end_of_continued_line(&self) -> usize {
        let mut end = self.value;
        for line in self.text[self.value..].split_inclusive('\n') {
            end += line.len();
            if !line.trim_end().ends_with('\\') {
                break;
            }
        }
        end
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
            (Sign::Argument | Sign::Element | Sign::Space, _) => word(),
            (Sign::Equals, Some(quote)) => self.before_next_setting(&rest[..until(&[quote])]),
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
                let takes_line =
                    self.is_in_first_word() && !is_command(rest) && !is_no_secret(&rest[..word()]);
                self.before_next_setting(&rest[..if takes_line { rest.len() } else { word() }])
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
        self.text.get(self.line.start..self.name.start).filter(|lead| lead.len() <= NEAR)
    }

    pub(super) fn starts_its_line(&self) -> bool {
        self.lead().is_some_and(|lead| lead.chars().all(|c| " \t-#\"'".contains(c)))
    }

    pub(super) fn follows(&self, word: &str) -> bool {
        self.text[self.text.floor_char_boundary(self.name.start.saturating_sub(NEAR))..self.name.start]
            .contains(word)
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
                let is_item = self.rest().trim().is_empty() && content.starts_with("- ");
                if line.len() - line.trim_start().len() + usize::from(is_item) <= column {
                    break;
                }
                end = at + line.trim_end().len();
            }
            at += line.len();
        }
        end
    }
}

fn is_command(line: &str) -> bool {
    let has_flag = line.split(" -").skip(1).any(|flag| !flag.starts_with(' '));
    has_flag || [" \\", " &&", " |", "; "].iter().any(|sign| line.contains(sign))
}

/// As in `token = session.get("token")`.
fn is_code(value: &str) -> bool {
    let callee = value.bytes().take_while(|byte| is_in_name(*byte)).count();
    let is_call = callee > 0 && value[callee..].starts_with(['(', '[']);
    is_call && value.trim_end().trim_end_matches([';', ',']).ends_with([')', ']'])
}

/// `text` starts with the opening quote. Inside, YAML doubles a single quote, a shell writes `'\''`, and others use a backslash.
fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut at = 1 + leading_reference(&text[1..]).unwrap_or_default();
    loop {
        at += text.get(at..)?.find([quote, '\\'])?;
        match text.as_bytes()[at..] {
            [b'\\', b'"' | b'\\', ..] | [b'\'', b'\'', ..] => at += 2,
            [b'\'', b'\\', b'\'', b'\'', ..] => at += 4,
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
