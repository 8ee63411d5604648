//! Patches and merge instructions.

use serde_json::Value;

use super::load::{Object, into_map};
use crate::api::input::{Input, Shape};
use crate::api::{Context, Failure, Reading};
use crate::merge::{self, Applied, Extracted, Instruction, Patch, PatchType};

requests! {
    /// Manifests and their patches.
    struct MergeRequest {
        /// The manifests.
        base: Vec<Input>,
        /// The patches, one to a document.
        patches: Vec<Input>,
        /// The format of the patches; strategic by default.
        #[serde(default)]
        patch_type: PatchType,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
        /// Lets a patch that fits several objects go to all of them.
        #[serde(default)]
        all: bool,
    }

    /// A value and its patch.
    struct ApplyPatchRequest {
        /// The value to patch.
        original: Value,
        /// The patch.
        patch: Value,
        /// Its format; strategic by default.
        #[serde(default)]
        patch_type: PatchType,
    }

    /// Two versions of a value.
    struct CreatePatchRequest {
        /// The value that the patch is for.
        original: Value,
        /// The value that it gives.
        modified: Value,
        /// The format of the patch; strategic by default.
        #[serde(default)]
        patch_type: PatchType,
    }

    /// The three versions of an object.
    struct ThreeWayPatchRequest {
        /// The manifest that was applied before, if any.
        #[serde(default)]
        last_applied: Option<Object>,
        /// The manifest to apply.
        desired: Object,
        /// The live object.
        live: Object,
    }

    /// A manifest with directives.
    struct ExtractInstructionsRequest {
        /// The manifest.
        manifest: Object,
    }

    /// What extraction gave, and another version of the object.
    struct ApplyInstructionsRequest {
        /// The instructions.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Object>"))]
        instructions: Vec<Instruction>,
        /// The manifest without its directives.
        clean: Object,
        /// The object to carry the instructions out on.
        target: Object,
    }

    /// A value and the merge patch to undo.
    struct ReversePatchRequest {
        /// The value before the patch.
        original: Value,
        /// The JSON merge patch.
        patch: Value,
    }
}

pub(in crate::api) fn merge(request: MergeRequest, context: &Context) -> Result<Vec<Object>, Failure> {
    let base = context.load_whole(request.base, Shape::Manifests, &request.reading)?;
    let patches = context.load_whole(request.patches, Shape::Data, &request.reading)?;
    let send = if request.all { merge::patch_every_match } else { merge::patch_all };
    let patched = send(&base, &patches, request.patch_type, context.schemas)?;
    Ok(patched.into_iter().filter_map(into_map).collect())
}

pub(in crate::api) fn apply_patch(request: ApplyPatchRequest, context: &Context) -> Result<Value, Failure> {
    Ok(merge::apply_patch(&request.original, &request.patch, request.patch_type, context.schemas)?)
}

pub(in crate::api) fn create_patch(request: CreatePatchRequest, context: &Context) -> Result<Value, Failure> {
    Ok(merge::create_patch(&request.original, &request.modified, request.patch_type, context.schemas)?)
}

pub(in crate::api) fn three_way_patch(
    request: ThreeWayPatchRequest,
    context: &Context,
) -> Result<Patch, Failure> {
    let last_applied = request.last_applied.map(Value::Object);
    Ok(merge::three_way_patch(
        last_applied.as_ref(),
        &request.desired.into(),
        &request.live.into(),
        context.schemas,
    )?)
}

pub(in crate::api) fn extract_instructions(
    request: ExtractInstructionsRequest,
    context: &Context,
) -> Result<Extracted, Failure> {
    Ok(merge::extract_instructions(&request.manifest.into(), context.schemas)?)
}

pub(in crate::api) fn apply_instructions(
    request: ApplyInstructionsRequest,
    _: &Context,
) -> Result<Applied, Failure> {
    Ok(merge::apply_instructions(&request.instructions, &request.clean.into(), &request.target.into())?)
}

pub(in crate::api) fn reverse_patch(request: ReversePatchRequest, _: &Context) -> Result<Value, Failure> {
    Ok(merge::reverse_patch(&request.original, &request.patch)?)
}
