//! JUnit XML: a suite for each file, and a test for each object and for each error of the input as a whole.

use crate::diagnostic::Diagnostic;
use crate::manifest::ObjectId;
use crate::validate::{Report, Status, Verdict};

pub(super) fn write(report: &Report) -> String {
    let of_input = report.notes.iter().filter(|note| note.is_error()).map(|error| Verdict {
        id: ObjectId { file: error.file.clone(), ..ObjectId::default() },
        status: Status::Invalid,
        diagnostics: vec![error.clone()],
    });
    let of_input: Vec<_> = of_input.collect();
    let rows: Vec<_> = report.resources.iter().chain(&of_input).collect();
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites name=\"kmanifest\" {}>\n", counts(&rows));
    for rows in rows.chunk_by(|one, next| one.id.file == next.id.file) {
        let file = escape(rows.first().and_then(|row| row.id.file.as_deref()).unwrap_or("input"));
        xml += &format!("  <testsuite name=\"{file}\" {}>\n", counts(rows));
        xml.extend(rows.iter().map(|row| test(row, &file)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts(rows: &[&Verdict]) -> String {
    let count = |status| rows.iter().filter(|row| row.status == status).count();
    let (failures, skipped) = (count(Status::Invalid), count(Status::Skipped));
    format!(r#"tests="{}" failures="{failures}" errors="0" skipped="{skipped}""#, rows.len())
}

fn test(row: &Verdict, file: &str) -> String {
    let line = |finding: &Diagnostic| {
        let help = finding.help.as_ref().map(|help| format!("  help: {help}\n"));
        format!("{finding} [{}]\n{}", finding.code, help.unwrap_or_default())
    };
    let details = escape(&row.diagnostics.iter().map(line).collect::<String>());
    let main = row.diagnostics.iter().find(|finding| finding.is_error()).or(row.diagnostics.first());
    let (code, message) = main.map(|main| (main.code.as_str(), escape(&main.message))).unwrap_or_default();
    let result = match row.status {
        Status::Invalid => format!(r#"<failure type="{code}" message="{message}">{details}</failure>"#),
        Status::Skipped => format!(r#"<skipped message="{message}"/>"#),
        Status::Valid if details.is_empty() => String::new(),
        Status::Valid => format!("<system-out>{details}</system-out>"),
    };
    format!(
        "    <testcase classname=\"{file}\" name=\"{}\">{result}</testcase>\n",
        escape(&row.id.to_string())
    )
}

/// XML has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let is_illegal = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    let text = text.replace(is_illegal, "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
