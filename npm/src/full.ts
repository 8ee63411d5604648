// What the full build exports.
export * from "./cluster.js";
export * from "./common.js";
export type {
  Completion,
  CompletionKind,
  ComposedResource,
  EditedText,
  ExplainedField,
  Explanation,
  Hover,
  PodSecurityLevel,
  Profile,
  Rendered,
  RenderSources,
  ReportFormat,
  RequirementTrace,
  Runner,
  SeverityLevel,
  StepChange,
  StepChangeKind,
  StepResult,
  StepTrace,
  ValidationReport,
  ValidationStatus,
  ValidationSummary,
  Verdict,
  Waiver,
} from "./generated.js";
export * from "./operations/edit.js";
export * from "./operations/editor.js";
export * from "./operations/query.js";
export * from "./operations/template.js";
export * from "./operations/validate.js";
export type { RenderOptions } from "./render/options.js";
export * from "./render/protocol.js";
export * from "./render/render.js";
