//! SARIF 2.1.0, with what GitHub's code scanning requires of it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Origin;
use crate::diagnostic::{Code, ColumnUnit, Diagnostic, TextEdit};
use crate::gostd::url::escape;
use crate::manifest::ObjectId;
use crate::validate::Report;

/// Code scanning refuses a run that has more.
const MOST_RESULTS: usize = 25_000;

pub(super) fn write(report: &Report) -> String {
    // A remark on the run as a whole would be an alert on no file.
    let is_result = |(finding, object): &(&Diagnostic, Option<&ObjectId>)| {
        finding.is_error() || object.is_some() || finding.file.is_some() || finding.line.is_some()
    };
    let (mut results, remarks): (Vec<_>, Vec<_>) = super::findings(report).partition(is_result);
    let remark = |(finding, _): (&Diagnostic, _)| json!({"descriptor": {"id": finding.code}, "level": finding.severity, "message": message(&super::text(finding, None))});
    let mut remarks: Vec<_> = remarks.into_iter().map(remark).collect();
    if results.len() > MOST_RESULTS {
        let rest = results.len() - MOST_RESULTS;
        let text = format!(
            "Code scanning takes {MOST_RESULTS} results. Errors come first, and {rest} are left out."
        );
        remarks.push(json!({"level": "warning", "message": message(&text)}));
        results.sort_by_key(|(finding, _)| super::rank(finding));
        results.truncate(MOST_RESULTS);
    }
    let codes: BTreeSet<_> = results.iter().map(|(finding, _)| finding.code).collect();
    let unit = report.diagnostics().find_map(|finding| Some(finding.location.as_ref()?.source.unit));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "kmanifest",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.into_iter().map(rule).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": report.diagnostics().all(|finding| finding.code != Code::Unreadable),
                "toolExecutionNotifications": remarks,
            }],
            "columnKind": if unit == Some(ColumnUnit::Utf16) { "utf16CodeUnits" } else { "unicodeCodePoints" },
            "results": results.into_iter().map(result).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

fn rule(code: Code) -> Value {
    let meaning = code.meaning();
    let help =
        format!("{meaning} Run `kmanifest validate` on the file to see the finding with its source line.");
    json!({"id": code, "shortDescription": message(meaning), "fullDescription": message(meaning), "help": message(&help)})
}

fn result((finding, object): (&Diagnostic, Option<&ObjectId>)) -> Value {
    let origin = Origin::of(finding);
    let mut text = super::text(finding, object);
    if let Origin::Url(url) = origin {
        text += &format!("\nfrom: {url}");
    }
    // Code scanning wants all four numbers, also of a finding on a whole file.
    let (line, column) = (finding.line.unwrap_or(1), finding.column.unwrap_or(1));
    let (end_line, end_column) = (finding.end_line.unwrap_or(line), finding.end_column.unwrap_or(column));
    let region =
        json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column});
    let mut result = json!({
        "ruleId": finding.code,
        "level": finding.severity,
        "message": message(&text),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(origin)}, "region": region}}],
    });
    if let Some(fix) = &finding.fix {
        let change = json!({"artifactLocation": {"uri": uri(origin)}, "replacements": Value::from_iter(fix.edits.iter().map(replacement))});
        result["fixes"] = json!([{"description": message(&fix.title), "artifactChanges": [change], "properties": {"safe": fix.safe}}]);
    }
    result
}

fn replacement(edit: &TextEdit) -> Value {
    let region = json!({"startLine": edit.line, "startColumn": edit.column, "endLine": edit.end_line, "endColumn": edit.end_column});
    json!({"deletedRegion": region, "insertedContent": {"text": edit.text}})
}

/// Brackets could make a link, and braces a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}

/// A relative path stays relative, which is how code scanning finds it in a repository. It refuses a whole log
/// for one URI with another scheme than `file`, so a URL becomes a relative path too.
fn uri(origin: Origin) -> String {
    let path = match origin {
        Origin::File(file) => file.replace('\\', "/"),
        Origin::Url(url) => format!("url/{}", url.split_once("://").map_or(url, |(_, rest)| rest)),
        Origin::Stream => "input".to_owned(),
    };
    match path.as_bytes() {
        [b'/', ..] => format!("file://{}", escape(path.as_bytes(), "/")),
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => {
            format!("file:///{}", escape(path.as_bytes(), "/:"))
        }
        relative => escape(relative, "/"),
    }
}
