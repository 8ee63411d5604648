//! The form in which a client asks to have objects: whole, as their metadata, or as kubectl's table.

use std::time::Duration;

use serde_json::{Value, json};

use super::call::Call;
use super::store::Store;
use super::table::Table;
use crate::object::Read;

const META: &str = "meta.k8s.io/v1";

pub(super) enum Form {
    Whole,
    Metadata,
    /// With the value of `includeObject`.
    Table(Table, String),
}

impl Form {
    /// The first of the accepted types that is JSON decides.
    pub(super) fn of(store: &Store, call: &Call) -> Self {
        let accepted = call.request.header("accept").unwrap_or_default().split(',');
        let mut in_json = accepted.filter(|media| media.trim().starts_with("application/json"));
        let parameters =
            in_json.next().filter(|_| call.subresource != "scale").unwrap_or_default().split(';');
        match parameters.filter_map(|it| it.trim().strip_prefix("as=")).next() {
            Some("Table") => {
                Self::Table(Table::of(store, &call.resource), call.parameter("includeObject").to_owned())
            }
            Some("PartialObjectMetadata" | "PartialObjectMetadataList") => Self::Metadata,
            _ => Self::Whole,
        }
    }

    pub(super) fn object(&self, object: Value, now: Duration) -> Value {
        match self {
            _ if object.kind() == "Status" => object,
            Self::Whole => object,
            Self::Metadata => metadata(&object),
            Self::Table(..) => {
                let metadata = json!({"resourceVersion": object.at("metadata.resourceVersion")});
                self.list(json!({"metadata": metadata, "items": [object]}), now)
            }
        }
    }

    pub(super) fn list(&self, list: Value, now: Duration) -> Value {
        let items = list["items"].items().iter();
        match self {
            Self::Whole => list,
            Self::Metadata => {
                let items: Value = items.map(metadata).collect();
                json!({"kind": "PartialObjectMetadataList", "apiVersion": META, "metadata": list["metadata"], "items": items})
            }
            Self::Table(table, included) => {
                let row = |object: &Value| {
                    let shown = match included.as_str() {
                        "None" => Value::Null,
                        "Object" => table.typed(object),
                        _ => metadata(object),
                    };
                    json!({"cells": table.cells(object, now), "object": shown})
                };
                let (columns, rows) = (table.columns(), items.map(row).collect::<Value>());
                json!({"kind": "Table", "apiVersion": META, "metadata": list["metadata"], "columnDefinitions": columns, "rows": rows})
            }
        }
    }
}

fn metadata(object: &Value) -> Value {
    json!({"kind": "PartialObjectMetadata", "apiVersion": META, "metadata": object["metadata"]})
}
