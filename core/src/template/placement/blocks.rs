//! Tells from the lines so far whether the next text is in a block scalar. The parser cannot be asked: until that
//! is known, there is no telling whether the text is YAML or needs a placeholder.

#[derive(Default)]
pub(super) struct Blocks {
    /// The start of the first line that has not been read.
    read: usize,
    /// The column of the last key or dash.
    parent: usize,
    state: State,
}

#[derive(Default, PartialEq)]
enum State {
    #[default]
    Outside,
    AfterHeader,
    Inside,
}

impl Blocks {
    /// `text` must start with that of the call before. What follows a header counts, however little it is indented.
    pub(super) fn holds_end_of(&mut self, text: &str) -> bool {
        for line in text[self.read..].split_inclusive('\n').take_while(|line| line.ends_with('\n')) {
            self.read += line.len();
            self.add(line);
        }
        self.state == State::AfterHeader
            || (self.state == State::Inside && margin(&text[self.read..]) > self.parent)
    }

    fn add(&mut self, line: &str) {
        if line.trim_ascii().is_empty() {
            return;
        }
        if self.state != State::Outside && margin(line) > self.parent {
            self.state = State::Inside;
            return;
        }
        let words = line.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        let mut words: Vec<_> = words.filter(|word| !word.starts_with(['&', '!'])).collect();
        let is_header = |word: &mut &str| {
            word.strip_prefix(['|', '>']).is_some_and(|rest| rest.chars().all(|c| "+-123456789".contains(c)))
        };
        let has_header = words.pop_if(is_header).is_some()
            && words.last().is_none_or(|word| word.ends_with(':') || matches!(*word, "-" | "?" | "---"));
        self.state = if has_header { State::AfterHeader } else { State::Outside };
        match words.last() {
            Some(&"-") => self.parent = line[..key_column(line)].rfind('-').unwrap_or_default(),
            Some(_) => self.parent = key_column(line),
            None => {}
        }
    }
}

pub(super) fn margin(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Where a line goes on after its margin and its dashes.
pub(super) fn key_column(line: &str) -> usize {
    let mut rest = line.trim_start_matches(' ');
    while let Some(after) = rest.strip_prefix('-').filter(|after| after.starts_with([' ', '\r', '\n'])) {
        rest = after.trim_start_matches(' ');
    }
    line.len() - rest.len()
}

/// What follows the last line break.
pub(super) fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}
