//! Learns from the server how its kinds are served. Each API version is asked about when it is first needed.
//! Where all are needed, aggregated discovery gives them at once, if the server has it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::Call;
use super::intake::until_limit;
use super::kind_names::{Fit, Listed, best_fit};
use super::url::Url;
use super::{Client, aggregated, failure};
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::object::{self, Read};
use crate::schema::{Resource, rank};

const GROUPS: &str = "/apis";
const VERSIONS_AT_ONCE: usize = 16;
/// Each server of a cluster takes up a new or changed CRD a moment after it is stored.
pub(in crate::cluster) const DEFINITION_PAUSE: Duration = Duration::from_millis(100);
const TRIES_FOR_A_NEW_KIND: u32 = 100;

/// Each path has a lock of its own, so that it is fetched once and a slow one holds up no other.
#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<String, Arc<Slot>>>);

type Slot = Mutex<Option<Arc<Value>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Freshness {
    Cached,
    Fresh,
}

/// What a cluster serves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Discovery {
    /// Every kind in every version. The preferred version of a kind comes before its others.
    pub resources: Vec<Resource>,
    /// One for each API version that did not answer.
    pub warnings: Vec<Diagnostic>,
}

impl Client {
    /// The server's version, such as `v1.34.3`.
    pub async fn version(&self) -> Result<String, Error> {
        let answer = self.discover(Url::fixed("/version"), Freshness::Cached).await?;
        answer["gitVersion"].as_str().map(str::to_owned).ok_or_else(failure::foreign_reply)
    }

    /// How a kind is served. A group in place of `api_version` gives the version that the server prefers.
    pub async fn resource(&self, api_version: &str, kind: &str) -> Result<Resource, Error> {
        self.find_resource(api_version, kind, &[Freshness::Cached, Freshness::Fresh]).await
    }

    /// As [`Client::resource`], but notices that a version is no longer served.
    pub(in crate::cluster) async fn resource_now(
        &self,
        api_version: &str,
        kind: &str,
    ) -> Result<Resource, Error> {
        self.find_resource(api_version, kind, &[Freshness::Fresh]).await
    }

    /// Gives a kind that has just been defined some time to appear.
    pub(in crate::cluster) async fn await_kind(&self, api_version: &str, kind: &str) {
        for _ in 0..TRIES_FOR_A_NEW_KIND {
            match self.resource(api_version, kind).await {
                Err(error) if error.code() == Code::UnknownKind => self.sleep(DEFINITION_PAUSE).await,
                _ => return,
            }
        }
    }

    async fn find_resource(
        &self,
        api_version: &str,
        kind: &str,
        tries: &[Freshness],
    ) -> Result<Resource, Error> {
        for &freshness in tries {
            for version in self.versions_meant(api_version, freshness).await? {
                let listed = self.discover(Url::api(&version)?, freshness).await?;
                if let Some(found) = kinds(&listed, &version, Some(kind)).pop() {
                    return Ok(found.resource);
                }
            }
        }
        Err(unknown(&format!("{} in {}", quote(kind), quote(api_version))))
    }

    /// The kind that a word means to kubectl: `Deployment`, `deployments`, `deploy`, `deployments.apps`,
    /// `deploy.app` or `deployments.v1.apps`. A kind's own name beats the short name of another.
    pub async fn resource_named(&self, word: &str) -> Result<Resource, Error> {
        // Nothing beats a name of the core group, which one request settles.
        let core = kinds(&*self.discover(Url::api("v1")?, Freshness::Cached).await?, "v1", None);
        if let Some((Fit::PluralOrSingular, found)) = best_fit(word, &core) {
            return Ok(found);
        }
        // What looks like the start of one group may be the whole of a new one.
        let known = best_fit(word, &self.discover_all(Freshness::Cached).await?.0);
        let found = match known.filter(|(fit, _)| *fit < Fit::ShortNameInLongerGroup) {
            None => best_fit(word, &self.discover_all(Freshness::Fresh).await?.0),
            found => found,
        };
        found.map(|(_, resource)| resource).ok_or_else(|| unknown(&quote(word)))
    }

    /// Asks anew for everything that the cluster serves.
    pub async fn discovery(&self) -> Result<Discovery, Error> {
        let (listed, warnings) = self.discover_all(Freshness::Fresh).await?;
        Ok(Discovery { resources: listed.into_iter().map(|it| it.resource).collect(), warnings })
    }

    async fn discover_all(&self, freshness: Freshness) -> Result<(Vec<Listed>, Vec<Diagnostic>), Error> {
        let groups = self.discover(Url::fixed(GROUPS), freshness).await?;
        let listings = groups["groups"].items().iter().flat_map(|group| group["versions"].items());
        let included: &HashMap<_, _> =
            &listings.map(|version| (version["groupVersion"].text(), &version["listed"])).collect();
        let of_groups = groups["groups"].items().iter().flat_map(versions);
        let api_versions: Vec<_> = std::iter::once("v1".to_owned()).chain(of_groups).collect();
        let ask = |version: String| async move {
            let listed = match included.get(version.as_str()).filter(|listed| listed.is_object()) {
                Some(listed) => self.remember(Url::api(&version)?, listed, freshness).await,
                None => self.discover(Url::api(&version)?, freshness).await?,
            };
            Ok::<_, Error>(kinds(&listed, &version, None))
        };
        let (mut listed, mut warnings) = (Vec::new(), Vec::new());
        let work = api_versions.iter().cloned().map(ask).collect();
        for (answer, version) in until_limit(VERSIONS_AT_ONCE, work).await?.into_iter().zip(api_versions) {
            match answer {
                Ok(kinds) => listed.extend(kinds),
                Err(error) => {
                    let message = format!("the kinds of {} are left out: {error}", quote(&version));
                    warnings.push(Diagnostic::warning(error.code(), message));
                }
            }
        }
        Ok((listed, warnings))
    }

    async fn versions_meant(&self, api_version: &str, freshness: Freshness) -> Result<Vec<String>, Error> {
        Ok(match api_version {
            "" => vec!["v1".to_owned()],
            _ if api_version.contains('/') || rank(api_version).is_some() => vec![api_version.to_owned()],
            group => versions(&*self.discover(Url::fixed(GROUPS).step(group)?, freshness).await?),
        })
    }

    /// Null where the server has nothing. A failure is not kept.
    async fn discover(&self, url: Url, freshness: Freshness) -> Result<Arc<Value>, Error> {
        let slot = self.slot(url.clone()).await;
        let mut slot = slot.lock().await;
        if let Some(known) = slot.as_ref().filter(|_| freshness == Freshness::Cached) {
            return Ok(Arc::clone(known));
        }
        let mut call = Call::get(url);
        if call.request.path == GROUPS {
            call.request = call.request.with_header("accept", aggregated::ACCEPT);
        }
        let answer = match self.call_and_warn(call).await {
            Err(error) if error.code() == Code::NotFound => Value::Null,
            reply => aggregated::as_group_list(reply?.object()?),
        };
        Ok(Arc::clone(slot.insert(Arc::new(answer))))
    }

    /// Takes a part of an aggregated answer for that of `url`. A cached one replaces nothing, as it may be the older.
    async fn remember(&self, url: Url, listed: &Value, freshness: Freshness) -> Arc<Value> {
        let slot = self.slot(url).await;
        let mut slot = slot.lock().await;
        slot.take_if(|_| freshness == Freshness::Fresh);
        Arc::clone(slot.get_or_insert_with(|| Arc::new(listed.clone())))
    }

    async fn slot(&self, url: Url) -> Arc<Slot> {
        Arc::clone(self.discovered.0.lock().await.entry(url.into()).or_default())
    }
}

fn unknown(name: &str) -> Error {
    Error::new(Code::UnknownKind, format!("the cluster does not serve {name}"))
        .with_help("check the kind and its version, or install its CustomResourceDefinition")
}

/// The API versions of an `APIGroup`: the preferred one, then from the most mature down.
fn versions(group: &Value) -> Vec<String> {
    let listed = group["versions"].as_array().into_iter().flatten();
    let mut versions: Vec<_> = listed.filter_map(|version| version["groupVersion"].as_str()).collect();
    let preferred = &group["preferredVersion"]["groupVersion"];
    versions.sort_by_key(|version| (preferred != version, Reverse(rank(object::version(version))), *version));
    versions.into_iter().map(str::to_owned).collect()
}

/// The kinds of an `APIResourceList`, or just one of them.
fn kinds(listed: &Value, api_version: &str, only: Option<&str>) -> Vec<Listed> {
    let entries = listed["resources"].items();
    let words = |list: &Value| list.strings().map(str::to_owned).collect();
    let read = |entry: &Value| {
        let (kind, plural) = (entry["kind"].as_str()?, entry["name"].as_str()?);
        let subresource =
            |other: &Value| Some(other["name"].as_str()?.strip_prefix(plural)?.strip_prefix('/')?.to_owned());
        if plural.contains('/') || only.is_some_and(|only| only != kind) {
            return None;
        }
        let singular = entry["singularName"].as_str().filter(|name| !name.is_empty()).unwrap_or(kind);
        let resource = Resource {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            plural: plural.to_owned(),
            short_names: words(&entry["shortNames"]),
            namespaced: entry["namespaced"] == true,
            verbs: words(&entry["verbs"]),
            subresources: entries.iter().filter_map(subresource).collect(),
            served: true,
        };
        Some(Listed { resource, singular: singular.to_owned() })
    };
    entries.iter().filter_map(read).collect()
}
