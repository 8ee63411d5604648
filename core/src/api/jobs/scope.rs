//! What one job works with.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::exchange::{Exchange, ViaHost};
use super::{Connection, Host, LogLevel, LogRecord};
use crate::api::input::{Input, Shape};
use crate::api::{Failure, Reading};
use crate::cluster::{Client, ClientOptions};
use crate::diagnostic::{Code, Error};
use crate::manifest::{Building, LoadOptions, Loaded};
use crate::redact::Redactor;

pub(super) struct Scope {
    pub(super) host: Host,
    pub(super) connection: Connection,
    pub(super) settings: ClientOptions,
    pub(super) exchange: Arc<Exchange>,
}

impl Scope {
    pub(super) async fn client(&self) -> Result<Client, Error> {
        let exchange = Arc::clone(&self.exchange);
        let client = self.connection.client(ViaHost(Arc::clone(&exchange)), self.settings.clone()).await?;
        Ok(client.observed_by(move |event| LogRecord::of(event).into_iter().for_each(|it| exchange.log(it))))
    }

    /// Gives `None`, and drops `work`, if that takes longer than `limit`. It needs no cluster.
    #[cfg(feature = "render")]
    pub(super) async fn within<T>(
        &self,
        limit: std::time::Duration,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        Client::new(ViaHost(Arc::clone(&self.exchange)), ClientOptions::default()).within(limit, work).await
    }

    pub(super) fn load(&self, inputs: Vec<Input>, reading: &Reading) -> Result<Loaded, Failure> {
        if inputs.is_empty() {
            return Ok(Loaded::default());
        }
        self.host.context().load(inputs, Shape::Built(Building::Named), reading, LoadOptions::default())
    }

    pub(super) fn log(&self, level: LogLevel, message: String) {
        self.exchange.log(LogRecord { level, message });
    }

    /// Masks it even for a caller who lets errors show secrets.
    pub(super) fn log_sending(&self, object: &Value) {
        self.log(
            LogLevel::Debug,
            format!("sending {}", Redactor::new(&self.settings.sensitive).redact(object)),
        );
    }

    /// Hands the host one item of a stream.
    pub(super) async fn give(&self, item: impl Serialize) -> Result<(), Failure> {
        self.exchange.give(encode(item)?).await;
        Ok(())
    }
}

pub(super) fn encode(answer: impl Serialize) -> Result<Value, Failure> {
    serde_json::to_value(answer).map_err(|_| Error::new(Code::Internal, "the answer has no JSON form").into())
}
