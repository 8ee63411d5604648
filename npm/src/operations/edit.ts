import { call } from "../call.js";
import type * as wire from "../generated.js";
import { type Inputs, toPatches } from "../inputs.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice } from "../schemas.js";

/** The changes, and which objects they are for. Patches take effect first, then deletions, then `set`. */
export interface EditTextOptions
  extends wire.EditOptions,
    Pick<wire.EditTextRequest, "patchType">,
    SchemaChoice {
  /** Values by their paths. */
  set?: Record<string, unknown> | undefined;
  /** The paths of the fields and items to remove. */
  delete?: string[] | undefined;
  /** Each goes to the object with the kind, namespace and name that it states. */
  patches?: Inputs | undefined;
}

/** Changes fields in YAML or JSON text, and keeps its comments and layout. */
export function edit(text: string, options: EditTextOptions): wire.EditedText {
  const {
    set = {},
    delete: paths = [],
    patches = [],
    patchType = "strategic",
    ...rest
  } = checkOptions(options);
  return call("edit", { text, set, delete: paths, patches: toPatches(patches, patchType), patchType }, rest);
}
