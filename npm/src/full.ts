// What the full build exports.
export * from "./cluster.js";
export * from "./common.js";
// This takes the place of the generated type of the same name.
export type { ValidateOptions } from "./operations/validate.js";
export * from "./operations/validate.js";
