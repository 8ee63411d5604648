// What the full build exports.
export * from "./cluster.js";
export * from "./common.js";
export * from "./operations/query.js";
// The three types of options take the place of the generated ones of the same names.
export type { TemplateOptions } from "./operations/template.js";
export * from "./operations/template.js";
export type { ValidateOptions } from "./operations/validate.js";
export * from "./operations/validate.js";
export type { RenderOptions } from "./render/options.js";
export * from "./render/protocol.js";
export * from "./render/render.js";
