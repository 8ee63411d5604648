//! Connections and jobs. A job is only ever woken inside another call, so its waker just notes its number.

use std::sync::{Arc, Mutex};
use std::task::Wake;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::Session;

static WOKEN: Mutex<Vec<u32>> = Mutex::new(Vec::new());

struct Note(u32);

impl Wake for Note {
    fn wake(self: Arc<Self>) {
        if let Ok(mut woken) = WOKEN.lock() {
            woken.push(self.0);
        }
    }
}

/// The way to one cluster.
#[wasm_bindgen]
#[derive(Default)]
pub struct Connection(kmanifest_javascript::Connection);

#[wasm_bindgen]
impl Connection {
    /// One that is not open yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens the way that `request` describes.
    pub fn open(&mut self, session: &Session, request: &str) -> String {
        self.0.open(&session.0, None, request)
    }
}

/// An operation that takes time.
#[wasm_bindgen]
#[derive(Default)]
pub struct Job(kmanifest_javascript::Job);

#[wasm_bindgen]
impl Job {
    /// One that has not started yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Does nothing yet. `woken` gives `number` whenever the job is to be polled again.
    pub fn start(
        &mut self,
        connection: &Connection,
        settings: &str,
        operation: &str,
        request: &str,
        number: u32,
    ) -> String {
        self.0.start(&connection.0, settings, operation, request, Arc::new(Note(number)).into())
    }

    /// Works until there is something to wait for.
    pub fn poll(&mut self, request: &str) -> String {
        self.0.poll(request)
    }

    /// The numbers of the jobs that have been woken since the last call.
    pub fn woken() -> Vec<u32> {
        WOKEN.lock().map(|mut woken| std::mem::take(&mut *woken)).unwrap_or_default()
    }
}
