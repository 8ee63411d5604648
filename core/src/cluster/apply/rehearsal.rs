//! Previews an object that the server cannot judge yet, because a dry run has stored nothing that comes before it.
//!
//! The same write then goes to an in-memory cluster that has the live object, its Namespace and its new CRD.

use serde_json::{Value, json};

use super::Outcome;
use super::applier::Applier;
use super::run::Run;
use crate::cluster::batch::Item;
use crate::cluster::json::text;
use crate::cluster::order::Key;
use crate::cluster::snapshot::Snapshot;
use crate::cluster::{Client, MemoryCluster, ObjectRef, Row, Status};
use crate::diagnostic::{Code, Diagnostic, Error, quote};

impl Run<'_> {
    pub(super) async fn preview(&self, item: &Item<'_>, snapshot: &Snapshot) -> Outcome {
        let client = self.applier.client;
        let definition = self.batch.definition_of(item);
        let has_new_kind = definition.is_some_and(|position| self.is_new(position));
        let has_new_namespace = item.containers().any(|it| Some(it) != definition && self.is_new(it));
        let is_redefined = has_new_kind || self.has_changed_schema(item);
        if has_new_kind {
            return match self.check_namespace(item, has_new_namespace).await {
                Ok(()) => self.rehearse(item, None).await,
                Err(error) => item.failed(error).into(),
            };
        }
        let asked = self.applier.apply(item, snapshot.get(client, &item.target).await).await;
        // Admission looks up what an object refers to, such as a Pod's account.
        let is_denied = asked.fails_with(Code::AccessDenied) || asked.fails_with(Code::NotFound);
        let is_final = match () {
            () if is_denied => !self.refers_to_new_object(item),
            () if has_new_namespace => false,
            () => !is_redefined || asked.fails_with(Code::MissingNamespace),
        };
        if is_final {
            return asked;
        }
        let live = async {
            let live = client.get(&client.resolve_in_any_version(&item.target).await?).await?;
            self.check_namespace(item, live.is_some()).await.map(|()| live)
        };
        match if has_new_namespace { Ok(None) } else { live.await } {
            Ok(live) => self.rehearse(item, live).await,
            Err(error) => item.failed(error).into(),
        }
    }

    async fn rehearse(&self, item: &Item<'_>, mut live: Option<Value>) -> Outcome {
        let Applier { client, schemas, .. } = &self.applier;
        let ObjectRef { api_version, kind, namespace, .. } = &item.target;
        live.iter_mut().for_each(|live| live["apiVersion"] = api_version.as_str().into());
        let definition = self.batch.definition_of(item).and_then(|it| self.done[it].as_ref()?.after.clone());
        let is_modelled =
            definition.is_some() || schemas.resource(api_version, kind).is_some_and(|it| it.served);
        let mut outcome = match is_modelled && (self.applier.options.validate || live.is_some()) {
            true => {
                let objects = [namespace.as_deref().map(bare_namespace), definition, live];
                let cluster = MemoryCluster::holding(schemas.clone(), objects.into_iter().flatten());
                let stand_in = Client::new(cluster, client.options().clone());
                let applier = Applier { client: &stand_in, ..self.applier.clone() };
                applier.apply(item, stand_in.get(&item.target).await).await
            }
            false => Row::new(item.id(), Status::Created).into(),
        };
        if outcome.row.status != Status::Failed {
            let message = "it was checked without the server, which lacks what is applied before it";
            outcome.row.diagnostics.push(item.place(Diagnostic::note(Code::NotChecked, message)));
        }
        outcome
    }

    /// A namespace that we may not read is taken to be there.
    async fn check_namespace(&self, item: &Item<'_>, is_known: bool) -> Result<(), Error> {
        let Some(name) = item.target.namespace.as_deref().filter(|_| !is_known) else { return Ok(()) };
        match self.applier.client.get(&ObjectRef::new("v1", "Namespace", name)).await {
            Ok(None) => Err(Error::new(
                Code::MissingNamespace,
                format!("the namespace {} does not exist", quote(name)),
            )),
            _ => Ok(()),
        }
    }

    fn refers_to_new_object(&self, item: &Item) -> bool {
        let references = references(&item.key, item.manifest.object());
        (0..)
            .zip(&self.batch.items)
            .any(|(position, other)| references.contains(&other.key) && self.is_new(position))
    }
}

/// The objects without which admission refuses this one.
fn references(key: &Key, object: &Value) -> Vec<Key> {
    match (key.group.as_str(), key.kind.as_str()) {
        ("", "Pod") => vec![
            Key::new("", "ServiceAccount", &key.namespace, text(object, "spec.serviceAccountName")),
            Key::new("scheduling.k8s.io", "PriorityClass", "", text(object, "spec.priorityClassName")),
            Key::new("node.k8s.io", "RuntimeClass", "", text(object, "spec.runtimeClassName")),
        ],
        ("rbac.authorization.k8s.io", "ClusterRoleBinding" | "RoleBinding") => {
            let kind = text(object, "roleRef.kind");
            let namespace = if kind == "Role" { key.namespace.as_str() } else { "" };
            vec![Key::new(&key.group, kind, namespace, text(object, "roleRef.name"))]
        }
        _ => Vec::new(),
    }
}

fn bare_namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}
