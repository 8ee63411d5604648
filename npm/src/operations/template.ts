import { call } from "../call.js";
import type * as wire from "../generated.js";
import { type Inputs, toInputs } from "../inputs.js";
import { checkOptions } from "../request.js";

/** The values, how the templates are written, and how inputs are read. */
export interface TemplateOptions extends wire.TemplateOptions, wire.Reading {
  /** Values that everything else overrides. */
  defaults?: Inputs | undefined;
  /** Maps of values, as objects, text or files. A later one wins. */
  values?: Inputs | undefined;
  /** Single values as `PATH=VALUE`, which override the maps. */
  set?: readonly string[] | undefined;
}

/** Renders Jinja templates to text, which `load` and `validate` take. An undefined variable throws. */
export function template(templates: Inputs, options: TemplateOptions = {}): string {
  const { defaults = [], values = [], set: assignments = [], ...rest } = checkOptions(options);
  const layers = { defaults: toInputs(defaults, "defaults"), values: toInputs(values, "values") };
  return call("template", { templates: toInputs(templates, "templates"), ...layers, assignments }, rest);
}
