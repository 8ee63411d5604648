//! The Usages that keep a resource from being deleted before those that come after it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::gostd::hex::hex;
use crate::render::InputError;
use crate::render::builtin::budget::{Budget, STEP, beyond};
use crate::render::builtin::input::Node;
use crate::render::builtin::object::{Object, body, text};
use crate::render::protocol::{Ready, Resource};

const MOST_USAGES: usize = 10_000;
const LONGEST_NAME: usize = 63;

pub(super) struct Usages {
    /// Those of Crossplane 1 have no namespace.
    is_v1: bool,
    replays_deletion: bool,
    pub(super) made: BTreeMap<String, Resource>,
}

impl Usages {
    pub(super) fn new(input: &Node) -> Self {
        let is_v1 = input.get("usageVersion").text() == "v1";
        Self { is_v1, replays_deletion: input.get("replayDeletion").is_true(), made: BTreeMap::new() }
    }

    pub(super) fn add(
        &mut self,
        (by_key, by): (&str, &Resource),
        (of_key, of): (&str, &Resource),
        budget: &mut Budget,
        at: &Node,
    ) -> Result<(), InputError> {
        budget.spend(STEP + by_key.len() + of_key.len(), at)?;
        let (by, of) = (body(by), body(of));
        if text(by, "apiVersion") == self.api_version()
            && matches!(text(by, "kind"), "Usage" | "ClusterUsage")
        {
            return Ok(());
        }
        let usage = self.usage(by, of);
        budget.spend_on(&usage, 0, at)?;
        let usage =
            Resource { resource: usage.as_object().cloned(), ready: Ready::True, ..Resource::default() };
        self.made.insert(format!("{by_key}-{of_key}-usage"), usage);
        match self.made.len() > MOST_USAGES {
            true => Err(beyond(at, format!("the rules make more than the limit of {MOST_USAGES} Usages"))),
            false => Ok(()),
        }
    }

    fn api_version(&self) -> &'static str {
        if self.is_v1 { "apiextensions.crossplane.io/v1beta1" } else { "protection.crossplane.io/v1beta1" }
    }

    fn usage(&self, by: &Object, of: &Object) -> Value {
        let name = name(by, of);
        let (kind, metadata) = match text(of, "metadata.namespace") {
            _ if self.is_v1 => ("Usage", json!({"name": name})),
            "" => ("ClusterUsage", json!({"name": name})),
            namespace => ("Usage", json!({"name": name, "namespace": namespace})),
        };
        let [by, of] = [by, of].map(|it| {
            let reference = json!({"name": text(it, "metadata.name")});
            json!({"apiVersion": text(it, "apiVersion"), "kind": text(it, "kind"), "resourceRef": reference})
        });
        let spec =
            json!({"by": by, "of": of, "reason": "dependency", "replayDeletion": self.replays_deletion});
        json!({"apiVersion": self.api_version(), "kind": kind, "metadata": metadata, "spec": spec})
    }
}

fn name(by: &Object, of: &Object) -> String {
    let whole = [by, of].map(|it| format!("{}-{}", text(it, "kind"), text(it, "metadata.name")));
    let whole = whole.join("-").to_lowercase();
    let hash: String = hex(&Sha256::digest(&whole)[..3]);
    let ending = format!("-{hash}-dependency");
    let room = LONGEST_NAME - ending.len();
    if whole.len() <= room {
        return whole + &ending;
    }
    let cut: String = whole.chars().take(room).collect();
    format!("{}{ending}", cut.strip_suffix('-').unwrap_or(&cut))
}
