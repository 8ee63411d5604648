//! Reads KCL's report of an error. A place in it is `---> File PATH:LINE[:COLUMN]: MESSAGE`, or for a file
//! on disk `--> PATH:LINE:COLUMN` and then an excerpt in colour, with the message under the code.

use super::source::{INLINE, Program};
use crate::render::InputError;

/// The first error, at its first place. Its other places add their messages.
pub(super) fn placed(report: &str, program: &Program) -> InputError {
    let report = without_colours(report);
    let first = report.trim().split("\nerror[").next().unwrap_or_default();
    let first = first.split("\nsuggestion:").next().unwrap_or_default();
    let mut fault = program.place();
    let mut messages = Vec::new();
    for (file, line, message) in first.split("--> ").skip(1).filter_map(place) {
        if fault.line.is_none() {
            (fault.file, fault.line) = ((!file.ends_with(INLINE)).then(|| file.to_owned()), Some(line));
        }
        messages.push(message);
    }
    messages.retain(|message| !message.is_empty());
    fault.message = if messages.is_empty() { first.to_owned() } else { messages.join(": ") };
    fault
}

fn place(text: &str) -> Option<(&str, usize, &str)> {
    let (is_excerpt, text) = text.strip_prefix("File ").map_or((true, text), |rest| (false, rest));
    let (file, rest) = text.split_at(text.find(".k:")? + 2);
    let (line, rest) = number(rest)?;
    let rest = number(rest).map_or(rest, |(_column, rest)| rest);
    if !is_excerpt {
        // The first dash of the next arrow is left over.
        return Some((file, line, rest.trim_start_matches(':').trim_end_matches('-').trim()));
    }
    let under_code = rest.lines().filter_map(|line| line.trim_start().strip_prefix('|'));
    let message = under_code.map(|it| it.trim_start_matches([' ', '^']).trim()).find(|it| !it.is_empty());
    Some((file, line, message.unwrap_or_default()))
}

fn without_colours(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest))).collect()
}

/// Takes `:12` off the start.
fn number(text: &str) -> Option<(usize, &str)> {
    let text = text.strip_prefix(':')?;
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse().ok()?, rest))
}
