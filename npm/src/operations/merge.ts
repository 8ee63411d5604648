import { call } from "../call.js";
import type * as wire from "../generated.js";
import { type Inputs, toInputs, toPatches } from "../inputs.js";
import type { Json, JsonObject } from "../json.js";
import type { SchemaChoice } from "../schemas.js";

/** The format of a patch, and the schemas that say how lists merge. */
export interface PatchOptions extends Pick<wire.ApplyPatchRequest, "patchType">, SchemaChoice {}

/** The format of the patches, whether one may go to several objects, and how inputs are read. */
export interface MergeOptions extends PatchOptions, Pick<wire.MergeRequest, "all">, wire.Reading {}

/** Applies each patch to the object with the kind, namespace and name that it states. */
export function merge(base: Inputs, patches: Inputs, options?: MergeOptions): JsonObject[] {
  const inputs = { base: toInputs(base, "base"), patches: toPatches(patches, options?.patchType) };
  return call("merge", inputs, options);
}

/** Applies one patch to one value. */
export function applyPatch(original: unknown, patch: unknown, options?: PatchOptions): Json {
  return call("applyPatch", { original, patch }, options);
}

/** Gives the patch that turns one value into another. */
export function createPatch(original: unknown, modified: unknown, options?: PatchOptions): Json {
  return call("createPatch", { original, modified }, options);
}

/** Gives the patch that a client-side apply would send. `lastApplied` is null for a first apply. */
export function threeWayPatch(
  lastApplied: object | null | undefined,
  desired: object,
  live: object,
  options?: SchemaChoice,
): wire.Patch {
  return call("threeWayPatch", { lastApplied, desired, live }, options);
}

/** Takes the merge directives out of a manifest, as a list that can be stored. */
export function extractInstructions(manifest: object, options?: SchemaChoice): wire.Extracted {
  return call("extractInstructions", { manifest }, options);
}

/** Carries extracted instructions out on another version of the object. */
export function applyInstructions(
  instructions: readonly object[],
  clean: object,
  target: object,
): wire.Applied {
  return call("applyInstructions", { instructions, clean, target });
}

/** Gives the JSON merge patch that undoes a JSON merge patch. */
export function reversePatch(original: unknown, patch: unknown): Json {
  return call("reversePatch", { original, patch });
}
