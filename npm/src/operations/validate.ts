import { call } from "../call.js";
import type * as wire from "../generated.js";
import { type Inputs, toInputs } from "../inputs.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice } from "../schemas.js";

/** How strict to be, what to hide, and how inputs are read. */
export interface ValidateOptions extends wire.ValidateOptions, wire.Reading, SchemaChoice {
  /** Live objects or earlier manifests. A manifest of one of them is checked as its update. */
  old?: Inputs | undefined;
  /** Objects that the cluster already has, such as policies, their parameters, Namespaces and CRDs. */
  existing?: Inputs | undefined;
  /** Where to look for the schemas that are lacking: folders, URL templates, or `"datreeio/CRDs-catalog"`. It takes the native addon. */
  catalogs?: string[] | undefined;
  /** Also gives the report as text in this format, in its field `output`. */
  output?: wire.ReportFormat | undefined;
}

/** Checks manifests as the API server would. What is wrong with them is reported, not thrown. */
export function validate(inputs: Inputs, options: ValidateOptions = {}): wire.ValidationReport {
  const { old = [], existing = [], catalogs = [], output = null, ...rest } = checkOptions(options);
  const others = { old: toInputs(old, "old"), existing: toInputs(existing, "existing") };
  return call("validate", { inputs: toInputs(inputs, "inputs"), ...others, catalogs, output }, rest);
}
