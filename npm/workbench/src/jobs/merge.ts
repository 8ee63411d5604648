import {
  extractInstructions,
  type JsonObject,
  merge,
  named,
  type PatchType,
  readYaml,
  writeYaml,
} from "kmanifest";

export function mergeJob({ patchType, ...texts }: { base: string; patch: string; patchType: PatchType }) {
  const patch = named("Patch", texts.patch);
  const objects = merge(named("Base", texts.base), patch, { patchType });
  // Only strategic patches have directives.
  const patches = patchType === "strategic" ? (readYaml(patch).filter(Boolean) as JsonObject[]) : [];
  const extracted = patches
    .map((document) => extractInstructions({ ...typeOfTarget(document, objects), ...document }))
    .filter(({ instructions }) => instructions.length > 0);
  return {
    result: writeYaml(objects),
    objects: objects.length,
    instructions: writeYaml(extracted.map(({ instructions, clean }) => ({ instructions, clean }))),
    instructionCount: extracted.reduce((sum, { instructions }) => sum + instructions.length, 0),
  };
}

/** A patch need not state its type, but the merge keys of its lists depend on that. */
function typeOfTarget(patch: JsonObject, objects: JsonObject[]) {
  const target = objects.find(({ kind }) => patch.kind === undefined || kind === patch.kind);
  return { apiVersion: target?.apiVersion, kind: target?.kind };
}
