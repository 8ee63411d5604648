//! Edits that keep the text.

use super::load::Object;
use crate::api::input::{Input, Shape};
use crate::api::{Context, Failure, Reading};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::{self, Change, EditOptions};
use crate::manifest::ObjectId;
use crate::merge::PatchType;
use crate::path::{PathError, PathRule};

requests! {
    /// A text and its changes. Patches take effect first, then deletions, then `set`.
    struct EditTextRequest {
        /// YAML or JSON.
        text: String,
        /// Values by their paths.
        #[serde(default)]
        set: Object,
        /// The paths of the fields and items to remove.
        #[serde(default)]
        delete: Vec<PathRule>,
        /// The patches, one to a document.
        #[serde(default)]
        patches: Vec<Input>,
        /// The format of the patches; strategic by default.
        #[serde(default)]
        patch_type: PatchType,
        /// Which objects are meant.
        #[serde(default)]
        options: EditOptions,
    }
}

answers! {
    /// A text after its changes.
    struct EditedText {
        /// The whole text.
        text: String,
        /// The objects that are different now, as they were named before.
        changed: Vec<ObjectId>,
        /// A path that the schema does not have, or that found nothing to delete.
        warnings: Vec<Diagnostic>,
    }
}

pub(in crate::api) fn edit(request: EditTextRequest, context: &Context) -> Result<EditedText, Failure> {
    let patches = context.load_whole(request.patches, Shape::Data, &Reading::default())?;
    let mut changes = Vec::from_iter(patches.into_iter().map(|it| Change::Patch(it, request.patch_type)));
    changes.extend(request.delete.into_iter().map(Change::Delete));
    for (path, value) in request.set {
        let refuse = |error: PathError| Error::new(Code::InvalidArgument, format!("`set`: {error}"));
        changes.push(Change::Set(path.parse().map_err(refuse)?, value));
    }
    let edited = edit::edit(request.text.as_bytes(), &changes, &request.options, context.schemas)?;
    let text = String::from_utf8_lossy(&edited.content).into_owned();
    Ok(EditedText { text, changed: edited.changed, warnings: edited.warnings })
}
