//! Prints the changed fields of one object.

use anstyle::{AnsiColor, Style};
use kmanifest::drift::{Change, ChangeKind};
use serde_json::Value;

use crate::console::{Console, counted, printable};

pub(crate) const OLD: Style = AnsiColor::Red.on_default();
pub(crate) const NEW: Style = AnsiColor::Green.on_default();
pub(crate) const DETAIL: Style = Style::new().dimmed();

/// What the two values of a change are called.
#[derive(Clone, Copy)]
pub(crate) enum Sides {
    LiveAndDesired,
    OldAndNew,
}

/// `file` is the manifest's, to which the changes' lines refer.
pub(crate) fn print_changes(changes: &[Change], file: Option<&str>, sides: Sides, console: &mut Console) {
    for change in changes {
        print_heading(change, change.file.as_deref().or(file).unwrap_or_default(), console);
        print_values(change, sides, console);
    }
}

fn print_heading(change: &Change, file: &str, console: &mut Console) {
    let details = [
        change.line.zip(change.column).map(|(line, column)| format!("{file}:{line}:{column}")),
        (change.kind == ChangeKind::Reordered).then(|| "reordered".to_owned()),
        change.stays.then(|| "stays after the apply".to_owned()),
        change.manager.as_ref().map(|manager| format!("set by {manager}")),
    ];
    let details = printable(&details.into_iter().flatten().collect::<Vec<_>>().join(", "));
    console.say(format_args!("  {}  {DETAIL}{details}{DETAIL:#}", printable(&change.path.to_string())));
}

fn print_values(change: &Change, sides: Sides, console: &mut Console) {
    let [old, new] = match sides {
        Sides::LiveAndDesired => ["live:   ", "desired:"],
        Sides::OldAndNew => ["old:", "new:"],
    };
    let hunks = change.line_diff();
    let shown = |value: &Option<Value>| match value {
        None => "(absent)".to_owned(),
        Some(Value::String(text)) if hunks.is_some() => {
            format!("({})", counted(text.lines().count(), "line"))
        }
        Some(value) => printable(&value.to_string()),
    };
    console.say(format_args!("    {OLD}- {old} {}{OLD:#}", shown(&change.live)));
    console.say(format_args!("    {NEW}+ {new} {}{NEW:#}", shown(&change.desired)));
    for line in hunks.iter().flat_map(|hunks| hunks.lines()) {
        let style = style_of_line(line);
        console.say(format_args!("      {style}{line}{style:#}"));
    }
}

/// The style of a line in a hunk.
pub(crate) fn style_of_line(line: &str) -> Style {
    match line.as_bytes() {
        [b'-', ..] => OLD,
        [b'+', ..] => NEW,
        [b'@' | b'\\', ..] => DETAIL,
        _ => Style::new(),
    }
}
