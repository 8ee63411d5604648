//! Plain, quoted and block scalars.

use std::borrow::Cow;

use super::Reader;

impl<'a> Reader<'a> {
    /// The scalar, and the rest of its last line.
    pub(super) fn plain(&mut self, parent: usize) -> Option<()> {
        let mut text = Cow::Borrowed(self.first_plain_line()?);
        while self.peek() == b'\n' {
            let breaks = self.skip_breaks();
            if self.peek() == b'#' {
                self.at = self.line_start;
                self.next_content();
                return self.add_plain(&text);
            }
            if self.column() <= Some(parent) {
                return self.add_plain(&text);
            }
            fold(text.to_mut(), breaks);
            text.to_mut().push_str(self.plain_line()?);
        }
        self.add_plain(&text)?;
        self.end_line()
    }

    pub(super) fn first_plain_line(&mut self) -> Option<&'a str> {
        self.starts_plain().then(|| self.plain_line())?
    }

    pub(super) fn starts_plain(&self) -> bool {
        let is_marker =
            |c| self.at == self.line_start && self.byte(self.at + 1) == c && self.byte(self.at + 2) == c;
        match self.peek() {
            b'-' if self.is_blank(self.at + 1) => false,
            c @ (b'-' | b'.') => !is_marker(c),
            b'?' | b':' | b',' | b'[' | b']' | b'{' | b'}' | b'#' | b'&' | b'*' | b'!' | b'|' | b'>' => false,
            b'\'' | b'"' | b'%' | b'@' | b'`' | b'\n' => false,
            _ => true,
        }
    }

    /// Stops at the end of the line, at a comment, or at a colon that ends a key.
    fn plain_line(&mut self) -> Option<&'a str> {
        let start = self.at;
        loop {
            let rest = self.text.as_bytes().get(self.at..)?;
            self.at += rest.iter().position(|byte| matches!(byte, b'\n' | b':' | b'#'))?;
            match self.peek() {
                b':' if !self.is_blank(self.at + 1) => self.at += 1,
                b'#' if !self.is_blank(self.at - 1) => self.at += 1,
                _ => return Some(self.text.get(start..self.at)?.trim_ascii_end()),
            }
        }
    }

    /// Further lines must be indented more than `parent`.
    pub(super) fn quoted(&mut self, parent: usize) -> Option<Cow<'a, str>> {
        let (quote, mut text) = (self.peek(), String::new());
        let escape = if quote == b'"' { b'\\' } else { quote };
        self.at += 1;
        loop {
            let rest = self.text.get(self.at..)?;
            let piece = rest.get(..memchr::memchr3(quote, escape, b'\n', rest.as_bytes())?)?;
            self.at += piece.len();
            let stop = (self.peek(), self.byte(self.at + 1));
            if stop.0 == quote && stop != (b'\'', b'\'') {
                self.at += 1;
                return Some(if text.is_empty() { piece.into() } else { (text + piece).into() });
            }
            text.push_str(if stop.0 == b'\n' { piece.trim_ascii_end() } else { piece });
            match stop {
                (b'\n', _) => fold(&mut text, self.continue_quoted(parent)?),
                (b'\\', b'\n') => {
                    self.at += 1;
                    self.continue_quoted(parent).filter(|breaks| *breaks == 1)?;
                }
                _ => text.push(self.escaped(stop)?),
            }
        }
    }

    fn continue_quoted(&mut self, parent: usize) -> Option<usize> {
        let breaks = self.skip_breaks();
        (self.column() > Some(parent)).then_some(breaks)
    }

    fn escaped(&mut self, pair: (u8, u8)) -> Option<char> {
        self.at += 2;
        let digits = match pair {
            (b'\'', c) | (_, c @ (b'"' | b'\\' | b'/' | b' ')) => return Some(c.into()),
            (_, b'n') => return Some('\n'),
            (_, b'r') => return Some('\r'),
            (_, b't') => return Some('\t'),
            (_, b'x') => 2,
            (_, b'u') => 4,
            _ => return None,
        };
        let hex = self.text.get(self.at..self.at + digits)?;
        self.at += digits;
        char::from_u32(hex.chars().try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))?)
    }

    /// One with no indentation indicator, whose first line has text.
    pub(super) fn block_scalar(&mut self, parent: usize) -> Option<String> {
        let header = self.text.get(self.at..self.line_end())?;
        let (is_folded, chomping) = (header.starts_with('>'), header.get(1..)?.trim_ascii_end());
        self.at += header.len();
        let is_ordinary = matches!(chomping, "" | "-" | "+") && self.skip_breaks() == 1;
        let indent = self.column().filter(|indent| is_ordinary && *indent > parent)?;
        let (mut text, mut breaks) = (String::new(), 0);
        while self.column().is_some() {
            let end = self.line_end();
            match self.text.get(self.line_start + indent..end).filter(|_| self.column() >= Some(indent)) {
                Some(line) if is_folded && line.starts_with(' ') => return None,
                Some(line) if !line.is_empty() => {
                    if is_folded && breaks > 0 {
                        fold(&mut text, breaks)
                    } else {
                        add_breaks(&mut text, breaks)
                    }
                    text.push_str(line);
                    breaks = 1;
                }
                _ if self.at == end => breaks += 1,
                _ => break,
            }
            (self.at, self.line_start) = (end + 1, end + 1);
            self.skip_spaces();
        }
        add_breaks(&mut text, if chomping == "+" { breaks } else { usize::from(chomping.is_empty()) });
        self.at = self.line_start;
        self.next_content();
        Some(text)
    }

    /// From the end of a line to the next character that is no blank. Gives the line breaks on the way.
    fn skip_breaks(&mut self) -> usize {
        let mut breaks = 0;
        while self.at < self.text.len() && self.peek() == b'\n' {
            (self.at, self.line_start, breaks) = (self.at + 1, self.at + 1, breaks + 1);
            self.skip_spaces();
        }
        breaks
    }
}

/// One line break becomes a space, and of several the first is dropped.
fn fold(text: &mut String, breaks: usize) {
    if breaks == 1 { text.push(' ') } else { add_breaks(text, breaks.saturating_sub(1)) }
}

fn add_breaks(text: &mut String, count: usize) {
    text.extend(std::iter::repeat_n('\n', count));
}
