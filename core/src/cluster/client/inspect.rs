//! Looking into a cluster: events, logs, and all that it holds.

use std::collections::HashSet;
use std::fmt;

use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Client;
use super::call::Call;
use super::list::Detail;
use super::url::Url;
use crate::cluster::target::field_is;
use crate::cluster::{Body, ObjectRef, Query};
use crate::diagnostic::{Diagnostic, Error, quote};
use crate::schema::Resource;

const LISTS_AT_ONCE: usize = 8;

/// Which part of a Pod's log to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LogOptions {
    /// Needed if the Pod has several.
    pub container: Option<String>,
    /// Reads the log of the container's run before this one.
    pub previous: bool,
    /// Only so many lines from the end.
    pub tail_lines: Option<u32>,
    /// Only the last so many seconds.
    pub since_seconds: Option<u32>,
    /// Puts the time before each line.
    pub timestamps: bool,
}

/// All that a cluster holds.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Everything {
    /// Each in the version that the server prefers.
    #[cfg_attr(feature = "describe", schemars(with = "Vec<crate::object::Object>"))]
    pub objects: Vec<Value>,
    /// One for each API version or kind that could not be listed.
    pub warnings: Vec<Diagnostic>,
}

/// Leaves out the objects, which may hold secrets.
impl fmt::Debug for Everything {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Everything").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}

impl Client {
    /// The Events about an object, oldest first.
    pub async fn events(&self, target: &ObjectRef) -> Result<Vec<Value>, Error> {
        let mut events = self.list(&self.events_query(target).await?).await?.items;
        let times =
            ["/series/lastObservedTime", "/lastTimestamp", "/eventTime", "/metadata/creationTimestamp"];
        events.sort_by_cached_key(|event| {
            times.iter().find_map(|time| Some(event.pointer(time)?.as_str()?.to_owned()))
        });
        Ok(events)
    }

    pub(crate) async fn events_query(&self, target: &ObjectRef) -> Result<Query, Error> {
        let (_, target) = self.resolve(target).await?;
        let selector =
            [field_is("involvedObject.kind", &target.kind), field_is("involvedObject.name", &target.name)];
        Ok(Query {
            all_namespaces: target.namespace.is_none(),
            namespace: target.namespace,
            field_selector: Some(selector.join(",")),
            ..Query::new("v1", "Event")
        })
    }

    /// A Pod's log so far.
    pub async fn logs(&self, pod: &ObjectRef, options: &LogOptions) -> Result<String, Error> {
        let reply = self.read_reply(self.log_url(pod, options).await?).await?;
        Ok(String::from_utf8_lossy(&reply.body).into_owned())
    }

    /// A Pod's log, and what is added to it until the container ends.
    pub async fn follow_logs(&self, pod: &ObjectRef, options: &LogOptions) -> Result<Body, Error> {
        let url = self.log_url(pod, options).await?.with("follow", Some(true));
        Ok(self.open(Call::get(url)).await?.body)
    }

    /// Every object of every kind that can be listed, in the whole cluster or in one namespace.
    pub async fn everything(
        &self,
        namespace: Option<&str>,
        label_selector: Option<&str>,
    ) -> Result<Everything, Error> {
        self.everything_of(|_| true, Detail::Whole, namespace, label_selector).await
    }

    pub(in crate::cluster) async fn everything_of(
        &self,
        is_wanted: fn(&Resource) -> bool,
        detail: Detail,
        namespace: Option<&str>,
        label_selector: Option<&str>,
    ) -> Result<Everything, Error> {
        let discovery = self.discovery().await?;
        let mut seen = HashSet::new();
        let mut queries = Vec::new();
        for resource in discovery.resources.iter().filter(|it| it.namespaced || namespace.is_none()) {
            // That group shows the core group's Events a second time.
            let is_listed =
                resource.verbs.iter().any(|verb| verb == "list") && resource.group() != "events.k8s.io";
            if is_listed && is_wanted(resource) && seen.insert((resource.group(), &resource.kind)) {
                queries.push(Query {
                    namespace: namespace.map(str::to_owned),
                    all_namespaces: namespace.is_none(),
                    label_selector: label_selector.map(str::to_owned),
                    ..Query::new(&resource.api_version, &resource.kind)
                });
            }
        }
        let list = |query: Query| async move { (self.list_in(detail, &query).await, query.kind) };
        let mut lists = stream::iter(queries).map(list).buffered(LISTS_AT_ONCE);
        let mut everything = Everything { objects: Vec::new(), warnings: discovery.warnings };
        while let Some((listed, kind)) = lists.next().await {
            match listed {
                Ok(list) => everything.objects.extend(list.items),
                Err(error) => {
                    let message = format!("the objects of {} are left out: {error}", quote(&kind));
                    everything.warnings.push(Diagnostic::warning(error.code(), message));
                }
            }
        }
        Ok(everything)
    }

    async fn log_url(&self, pod: &ObjectRef, options: &LogOptions) -> Result<Url, Error> {
        let (resource, pod) = self.resolve(pod).await?;
        Ok(Url::object(&resource, &pod)?
            .step("log")?
            .with("container", options.container.as_ref())
            .with("previous", options.previous.then_some(true))
            .with("tailLines", options.tail_lines)
            .with("sinceSeconds", options.since_seconds)
            .with("timestamps", options.timestamps.then_some(true)))
    }
}
