//! Go's `fmt`: the syntax of a format.

mod verb;

use super::quote::runes;
use super::value::{Outcome, Val, within_limits};
use verb::Spec;

/// Go's own bound on a width or a precision.
const MAX_WIDTH: usize = 1_000_000;

/// `%v`.
pub(super) fn print(out: &mut Vec<u8>, value: &Val) -> Outcome<()> {
    Spec::default().write(out, 'v', value, 0)
}

pub(super) fn printf(out: &mut Vec<u8>, format: &[u8], arguments: &[Val]) -> Outcome<()> {
    let mut reader = Reader { rest: format, arguments, next: 0, reordered: false, bad_index: false };
    while let Some((&byte, rest)) = reader.rest.split_first() {
        reader.rest = rest;
        if byte == b'%' { reader.directive(out)? } else { out.push(byte) }
    }
    let extra = arguments.get(reader.next..).unwrap_or_default();
    if !reader.reordered && !extra.is_empty() {
        for (at, value) in extra.iter().enumerate() {
            out.extend(if at == 0 { "%!(EXTRA " } else { ", " }.bytes());
            Spec::default().write_with_type(out, value, 0)?;
        }
        out.push(b')');
    }
    within_limits(out.len(), 0)
}

struct Reader<'a> {
    rest: &'a [u8],
    arguments: &'a [Val],
    next: usize,
    reordered: bool,
    bad_index: bool,
}

impl Reader<'_> {
    fn directive(&mut self, out: &mut Vec<u8>) -> Outcome<()> {
        self.bad_index = false;
        let mut spec = self.flags();
        self.sizes(&mut spec, out);
        let head = self.rest.get(..4).unwrap_or(self.rest);
        let Some((verb, bytes)) = runes(head).next() else {
            out.extend(b"%!(NOVERB)");
            return Ok(());
        };
        self.skip(bytes.len());
        match self.arguments.get(self.next) {
            _ if verb == '%' => out.push(b'%'),
            _ if self.bad_index => out.extend(format!("%!{verb}(BADINDEX)").bytes()),
            None => out.extend(format!("%!{verb}(MISSING)").bytes()),
            Some(value) => {
                self.next += 1;
                spec.for_verb(verb).write(out, verb, value, 0)?;
            }
        }
        Ok(())
    }

    fn flags(&mut self) -> Spec {
        let mut spec = Spec::default();
        loop {
            match self.rest.first() {
                Some(b'#') => spec.sharp = true,
                Some(b'0') => spec.zero = true,
                Some(b'+') => spec.plus = true,
                Some(b'-') => spec.left = true,
                Some(b' ') => spec.space = true,
                _ => return spec,
            }
            self.skip(1);
        }
    }

    /// The width and the precision, and the argument numbers around them.
    fn sizes(&mut self, spec: &mut Spec, out: &mut Vec<u8>) {
        let mut indexed = self.index();
        if self.take(b'*') {
            match self.size_argument() {
                Some((negative, size)) => (spec.left, spec.width) = (spec.left || negative, size),
                None => out.extend(b"%!(BADWIDTH)"),
            }
            indexed = false;
        } else if let Some(width) = self.digits() {
            spec.width = width;
            self.bad_index |= indexed;
        }
        if self.rest.len() > 1 && self.take(b'.') {
            self.bad_index |= indexed;
            indexed = self.index();
            if self.take(b'*') {
                spec.precision =
                    self.size_argument().and_then(|(negative, size)| (!negative).then_some(size));
                if spec.precision.is_none() {
                    out.extend(b"%!(BADPREC)");
                }
                indexed = false;
            } else {
                spec.precision = Some(self.digits().unwrap_or(0));
            }
        }
        if !indexed {
            self.index();
        }
    }

    /// Reads `[n]`, and tells whether it was there and well formed.
    fn index(&mut self) -> bool {
        if !self.take(b'[') {
            return false;
        }
        self.reordered = true;
        let end = self.rest.iter().take(64).position(|&byte| byte == b']');
        let digits =
            end.and_then(|end| self.rest.get(..end)).filter(|digits| digits.iter().all(u8::is_ascii_digit));
        let number = digits.and_then(|digits| std::str::from_utf8(digits).ok()?.parse::<usize>().ok());
        self.skip(end.map_or(0, |end| end + 1));
        match number {
            Some(number) if (1..=self.arguments.len()).contains(&number) => self.next = number - 1,
            _ => self.bad_index = true,
        }
        number.is_some()
    }

    fn size_argument(&mut self) -> Option<(bool, usize)> {
        let value = self.arguments.get(self.next)?;
        self.next += 1;
        let Val::Int(size, _) = value else { return None };
        Some((*size < 0, usize::try_from(size.unsigned_abs()).ok().filter(|&size| size <= MAX_WIDTH)?))
    }

    fn digits(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit @ b'0'..=b'9') = self.rest.first() {
            if number > Some(MAX_WIDTH) {
                self.rest = &[];
                return None;
            }
            number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
            self.skip(1);
        }
        number
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.rest.first() == Some(&byte);
        self.skip(usize::from(found));
        found
    }

    fn skip(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }
}
