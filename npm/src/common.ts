// What every build exports.

export type { WasmSource } from "./browser.js";
export {
  ArgumentError,
  InitError,
  InputError,
  InternalError,
  IoError,
  KmanifestError,
  LimitError,
  PatchError,
  SchemaError,
} from "./errors.js";
export type * from "./generated.js";
export type { Content, Input, Inputs, Source } from "./inputs.js";
export { fromPath, named } from "./inputs.js";
export type { Json, JsonObject } from "./json.js";
// These take the place of the generated types of the same names.
export type { About } from "./operations/about.js";
export * from "./operations/about.js";
export type { DiffOptions, FingerprintOptions } from "./operations/drift.js";
export * from "./operations/drift.js";
export type { LoadOptions } from "./operations/load.js";
export * from "./operations/load.js";
export * from "./operations/merge.js";
export * from "./operations/redact.js";
export * from "./schemas.js";
export type { Bytes } from "./values.js";
