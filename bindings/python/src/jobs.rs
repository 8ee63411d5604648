//! Connections to clusters, and the jobs that Python drives on them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, TryLockError};
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use kmanifest::api::Failure;
use kmanifest::api::jobs::{self, Host, Step};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::{Code, Error};
use kmanifest_host::{NativeFiles, NativeNetwork};
use pyo3::prelude::*;
use serde_json::Value;

use crate::waking::{Bell, Ring, Signal, lock};
use crate::{DEFAULT_SCHEMAS, PreparedSchemas, from_python, guarded, to_python};

/// How long Ctrl-C may go unnoticed.
const SLICE: Duration = Duration::from_millis(50);

/// One cluster, for any number of jobs and threads.
#[pyclass(frozen, module = "kmanifest._native")]
pub(crate) struct Connection {
    connection: jobs::Connection,
    host: Host,
}

#[pymethods]
impl Connection {
    #[new]
    fn new(request: &Bound<'_, PyAny>, schemas: Option<&Bound<'_, PreparedSchemas>>) -> PyResult<Self> {
        let py = request.py();
        guarded(py, || {
            let host = Host {
                schemas: schemas.map_or_else(|| DEFAULT_SCHEMAS.clone(), |handle| handle.get().0.clone()),
                files: Some(&NativeFiles),
                network: Some(&NativeNetwork),
                columns: ColumnUnit::Characters,
            };
            let request = from_python(request)?;
            Ok(Self { connection: py.detach(|| jobs::Connection::open(request, &host))?, host })
        })
    }

    /// With a bell and a ticket, waking the job rings that bell.
    fn start(
        &self,
        settings: &Bound<'_, PyAny>,
        operation: &str,
        request: &Bound<'_, PyAny>,
        ring: Option<(Bound<'_, Bell>, u64)>,
    ) -> PyResult<Job> {
        guarded(request.py(), || {
            let (settings, request) = (from_python(settings)?, from_python(request)?);
            let job = jobs::Job::start(&self.connection, settings, operation, request, self.host.clone())?;
            let signal = Signal::new(ring.map(|(bell, ticket)| Ring::new(bell.get(), ticket)));
            Ok(Job { job: Mutex::new(Some(job)), is_closed: AtomicBool::new(false), signal })
        })
    }
}

/// A running operation.
#[pyclass(frozen, module = "kmanifest._native")]
pub(crate) struct Job {
    job: Mutex<Option<jobs::Job>>,
    is_closed: AtomicBool,
    signal: Arc<Signal>,
}

#[pymethods]
impl Job {
    /// Works until there is something to wait for.
    fn poll<'py>(&self, request: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = request.py();
        guarded(py, || {
            let request = from_python(request)?;
            let step = py.detach(|| {
                let step = self.step(request);
                self.drop_if_closed();
                step
            })?;
            Ok(to_python(py, &step)?)
        })
    }

    /// Forgets that it was woken. Call it before gathering the replies for a poll.
    fn reset(&self) {
        self.signal.reset();
    }

    /// Ends the present sleep, or else the next.
    fn wake(&self) {
        self.signal.wake_by_ref();
    }

    /// Blocks this thread until the job is woken, the time is up or a signal's handler raises.
    fn sleep(&self, py: Python<'_>, seconds: Option<f64>) -> PyResult<()> {
        let longest = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).unwrap_or(Duration::MAX);
        let start = Instant::now();
        loop {
            let left = longest.saturating_sub(start.elapsed());
            if py.detach(|| self.signal.sleep(left.min(SLICE))) || left <= SLICE {
                return Ok(());
            }
            py.check_signals()?;
        }
    }

    /// Cancels it. If another thread is polling it, that one does so afterwards.
    fn close(&self, py: Python<'_>) {
        self.is_closed.store(true, Ordering::SeqCst);
        py.detach(|| self.drop_if_closed());
    }
}

impl Job {
    fn step(&self, request: Value) -> Result<Step, Failure> {
        let mut job = lock(&self.job);
        let job = job.as_mut().ok_or_else(|| Error::new(Code::InvalidArgument, "the client is closed"))?;
        job.poll(request, &Waker::from(Arc::clone(&self.signal)))
    }

    fn drop_if_closed(&self) {
        if self.is_closed.load(Ordering::SeqCst) {
            match self.job.try_lock() {
                Ok(mut job) => *job = None,
                Err(TryLockError::Poisoned(job)) => *job.into_inner() = None,
                Err(TryLockError::WouldBlock) => {}
            }
        }
    }
}
