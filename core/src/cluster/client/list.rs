//! Lists, page by page.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::call::{Call, Reply};
use super::url::Url;
use super::{Client, failure, intake};
use crate::cluster::Query;
use crate::diagnostic::{Code, Error};
use crate::object::Read;
use crate::schema::Resource;

const PAGE_SIZE: u32 = 500;
/// What asking for a further page counts as, so that a chain of empty pages reaches the limit too.
const BYTES_PER_REQUEST: usize = 16 << 10;

/// A server that cannot leave the rest out gives whole objects.
const ONLY_METADATA: &str =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json";

/// How much of each object is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cluster) enum Detail {
    Whole,
    Metadata,
}

/// The objects that a query selected at one moment.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ObjectList"))]
#[non_exhaustive]
pub struct List {
    /// Each has its `apiVersion` and `kind`.
    #[cfg_attr(feature = "describe", schemars(with = "Vec<crate::object::Object>"))]
    pub items: Vec<Value>,
    /// That moment, from which a watch can go on.
    pub resource_version: String,
}

/// Leaves out the objects, which may hold secrets.
impl fmt::Debug for List {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "List({} items at {})", self.items.len(), self.resource_version)
    }
}

impl Client {
    /// Every object that a query selects.
    pub async fn list(&self, query: &Query) -> Result<List, Error> {
        self.list_in(Detail::Whole, query).await
    }

    pub(in crate::cluster) async fn list_in(&self, detail: Detail, query: &Query) -> Result<List, Error> {
        let (resource, url) = self.selection(query).await?;
        let paged = url.clone().with("limit", Some(query.page_size.unwrap_or(PAGE_SIZE)));
        match self.pages(&resource, paged, detail).await {
            // The moment of the first page is forgotten. One request for everything cannot run into that.
            Err(error) if error.code() == Code::Expired => self.pages(&resource, url, detail).await,
            listed => listed,
        }
    }

    /// The first objects that a query selects, and whether they are all.
    pub(in crate::cluster) async fn first_page(&self, query: &Query) -> Result<(Vec<Value>, bool), Error> {
        let (resource, url) = self.selection(query).await?;
        let reply = self.read_reply(url.with("limit", query.page_size)).await?;
        Ok((read_page(&reply, &resource)?.items, next_token(&reply)?.is_none()))
    }

    pub(super) async fn selection(&self, query: &Query) -> Result<(Resource, Url), Error> {
        let resource = self.resource(&query.api_version, &query.kind).await?;
        let namespace = (!query.all_namespaces).then(|| self.namespace_or(query.namespace.as_deref()));
        let url = Url::collection(&resource, namespace)?
            .with("labelSelector", query.label_selector.as_ref())
            .with("fieldSelector", query.field_selector.as_ref());
        Ok((resource, url))
    }

    async fn pages(&self, resource: &Resource, url: Url, detail: Detail) -> Result<List, Error> {
        let mut list = List::default();
        for reply in self.unparsed_pages(url, detail).await? {
            let page = read_page(&reply, resource)?;
            list.items.extend(page.items);
            list.resource_version = page.resource_version;
        }
        Ok(list)
    }

    /// Objects take many times the memory of their text, so none is made until the list is known to end.
    async fn unparsed_pages(&self, url: Url, detail: Detail) -> Result<Vec<Reply>, Error> {
        let limit = self.options.max_reply_bytes;
        let (mut pages, mut token, mut bytes, mut turn) = (Vec::new(), None, 0, None);
        loop {
            let mut call = Call::get(url.clone().with("continue", token.as_ref()));
            if detail == Detail::Metadata {
                call.request = call.request.with_header("accept", ONLY_METADATA);
            }
            let mut reply = self.call_and_warn(call).await?;
            bytes += reply.body.len();
            if bytes > limit {
                return Err(failure::too_large(limit));
            }
            let next = next_token(&reply)?;
            reply.body.shrink_to_fit();
            pages.push(Reply { headers: Vec::new(), warnings: Vec::new(), ..reply });
            match next {
                None => return Ok(pages),
                next if next == token => return Err(failure::foreign_reply()),
                next => token = next,
            }
            bytes += BYTES_PER_REQUEST;
            if turn.is_none() && intake::is_large(bytes, limit) {
                turn = Some(self.turns.list.lock().await);
            }
        }
    }
}

/// Reads past the items without making them.
fn next_token(page: &Reply) -> Result<Option<String>, Error> {
    #[derive(Deserialize)]
    struct Head {
        metadata: Option<Metadata>,
    }
    #[derive(Deserialize)]
    struct Metadata {
        r#continue: Option<String>,
    }
    let head: Head = serde_json::from_slice(&page.body).map_err(|_| failure::foreign_reply())?;
    Ok(head.metadata.and_then(|metadata| metadata.r#continue).filter(|token| !token.is_empty()))
}

fn read_page(reply: &Reply, resource: &Resource) -> Result<List, Error> {
    let mut page = reply.object()?;
    let items = match page.get_mut("items").ok_or_else(failure::foreign_reply)?.take() {
        Value::Array(items) => items.into_iter().map(|item| typed(item, resource)).collect(),
        Value::Null => Vec::new(),
        _ => return Err(failure::foreign_reply()),
    };
    let resource_version = page["metadata"]["resourceVersion"].text().to_owned();
    Ok(List { items, resource_version })
}

/// The server leaves the type out of the items of a built-in kind, and gives bare metadata a type of its own.
fn typed(item: Value, resource: &Resource) -> Value {
    let mut object = Map::new();
    object.insert("apiVersion".to_owned(), resource.api_version.as_str().into());
    object.insert("kind".to_owned(), resource.kind.as_str().into());
    if let Value::Object(fields) = item {
        let is_metadata = fields.get("kind").is_some_and(|kind| kind == "PartialObjectMetadata");
        object.extend(fields.into_iter().filter(|(key, _)| !is_metadata || key == "metadata"));
    }
    object.into()
}
