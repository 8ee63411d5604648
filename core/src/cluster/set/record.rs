//! What a set's parent records in its annotations.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::cluster::batch::Batch;
use crate::object::Read;

pub(super) const TOOL: &str = "kmanifest";
pub(super) const TOOLING: &str = "applyset.kubernetes.io/tooling";
pub(super) const OLDER_KINDS: &str = "applyset.kubernetes.io/contains-group-resources";
const KINDS: &str = "applyset.kubernetes.io/contains-group-kinds";
const NAMESPACES: &str = "applyset.kubernetes.io/additional-namespaces";
const REVISION: &str = "kmanifest/set-revision";

#[derive(Clone, Default, PartialEq)]
pub(super) struct SetRecord {
    /// The kinds that may have members, each as `Kind.group`, or as `Kind` for the core group.
    pub(super) kinds: BTreeSet<String>,
    /// The namespaces that may have members, without the parent's own.
    pub(super) namespaces: BTreeSet<String>,
    /// `COUNT.DIGEST` of the members of the newest apply. It changes only with them, so that applying again writes nothing.
    pub(super) revision: String,
}

impl SetRecord {
    pub(super) fn of_parent(parent: &Value) -> Self {
        let revision = annotation(parent, REVISION).to_owned();
        Self { kinds: names(parent, KINDS), namespaces: names(parent, NAMESPACES), revision }
    }

    /// The record of just these manifests, as the successor of `earlier`.
    pub(super) fn of_manifests(batch: &Batch, home: Option<&String>, earlier: &str) -> Self {
        let members = batch.items.iter().filter(|item| item.fault.is_none());
        let namespaces = members.clone().filter_map(|item| item.target.namespace.clone());
        let keys: BTreeSet<_> = members.clone().map(|item| &item.key).collect();
        let listing: Value =
            keys.into_iter().map(|it| json!([it.group, it.kind, it.namespace, it.name])).collect();
        let digest = URL_SAFE_NO_PAD.encode(Sha256::digest(listing.to_string()));
        let (count, earlier_digest) = earlier.split_once('.').unwrap_or_default();
        let count = count.parse().unwrap_or(0u64).wrapping_add((digest != earlier_digest).into());
        Self {
            kinds: members.map(|item| group_kind(&item.key.kind, &item.key.group)).collect(),
            namespaces: namespaces.filter(|name| Some(name) != home).collect(),
            revision: format!("{count}.{digest}"),
        }
    }

    pub(super) fn annotations(&self) -> Value {
        let list = |names: &BTreeSet<String>| Vec::from_iter(names.iter().map(String::as_str)).join(",");
        json!({
            TOOLING: format!("{TOOL}/v{}", env!("CARGO_PKG_VERSION")),
            KINDS: list(&self.kinds),
            NAMESPACES: list(&self.namespaces),
            REVISION: self.revision,
        })
    }
}

pub(super) fn annotation<'a>(parent: &'a Value, key: &str) -> &'a str {
    parent["metadata"]["annotations"][key].text()
}

pub(super) fn names(parent: &Value, key: &str) -> BTreeSet<String> {
    annotation(parent, key).split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

pub(super) fn group_kind(kind: &str, group: &str) -> String {
    if group.is_empty() { kind.to_owned() } else { format!("{kind}.{group}") }
}
