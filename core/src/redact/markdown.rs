//! A comment for a pull request, in which users' text stays text and which GitHub does not refuse for its size.
//!
//! Users' text goes only into code spans and fenced blocks, where no markup, link or mention has an effect.

use crate::diagnostic::{Diagnostic, Severity, on_one_line};
use crate::manifest::ObjectId;

/// GitHub takes 65,536 characters. No character is shorter than a byte, and the rest is for what a workflow adds.
const MOST_BYTES: usize = 64_000;
const CLOSING_BYTES: usize = 500;
/// A block may always have this much, however many others there are, since less would say nothing.
const LEAST_BLOCK_BYTES: usize = 2_000;
const LONGEST_SPAN: usize = 300;
const LONGEST_LINE: usize = 1_000;

/// A line of Markdown, and a block of users' text under it.
pub(crate) struct Section {
    /// What it is counted as, if there is no room for it.
    pub(crate) noun: &'static str,
    pub(crate) title: String,
    pub(crate) language: &'static str,
    pub(crate) block: String,
}

impl Section {
    pub(crate) fn of_finding(finding: &Diagnostic, object: Option<&ObjectId>) -> Self {
        let noun = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let title = format!("**{noun}** `{}`{}", finding.code, place(finding.file.as_deref(), finding.line));
        let subject = [finding.path.as_ref().map(ToString::to_string), object.map(ToString::to_string)];
        let subject = subject.into_iter().flatten().reduce(|path, object| format!("{path} of {object}"));
        let mut block = on_one_line(&finding.message);
        for (name, text) in [("at", &subject), ("source", &finding.source), ("help", &finding.help)] {
            block.extend(text.iter().map(|text| format!("\n{name}: {}", on_one_line(text))));
        }
        Self { noun, title, language: "text", block }
    }

    fn write(&self, room: usize) -> String {
        let (mut shown, mut lines) = (String::new(), self.block.lines());
        let mut lost = 0;
        for line in lines.by_ref() {
            let line = shortened(line, LONGEST_LINE);
            if !shown.is_empty() && shown.len() + line.len() >= room {
                lost = 1;
                break;
            }
            // A carriage return would end a line for Markdown.
            shown.extend([&line.replace(|c: char| c.is_control() && c != '\t', "\u{FFFD}"), "\n"]);
        }
        let mut text = format!("{}\n\n", self.title);
        if !shown.is_empty() {
            let fence = "`".repeat(longest_backticks(&shown).max(2) + 1);
            text += &format!("{fence}{}\n{shown}{fence}\n\n", self.language);
        }
        match lost + lines.count() {
            0 => text,
            lost => format!("{text}_Left out here: {}._\n\n", counted(lost, "more line")),
        }
    }
}

/// Long blocks are cut before any section is dropped, and sections are dropped from the end.
pub(crate) fn comment(headline: &str, sections: &[Section]) -> String {
    let mut text = format!("### {headline}\n\n");
    let room = MOST_BYTES - CLOSING_BYTES - text.len();
    let fits = |block_room| {
        let mut left = Some(room);
        sections.iter().all(|section| {
            left = left.and_then(|left| left.checked_sub(section.write(block_room).len()));
            left.is_some()
        })
    };
    let mut block_room = room;
    while block_room > LEAST_BLOCK_BYTES && !fits(block_room) {
        block_room = (block_room * 3 / 4).max(LEAST_BLOCK_BYTES);
    }
    let mut rest = sections;
    while let Some((section, later)) = rest.split_first() {
        let written = section.write(block_room);
        if text.len() + written.len() > MOST_BYTES - CLOSING_BYTES {
            return text + &closing(rest);
        }
        text += &written;
        rest = later;
    }
    text.pop();
    text
}

fn closing(left_out: &[Section]) -> String {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for section in left_out {
        match counts.iter_mut().find(|(noun, _)| *noun == section.noun) {
            Some((_, count)) => *count += 1,
            None => counts.push((section.noun, 1)),
        }
    }
    let counts: Vec<_> = counts.into_iter().map(|(noun, count)| counted(count, noun)).collect();
    format!(
        "**Left out to fit a comment: {}.** Run the command without `-o markdown` to see all.\n",
        counts.join(", ")
    )
}

/// Users' text within a line.
pub(crate) fn span(text: &str) -> String {
    let text = shortened(&on_one_line(text), LONGEST_SPAN);
    match longest_backticks(&text) {
        0 if !text.is_empty() => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

/// " in `file:line`", or nothing.
pub(crate) fn place(file: Option<&str>, line: Option<usize>) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let name = |file: &str| format!("{}{line}", file.strip_prefix("./").unwrap_or(file));
    file.map(|file| format!(" in {}", span(&name(file)))).unwrap_or_default()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn shortened(text: &str, longest: usize) -> String {
    match text.split_at(text.floor_char_boundary(longest)) {
        (all, "") => all.to_owned(),
        (start, rest) => format!("{start}… ({} left out)", counted(rest.chars().count(), "character")),
    }
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}
