//! Previews an object that the server cannot judge yet, because a dry run has stored nothing that comes before it.
//!
//! The same write then goes to an in-memory cluster that has the live object, its Namespace, and its new CRD
//! and LimitRanges.

use serde_json::{Value, json};

use super::Outcome;
use super::applier::Applier;
use super::run::Run;
use crate::cluster::batch::Item;
use crate::cluster::snapshot::Snapshot;
use crate::cluster::{Client, MemoryCluster, ObjectRef, Row, Status};
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::object::Read;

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
        let mut asked = self.applier.apply(item, snapshot.get(client, &item.target).await).await;
        let has_changed_rules = self.has_changed_rules(item) && asked.before.is_none();
        let is_denied = asked.fails_with(Code::AccessDenied) || asked.fails_with(Code::NotFound);
        let is_final = match () {
            () if is_denied => !has_changed_rules && !self.refers_to_new_object(item),
            () if has_new_namespace => false,
            () => !is_redefined || asked.fails_with(Code::MissingNamespace),
        };
        if is_final {
            let message = "it was checked without the limits and quotas that are applied before it";
            let note = || item.place(Diagnostic::note(Code::NotChecked, message));
            asked.row.diagnostics.extend(has_changed_rules.then(note));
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
        // A stored object gets the defaults of its own version, for as long as that exists.
        let retired = live.as_mut().filter(|it| schemas.resource(it.api_version(), kind).is_none());
        retired.into_iter().for_each(|live| live["apiVersion"] = api_version.as_str().into());
        let definition = self.batch.definition_of(item).and_then(|it| self.done[it].as_ref()?.after.clone());
        let is_modelled =
            definition.is_some() || schemas.resource(api_version, kind).is_some_and(|it| it.served);
        let mut outcome = match is_modelled && (self.applier.options.validate || live.is_some()) {
            true => {
                let objects = [namespace.as_deref().map(bare_namespace), definition, live];
                let cluster = MemoryCluster::holding(
                    schemas.clone(),
                    objects.into_iter().flatten().chain(self.new_rules(item)),
                );
                let stand_in = Client::new(cluster, client.options().clone()).knowing_as(client);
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
}

fn bare_namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}
