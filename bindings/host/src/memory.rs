//! Tells whether more will fit in memory, so that an input which is too large is refused before the process dies of it.
//!
//! Only Linux says what a process may use. Elsewhere, everything is taken to fit.

use std::cell::Cell;
use std::fs;
use std::time::{Duration, Instant};

use kmanifest::{Code, Diagnostic, Error};

/// Kept free for the work in hand. A smaller need is not worth asking about.
pub(crate) const MARGIN_BYTES: usize = 32 << 20;

/// Adds up the memory that a caller will need once the input has been read.
#[derive(Default)]
pub(crate) struct Forecast(Cell<usize>);

impl Forecast {
    pub(crate) fn add(&self, bytes: usize) {
        self.0.set(self.0.get().saturating_add(bytes));
    }

    pub(crate) fn check_if_large(&self) -> Result<(), Error> {
        if self.0.get() < MARGIN_BYTES { Ok(()) } else { self.check().map_err(|refusal| (*refusal).into()) }
    }

    pub(crate) fn check(&self) -> Result<(), Box<Diagnostic>> {
        let help = "split the input, or allow the process more memory";
        check("this input", self.0.get()).map_err(|error| Box::new(error.with_help(help)))
    }
}

/// Fails if there is no room for the index in which manifests find their counterparts among so many objects.
pub fn check_room_to_pair(objects: usize) -> Result<(), Error> {
    const BYTES_FOR_AN_OBJECT: usize = 1000;
    Forecast(Cell::new(objects.saturating_mul(BYTES_FOR_AN_OBJECT))).check_if_large()
}

/// For work whose need cannot be forecast: call the result between its steps, and it fails once memory is short.
pub fn watch_memory() -> impl FnMut() -> Result<(), Error> {
    /// Too short for the work to fill the margin.
    const INTERVAL: Duration = Duration::from_millis(10);
    let mut last_check = Instant::now();
    move || {
        if last_check.elapsed() < INTERVAL {
            return Ok(());
        }
        last_check = Instant::now();
        Forecast::default().check().map_err(|refusal| (*refusal).into())
    }
}

/// `subject` is what needs the bytes.
pub(crate) fn check(subject: &str, bytes: usize) -> Result<(), Box<Diagnostic>> {
    let margin = |total: u64| (MARGIN_BYTES as u64).min(total / 16);
    let is_short =
        |limit: &Limit| (bytes as u64).saturating_add(limit.used + margin(limit.total)) > limit.total;
    let Some(Limit { name, total, .. }) = limits().find(is_short) else { return Ok(()) };
    let message = format!("{subject} is too large for the memory limit of {} MiB ({name})", total >> 20);
    Err(Box::new(Diagnostic::error(Code::LimitExceeded, message)))
}

/// The value of `ulimit -v`, in bytes.
pub(crate) fn address_space() -> Option<u64> {
    number_after("Max address space", "/proc/self/limits")
}

struct Limit {
    name: &'static str,
    total: u64,
    used: u64,
}

fn limits() -> impl Iterator<Item = Limit> {
    let in_use = |label| number_after(label, "/proc/self/status").map(|kib| kib << 10);
    let resident = in_use("RssAnon:");
    let of_container = number_after("", "/sys/fs/cgroup/memory.max")
        .or_else(|| number_after("", "/sys/fs/cgroup/memory/memory.limit_in_bytes"));
    let free = ["MemAvailable:", "SwapFree:"].map(|label| number_after(label, "/proc/meminfo"));
    let of_machine = free.into_iter().sum::<Option<u64>>().zip(resident).map(|(kib, own)| (kib << 10) + own);
    let all = [
        ("`ulimit -v`", address_space(), in_use("VmSize:")),
        ("`ulimit -d`", number_after("Max data size", "/proc/self/limits"), in_use("VmData:")),
        ("the container's", of_container, resident),
        ("what the machine has free", of_machine, resident),
    ];
    all.into_iter().filter_map(|(name, total, used)| Some(Limit { name, total: total?, used: used? }))
}

/// `None` also where the file says `unlimited` or `max`.
fn number_after(label: &str, file: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}
