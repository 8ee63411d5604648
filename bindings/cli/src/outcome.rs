//! Prints the report of an apply, a delete or a wait, or how far an interrupted one came.

use anstyle::AnsiColor;
use clap::ValueEnum;
use kmanifest::cluster::{Report, Row, Status};
use kmanifest::{Code, Diagnostic, Error};
use serde_json::json;

use crate::console::{Console, counted};
use crate::progress::{Progress, word};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum RowFormat {
    Text,
    Json,
}

impl RowFormat {
    pub(crate) fn progress(self) -> Progress {
        Progress::new(self == Self::Text)
    }

    /// `remark` follows the totals.
    pub(crate) fn print(
        self,
        result: Result<Report, Error>,
        progress: Progress,
        remark: &str,
        console: &mut Console,
    ) -> Result<(), Error> {
        let report = match result {
            Err(error) if error.code() == Code::Interrupted => {
                return Err(self.print_interrupted(progress, console));
            }
            result => result?,
        };
        print_findings(&report.resources, console);
        console.report(&report.notes);
        match self {
            Self::Json => console.print_json(&report),
            Self::Text => {
                let style = if report.ok { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
                let objects = counted(report.resources.len(), "object");
                console.say(format_args!("{style}{objects}{}{remark}{style:#}", totals(&report.resources)));
            }
        }
        Ok(())
    }

    fn print_interrupted(
        self,
        Progress { mut finished, in_flight, .. }: Progress,
        console: &mut Console,
    ) -> Error {
        print_findings(&finished, console);
        if finished.iter().any(|row| row.status != Status::Ready) {
            finished.retain(|row| row.status != Status::Ready);
        }
        let doubt = Diagnostic::error(Code::Interrupted, "the server may or may not have changed it");
        let names: Vec<_> = in_flight.keys().map(String::as_str).collect();
        let under_way =
            if names.is_empty() { String::new() } else { format!("; in progress: {}", names.join(", ")) };
        let message = format!(
            "interrupted after {}{}{under_way}",
            counted(finished.len(), "object"),
            totals(&finished)
        );
        if self == Self::Json {
            let doubtful = in_flight.values().map(|id| {
                let mut row = json!(id);
                (row["status"], row["diagnostics"], row["changes"]) =
                    (json!(Status::Failed), json!([doubt]), json!([]));
                row
            });
            let rows: Vec<_> = finished.iter().map(|row| json!(row)).chain(doubtful).collect();
            console.print_json(&json!({"ok": false, "resources": rows, "notes": [Diagnostic::error(Code::Interrupted, &message)]}));
        }
        Error::new(Code::Interrupted, message)
            .with_help("nothing else was changed; run the command again to complete it")
    }
}

fn print_findings(rows: &[Row], console: &mut Console) {
    rows.iter().for_each(|row| console.report_on(Some(&row.id), &row.diagnostics));
}

/// Such as ": 2 created, 1 unchanged".
fn totals(rows: &[Row]) -> String {
    let mut counts: Vec<(Status, usize)> = Vec::new();
    for row in rows {
        match counts.iter_mut().find(|(status, _)| *status == row.status) {
            Some((_, count)) => *count += 1,
            None => counts.push((row.status, 1)),
        }
    }
    let parts: Vec<_> =
        counts.into_iter().map(|(status, count)| format!("{count} {}", word(status))).collect();
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) }
}
