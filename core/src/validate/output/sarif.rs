//! SARIF 2.1.0.

use serde_json::{Value, json};

use crate::diagnostic::{Code, ColumnUnit, Diagnostic};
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
        return encode(file, b"%:@!$&'()*+,;=");
    }
    let path = file.replace('\\', "/");
    match path.as_bytes() {
        [b'/', ..] => format!("file://{}", encode(&path, b"")),
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => format!("file:///{}", encode(&path, b":")),
        _ => encode(path.strip_prefix("./").unwrap_or(&path), b""),
    }
}

fn encode(text: &str, kept: &[u8]) -> String {
    let is_plain =
        |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) || kept.contains(&byte);
    text.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
