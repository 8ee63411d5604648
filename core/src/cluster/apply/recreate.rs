//! Deletes an object and creates it again, on request.

use serde_json::{Value, json};

use super::applier::{Applier, Attempt};
use super::{ApplyOptions, Outcome, Recreate};
use crate::cluster::batch::Item;
use crate::cluster::order::Key;
use crate::cluster::set::{Members, check_member, is_kept};
use crate::cluster::{
    ClientOptions, DeleteOptions, FieldValidation, Row, Status, Until, WaitOptions, WriteOptions,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::drift::Versions;
use crate::merge::PatchType;
use crate::object::{Edit, Quantity, Read};
use crate::validate::Validator;

impl Applier<'_> {
    pub(super) async fn write_or_recreate(
        &self,
        attempt: &Attempt<'_>,
        live: Option<Value>,
    ) -> Result<Outcome, Error> {
        let Some(old) = live.clone().filter(|_| self.options.recreate != Recreate::Never) else {
            return self.write(attempt, live).await;
        };
        if is_kept(&old) || is_kept(attempt.desired) {
            return self.write_in_place(attempt, old).await;
        }
        // An object that is going may be that of a recreation which was cut off.
        if self.options.recreate == Recreate::WhenImmutable && !old.is_deleting() {
            match self.write(attempt, live).await {
                Err(error) if self.is_refused_update(attempt, &error).await => {}
                written => return written,
            }
        }
        check_member(&old, attempt.desired)?;
        self.check_creation(attempt, &old).await?;
        if let Some(why) =
            Members::of_keys(self.returning(attempt.item).await).objection(self.client, &old).await
        {
            let refusal =
                Diagnostic::error(Code::NotPruned, format!("it cannot be recreated, because {why}"));
            let row = Row { diagnostics: vec![refusal], ..Row::new(attempt.item.id(), Status::Kept) };
            return Ok(Outcome { before: Some(old), ..row.into() });
        }
        self.remove(attempt, &old).await?;
        let mut outcome = match attempt.write.dry_run {
            true => self.foresee(attempt, &old).await,
            false => self.write(attempt, None).await.map_err(|error| {
                error.with_help(
                    "the old object has been deleted; fix this error, and apply again to create the new one",
                )
            })?,
        };
        outcome.row.status = Status::Configured;
        outcome
            .row
            .diagnostics
            .push(Diagnostic::note(Code::Recreated, "the object is deleted and created again"));
        Ok(Outcome { before: Some(old), ..outcome })
    }

    async fn write_in_place(&self, attempt: &Attempt<'_>, live: Value) -> Result<Outcome, Error> {
        const WHY: &str = "it is not recreated, because it has a keep mark";
        let mut outcome = self.write(attempt, Some(live)).await.map_err(|error| match error.code() {
            Code::Immutable => error.with_help(WHY),
            _ => error,
        })?;
        let is_always = self.options.recreate == Recreate::Always;
        outcome.row.diagnostics.extend(is_always.then(|| Diagnostic::note(Code::NotPruned, WHY)));
        Ok(outcome)
    }

    /// The objects that this pass will create again if their Namespace or CRD takes them along.
    async fn returning(&self, container: &Item<'_>) -> Vec<Key> {
        if !container.key.is_namespace() && !container.key.is_definition() {
            return Vec::new();
        }
        let options = ApplyOptions {
            dry_run: true,
            recreate: Recreate::Always,
            validate: true,
            ..self.options.clone()
        };
        let validator = Some(Validator::new(&self.schemas, &Default::default()));
        let trial = Applier { options: &options, validator, ..self.clone() };
        let is_inside = |item: &&Item| item.containers().any(|it| self.batch.items[it].key == container.key);
        let mut keys = Vec::new();
        for item in self.batch.items.iter().filter(is_inside) {
            let is_sound = match () {
                () if item.fault.is_some() || is_kept(item.manifest.object()) => false,
                // The server would judge it by the old CRD.
                () if container.key.is_definition() => trial.faults(item, None).is_empty(),
                () => {
                    let live = self.client.get(&item.target).await;
                    Box::pin(trial.apply(item, live)).await.row.status != Status::Failed
                }
            };
            keys.extend(is_sound.then(|| item.key.clone()));
        }
        keys
    }

    /// Whether the server minds the change. If it also refuses a write that changes nothing, it minds the writer.
    async fn is_refused_update(&self, attempt: &Attempt<'_>, error: &Error) -> bool {
        let dry_run = WriteOptions { dry_run: true, ..WriteOptions::default() };
        match error.code() {
            Code::Immutable | Code::Rejected => true,
            Code::AccessDenied => {
                self.client.patch(&attempt.item.target, &json!({}), PatchType::Merge, &dry_run).await.is_ok()
            }
            _ => false,
        }
    }

    /// Nothing is deleted for a manifest that could not take its place.
    async fn check_creation(&self, attempt: &Attempt<'_>, old: &Value) -> Result<(), Error> {
        let mut settings: ClientOptions = self.client.options().clone();
        if !self.options.client_side {
            self.check_appliable(attempt)?;
            settings.field_validation = FieldValidation::Strict;
        }
        let dry_run = WriteOptions { dry_run: true, ..WriteOptions::default() };
        match self
            .client
            .with_options(settings)
            .create(&without_held_addresses(attempt.desired, old), &dry_run)
            .await
        {
            // The server validates before it finds the name taken.
            Err(error) if error.code() == Code::AlreadyExists => Ok(()),
            // Quota is checked last, and that of the old object comes free.
            Err(error) if is_quota_just_full(&error) && self.needs_same_quota(attempt, old) => Ok(()),
            created => created.map(drop),
        }
    }

    fn needs_same_quota(&self, attempt: &Attempt, old: &Value) -> bool {
        const COUNTED: [&str; 5] = ["resources", "ontainers", "storageClassName", "spec.ports", "spec.type"];
        let is_counted =
            |path: &str| path.contains(COUNTED[0]) || COUNTED.iter().any(|it| path.ends_with(it));
        !self.drift(attempt, old).iter().any(|change| is_counted(&change.path.to_string()))
    }

    async fn remove(&self, attempt: &Attempt<'_>, old: &Value) -> Result<(), Error> {
        let (target, uid) = (&attempt.item.target, old["metadata"]["uid"].as_str().map(str::to_owned));
        let how = DeleteOptions {
            uid: uid.clone(),
            propagation: self.options.cascade,
            dry_run: attempt.write.dry_run,
            ..DeleteOptions::default()
        };
        if !old.is_deleting() {
            self.client.send_delete(target, &how).await?;
        }
        if !how.dry_run {
            self.client
                .wait(target, &WaitOptions { until: Until::Deleted, timeout: self.options.timeout, uid })
                .await?;
        }
        Ok(())
    }

    /// The old object holds the name, so the server shows the new one under a name like it.
    async fn foresee(&self, attempt: &Attempt<'_>, old: &Value) -> Outcome {
        let name = &attempt.item.target.name;
        let mut alias = name.clone();
        let last = alias.pop();
        alias.push(if last == Some('z') { 'y' } else { 'z' });
        let mut twin = without_held_addresses(attempt.desired, old);
        twin.set("metadata.name", alias.as_str());
        let mut row = Row::new(attempt.item.id(), Status::Configured);
        let after = match self.client.create(&twin, &attempt.write).await {
            Ok(mut written) => {
                rename(&mut written.object, &alias, name);
                restore_addresses(&mut written.object, attempt.desired);
                let versions = Versions::new(old, &written.object, attempt.splits_status, &self.schemas);
                row.changes = self.changes(attempt, &versions);
                written.object
            }
            // The names of some kinds, such as a CRD's, follow from their spec.
            Err(_) => {
                row.changes = self.drift(attempt, old);
                attempt.desired.clone()
            }
        };
        Outcome { after: Some(after), ..row.into() }
    }
}

/// A quota that was lowered may be overdrawn, and then has no room for what has just come free.
fn is_quota_just_full(error: &Error) -> bool {
    let message = &error.diagnostic().message;
    // As in `exceeded quota: q, requested: cpu=1,pods=1, used: cpu=4,pods=2, limited: cpu=4,pods=2`.
    let amounts = |label| -> Option<Vec<Quantity>> {
        let list = message.split_once(label)?.1.split(", ").next()?;
        list.split(',').map(|amount| Quantity::parse(amount.split_once('=')?.1)).collect()
    };
    let sides =
        amounts(", used: ").zip(amounts(", limited: ")).filter(|_| message.contains("exceeded quota"));
    sides.is_some_and(|(used, limited)| used.iter().zip(&limited).all(|(used, limited)| used <= limited))
}

const ADDRESSES: [&str; 3] = ["spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort"];

fn is_service(object: &Value) -> bool {
    object.group_kind() == ("", "Service")
}

/// A Service may ask for the addresses and node ports of its predecessor, which come free with it.
fn without_held_addresses(desired: &Value, old: &Value) -> Value {
    let mut object = desired.clone();
    if !is_service(desired) {
        return object;
    }
    let is_held = |path: &&str| desired.at(path) == old.at(path) && desired.at("spec.clusterIP") != "None";
    ADDRESSES.into_iter().filter(is_held).for_each(|path| object.set(path, Value::Null));
    for port in object.items_mut("spec.ports") {
        if old.at("spec.ports").items().iter().any(|held| held["nodePort"] == port["nodePort"]) {
            port.set("nodePort", Value::Null);
        }
    }
    object
}

fn restore_addresses(object: &mut Value, desired: &Value) {
    if !is_service(desired) {
        return;
    }
    let given = ADDRESSES.into_iter().filter(|path| !desired.at(path).is_null());
    given.for_each(|path| object.set(path, desired.at(path).clone()));
    if desired.at("spec.clusterIPs").is_null() && desired.at("spec.clusterIP").is_string() {
        object
            .items_mut("spec.clusterIPs")
            .take(1)
            .for_each(|first| first.clone_from(desired.at("spec.clusterIP")));
    }
    for (port, given) in object.items_mut("spec.ports").zip(desired.at("spec.ports").items()) {
        given.get("nodePort").into_iter().for_each(|number| port.set("nodePort", number.clone()));
    }
}

/// The server copies a name into labels, such as a Job's.
fn rename(value: &mut Value, alias: &str, name: &str) {
    match value {
        Value::String(text) if text == alias => name.clone_into(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, alias, name)),
        Value::Object(fields) => fields.values_mut().for_each(|field| rename(field, alias, name)),
        _ => {}
    }
}
