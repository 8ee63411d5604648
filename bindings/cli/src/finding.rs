//! Draws a finding with its source line.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use kmanifest::manifest::ObjectId;
use kmanifest::redact::{Snippet, Snippets};
use kmanifest::{Diagnostic, Severity};
use unicode_width::UnicodeWidthStr;

use crate::console::printable;

const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
const BOLD: Style = Style::new().bold();
const TAB: &str = "    ";

/// Styled text in the layout of rustc, which the console strips where colour is not wanted.
///
/// Snippet libraries take the column from the text shown, which masking and trimming have moved.
pub(crate) fn render(finding: &Diagnostic, object: Option<&ObjectId>, snippets: &mut Snippets) -> String {
    let (level, colour) = match finding.severity {
        Severity::Error => ("error", AnsiColor::BrightRed),
        Severity::Warning => ("warning", AnsiColor::Yellow),
        _ => ("note", AnsiColor::BrightCyan),
    };
    let style = colour.on_default().bold();
    let margin = " ".repeat(finding.line.map_or(1, |line| line.to_string().len()));
    let mut out =
        format!("{style}{level}[{}]{style:#}{BOLD}: {}{BOLD:#}\n", finding.code, printable(&finding.message));
    if let Some(file) = &finding.file {
        let position = finding.line.zip(finding.column).map(|(line, column)| format!(":{line}:{column}"));
        let _ = writeln!(
            out,
            "{margin}{GUTTER}-->{GUTTER:#} {}{}",
            printable(file),
            position.unwrap_or_default()
        );
    }
    if let Some(snippet) = snippets.of(finding) {
        let source = format!("{GUTTER}{} |{GUTTER:#} {}", snippet.line, snippet.text.replace('\t', TAB));
        let _ =
            writeln!(out, "{source}\n{margin}{GUTTER} |{GUTTER:#} {style}{}{style:#}", underline(&snippet));
    }
    let remarks = [
        ("at", subject(finding, object)),
        ("source", finding.source.clone()),
        ("help", finding.help.clone()),
        (
            "fix",
            finding
                .fix
                .as_ref()
                .filter(|fix| fix.safe)
                .map(|fix| format!("{}; `validate --fix` does that", fix.title)),
        ),
    ];
    for (name, text) in remarks {
        if let Some(text) = text {
            let _ = writeln!(out, "{margin}{GUTTER} ={GUTTER:#} {BOLD}{name}{BOLD:#}: {}", printable(&text));
        }
    }
    out
}

fn underline(snippet: &Snippet) -> String {
    let width = |text: &str| text.replace('\t', TAB).width();
    let (before, marked) =
        (&snippet.text[..snippet.highlight.start], &snippet.text[snippet.highlight.clone()]);
    " ".repeat(width(before)) + &"^".repeat(width(marked).max(1))
}

fn subject(finding: &Diagnostic, object: Option<&ObjectId>) -> Option<String> {
    match (&finding.path, object.filter(|id| id.kind.is_some())) {
        (Some(path), Some(id)) => Some(format!("{path} of {id}")),
        (Some(path), None) => Some(path.to_string()),
        (None, id) => id.map(ObjectId::to_string),
    }
}
