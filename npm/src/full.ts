// What the full build exports.
export * from "./cluster.js";
export * from "./common.js";
// The two types of options take the place of the generated ones of the same names.
export type { ValidateOptions } from "./operations/validate.js";
export * from "./operations/validate.js";
export type { RenderOptions } from "./render/options.js";
export * from "./render/protocol.js";
export * from "./render/render.js";
