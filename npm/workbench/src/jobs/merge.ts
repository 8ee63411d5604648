import {
  type Extracted,
  extractInstructions,
  type JsonObject,
  loadReport,
  merge,
  named,
  type PatchType,
  readYaml,
  writeYaml,
} from "kmanifest";
import { cap, titleOf } from "../text";
import { capFindings } from "./findings";
import { patchesIn, reachOf } from "./reach";
import { prepare, type SchemaSet } from "./schemas";

/** A key, or the items of a list that have these fields. */
type Step = string | { fields: JsonObject; defaults?: JsonObject };

interface MergeRequest {
  base: string;
  patch: string;
  schemas: SchemaSet;
  patchType: PatchType;
  all: boolean;
}

export function mergeJob({ patchType, all, ...texts }: MergeRequest) {
  const [base, patch] = [named("Base", texts.base), named("Patch", texts.patch)];
  const schemas = prepare(texts.schemas);
  const objects = merge(base, patch, { schemas, patchType, all });
  const before = loadReport(base, { schemas });
  const patches = patchesIn(readYaml(patch));
  const reach = reachOf(base, patches, { schemas, all });
  const targets = before.resources.map((id, index) => {
    const positions = reach[index] ?? [];
    const isChanged =
      positions.length > 0 && writeYaml([before.objects[index]]) !== writeYaml([objects[index]]);
    return { title: titleOf(id), line: id.line, patches: positions.map((at) => at + 1), isChanged };
  });
  const reached = targets.filter(({ patches }) => patches.length > 0);

  // Only strategic patches have directives. One need not state its type, but its merge keys depend on that.
  const targetOf = new Map(reach.flatMap((positions, index) => positions.map((at) => [at, objects[index]])));
  const extracted = (patchType === "strategic" ? patches : [])
    .map((document, position) => {
      const { apiVersion, kind } = targetOf.get(position) ?? {};
      return extractInstructions({ apiVersion, kind, ...document }, { schemas });
    })
    .filter(({ instructions }) => instructions.length > 0);
  return {
    result: writeYaml(objects),
    targets: cap([...reached, ...targets.filter(({ patches }) => patches.length === 0)]),
    reached: reached.length,
    hasSeveralPatches: patches.length > 1,
    findings: capFindings(before.diagnostics),
    instructions: extracted.map(documentOf).join("---\n"),
    instructionCount: extracted.reduce((sum, { instructions }) => sum + instructions.length, 0),
  };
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
