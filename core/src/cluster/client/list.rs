//! Lists, page by page.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::url::Url;
use super::{Client, failure};
use crate::cluster::Query;
use crate::diagnostic::{Code, Error};
use crate::schema::Resource;

const PAGE_SIZE: u32 = 500;

/// The objects that a query selected at one moment.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ObjectList"))]
#[non_exhaustive]
pub struct List {
    /// Each has its `apiVersion` and `kind`.
    #[cfg_attr(feature = "describe", schemars(with = "Vec<crate::value::Object>"))]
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
        let (resource, url) = self.selection(query).await?;
        match self
            .pages(&resource, url.clone().with("limit", Some(query.page_size.unwrap_or(PAGE_SIZE))))
            .await
        {
            // The moment of the first page is forgotten. One request for everything cannot run into that.
            Err(error) if error.code() == Code::Expired => self.pages(&resource, url).await,
            listed => listed,
        }
    }

    /// The first objects that a query selects, and whether they are all.
    pub(in crate::cluster) async fn first_page(&self, query: &Query) -> Result<(Vec<Value>, bool), Error> {
        let (resource, url) = self.selection(query).await?;
        let (page, token) = read_page(self.read(url.with("limit", query.page_size)).await?, &resource)?;
        Ok((page.items, token.is_none()))
    }

    pub(super) async fn selection(&self, query: &Query) -> Result<(Resource, Url), Error> {
        let resource = self.resource(&query.api_version, &query.kind).await?;
        let namespace = (!query.all_namespaces).then(|| self.namespace_or(query.namespace.as_deref()));
        let url = Url::collection(&resource, namespace)?
            .with("labelSelector", query.label_selector.as_ref())
            .with("fieldSelector", query.field_selector.as_ref());
        Ok((resource, url))
    }

    async fn pages(&self, resource: &Resource, url: Url) -> Result<List, Error> {
        let (mut list, mut token, mut bytes) = (List::default(), None, 0);
        loop {
            let reply = self.read_reply(url.clone().with("continue", token.as_ref())).await?;
            bytes += reply.body.len();
            if bytes > self.options.max_reply_bytes {
                return Err(failure::too_large(self.options.max_reply_bytes));
            }
            let (page, next) = read_page(reply.object()?, resource)?;
            list.items.extend(page.items);
            match next {
                None => return Ok(List { resource_version: page.resource_version, ..list }),
                next if next == token => return Err(failure::foreign_reply()),
                next => token = next,
            }
        }
    }
}

/// Gives the token for the next page too.
fn read_page(mut page: Value, resource: &Resource) -> Result<(List, Option<String>), Error> {
    let items = match page.get_mut("items").ok_or_else(failure::foreign_reply)?.take() {
        Value::Array(items) => items.into_iter().map(|item| typed(item, resource)).collect(),
        Value::Null => Vec::new(),
        _ => return Err(failure::foreign_reply()),
    };
    let text =
        |field: &str| page["metadata"][field].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    Ok((List { items, resource_version: text("resourceVersion").unwrap_or_default() }, text("continue")))
}

/// The server leaves the type out of the items of a built-in kind.
fn typed(item: Value, resource: &Resource) -> Value {
    let mut object = Map::new();
    object.insert("apiVersion".to_owned(), resource.api_version.as_str().into());
    object.insert("kind".to_owned(), resource.kind.as_str().into());
    if let Value::Object(fields) = item {
        object.extend(fields);
    }
    object.into()
}
