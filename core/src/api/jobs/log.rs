//! What jobs have to say to the host's logging.

use serde::Serialize;
use serde_json::Value;

use crate::cluster::{Event, Status, seconds};

/// One line for a log. It holds no secret.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
pub struct LogRecord {
    /// How much it matters.
    pub level: LogLevel,
    /// Plain text, and no format string.
    pub message: String,
}

/// How much a log record matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum LogLevel {
    /// Each request, and each object that is sent.
    Debug,
    /// Each change, and what a wait sees.
    Info,
    /// The server's warnings, and failures that are not raised.
    Warning,
}

impl LogRecord {
    pub(super) fn of(event: &Event) -> Option<Self> {
        let (level, message) = match event {
            Event::Answered { method, path, status } => {
                (LogLevel::Debug, format!("{method} {path}: {status}"))
            }
            Event::Retrying { cause, delay } => {
                (LogLevel::Info, format!("trying again in {}: {cause}", seconds::spell(*delay)))
            }
            Event::Warned(warning) => (LogLevel::Warning, warning.to_string()),
            Event::Started(_) => return None,
            Event::Waiting { id, state } => (LogLevel::Info, format!("waiting for {id}: {state}")),
            Event::Finished(row) => match row.diagnostics.iter().find(|it| it.is_error()) {
                Some(cause) => (LogLevel::Warning, format!("{} failed: {cause}", row.id)),
                None => (LogLevel::Info, format!("{} {}", row.id, word(row.status))),
            },
        };
        Some(Self { level, message })
    }
}

fn word(status: Status) -> String {
    serde_json::to_value(status).as_ref().ok().and_then(Value::as_str).unwrap_or_default().to_owned()
}
