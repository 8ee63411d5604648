//! The in-memory cluster on a loopback port.

use std::path::PathBuf;
use std::sync::Mutex;
use std::{mem, process};

use kmanifest::api::Failure;
use kmanifest::{Code, Error};
use kmanifest_host::serve::{self, ServeOptions};
use pyo3::prelude::*;

use crate::waking::lock;
use crate::{DEFAULT_SCHEMAS, PreparedSchemas, guarded};

/// Answers on its own thread, which never needs the GIL.
#[pyclass(frozen, module = "kmanifest._native")]
pub(crate) struct Server {
    running: Mutex<Option<serve::Server>>,
    process: u32,
}

#[pymethods]
impl Server {
    #[new]
    fn new(
        py: Python<'_>,
        schemas: Option<&Bound<'_, PreparedSchemas>>,
        ready_at_once: bool,
    ) -> PyResult<Self> {
        guarded(py, || {
            let mut options = ServeOptions::default();
            options.memory.schemas = schemas.map_or_else(|| DEFAULT_SCHEMAS.clone(), |it| it.get().0.clone());
            options.memory.ready_at_once = ready_at_once;
            let server = py.detach(|| serve::Server::start(options)).map_err(Failure::from)?;
            Ok(Self { running: Mutex::new(Some(server)), process: process::id() })
        })
    }

    /// Gives the server's URL.
    fn write_kubeconfig(&self, py: Python<'_>, path: PathBuf) -> PyResult<String> {
        let write = || {
            let running = lock(&self.running);
            let server =
                running.as_ref().ok_or_else(|| Error::new(Code::InvalidArgument, "the server is closed"))?;
            server.write_kubeconfig(path).map(|()| server.url().to_owned())
        };
        guarded(py, || Ok(py.detach(write).map_err(Failure::from)?))
    }

    /// Returns once the port is closed.
    fn close(&self, py: Python<'_>) {
        py.detach(|| self.stop());
    }
}

impl Server {
    fn stop(&self) {
        let server = lock(&self.running).take();
        // The child of a fork has no such thread to wait for, and the kubeconfig is its parent's.
        if process::id() != self.process {
            mem::forget(server);
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
