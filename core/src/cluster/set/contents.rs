//! Finds the objects that would be deleted together with a Namespace or a CRD.

use std::collections::HashSet;

use serde_json::Value;

use super::is_kept;
use crate::cluster::client::{DEFINITION_PAUSE, Detail};
use crate::cluster::order::{Key, defined_kind};
use crate::cluster::{Client, Query};
use crate::diagnostic::{Code, Error};
use crate::manifest::ObjectId;
use crate::object::{Read, group};
use crate::readiness::Conditions;
use crate::schema::Resource;

const MOST_NAMED: usize = 5;
const TRIES_FOR_A_VANISHED_KIND: u32 = 5;

/// What every namespace gets from Kubernetes, from OpenShift or from Istio.
const FURNISHINGS: [(&str, &str); 3] = [
    ("ConfigMap", "kube-root-ca.crt openshift-service-ca.crt istio-ca-root-cert"),
    ("RoleBinding", "system:deployers system:image-builders system:image-pullers"),
    ("ServiceAccount", "default"),
];

/// The objects that the user has asked to delete, and what they own.
#[derive(Clone, Default)]
pub(in crate::cluster) struct Members {
    pub(super) uids: HashSet<String>,
    keys: HashSet<Key>,
    /// Whether what they own was asked to outlive them.
    pub(super) orphans: bool,
}

impl Members {
    /// The objects that come back after a recreation.
    pub(in crate::cluster) fn of_keys(keys: Vec<Key>) -> Self {
        Self { keys: keys.into_iter().collect(), ..Self::default() }
    }

    /// Why an object must not be deleted: it holds something else, or may. Remembers what it finds to be theirs.
    pub(in crate::cluster) async fn objection(
        &mut self,
        client: &Client,
        container: &Value,
    ) -> Option<String> {
        let contents = match contents(client, container).await {
            Ok(contents) => contents,
            Err(error) => {
                return Some(format!("its contents cannot be listed: {}", error.diagnostic().message));
            }
        };
        names(self.strangers(&contents)).map(|names| format!("it holds {names}"))
    }

    fn strangers<'c>(&mut self, contents: &'c [Value]) -> Vec<&'c Value> {
        let mut strangers: Vec<_> = contents.iter().collect();
        // Each round finds what the objects of the round before own.
        loop {
            let (theirs, others): (Vec<_>, Vec<_>) =
                strangers.into_iter().partition(|object| !is_kept(object) && self.covers(object, contents));
            strangers = others;
            if theirs.is_empty() {
                strangers.retain(|object| !object.is_deleting());
                return strangers;
            }
            self.uids.extend(theirs.iter().map(|object| object.at("metadata.uid").text().to_owned()));
        }
    }

    fn covers(&self, object: &Value, neighbours: &[Value]) -> bool {
        let key = Key::of_object(object);
        let is_member = |owner: &Value| {
            let in_namespace =
                |name| Key::new(group(owner.api_version()), owner.kind(), name, owner.at("name").text());
            self.uids.contains(owner.at("uid").text())
                || [key.namespace.as_str(), ""]
                    .into_iter()
                    .any(|name| self.keys.contains(&in_namespace(name)))
        };
        let owners = object.at("metadata.ownerReferences").items();
        self.uids.contains(object.at("metadata.uid").text())
            || self.keys.contains(&key)
            || (!self.orphans && !owners.is_empty() && owners.iter().all(is_member))
            || is_furnishing(object)
            || follows(object).is_some_and(|(kind, name)| {
                let leader = neighbours.iter().find(|it| it.group_kind() == ("", kind) && it.name() == name);
                leader.is_none_or(|leader| self.uids.contains(leader.at("metadata.uid").text()))
            })
    }
}

/// Says which objects with a keep mark a Namespace or a CRD holds, if any. Fails if that cannot be found out.
pub(in crate::cluster) async fn kept_contents(
    client: &Client,
    container: &Value,
) -> Result<Option<String>, Error> {
    if container.is_deleting() {
        return Ok(None);
    }
    let contents = contents(client, container).await.map_err(|error| {
        let (id, cause) = (ObjectId::of(container), &error.diagnostic().message);
        Error::new(error.code(), format!("{id} cannot be checked for objects with a keep mark: {cause}"))
            .with_help("this needs permission to list its contents; `kubectl delete` makes no such check")
    })?;
    let kept = contents.iter().filter(|object| is_kept(object) && !object.is_deleting());
    Ok(names(kept).map(|names| format!("it holds objects with a keep mark: {names}")))
}

/// `None` if there are no objects.
fn names<'o>(objects: impl IntoIterator<Item = &'o Value>) -> Option<String> {
    let mut names: Vec<_> = objects.into_iter().map(|it| ObjectId::of(it).to_string()).collect();
    names.sort();
    if names.len() > MOST_NAMED {
        let more = names.split_off(MOST_NAMED).len();
        names.push(format!("and {more} more"));
    }
    (!names.is_empty()).then(|| names.join(", "))
}

/// Only their metadata. Nothing, unless it is a Namespace or a CRD.
async fn contents(client: &Client, container: &Value) -> Result<Vec<Value>, Error> {
    let (key, client) = (Key::of_object(container), client.without_warnings());
    if key.is_namespace() {
        let mut found = client.everything_of(is_stored, Detail::Metadata, Some(&key.name), None).await?;
        // Discovery lists a kind for a moment after its CRD has gone.
        for _ in 0..TRIES_FOR_A_VANISHED_KIND {
            if found.warnings.iter().any(|gap| matches!(gap.code, Code::NotFound | Code::UnknownKind)) {
                client.sleep(DEFINITION_PAUSE).await;
                found = client.everything_of(is_stored, Detail::Metadata, Some(&key.name), None).await?;
            }
        }
        return found.warnings.into_iter().next().map_or(Ok(found.objects), |gap| Err(gap.into()));
    }
    // A CRD whose names were refused has never had objects.
    if key.is_definition() && container.is_true("Established") {
        let (group, kind) = defined_kind(container);
        return Ok(client
            .list_in(Detail::Metadata, &Query { all_namespaces: true, ..Query::new(group, kind) })
            .await?
            .items);
    }
    Ok(Vec::new())
}

/// What cannot be deleted is only a view, as metrics are. Events are the cluster's own log.
fn is_stored(resource: &Resource) -> bool {
    resource.verbs.iter().any(|verb| verb == "delete") && (resource.group(), &*resource.kind) != ("", "Event")
}

fn is_furnishing(object: &Value) -> bool {
    let ((group, kind), name) = (object.group_kind(), object.name());
    let is_builtin = group.is_empty() || group == "rbac.authorization.k8s.io";
    is_builtin
        && FURNISHINGS.iter().any(|(known, names)| *known == kind && names.split(' ').any(|it| it == name))
}

/// The kind and name of the object for which the controller manager has made this one, with no owner reference.
fn follows(object: &Value) -> Option<(&'static str, &str)> {
    let managers = object.at("metadata.managedFields").items();
    if managers.is_empty() || managers.iter().any(|entry| entry["manager"] != "kube-controller-manager") {
        return None;
    }
    match object.group_kind() {
        ("", "Endpoints") => Some(("Service", object.name())),
        ("", "Secret") => Some((
            "ServiceAccount",
            object["metadata"]["annotations"]["kubernetes.io/service-account.name"].as_str()?,
        )),
        _ => None,
    }
}
