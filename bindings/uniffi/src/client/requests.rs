//! Calls the caller's transport on threads of its own, so that it holds up neither timeouts nor other requests.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kmanifest::api::Failure;
use kmanifest::api::jobs::{self, Need};
use kmanifest::cluster;
use serde::Serialize;

use super::driver::Signal;
use super::transport::{BodyStream, Transport, TransportError, TransportRequest, TransportResponse};
use crate::call::no_thread;
use crate::generated::requests::Header;

/// The outcome of a `send` or a `read`, as a job takes it.
#[derive(Default, Serialize)]
pub(super) struct Reply {
    pub(super) id: u32,
    pub(super) more: bool,
    status: u16,
    headers: Vec<jobs::Header>,
    bytes: Option<String>,
    error: Option<cluster::TransportError>,
}

impl Reply {
    fn piece(id: u32, bytes: Option<Vec<u8>>, more: bool) -> Self {
        Self { id, more, bytes: bytes.map(|bytes| STANDARD.encode(bytes)), ..Self::default() }
    }

    fn failed(id: u32, error: TransportError) -> Self {
        Self { id, error: Some(error.into()), ..Self::default() }
    }

    fn head(id: u32, TransportResponse { status, headers, body, stream }: TransportResponse) -> Self {
        let Ok(status @ 100..=999) = u16::try_from(status) else {
            let reason =
                format!("the transport gave the status {status}, and one of three digits is expected");
            return Self::failed(id, TransportError::Permanent { reason });
        };
        let headers =
            headers.into_iter().map(|Header { name, value }| jobs::Header { name, value }).collect();
        Self { status, headers, ..Self::piece(id, body, stream.is_some()) }
    }
}

/// A request under way. Dropping it disposes of the body, at once or when the response comes.
pub(super) struct OpenRequest {
    reads: Sender<()>,
    _in_use: Sender<Infallible>,
}

impl OpenRequest {
    pub(super) fn send(
        need: Need,
        transport: Arc<dyn Transport>,
        signal: Arc<Signal>,
    ) -> Result<Self, Failure> {
        let ((reads, wanted), (_in_use, dropped)) = (mpsc::channel(), mpsc::channel());
        let work = move || {
            let id = need.id;
            let response = match contained(|| transport.perform(need.into())) {
                Ok(response) => response,
                Err(error) => return signal.reply(Reply::failed(id, error)),
            };
            let stream = response.stream.clone();
            signal.reply(Reply::head(id, response));
            if let Some(stream) = stream {
                serve(id, &*stream, wanted, &dropped, &signal);
            }
        };
        thread::Builder::new().spawn(work).map_err(no_thread)?;
        Ok(Self { reads, _in_use })
    }

    pub(super) fn read(&self) {
        // It fails only if the reader could not start, which has been replied.
        let _ = self.reads.send(());
    }
}

/// Reads on a second thread, since only `dispose` can end a read that blocks.
fn serve(
    id: u32,
    stream: &dyn BodyStream,
    wanted: Receiver<()>,
    dropped: &Receiver<Infallible>,
    signal: &Signal,
) {
    let read = move || {
        for () in wanted {
            signal.reply(match contained(|| stream.read()) {
                Ok(None) => Reply::piece(id, None, false),
                Ok(piece) => Reply::piece(id, piece, true),
                Err(error) => Reply::failed(id, error),
            });
        }
    };
    thread::scope(|scope| {
        if let Err(error) = thread::Builder::new().spawn_scoped(scope, read) {
            let reason = format!("cannot start a thread: {error}");
            signal.reply(Reply::failed(id, TransportError::Broken { reason }));
        }
        let _ = dropped.recv();
        let _ = contained(|| stream.dispose());
    });
}

/// UniFFI panics on a value that it cannot read, and the job would then wait for its reply in vain.
fn contained<T>(call: impl FnOnce() -> Result<T, TransportError>) -> Result<T, TransportError> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| {
        Err(TransportError::Permanent { reason: "the transport's answer cannot be read".into() })
    })
}

impl From<Need> for TransportRequest {
    fn from(Need { method, path, headers, text, .. }: Need) -> Self {
        let headers =
            headers.into_iter().map(|jobs::Header { name, value }| Header { name, value }).collect();
        Self { method, path, headers, body: text.into_bytes() }
    }
}
