//! The client of a cluster. Its method for each job is generated.

mod driver;
mod requests;
pub(crate) mod streams;
mod transport;

use std::sync::Arc;

use kmanifest::api::Failure;
use kmanifest::api::jobs::{Connection, Host, Job};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::schema;
use kmanifest_host::{NativeFiles, NativeNetwork};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::call::{BUNDLED, decode, guarded};
use crate::error::KmanifestError;
use crate::generated::enums::LogLevel;
use crate::generated::requests::{ClientOptions, Credentials, MemorySettings};
use crate::schemas::Schemas;
use crate::values::{Encode, Encoded, Fields};
use driver::Driver;
use streams::Stream;
use transport::Transport;

/// Takes what a client has to say.
#[uniffi::export(with_foreign)]
pub(crate) trait ClientLogger: Send + Sync {
    /// Called on the library's threads, with a line that holds no secret. An exception is ignored.
    fn log(&self, level: LogLevel, message: String) -> Result<(), KmanifestError>;
}

/// A way to one cluster. Calls block, and threads may share it.
#[derive(Clone, uniffi::Object)]
pub(crate) struct Client {
    connection: Connection,
    host: Host,
    settings: Value,
    transport: Option<Arc<dyn Transport>>,
    logger: Option<Arc<dyn ClientLogger>>,
}

#[uniffi::export]
impl Client {
    /// Connects over HTTPS on first use, by default to kubectl's current context.
    #[uniffi::constructor(default(credentials = None, options = None, logger = None))]
    fn new(
        credentials: Option<Credentials>,
        options: Option<ClientOptions>,
        logger: Option<Arc<dyn ClientLogger>>,
    ) -> Result<Self, KmanifestError> {
        guarded(|| Self::open(json!({"credentials": or_empty(credentials)?}), &BUNDLED, options, logger))
    }

    /// Makes a new cluster in memory.
    #[uniffi::constructor(default(settings = None, options = None, logger = None))]
    fn in_memory(
        settings: Option<MemorySettings>,
        options: Option<ClientOptions>,
        logger: Option<Arc<dyn ClientLogger>>,
    ) -> Result<Self, KmanifestError> {
        Schemas(BUNDLED.clone()).client_in_memory(settings, options, logger)
    }

    /// Sends every request through `transport`, which knows the server and the credentials.
    #[uniffi::constructor(default(options = None, logger = None))]
    fn with_transport(
        transport: Arc<dyn Transport>,
        options: Option<ClientOptions>,
        logger: Option<Arc<dyn ClientLogger>>,
    ) -> Result<Self, KmanifestError> {
        guarded(|| {
            Ok(Self { transport: Some(transport), ..Self::open(json!({}), &BUNDLED, options, logger)? })
        })
    }

    /// Another client of the same cluster. The options that are given replace this one's.
    fn with_options(&self, options: ClientOptions) -> Result<Self, KmanifestError> {
        guarded(|| self.clone().adopt(Some(options)))
    }
}

#[uniffi::export]
impl Schemas {
    /// Makes a new cluster in memory, which serves these schemas.
    #[uniffi::method(default(settings = None, options = None, logger = None))]
    fn client_in_memory(
        &self,
        settings: Option<MemorySettings>,
        options: Option<ClientOptions>,
        logger: Option<Arc<dyn ClientLogger>>,
    ) -> Result<Client, KmanifestError> {
        guarded(|| Client::open(json!({"memory": or_empty(settings)?}), &self.0, options, logger))
    }
}

impl Client {
    fn open(
        way: Value,
        schemas: &schema::Schemas,
        options: Option<ClientOptions>,
        logger: Option<Arc<dyn ClientLogger>>,
    ) -> Result<Self, Failure> {
        let host = Host {
            schemas: schemas.clone(),
            files: Some(&NativeFiles),
            network: Some(&NativeNetwork),
            columns: ColumnUnit::Characters,
        };
        let connection = Connection::open(way, &host)?;
        Self { connection, host, settings: json!({}), transport: None, logger }.adopt(options)
    }

    fn adopt(mut self, options: Option<ClientOptions>) -> Result<Self, Failure> {
        if let (Value::Object(settings), Value::Object(given)) = (&mut self.settings, or_empty(options)?) {
            settings.extend(given);
        }
        // A job that is never polled sends nothing, but has its settings checked.
        self.start("connect", json!({}))?;
        Ok(self)
    }

    pub(crate) fn run<A: DeserializeOwned + Send>(
        &self,
        job: &str,
        request: impl FnOnce() -> Encoded + Send,
    ) -> Result<A, KmanifestError> {
        guarded(|| decode(self.start(job, request()?)?.finish()?))
    }

    pub(crate) fn stream(
        &self,
        job: &str,
        request: impl FnOnce() -> Encoded + Send,
    ) -> Result<Stream, KmanifestError> {
        guarded(|| Ok(Stream::new(self.start(job, request()?)?)))
    }

    fn start(&self, job: &str, request: Value) -> Result<Driver, Failure> {
        let job = Job::start(&self.connection, self.settings.clone(), job, request, self.host.clone())?;
        Ok(Driver::new(job, self.transport.clone(), self.logger.clone()))
    }
}

fn or_empty(record: Option<impl Encode>) -> Encoded {
    record.map_or_else(|| Fields::default().encode(), Encode::encode)
}
