//! A change to a text of several lines, line by line.

use serde_json::Value;

use super::hunks::hunks;
use super::report::Change;

const CONTEXT_LINES: u32 = 3;

impl Change {
    /// The hunks of a unified diff, if the field is a text of several lines.
    ///
    /// A space follows each line's sign, and control characters other than tabs are escaped, as in `\r`.
    pub fn line_diff(&self) -> Option<String> {
        self.line_hunks("")
    }

    /// `title` ends the first line of each hunk.
    pub(super) fn line_hunks(&self, title: &str) -> Option<String> {
        let [before, after] =
            [&self.live, &self.desired].map(|side| side.as_ref().map_or(Some(""), Value::as_str));
        let (before, after) = (before?, after?);
        if before == after || !(has_several_lines(before) || has_several_lines(after)) {
            return None;
        }
        let mut out = String::new();
        for line in hunks(before, after, CONTEXT_LINES).split_terminator('\n') {
            match line.split_at_checked(1)? {
                ("@", _) => out.extend([line, title]),
                ("\\", _) => out.push_str(line),
                // Without the space, a removed `-- comment` would look like the start of another object.
                (sign, text) => {
                    out.extend([sign, " "]);
                    push_escaped(&mut out, text);
                }
            }
            out.push('\n');
        }
        Some(out)
    }
}

fn has_several_lines(text: &str) -> bool {
    text.strip_suffix('\n').unwrap_or(text).contains('\n')
}

fn push_escaped(out: &mut String, text: &str) {
    for c in text.chars() {
        match (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}') {
            true => out.extend(c.escape_default()),
            false => out.push(c),
        }
    }
}
