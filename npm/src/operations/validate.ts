import { call } from "../call.js";
import type * as wire from "../generated.js";
import { type Inputs, toInputs } from "../inputs.js";
import type { SchemaChoice } from "../schemas.js";

/** How strict to be, what to hide, and how inputs are read. */
export interface ValidateOptions extends wire.ValidateOptions, wire.Reading, SchemaChoice {}

/** Checks manifests as the API server would. What is wrong with them is reported, not thrown. */
export function validate(inputs: Inputs, options?: ValidateOptions): wire.ValidationReport {
  return call("validate", { inputs: toInputs(inputs, "inputs") }, options);
}
