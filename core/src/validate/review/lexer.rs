//! Tells the comments of a text from a `#` in a string.
//!
//! It goes by lines and cannot fail, since the source of a finding may be a Helm template, which is not YAML.

/// One line of a text.
pub(super) struct Line<'a> {
    /// Where it starts in the text.
    pub(super) start: usize,
    /// What stands before the comment.
    pub(super) code: &'a str,
    /// From its `#` on, or empty.
    pub(super) comment: &'a str,
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lexer, mut next) = (Lexer::default(), 0);
    let line = |line| {
        let (code, comment) = str::split_at(line, lexer.comment_in(line).unwrap_or(line.len()));
        let start = next;
        next += line.len() + 1;
        Line { start, code, comment }
    };
    text.split_terminator('\n').map(line).collect()
}

/// What a line leaves open for the next.
#[derive(Clone, Copy, Default, PartialEq)]
enum Open {
    #[default]
    Nothing,
    Quote(u8),
    /// A string with no quotes, which lines with at least this indentation continue.
    Plain(usize),
    /// A block scalar, whose first line has at least this indentation.
    Header(usize),
    /// A block scalar whose lines have this indentation.
    Block(usize),
}

#[derive(Default)]
struct Lexer {
    open: Open,
    is_in_action: bool,
    brackets: usize,
    /// The least indentation that the value of the last key or dash can have.
    value_indent: usize,
}

impl Lexer {
    fn comment_in(&mut self, line: &str) -> Option<usize> {
        let body = line.trim_start_matches(' ');
        let indent = line.len() - body.len();
        if body.trim().is_empty() {
            return None;
        }
        if is_separator(line) {
            *self = Self::default();
            return self.scan(line.as_bytes(), 3);
        }
        match self.open {
            Open::Header(least) if indent >= least => self.open = Open::Block(indent),
            Open::Block(least) if indent >= least => {}
            // A template's `{{- if }}` may stand at the margin in the middle of a block.
            Open::Header(_) | Open::Block(_) if body.starts_with("{{") => {}
            Open::Quote(_) => return self.scan(line.as_bytes(), 0),
            Open::Plain(least) if indent >= least || self.brackets > 0 => {
                return self.scan(line.as_bytes(), 0);
            }
            _ => {
                self.open = Open::Nothing;
                return self.scan(line.as_bytes(), 0);
            }
        }
        None
    }

    fn scan(&mut self, line: &[u8], mut at: usize) -> Option<usize> {
        let ends_word = |at: usize| line.get(at).is_none_or(u8::is_ascii_whitespace);
        let mut node_start = None;
        while let Some(&byte) = line.get(at) {
            let rest = &line[at..];
            let is_between = self.open == Open::Nothing;
            match (self.open, byte) {
                _ if self.is_in_action => self.is_in_action = !line[..=at].ends_with(b"}}"),
                // An action may hold quotes of its own. With no end, it is only text in a string.
                (Open::Quote(_), b'{') if rest.starts_with(b"{{") => at += action_in_quotes(rest),
                (Open::Quote(b'"'), b'\\') => at += 1,
                (Open::Quote(b'\''), b'\'') if rest.starts_with(b"''") => at += 1,
                (Open::Quote(quote), _) if byte == quote => self.open = Open::Nothing,
                (Open::Quote(_), _) | (_, b' ' | b'\t') => {}
                (_, b'#') if at == 0 || ends_word(at - 1) => return Some(at),
                (_, b'{') if rest.starts_with(b"{{") && (is_between || find(rest, b"}}").is_some()) => {
                    node_start.get_or_insert(at);
                    self.is_in_action = true;
                }
                (Open::Header(_) | Open::Block(_), _) => {}
                (_, b':') if ends_word(at + 1) || (self.brackets > 0 && is_between) => {
                    self.value_indent = node_start.take().unwrap_or(at) + 1;
                    self.open = Open::Nothing;
                }
                (_, b',' | b']' | b'}') if self.brackets > 0 => {
                    self.brackets -= usize::from(byte != b',');
                    self.open = Open::Nothing;
                }
                (Open::Plain(_), _) => {}
                (_, b'-' | b'?') if ends_word(at + 1) => self.value_indent = at + 1,
                (_, b'[' | b'{') => self.brackets += 1,
                (_, b'|' | b'>') if self.brackets == 0 => self.open = self.block(rest),
                _ => {
                    node_start.get_or_insert(at);
                    match byte {
                        b'"' | b'\'' => self.open = Open::Quote(byte),
                        // An anchor or a tag comes before its value.
                        b'&' | b'!' => {
                            at += rest.iter().skip(1).take_while(|it| !b" \t,]}".contains(it)).count()
                        }
                        _ => self.open = Open::Plain(self.value_indent),
                    }
                }
            }
            at += 1;
        }
        None
    }

    fn block(&self, header: &[u8]) -> Open {
        match header
            .iter()
            .take(3)
            .take_while(|byte| **byte != b' ')
            .find(|byte| (b'1'..=b'9').contains(byte))
        {
            Some(digit) => Open::Block(self.value_indent + usize::from(digit - b'1')),
            None => Open::Header(self.value_indent),
        }
    }
}

/// How many bytes after the first belong to the action. One whose quotes do not pair runs past its string's end.
fn action_in_quotes(text: &[u8]) -> usize {
    let pairs = |end: &usize| {
        b"\"'".iter().all(|quote| text[..*end].iter().filter(|it| *it == quote).count() % 2 == 0)
    };
    find(text, b"}}").filter(pairs).map_or(0, |end| end + 1)
}

/// Looks only so far that a line full of open braces takes no quadratic time.
fn find(text: &[u8], end: &[u8]) -> Option<usize> {
    const LONGEST_ACTION: usize = 1024;
    memchr::memmem::find(text.get(..LONGEST_ACTION).unwrap_or(text), end)
}

pub(super) fn is_separator(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

#[cfg(test)]
mod tests {
    /// Each `#yes` starts a comment, and no `#no` does.
    const TEXTS: [&str; 9] = [
        "#yes\na: b #yes\nc: d#no\ne: it's #yes\n--- #yes\n",
        "a: \"b #no\" #yes\nb: 'it''s #no' #yes\nc: \"\\\" #no\n  #no\n  d\" #yes\n",
        "a: | #yes\n  #no\n\n  b #no\n   'c\n #yes\nd: >-\n  #no\n#yes\n",
        "- a: |\n    #no\n  #yes\n  b: |2\n      #no\n    #no\n- |\n  #no\n- c: |\n  #yes\n",
        "a: &x !!str |\n  #no\nb:\n  |\n  #no\nc: &y ' #no' #yes\nd: e | f #yes\n  #yes\n",
        "a: [b, ' #no', {\"c\":\" #no\"}, #yes\n  d's] #yes\ne: f, 'g #yes\nh: i\n  'j #yes\n",
        "a: {{ .b | default \" #no\" }} #yes\nc: \"{{ include \"d\" . }} #no\" #yes\n{{- /*\n #no\n*/}}\n#yes\n",
        "a: |\n  b\n{{- if .c }}\n  #no\n{{- end }}\nd: {{- include \"e\" . }}\n  f: ' #no' #yes\n",
        "a: '{{' #yes\nb: c{{ #yes\nd: ['{{', '}} #no'] #yes\né: ü #yes\n",
    ];

    #[test]
    fn a_hash_in_a_string_starts_no_comment() {
        for text in TEXTS {
            let found: Vec<_> =
                super::lines(text).iter().map(|line| line.comment).filter(|it| !it.is_empty()).collect();
            assert_eq!(found, vec!["#yes"; text.matches("#yes").count()], "{text}");
        }
    }
}
