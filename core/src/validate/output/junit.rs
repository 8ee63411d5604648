//! JUnit XML: a suite for each file, and a test for each object and for each error of the input as a whole.

use std::collections::{HashMap, HashSet};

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
    for (file, rows) in by_file(&rows) {
        // Jenkins' schema allows this count only here.
        let skipped = rows.iter().filter(|row| row.status == Status::Skipped).count();
        xml += &format!("  <testsuite name=\"{file}\" {} skipped=\"{skipped}\">\n", counts(&rows));
        for (row, name) in rows.iter().zip(unique_names(&rows)) {
            xml +=
                &format!("    <testcase classname=\"{file}\" name=\"{name}\">{}</testcase>\n", result(row));
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// The file of a base comes up again with each overlay.
fn by_file<'a>(rows: &[&'a Verdict]) -> Vec<(String, Vec<&'a Verdict>)> {
    let (mut suites, mut positions) = (Vec::<(String, Vec<_>)>::new(), HashMap::new());
    for &row in rows {
        let file = escape(row.id.file.as_deref().unwrap_or("input"));
        let position = *positions.entry(file.clone()).or_insert(suites.len());
        match suites.get_mut(position) {
            Some((_, rows)) => rows.push(row),
            None => suites.push((file, vec![row])),
        }
    }
    suites
}

/// Of tests with one name, GitLab shows only one. A line number would make a new test of an object that has moved.
fn unique_names(rows: &[&Verdict]) -> Vec<String> {
    let (mut taken, mut repeats) = (HashSet::new(), HashMap::new());
    let unique = |row: &&Verdict| {
        let plain = escape(&row.id.to_string());
        let (mut name, count) = (plain.clone(), repeats.entry(plain.clone()).or_insert(1));
        while !taken.insert(name.clone()) {
            *count += 1;
            name = format!("{plain} ({count})");
        }
        name
    };
    rows.iter().map(unique).collect()
}

fn counts(rows: &[&Verdict]) -> String {
    let failures = rows.iter().filter(|row| row.status == Status::Invalid).count();
    format!(r#"tests="{}" failures="{failures}" errors="0""#, rows.len())
}

fn result(row: &Verdict) -> String {
    let line = |finding: &Diagnostic| {
        let help = finding.help.as_ref().map(|help| format!("  help: {help}\n"));
        format!("{finding} [{}]\n{}", finding.code, help.unwrap_or_default())
    };
    // Jenkins and GitLab would attach the file that such a mark names.
    let details =
        escape(&row.diagnostics.iter().map(line).collect::<String>()).replace("[[ATTACH", "[ [ATTACH");
    let output =
        if details.is_empty() { String::new() } else { format!("<system-out>{details}</system-out>") };
    match (row.status, row.diagnostics.iter().find(|finding| finding.is_error())) {
        (Status::Invalid, Some(error)) => {
            format!(
                r#"<failure type="{}" message="{}">{details}</failure>"#,
                error.code,
                escape(&error.message)
            )
        }
        // GitLab shows the text, and Jenkins the attribute.
        (Status::Invalid, None) => {
            let message = "its error is reported for an earlier object that has the same source";
            format!(r#"<failure message="{message}">{message}</failure>{output}"#)
        }
        (Status::Skipped, _) => format!(r#"<skipped message="its kind has no schema"/>{output}"#),
        (Status::Valid, _) => output,
    }
}

/// XML has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let is_illegal = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    let text = text.replace(is_illegal, "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
