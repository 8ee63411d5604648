//! SARIF 2.1.0.

use serde_json::{Value, json};

use crate::diagnostic::{Code, ColumnUnit, Diagnostic};
use crate::gostd::url::escape;
use crate::manifest::ObjectId;
use crate::validate::Report;

pub(super) fn write(report: &Report) -> String {
    let is_used = |code: &&Code| report.diagnostics().any(|finding| finding.code == **code);
    let rule = |code: &Code| json!({"id": code, "shortDescription": {"text": code.meaning()}});
    let unit = report.diagnostics().find_map(|finding| Some(finding.location.as_ref()?.source.unit));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "kmanifest",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Code::ALL.iter().filter(is_used).map(rule).collect::<Value>(),
            }},
            "columnKind": if unit == Some(ColumnUnit::Utf16) { "utf16CodeUnits" } else { "unicodeCodePoints" },
            "results": super::findings(report).map(result).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

fn result((finding, object): (&Diagnostic, Option<&ObjectId>)) -> Value {
    // Brackets could make a link, and braces a placeholder.
    let text = super::text(finding, object).replace("](", "] (").replace('{', "{{").replace('}', "}}");
    let mut place = json!({"artifactLocation": {"uri": uri(finding.file.as_deref().unwrap_or("input"))}});
    let Diagnostic { line, column, end_line, end_column, .. } = finding;
    if [line, column, end_line, end_column].iter().all(|number| number.is_some()) {
        place["region"] =
            json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column});
    }
    json!({
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    })
}

/// A relative path stays relative, which is how code scanning finds it in a repository.
fn uri(file: &str) -> String {
    if file.starts_with("http://") || file.starts_with("https://") {
        return escape(file.as_bytes(), "/%:@!$&'()*+,;=");
    }
    let path = file.replace('\\', "/");
    match path.as_bytes() {
        [b'/', ..] => format!("file://{}", escape(path.as_bytes(), "/")),
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => {
            format!("file:///{}", escape(path.as_bytes(), "/:"))
        }
        _ => escape(path.strip_prefix("./").unwrap_or(&path).as_bytes(), "/"),
    }
}
