//! Lists and maps in brackets, on one line.

use std::borrow::Cow;

use super::{LONGEST_KEY, Reader, plain_key};

impl<'a> Reader<'a> {
    pub(super) fn flow(&mut self, levels: usize) -> Option<()> {
        match self.peek() {
            b'[' => {
                let (levels, list, mut items) = (levels.checked_sub(1)?, self.out.start(), 0);
                self.members(b']', |reader| reader.flow(levels).map(|()| items += 1))?;
                self.out.end_list(list, items);
                Some(())
            }
            b'{' => {
                let (levels, map, first_key) = (levels.checked_sub(1)?, self.out.start(), self.keys.len());
                self.members(b'}', |reader| {
                    let key = reader.flow_key()?;
                    reader.add_key(key);
                    reader.flow(levels)
                })?;
                self.end_map(map, first_key)
            }
            b'"' | b'\'' => self.quoted(usize::MAX).map(|text| self.out.text(&text)),
            _ => self.flow_plain().and_then(|text| self.add_plain(text)),
        }
    }

    fn members(&mut self, close: u8, mut member: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.step_over();
        while self.peek() != close {
            member(self)?;
            self.skip_spaces();
            match self.peek() {
                b',' => self.step_over(),
                next => (next == close).then_some(())?,
            }
        }
        self.at += 1;
        Some(())
    }

    fn flow_key(&mut self) -> Option<Cow<'a, str>> {
        let start = self.at;
        let key = match self.peek() {
            b'"' | b'\'' => self.quoted(usize::MAX)?,
            _ => plain_key(self.flow_plain()?)?,
        };
        (self.peek() == b':' && self.at - start < LONGEST_KEY).then(|| self.step_over())?;
        Some(key)
    }

    fn flow_plain(&mut self) -> Option<&'a str> {
        let start = self.starts_plain().then_some(self.at)?;
        let is_end = |byte| matches!(byte, b',' | b'[' | b']' | b'{' | b'}' | b'\n');
        loop {
            match (self.peek(), self.byte(self.at + 1)) {
                (b'#' | b'?', _) => return None,
                (b':' | b'-', next) if is_end(next) => return None,
                (byte, next) if is_end(byte) || (byte, next) == (b':', b' ') => {
                    return Some(self.text.get(start..self.at)?.trim_ascii_end());
                }
                _ => self.at += 1,
            }
        }
    }

    /// Past one character and the spaces after it.
    fn step_over(&mut self) {
        self.at += 1;
        self.skip_spaces();
    }
}
