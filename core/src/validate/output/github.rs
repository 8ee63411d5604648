//! Workflow commands for GitHub Actions.

use super::Origin;
use crate::diagnostic::{Diagnostic, Severity};
use crate::validate::Report;

/// Of each severity, a step's first ten commands become annotations. The others reach only the log.
const MOST_ANNOTATIONS: usize = 10;

pub(super) fn write(report: &Report) -> String {
    let mut totals = [0; 3];
    report.diagnostics().for_each(|finding| totals[usize::from(super::rank(finding))] += 1);
    let (mut commands, mut written) = (String::new(), [0; 3]);
    for (finding, object) in super::findings(report) {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let rank = usize::from(super::rank(finding));
        written[rank] += 1;
        let is_only_logged = totals[rank] > MOST_ANNOTATIONS && written[rank] >= MOST_ANNOTATIONS;
        if is_only_logged && written[rank] == MOST_ANNOTATIONS {
            let rest = totals[rank] - MOST_ANNOTATIONS + 1;
            commands +=
                &format!("::{command} title=kmanifest::{rest} more {command}s are only in this step's log\n");
        }
        let mut properties = position(finding);
        // The log shows no properties, and only a file can be annotated.
        let place =
            if is_only_logged || properties.is_empty() { super::place(finding) } else { String::new() };
        properties.push(format!("title={}", finding.code));
        let message = escape(&(place + &super::text(finding, object)));
        commands += &format!("::{command} {}::{message}\n", properties.join(","));
    }
    commands
}

fn position(finding: &Diagnostic) -> Vec<String> {
    let Origin::File(file) = Origin::of(finding) else { return Vec::new() };
    let file = format!("file={}", escape(file).replace(':', "%3A").replace(',', "%2C"));
    // GitHub takes columns only within one line.
    let columns = [("col", finding.column), ("endColumn", finding.end_column)];
    let columns = columns.into_iter().filter(|_| finding.line == finding.end_line);
    let numbers = [("line", finding.line), ("endLine", finding.end_line)].into_iter().chain(columns);
    [file]
        .into_iter()
        .chain(numbers.filter_map(|(name, number)| Some(format!("{name}={}", number?))))
        .collect()
}

/// Keeps a user's text from starting a command of its own.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(char::is_control, "\u{FFFD}")
}
