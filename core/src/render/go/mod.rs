//! What composition functions inherit from Go: its values, formatting, JSON and templates.

mod format;
mod json;
mod library;
mod quote;
pub(super) mod template;
mod types;
mod value;
mod yaml;

use serde_json::Value;

pub(super) use library::decode_base64;
use value::Val;

/// Go's `fmt.Sprintf`. A number is an `int64` or a `float64` as serde holds it. The text ends at 16 MiB.
pub(super) fn sprintf(format: &str, arguments: &[Value]) -> String {
    let arguments: Vec<Val> = arguments.iter().map(Val::from_json).collect();
    written(|out| format::printf(out, format.as_bytes(), &arguments))
}

/// Go's `%v`.
pub(super) fn text(value: &Value) -> String {
    written(|out| format::print(out, &Val::from_json(value)))
}

/// Go's `json.Marshal`.
pub(super) fn json(value: &Value) -> String {
    written(|out| json::write(out, &Val::from_json(value), json::Style::Compact))
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> value::Outcome<()>) -> String {
    let mut out = Vec::new();
    // Only a limit stops a writer here, and what it wrote until then stands.
    let _ = write(&mut out);
    String::from_utf8_lossy(&out).into_owned()
}
