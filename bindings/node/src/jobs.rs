//! Connections and jobs. Requests to a real cluster run on threads of their own, which wake a job through Node's loop.

use std::sync::Arc;
use std::task::Wake;

use kmanifest_host::NativeNetwork;
use napi::Status;
use napi::bindgen_prelude::Function;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;

use crate::Session;

/// The way to one cluster.
#[napi]
#[derive(Default)]
pub struct Connection {
    inner: kmanifest_javascript::Connection,
}

#[napi]
impl Connection {
    /// One that is not open yet.
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens the way that `request` describes.
    #[napi(catch_unwind)]
    pub fn open(&mut self, session: &Session, request: String) -> String {
        self.inner.open(&session.inner, Some(&NativeNetwork), &request)
    }

    /// Closes it without waiting for the garbage collector.
    #[napi(catch_unwind)]
    pub fn free(&mut self) {
        *self = Self::default();
    }
}

/// It is weak, so that a waker which outlives its job does not keep Node running.
struct Callback(ThreadsafeFunction<(), (), (), Status, false, true>);

impl Wake for Callback {
    fn wake(self: Arc<Self>) {
        self.0.call((), ThreadsafeFunctionCallMode::NonBlocking);
    }
}

/// An operation that takes time.
#[napi]
#[derive(Default)]
pub struct Job {
    inner: kmanifest_javascript::Job,
}

#[napi]
impl Job {
    /// One that has not started yet.
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Does nothing yet. `wake` is called from Node's loop whenever the job is to be polled again.
    #[napi(catch_unwind)]
    pub fn start(
        &mut self,
        connection: &Connection,
        settings: String,
        operation: String,
        request: String,
        wake: Function<'_, (), ()>,
    ) -> napi::Result<String> {
        let callback = Callback(wake.build_threadsafe_function::<()>().weak::<true>().build()?);
        Ok(self.inner.start(&connection.inner, &settings, &operation, &request, Arc::new(callback).into()))
    }

    /// Works until there is something to wait for.
    #[napi(catch_unwind)]
    pub fn poll(&mut self, request: String) -> String {
        self.inner.poll(&request)
    }

    /// Cancels it.
    #[napi(catch_unwind)]
    pub fn free(&mut self) {
        *self = Self::default();
    }
}
