import { call } from "../call.js";
import type * as wire from "../generated.js";
import { type Inputs, toInputs } from "../inputs.js";
import type { Json, JsonObject } from "../json.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice } from "../schemas.js";

/** Parameters that fill what an object lacks, and how inputs are read. */
export interface LoadOptions extends wire.LoadOptions, wire.Reading, SchemaChoice {
  /** Gives each object as a create would store it, less what the server allocates. Not in `kmanifest/lite`. */
  asStored?: boolean | undefined;
  /** For `asStored`: objects that the cluster already has, such as LimitRanges and default classes. */
  existing?: Inputs | undefined;
}

function request(inputs: Inputs, options: LoadOptions = {}) {
  const { asStored = false, existing = [], ...rest } = checkOptions(options);
  const fields = { inputs: toInputs(inputs, "inputs"), asStored, existing: toInputs(existing, "existing") };
  return [fields, rest] as const;
}

/** Loads manifests as kubectl would. Throws if a document is broken. */
export function load(inputs: Inputs, options?: LoadOptions): JsonObject[] {
  return call("load", ...request(inputs, options)).objects;
}

/** Loads what can be loaded, and reports the rest and every warning. */
export function loadReport(inputs: Inputs, options?: LoadOptions): wire.LoadReport {
  return call("loadReport", ...request(inputs, options));
}

/** Reads YAML or JSON as plain data, one value for each document, with kubectl's rules for scalars. */
export function readYaml(inputs: Inputs, options?: wire.Reading): Json[] {
  return call("readYaml", { inputs: toInputs(inputs, "inputs") }, options);
}

/** Writes one document for each value, as YAML that every common reader reads back unchanged. */
export function writeYaml(documents: readonly unknown[]): string {
  return call("writeYaml", { documents });
}

/** Finds the values at a path, which may have wildcards. */
export function select(object: unknown, path: string): wire.Selected[] {
  return call("select", { object, path });
}
