import {
  type Extracted,
  extractInstructions,
  type JsonObject,
  merge,
  named,
  type PatchType,
  readYaml,
  writeYaml,
} from "kmanifest";

/** A key, or the items of a list that have these fields. */
type Step = string | { fields: JsonObject; defaults?: JsonObject };

interface MergeRequest {
  base: string;
  patch: string;
  patchType: PatchType;
  all: boolean;
}

export function mergeJob({ patchType, all, ...texts }: MergeRequest) {
  const patch = named("Patch", texts.patch);
  const objects = merge(named("Base", texts.base), patch, { patchType, all });
  // Only strategic patches have directives.
  const patches = patchType === "strategic" ? (readYaml(patch).filter(Boolean) as JsonObject[]) : [];
  const extracted = patches
    .map((document) => extractInstructions({ ...typeOfTarget(document, objects), ...document }))
    .filter(({ instructions }) => instructions.length > 0);
  return {
    result: writeYaml(objects),
    objects: objects.length,
    instructions: extracted.map(documentOf).join("---\n"),
    instructionCount: extracted.reduce((sum, { instructions }) => sum + instructions.length, 0),
  };
}

/** A patch need not state its type, but the merge keys of its lists depend on that. */
function typeOfTarget(patch: JsonObject, objects: JsonObject[]) {
  const target = objects.find(({ kind }) => patch.kind === undefined || kind === patch.kind);
  return { apiVersion: target?.apiVersion, kind: target?.kind };
}

/** The stored form is long, so a comment first gives each instruction in one line. */
function documentOf({ instructions, clean }: Extracted): string {
  const summary = instructions.map(({ action, path }) => {
    const place = (path as Step[]).map(stepText).join("").replace(/^\./, "");
    return `# ${action} ${place.replace(/\s/g, " ") || "."}\n`;
  });
  return summary.join("") + writeYaml([{ instructions, clean }]);
}

function stepText(step: Step): string {
  if (typeof step === "string") return `.${step}`;
  const plain = (value: unknown) => (typeof value === "object" ? "…" : value);
  return `[${Object.entries({ ...step.fields, ...step.defaults }).map(([name, value]) => `${name}=${plain(value)}`)}]`;
}
