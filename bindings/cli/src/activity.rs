//! One line on a terminal that says how far a long reading has come. There is one standard error, and so one line.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use kmanifest_host::{Progress, Step};

/// A short run shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(120);

static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Nothing is shown unless standard error is a terminal.
pub(crate) fn watch() -> Progress {
    if !io::stderr().is_terminal() {
        return Progress::default();
    }
    let due = Mutex::new(Instant::now() + PATIENCE);
    Progress::new(move |step| {
        let message = match step {
            Step::Building { done, of } => format!("building: {done} of {of} done"),
            Step::Checked(count) => format!("checking: {count} done"),
            _ => return clear(),
        };
        let mut due = due.lock().unwrap_or_else(PoisonError::into_inner);
        if Instant::now() >= *due {
            *due = Instant::now() + TICK;
            LINE.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert_with(spinner)
                .set_message(message);
        }
    })
}

fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {wide_msg}");
    let line =
        ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    line.enable_steady_tick(TICK);
    line
}

/// Makes room for other output. The next step brings the line back.
pub(crate) fn clear() {
    if let Some(line) = LINE.lock().unwrap_or_else(PoisonError::into_inner).take() {
        line.finish_and_clear();
    }
}
