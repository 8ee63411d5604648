//! Rewrites a regular expression of Go for the `regex` crate.

use std::fmt::Write;

/// Go's limit, also for the product of repeats inside one another.
const MOST_REPEATS: u32 = 1000;
const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

/// `None` if Go refuses the pattern. A narrow one is right only for ASCII text.
pub(super) fn rewritten(pattern: &str, is_narrow: bool, captures: bool) -> Option<String> {
    let plain_tail = pattern.rsplit(":]").next().map_or(0, str::len);
    let mut rewriter = Rewriter { rest: pattern, plain_tail, is_narrow, captures, ..Rewriter::default() };
    while let Some(next) = rewriter.next() {
        rewriter.piece(next)?;
    }
    rewriter.outer.is_empty().then_some(rewriter.out)
}

#[derive(Default)]
struct Rewriter<'p> {
    rest: &'p str,
    /// The length of the end of the pattern in which no POSIX class closes.
    plain_tail: usize,
    is_narrow: bool,
    /// Whether groups keep their numbers and names.
    captures: bool,
    names: std::collections::BTreeSet<&'p str>,
    out: String,
    /// How often the innermost part of the last atom is repeated; `None` if there is nothing to repeat.
    atom: Option<u32>,
    follows_repeat: bool,
    /// The most of that for any atom in the open group, and the same for the groups around it.
    most: u32,
    outer: Vec<u32>,
}

impl Rewriter<'_> {
    fn piece(&mut self, first: char) -> Option<()> {
        let follows_repeat = std::mem::take(&mut self.follows_repeat);
        let counts = if first == '{' { self.counts() } else { None };
        if counts.is_some() || matches!(first, '*' | '+' | '?') {
            return if follows_repeat { None } else { self.repeat(first, counts) };
        }
        let before = self.atom.replace(1);
        match first {
            '(' => return self.group(before),
            ')' => {
                self.atom = Some(self.most.max(1));
                self.most = self.most.max(self.outer.pop()?);
                self.out.push(first);
            }
            '|' => {
                self.atom = None;
                self.out.push(first);
            }
            '^' | '$' | '.' => self.out.push(first),
            '[' => return self.class(),
            '\\' => return self.escape(),
            _ => self.literal(first),
        }
        Some(())
    }

    /// What follows a `{`, unless that is a literal.
    fn counts(&mut self) -> Option<(u32, Option<u32>)> {
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let (inside, after) = (self.rest.strip_suffix(after)?, after.strip_prefix('}')?);
        let count = |digits: &str| {
            let is_plain =
                digits == "0" || !(digits.is_empty() || digits.starts_with('0') || digits.contains(','));
            is_plain.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let counts = (count(least)?, if most.is_empty() { None } else { Some(count(most)?) });
        self.rest = after;
        Some(counts)
    }

    fn repeat(&mut self, mark: char, counts: Option<(u32, Option<u32>)>) -> Option<()> {
        let inner = self.atom?;
        self.out.push(mark);
        if let Some((least, most)) = counts {
            let times = most.unwrap_or(least.max(1));
            let product = inner.checked_mul(times).filter(|it| *it <= MOST_REPEATS && least <= times)?;
            (self.atom, self.most) = (Some(product.max(1)), self.most.max(product));
            write!(self.out, "{least},{}}}", most.map(|most| most.to_string()).unwrap_or_default()).ok()?;
        }
        if self.take("?") {
            self.out.push('?');
        }
        self.follows_repeat = true;
        Some(())
    }

    fn group(&mut self, before: Option<u32>) -> Option<()> {
        let (mut flags, mut captures, mut label) = ("", self.captures, String::new());
        if self.take("?P<") || self.take("?<") {
            let (name, rest) = self.rest.split_once('>')?;
            let is_name = !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            self.rest = is_name.then_some(rest)?;
            // Unlike Go, Rust refuses a name that repeats or starts with a digit.
            if captures && !name.starts_with(|c: char| c.is_ascii_digit()) && self.names.insert(name) {
                label = format!("?<{name}>");
            }
        } else if self.take("?") {
            (flags, self.rest) = self.rest.split_at(self.rest.find(|c| !"imsU-".contains(c))?);
            if flags.ends_with('-') || flags.matches('-').count() > 1 {
                return None;
            }
            if self.take(")") {
                self.atom = before;
                return if flags.is_empty() { Some(()) } else { write!(self.out, "(?{flags})").ok() };
            }
            self.take(":").then_some(())?;
            captures = false;
        }
        self.atom = None;
        self.outer.push(std::mem::take(&mut self.most));
        if captures { write!(self.out, "({label}") } else { write!(self.out, "(?{flags}:") }.ok()
    }

    fn escape(&mut self) -> Option<()> {
        let anchors = [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")];
        if let Some((_, anchor)) = anchors.iter().find(|(mark, _)| self.take(mark)) {
            self.out.push_str(anchor);
        } else if self.take("Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            quoted.chars().for_each(|c| self.literal(c));
            self.rest = rest;
        } else if !self.named_class()? {
            self.escaped().map(|c| self.literal(c))?;
        }
        Some(())
    }

    fn class(&mut self) -> Option<()> {
        let opening = if self.take("^") { "[^" } else { "[" };
        self.out.push_str(opening);
        let mut is_first = true;
        while std::mem::take(&mut is_first) || !self.take("]") {
            let posix = self.rest.strip_prefix("[:").filter(|rest| rest.len() > self.plain_tail);
            if let Some((name, rest)) = posix.and_then(|rest| rest.split_once(":]")) {
                POSIX_CLASSES.split(' ').find(|known| *known == name.strip_prefix('^').unwrap_or(name))?;
                write!(self.out, "[:{name}:]").ok()?;
                self.rest = rest;
                continue;
            }
            let low = match self.next()? {
                '\\' if self.named_class()? => continue,
                '\\' => self.escaped()?,
                plain => plain,
            };
            self.literal(low);
            if !self.rest.starts_with("-]") && self.take("-") {
                let high = if self.take("\\") { self.escaped() } else { self.next() };
                self.out.push('-');
                self.literal(high.filter(|high| *high >= low)?);
            }
        }
        self.out.push(']');
        Some(())
    }

    /// After a backslash. Gives whether there was such a class; those of Perl are ASCII only.
    fn named_class(&mut self) -> Option<bool> {
        let Some(mark) = self.rest.chars().next().filter(|c| "dswpDSWP".contains(*c)) else {
            return Some(false);
        };
        self.next();
        let mut is_negated = mark.is_ascii_uppercase();
        let members = match mark.to_ascii_lowercase() {
            'd' => "0-9".to_owned(),
            's' => r"\t\n\f\r ".to_owned(),
            'w' => "0-9A-Za-z_".to_owned(),
            _ => {
                let braced = self.rest.strip_prefix('{');
                let (name, rest) = braced.map_or(self.rest.split_at_checked(1), |it| it.split_once('}'))?;
                (self.rest, is_negated) = (rest, is_negated != name.starts_with('^'));
                unicode_class(name.strip_prefix('^').unwrap_or(name))?
                    + if self.is_narrow { "&&[:ascii:]" } else { "" }
            }
        };
        write!(self.out, "[{}{members}]", if is_negated { "^" } else { "" }).ok().map(|()| true)
    }

    /// After a backslash.
    fn escaped(&mut self) -> Option<char> {
        let octal = self.rest.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        // One digit alone would be a back reference.
        let ((digits, rest), radix) = if octal > 1 || self.rest.starts_with('0') {
            (self.rest.split_at(octal), 8)
        } else if self.take("x{") {
            (self.rest.split_once('}')?, 16)
        } else if self.take("x") {
            (self.rest.split_at_checked(2)?, 16)
        } else {
            let mark = self.next()?;
            let control = "afnrtv".find(mark).and_then(|position| "\x07\x0c\n\r\t\x0b".chars().nth(position));
            return control.or((mark.is_ascii() && !mark.is_ascii_alphanumeric()).then_some(mark));
        };
        self.rest = rest;
        match u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))? {
            // No text holds a surrogate, so the last character before them, which is unassigned, stands in.
            0xd800..=0xdfff => Some('\u{d7ff}'),
            code => char::from_u32(code),
        }
    }

    fn literal(&mut self, literal: char) {
        match literal.is_ascii_alphanumeric() {
            true => self.out.push(literal),
            false => self.out.extend(literal.escape_unicode()),
        }
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }
}

fn unicode_class(name: &str) -> Option<String> {
    let class = if name == "Cs" { r"\P{Any}".to_owned() } else { format!(r"\p{{{name}}}") };
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_- ".contains(&byte));
    (is_word && regex_syntax::parse(&class).is_ok()).then_some(class)
}
