//! Finds one's way in the text around a node. No offset makes these panic.

use std::ops::Range;

pub(super) trait Lines {
    fn part(&self, range: Range<usize>) -> &str;
    fn byte(&self, at: usize) -> Option<u8>;
    /// The end of the characters from `at` on that pass the test.
    fn run_end(&self, at: usize, test: impl Fn(char) -> bool) -> usize;

    fn line_start(&self, at: usize) -> usize {
        self.part(0..at).rfind('\n').map_or(0, |end| end + 1)
    }

    /// Before the line feed.
    fn line_end(&self, at: usize) -> usize {
        self.run_end(at, |c| c != '\n')
    }

    fn starts_line(&self, at: usize) -> bool {
        matches!(self.part(0..at).trim_end_matches([' ', '\t']).bytes().last(), None | Some(b'\n'))
    }

    /// What puts another line in the same column.
    fn indentation(&self, at: usize) -> String {
        self.part(self.line_start(at)..at).chars().map(|c| if c == '\t' { c } else { ' ' }).collect()
    }

    /// Skips spaces, line ends and comments.
    fn next_token(&self, mut at: usize) -> usize {
        loop {
            at = self.run_end(at, |c| " \t\n".contains(c));
            if self.byte(at) != Some(b'#') {
                return at;
            }
            at = self.line_end(at);
        }
    }

    /// The start of the comment lines right above `at` and in its column, or else `at`.
    fn with_comments_above(&self, mut at: usize) -> usize {
        let indentation = self.indentation(at);
        while let Some(above) = self.line_start(at).checked_sub(1).filter(|_| self.starts_line(at)) {
            let start = self.line_start(above);
            if !self.part(start..above).strip_prefix(&indentation).is_some_and(|it| it.starts_with('#')) {
                break;
            }
            at = start + indentation.len();
        }
        at
    }
}

impl Lines for str {
    fn part(&self, range: Range<usize>) -> &str {
        self.get(range).unwrap_or_default()
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.as_bytes().get(at).copied()
    }

    fn run_end(&self, at: usize, test: impl Fn(char) -> bool) -> usize {
        self.part(at..self.len()).find(|c| !test(c)).map_or(self.len(), |length| at + length)
    }
}
