//! Single calls to an API server.

mod aggregated;
mod call;
mod discovery;
mod failure;
mod impersonation;
mod inspect;
mod intake;
mod kind_names;
mod list;
mod options;
mod policies;
mod schemas;
mod url;
mod warnings;
mod watch;
mod write;

use std::fmt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{Either, select};
use serde_json::Value;

use super::transport::{MaybeSend, MaybeSync, Request, Response, Transport};
use super::{Event, ObjectRef};
use crate::diagnostic::{Code, Error};
use crate::object::group;
use crate::redact::Redactor;
use crate::schema::Resource;
use call::Call;
use url::Url;

pub(super) use discovery::DEFINITION_PAUSE;
pub use discovery::Discovery;
pub(super) use failure::CONFLICT_HELP;
pub use inspect::{Everything, LogOptions};
pub(crate) use intake::Pile;
pub(super) use list::Detail;
pub use list::List;
pub use options::{ClientOptions, FieldValidation, RetryOptions};
pub use schemas::PulledSchemas;
pub use watch::{Watch, WatchEvent};
pub(crate) use write::as_object;
pub(super) use write::is_builtin;
pub use write::{DeleteOptions, Propagation, WriteOptions, Written};

trait Observer: Fn(&Event) + MaybeSend + MaybeSync {}
impl<T: Fn(&Event) + MaybeSend + MaybeSync> Observer for T {}

/// A connection to one cluster. Clones are cheap, and share what it has discovered.
///
/// Its futures need no particular runtime, and dropping one cancels the call.
#[derive(Clone)]
pub struct Client {
    transport: Arc<dyn Transport>,
    options: Arc<ClientOptions>,
    discovered: Arc<discovery::Cache>,
    turns: Arc<intake::Turns>,
    observer: Option<Arc<dyn Observer>>,
    /// Knows the secrets of the input that is being worked on.
    learnt: Redactor,
}

impl Client {
    /// Sends nothing yet.
    pub fn new(transport: impl Transport + 'static, options: ClientOptions) -> Self {
        Self {
            transport: Arc::new(transport),
            options: Arc::new(options),
            discovered: Arc::default(),
            turns: Arc::default(),
            observer: None,
            learnt: Redactor::default(),
        }
    }

    /// Its settings.
    pub fn options(&self) -> &ClientOptions {
        &self.options
    }

    /// The same connection with other settings.
    #[must_use]
    pub fn with_options(&self, options: ClientOptions) -> Self {
        Self { options: Arc::new(options), ..self.clone() }
    }

    /// The same connection, which tells `observer` what it does, for logs and progress displays.
    #[must_use]
    pub fn observed_by(&self, observer: impl Fn(&Event) + MaybeSend + MaybeSync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self.clone() }
    }

    /// For looking at kinds that the user has not named, whose deprecation is nothing to them.
    pub(super) fn without_warnings(&self) -> Self {
        let client = self.clone();
        self.with_options(ClientOptions { fatal_warnings: false, ..self.options().clone() }).observed_by(
            move |event| {
                if !matches!(event, Event::Warned(_)) {
                    client.tell(|| event.clone());
                }
            },
        )
    }

    /// The same cluster by another way.
    pub(crate) fn over(&self, transport: impl Transport + 'static) -> Self {
        Self { transport: Arc::new(transport), ..self.clone() }
    }

    /// The namespace of objects that name none.
    pub fn namespace(&self) -> &str {
        self.options.namespace.as_deref().filter(|name| !name.is_empty()).unwrap_or("default")
    }

    /// The object, or `None` if there is none of that name.
    pub async fn get(&self, target: &ObjectRef) -> Result<Option<Value>, Error> {
        let (resource, target) = self.resolve(target).await?;
        match self.read(Url::object(&resource, &target)?).await {
            Err(error) if error.code() == Code::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    /// Sends any request, as for a subresource. It is tried again only if that is safe for its method, and a
    /// status that is no success is an error. The deadline ends with the headers.
    pub async fn raw(&self, request: Request) -> Result<Response, Error> {
        let sent = serde_json::from_slice(&request.body).ok();
        self.open(Call::raw(request, sent.as_ref())).await
    }

    /// As [`Client::raw`], with the whole body within the deadline and the size limit.
    pub(crate) async fn raw_whole(
        &self,
        request: Request,
    ) -> Result<(u16, Vec<(String, String)>, Vec<u8>), Error> {
        let sent = serde_json::from_slice(&request.body).ok();
        let reply = self.call_and_warn(Call::raw(request, sent.as_ref())).await?;
        Ok((reply.status, reply.headers, reply.body))
    }

    /// How a kind is served, and the target with its version and namespace as the server has them.
    pub(crate) async fn resolve(&self, target: &ObjectRef) -> Result<(Resource, ObjectRef), Error> {
        let resource = self.resource(&target.api_version, &target.kind).await?;
        let namespace =
            resource.namespaced.then(|| self.namespace_or(target.namespace.as_deref()).to_owned());
        let target = ObjectRef { api_version: resource.api_version.clone(), namespace, ..target.clone() };
        Ok((resource, target))
    }

    /// As [`Client::resolve`], but falls back on the group's other versions, in which the same objects live on.
    pub(crate) async fn resolve_in_any_version(&self, target: &ObjectRef) -> Result<ObjectRef, Error> {
        let unserved = match self.resolve(target).await {
            Err(error) if error.code() == Code::UnknownKind => error,
            resolved => return Ok(resolved?.1),
        };
        let api_version = group(&target.api_version).to_owned();
        match self.resolve(&ObjectRef { api_version, ..target.clone() }).await {
            Err(error) if error.code() == Code::UnknownKind => Err(unserved),
            resolved => Ok(resolved?.1),
        }
    }

    pub(crate) async fn resolve_named(&self, target: &ObjectRef) -> Result<ObjectRef, Error> {
        target.require_name()?;
        Ok(self.resolve(target).await?.1)
    }

    pub(crate) fn now(&self) -> Duration {
        self.transport.now()
    }

    pub(super) async fn sleep(&self, duration: Duration) {
        self.transport.sleep(duration).await;
    }

    /// Gives `None`, and drops `work`, if that takes longer than `limit`.
    pub(crate) async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(work), pin!(self.sleep(limit))).await {
            Either::Left((result, _)) => Some(result),
            Either::Right(_) => None,
        }
    }

    pub(super) fn tell(&self, event: impl FnOnce() -> Event) {
        if let Some(observer) = &self.observer {
            observer(&event());
        }
    }

    /// `None` if nothing is to be hidden.
    pub(super) fn redactor(&self) -> Option<Redactor> {
        let ClientOptions { sensitive, visible, show_secrets, .. } = self.options();
        (!show_secrets).then(|| Redactor::new(sensitive).showing(visible).knowing_as(&self.learnt))
    }

    pub(super) fn knowing_as(self, other: &Self) -> Self {
        Self { learnt: other.learnt.clone(), ..self }
    }

    /// The same client, which masks the secrets of these objects in all others.
    pub(super) fn knowing<'o>(&self, objects: impl IntoIterator<Item = &'o serde_json::Value>) -> Self {
        Self { learnt: self.redactor().map(|it| it.knowing(objects)).unwrap_or_default(), ..self.clone() }
    }

    fn namespace_or<'a>(&'a self, given: Option<&'a str>) -> &'a str {
        given.filter(|name| !name.is_empty()).unwrap_or(self.namespace())
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Client").field("options", &self.options).finish_non_exhaustive()
    }
}
