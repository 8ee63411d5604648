//! Reads KCL's report of an error, in which each place is `---> File PATH:LINE[:COLUMN]: MESSAGE`.

use super::source::{INLINE, Program};
use crate::render::InputError;

/// The first error, at its first place. Its other places add their messages.
pub(super) fn placed(report: &str, program: &Program) -> InputError {
    let first = report.trim().split("\nerror[").next().unwrap_or_default();
    let first = first.split("\nsuggestion:").next().unwrap_or_default();
    let mut fault = program.place();
    let mut messages = Vec::new();
    for (file, line, message) in first.split("---> File ").skip(1).filter_map(place) {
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
    let (file, rest) = text.split_at(text.find(".k:")? + 2);
    let (line, rest) = number(rest)?;
    let rest = number(rest).map_or(rest, |(_column, rest)| rest);
    Some((file, line, rest.trim_start_matches(':').trim()))
}

/// Takes `:12` off the start.
fn number(text: &str) -> Option<(usize, &str)> {
    let text = text.strip_prefix(':')?;
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse().ok()?, rest))
}
