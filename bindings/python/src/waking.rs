//! How a job's waker reaches whoever sleeps on it. A waker runs on any thread, so it never calls into Python.

use std::io::Write;
use std::net::TcpStream;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Wake;
use std::time::Duration;

use pyo3::prelude::*;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tells an event loop which of its jobs to poll, through one socket for them all.
#[pyclass(frozen, module = "kmanifest._native")]
pub(crate) struct Bell(Arc<Wire>);

struct Wire {
    socket: TcpStream,
    rung: Mutex<Vec<u64>>,
}

#[pymethods]
impl Bell {
    /// Takes over a non-blocking socket. It stays open while any waker may write to it.
    #[new]
    fn new(socket: &Bound<'_, PyAny>) -> PyResult<Self> {
        let raw = socket.call_method0("detach")?.extract()?;
        // SAFETY: `detach` has given up the socket, so this is its only owner.
        #[cfg(unix)]
        let socket = unsafe { std::os::fd::FromRawFd::from_raw_fd(raw) };
        // SAFETY: as above.
        #[cfg(windows)]
        let socket = unsafe { std::os::windows::io::FromRawSocket::from_raw_socket(raw) };
        Ok(Self(Arc::new(Wire { socket, rung: Mutex::default() })))
    }

    /// The tickets of the jobs that were woken since the last call.
    fn take(&self) -> Vec<u64> {
        std::mem::take(&mut lock(&self.0.rung))
    }
}

/// One job's use of a bell.
pub(crate) struct Ring {
    wire: Arc<Wire>,
    ticket: u64,
}

impl Ring {
    pub(crate) fn new(bell: &Bell, ticket: u64) -> Self {
        Self { wire: Arc::clone(&bell.0), ticket }
    }

    fn ring(&self) {
        let mut rung = lock(&self.wire.rung);
        rung.push(self.ticket);
        if rung.len() == 1 {
            // If the socket is full, the loop wakes anyway. If it is closed, nobody waits.
            let _ = (&self.wire.socket).write(&[0]);
        }
    }
}

/// Whether a job has been woken since its last poll began.
pub(crate) struct Signal {
    is_woken: Mutex<bool>,
    changed: Condvar,
    ring: Option<Ring>,
}

impl Signal {
    pub(crate) fn new(ring: Option<Ring>) -> Arc<Self> {
        Arc::new(Self { is_woken: Mutex::new(false), changed: Condvar::new(), ring })
    }

    pub(crate) fn reset(&self) {
        *lock(&self.is_woken) = false;
    }

    /// Tells whether it was woken in time.
    pub(crate) fn sleep(&self, longest: Duration) -> bool {
        let outcome = self.changed.wait_timeout_while(lock(&self.is_woken), longest, |is_woken| !*is_woken);
        *outcome.unwrap_or_else(PoisonError::into_inner).0
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !std::mem::replace(&mut *lock(&self.is_woken), true) {
            self.changed.notify_all();
            self.ring.iter().for_each(Ring::ring);
        }
    }
}
