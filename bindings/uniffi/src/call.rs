//! Carries a typed call to the core and back.

use std::sync::LazyLock;
use std::{io, thread};

use kmanifest::api::{self, Context, Failure};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::{Code, Error, schema};
use kmanifest_host::NativeFiles;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::KmanifestError;
use crate::schemas::Schemas;
use crate::values::Encoded;

const STACK_BYTES: usize = 16 << 20;

pub(crate) static BUNDLED: LazyLock<schema::Schemas> = LazyLock::new(Default::default);

pub(crate) fn call<A: DeserializeOwned + Send>(
    operation: &str,
    schemas: &schema::Schemas,
    request: impl FnOnce() -> Encoded + Send,
) -> Result<A, KmanifestError> {
    guarded(|| decode(api::call(operation, request()?, &context(schemas))?))
}

pub(crate) fn decode<A: DeserializeOwned>(answer: impl Serialize) -> Result<A, Failure> {
    serde_json::to_value(answer)
        .and_then(serde_json::from_value)
        .map_err(|_| internal("the answer does not fit its record"))
}

pub(crate) fn prepare(request: impl FnOnce() -> Encoded + Send) -> Result<Schemas, KmanifestError> {
    guarded(|| api::prepare_schemas(request()?, &context(&BUNDLED)).map(Schemas))
}

fn context(schemas: &schema::Schemas) -> Context<'_> {
    Context { schemas, files: Some(&NativeFiles), columns: ColumnUnit::Characters }
}

/// Works on a thread of its own: the stacks of JVM threads, Swift tasks and Ruby fibers can be too small
/// for a deep document, and an overflow would end the process. A panic becomes an error too.
pub(crate) fn guarded<T: Send>(
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> Result<T, KmanifestError> {
    let outcome = thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker.map_err(no_thread)?.join().map_err(|_| internal("the library failed unexpectedly"))?
    });
    Ok(outcome?)
}

pub(crate) fn no_thread(error: io::Error) -> Failure {
    internal(&format!("cannot start a thread: {error}"))
}

pub(crate) fn internal(message: &str) -> Failure {
    Error::new(Code::Internal, message).into()
}
