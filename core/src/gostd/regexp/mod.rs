//! As Go's `regexp`, except for a limit on the compiled size. Patterns run in linear time.

mod rewrite;

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use rewrite::rewritten;

/// Enough for `\pL{1,512}`.
const MOST_COMPILED_BYTES: usize = 32 << 20;

/// Compiled when it is first used.
pub(crate) struct Pattern {
    pub(crate) source: String,
    most_bytes: usize,
    has_unicode_classes: bool,
    /// Whether its groups can be read by their numbers. To be set before it is used.
    pub(crate) captures: bool,
    /// With its Unicode classes cut down to ASCII, a pattern is far quicker to compile.
    narrow: OnceLock<Option<Regex>>,
    wide: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub(crate) fn new(source: &str) -> Self {
        Self::within(source, MOST_COMPILED_BYTES)
    }

    /// One that may take only so much memory, and so only so long to compile.
    pub(crate) fn within(source: &str, most_bytes: usize) -> Self {
        let has_unicode_classes = source.contains(r"\p") || source.contains(r"\P");
        let (narrow, wide) = Default::default();
        Self { source: source.to_owned(), most_bytes, has_unicode_classes, captures: false, narrow, wide }
    }

    /// `None` if Go refuses the pattern, or if it is beyond the limits of our engine.
    pub(crate) fn regex_for(&self, text: &str) -> Option<&Regex> {
        let is_narrow = !self.has_unicode_classes || text.is_ascii();
        let compile = || {
            RegexBuilder::new(&rewritten(&self.source, is_narrow, self.captures)?)
                .size_limit(self.most_bytes)
                .build()
                .ok()
        };
        if is_narrow { &self.narrow } else { &self.wide }.get_or_init(compile).as_ref()
    }

    /// `None` as for [`Pattern::regex_for`].
    pub(crate) fn is_in(&self, text: &str) -> Option<bool> {
        Some(self.regex_for(text)?.is_match(text))
    }
}

/// False only if Go certainly refuses the pattern.
pub(crate) fn is_go_regex(pattern: &str) -> bool {
    rewritten(pattern, true, false).is_some()
}

#[cfg(test)]
mod tests {
    use super::is_go_regex;

    #[test]
    fn what_go_takes_is_a_pattern() {
        for pattern in
            r"a{ a{,2} a{01} []a] [\d-x] [[:^word:]] \Q( \_ \0 \x{d800} (?<n>a) (?i-s:a)|| (a{10}){100}"
                .split(' ')
        {
            assert!(is_go_regex(pattern), "{pattern}");
        }
    }

    #[test]
    fn what_go_refuses_is_none() {
        let refused = r"( ) [a * a** a{2}{3} a{2,1} a{1001} (a{10}){101} \1 \Z \e \ [b-a] [a-\d] [[:no:]] \p{No!} (?=a) (?x) (?i-)";
        for pattern in refused.split(' ') {
            assert!(!is_go_regex(pattern), "{pattern}");
        }
    }
}
