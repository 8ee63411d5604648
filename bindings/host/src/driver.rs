//! A thread that drives sockets and timers, for futures that are polled outside any runtime.

use std::future::poll_fn;
use std::pin::pin;

use kmanifest::{Code, Error};
use tokio::runtime::{Builder, Runtime};

pub(crate) struct Driver {
    /// `None` only while it is dropped.
    runtime: Option<Runtime>,
    process: u32,
}

impl Driver {
    pub(crate) fn start() -> Result<Self, Error> {
        let runtime =
            Builder::new_multi_thread().worker_threads(1).thread_name("kmanifest").enable_all().build();
        let runtime = runtime
            .map_err(|error| Error::new(Code::Internal, format!("no runtime can be started: {error}")))?;
        Ok(Self { runtime: Some(runtime), process: std::process::id() })
    }

    /// A forked process has the runtime's memory, but not its thread.
    pub(crate) fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }

    pub(crate) async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|context| {
            let _inside = self.runtime.as_ref().map(Runtime::enter);
            work.as_mut().poll(context)
        })
        .await
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        match self.runtime.take() {
            inherited if self.is_inherited() => std::mem::forget(inherited),
            own => own.into_iter().for_each(Runtime::shutdown_background),
        }
    }
}
