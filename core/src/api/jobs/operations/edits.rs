//! The jobs behind temporary edits. The host keeps the undos between them.

use serde_json::Value;

use super::target::Target;
use crate::api::Failure;
use crate::api::jobs::LogLevel;
use crate::api::jobs::scope::{Scope, encode};
use crate::api::operations::load::Object;
use crate::cluster::edit::{EditAction, Method, Undo};
use crate::cluster::{Client, as_object};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::merge::PatchType;

requests! {
    /// One change of a temporary edit.
    struct ObjectEdit {
        /// The object.
        target: Target,
        /// The patch, or for `replace` the whole object.
        patch: Object,
        /// What is sent to restore it. By default, whatever undoes the change and keeps those of others.
        #[serde(default)]
        backup: Option<Object>,
    }

    /// What to change.
    struct EditRequest {
        /// The changes, in order.
        edits: Vec<ObjectEdit>,
        /// How the patches are meant.
        #[serde(default)]
        action: EditAction,
        /// `merge`, the default, or `strategic`, with which a patch of one container keeps the others.
        #[serde(default)]
        patch_type: Option<PatchType>,
    }

    /// What to restore.
    struct RestoreRequest {
        /// What `edit` gave.
        undos: Vec<Value>,
    }
}

answers! {
    /// The outcome of an edit or a restore.
    struct Edited {
        /// What is still to be restored, also after a failure. They hold whole objects, secrets included.
        undos: Vec<Value>,
        /// The first failure, if there was one. Its findings tell of every object that was not restored.
        failure: Option<Failure>,
    }
}

pub(in crate::api::jobs) async fn edit(request: EditRequest, scope: &Scope) -> Result<Edited, Failure> {
    let method = Method::of(request.action, request.patch_type)?;
    let (client, mut undos) = (scope.client().await?, Vec::new());
    for change in request.edits {
        if let Err(error) = edit_one(change, method, &mut undos, &client, scope).await {
            return undo_all(undos, vec![error.into()], &client, scope).await;
        }
    }
    Ok(Edited { undos: undos.iter().map(encode).collect::<Result<_, _>>()?, failure: None })
}

async fn edit_one(
    ObjectEdit { target, patch, backup }: ObjectEdit,
    method: Method,
    undos: &mut Vec<Undo>,
    client: &Client,
    scope: &Scope,
) -> Result<(), Error> {
    let (target, patch) = (target.resolve(client).await?, Value::from(patch));
    scope.log_sending(&as_object(&patch, &target));
    client.edit(&target, (method, &patch), backup.map(Value::from), undos).await?;
    scope.log(LogLevel::Info, format!("{target} edited"));
    Ok(())
}

pub(in crate::api::jobs) async fn restore(request: RestoreRequest, scope: &Scope) -> Result<Edited, Failure> {
    let undos = serde_json::from_value(request.undos.into())
        .map_err(|_| Error::new(Code::InvalidArgument, "`undos` are not those of an edit"))?;
    undo_all(undos, Vec::new(), &scope.client().await?, scope).await
}

async fn undo_all(
    undos: Vec<Undo>,
    mut failures: Vec<Diagnostic>,
    client: &Client,
    scope: &Scope,
) -> Result<Edited, Failure> {
    let mut left = Vec::new();
    for undo in undos.iter().rev() {
        let target = &undo.target;
        match client.undo(undo).await {
            Ok(true) => scope.log(LogLevel::Info, format!("{target} restored")),
            Ok(false) => scope.log(LogLevel::Warning, format!("{target} is gone, and so was not restored")),
            Err(error) => {
                let mut failure = Diagnostic::from(error);
                failure.message = format!("{target} was not restored: {}", failure.message);
                scope.log(LogLevel::Warning, failure.message.clone());
                failures.push(failure);
                left.insert(0, encode(undo)?);
            }
        }
    }
    Ok(Edited { undos: left, failure: Failure::of_findings(&failures) })
}
