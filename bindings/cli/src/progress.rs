//! Shows how work with a cluster is going, and remembers how far it came.

use std::collections::BTreeMap;
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};
use kmanifest::cluster::{Event, Row, Status};
use kmanifest::manifest::ObjectId;

use crate::changes::{Sides, print_changes};
use crate::console::{Console, printable};

pub(crate) struct Progress {
    /// One line that is rewritten, if standard error is a terminal.
    line: ProgressBar,
    prints_rows: bool,
    pub(crate) finished: Vec<Row>,
    /// The objects that a request may have changed, though no answer has come.
    pub(crate) in_flight: BTreeMap<String, ObjectId>,
    waiting: BTreeMap<String, String>,
}

impl Progress {
    /// With `prints_rows`, each result goes to standard output as it comes.
    pub(crate) fn new(prints_rows: bool) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let line =
            ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        if !line.is_hidden() {
            line.enable_steady_tick(Duration::from_millis(120));
        }
        Self { line, prints_rows, finished: Vec::new(), in_flight: BTreeMap::new(), waiting: BTreeMap::new() }
    }

    pub(crate) fn take(&mut self, event: Event, console: &mut Console) {
        match event {
            Event::Started(id) => drop(self.in_flight.insert(id.to_string(), id)),
            Event::Waiting { id, state, .. } => {
                let state = printable(&state);
                if self.line.is_hidden() && self.waiting.get(&id.to_string()) != Some(&state) {
                    console.remark(format_args!("waiting for {id}: {state}"));
                }
                self.waiting.insert(id.to_string(), state);
            }
            Event::Retrying { cause, delay, .. } => {
                let remark =
                    format!("trying again in {:.1}s: {}", delay.as_secs_f64(), printable(&cause.message));
                self.line.suspend(|| console.remark(remark));
            }
            Event::Warned(warning) => self.line.suspend(|| console.report([&*warning])),
            Event::Finished(row) => self.finish(*row, console),
            _ => return,
        }
        if !self.line.is_hidden() {
            self.line.set_message(self.summary());
        }
    }

    pub(crate) fn end(&self) {
        self.line.finish_and_clear();
    }

    fn finish(&mut self, row: Row, console: &mut Console) {
        let name = row.id.to_string();
        self.in_flight.remove(&name);
        self.waiting.remove(&name);
        if self.prints_rows {
            let colour = match row.status {
                Status::Failed => AnsiColor::Red.on_default(),
                Status::Unchanged | Status::Absent | Status::Kept => anstyle::Style::new().dimmed(),
                _ => AnsiColor::Green.on_default(),
            };
            self.line.suspend(|| {
                console.say(format_args!("{name} {colour}{}{colour:#}", word(row.status)));
                print_changes(&row.changes, row.id.file.as_deref(), Sides::LiveAndDesired, console);
                console.flush();
            });
        }
        self.finished.push(row);
    }

    fn summary(&self) -> String {
        match self.waiting.first_key_value() {
            Some((name, state)) if self.waiting.len() > 1 => {
                format!("{name}: {state} (and {} more)", self.waiting.len() - 1)
            }
            Some((name, state)) => format!("{name}: {state}"),
            None => format!("{} done, {} in progress", self.finished.len(), self.in_flight.len()),
        }
    }
}

/// A status as JSON spells it.
pub(crate) fn word(status: Status) -> String {
    format!("{status:?}").to_lowercase()
}
