//! Workflow commands for GitHub Actions.

use crate::diagnostic::Severity;
use crate::validate::Report;

pub(super) fn write(report: &Report) -> String {
    let mut commands = String::new();
    for (finding, object) in super::findings(report) {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let file = finding.file.as_deref().map(|file| file.strip_prefix("./").unwrap_or(file));
        let file = file.map(|file| format!("file={}", escape(file).replace(':', "%3A").replace(',', "%2C")));
        // GitHub takes columns only within one line.
        let columns = [("col", finding.column), ("endColumn", finding.end_column)];
        let columns = columns.into_iter().filter(|_| finding.line == finding.end_line);
        let numbers = [("line", finding.line), ("endLine", finding.end_line)].into_iter().chain(columns);
        let numbers = numbers.filter_map(|(name, number)| Some(format!("{name}={}", number?)));
        let properties: Vec<_> =
            file.into_iter().chain(numbers).chain([format!("title={}", finding.code)]).collect();
        commands +=
            &format!("::{command} {}::{}\n", properties.join(","), escape(&super::text(finding, object)));
    }
    commands
}

/// Keeps a user's text from starting a command of its own.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(char::is_control, "\u{FFFD}")
}
