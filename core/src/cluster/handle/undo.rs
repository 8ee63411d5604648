//! What a handle or an edit has to take back, and when.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::edit::Edit;
use crate::cluster::{Client, DeleteOptions, ObjectRef};
use crate::diagnostic::{Code, Error};

/// One change to a cluster. It may hold whole objects, and so has no `Debug`.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum Undo {
    Created {
        target: ObjectRef,
        uid: String,
    },
    /// A created object that has been asked to go, and may still be there.
    Deleted {
        target: ObjectRef,
        uid: String,
    },
    Edited(Box<Edit>),
}

impl Undo {
    pub(crate) fn target(&self) -> &ObjectRef {
        match self {
            Self::Created { target, .. } | Self::Deleted { target, .. } => target,
            Self::Edited(edit) => &edit.target,
        }
    }
}

/// What is still to be taken back, oldest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<Value>")]
pub(crate) struct Undos(pub(crate) Vec<Undo>);

impl TryFrom<Vec<Value>> for Undos {
    type Error = &'static str;

    /// Serde's own message would quote the values.
    fn try_from(values: Vec<Value>) -> Result<Self, Self::Error> {
        serde_json::from_value(values.into()).map(Self).map_err(|_| "expected what an earlier job gave")
    }
}

impl Undos {
    /// Any earlier object of its name has gone. A review, such as a TokenReview, is not stored and has no uid.
    pub(super) fn add_creation(&mut self, object: &Value) {
        let uid = object["metadata"]["uid"].as_str().filter(|uid| !uid.is_empty());
        if let (Ok(target), Some(uid)) = (ObjectRef::of(object), uid) {
            self.0.retain(|undo| *undo.target() != target);
            self.0.push(Undo::Created { target, uid: uid.to_owned() });
        }
    }

    pub(super) fn created(&self, object: &Value) -> bool {
        let is_it = |uid: &String| object["metadata"]["uid"] == *uid;
        self.0
            .iter()
            .any(|undo| matches!(undo, Undo::Created { uid, .. } | Undo::Deleted { uid, .. } if is_it(uid)))
    }
}

/// Why there is a clean-up.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Occasion {
    /// The user has called for it. It is for every member.
    Call,
    /// A scope has ended. It is for the members with `teardown`.
    Exit,
    /// A set-up has failed or was interrupted. It is for the members with `teardown` that have done something in it.
    Failure,
}

/// A handle, or one change of an edit.
#[derive(Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    /// What it has to take back.
    #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
    undos: Undos,
    /// What it had before the set-up that failed.
    #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
    earlier: Undos,
    /// Whether it is cleaned up without being asked.
    teardown: bool,
}

impl Member {
    /// What is going already has had its wait, in the roll-back of the member itself.
    pub(crate) fn is_due(&self, occasion: Occasion) -> bool {
        let is_fresh = |undo: &Undo| !self.earlier.0.contains(undo) && !matches!(undo, Undo::Deleted { .. });
        match occasion {
            Occasion::Call => true,
            Occasion::Exit => self.teardown,
            Occasion::Failure => self.teardown && self.undos.0.iter().any(is_fresh),
        }
    }
}

impl Client {
    /// Gives `false` if the object has gone, or another has its name.
    pub(crate) async fn undo(&self, undo: &Undo, options: DeleteOptions) -> Result<bool, Error> {
        let target = match self.resolve_in_any_version(undo.target()).await {
            // Its CRD has gone, and has taken it along.
            Err(error) if error.code() == Code::UnknownKind => return Ok(false),
            target => target?,
        };
        match undo {
            Undo::Edited(edit) => self.revert(edit).await,
            Undo::Created { uid, .. } | Undo::Deleted { uid, .. } => {
                self.send_delete(&target, &DeleteOptions { uid: Some(uid.clone()), ..options }).await
            }
        }
    }
}
