import { type Inputs, type Json, type JsonObject, type MergeOptions, merge } from "kmanifest";

const MARKS = "kmanifest-workbench-patches";

/** A List of patches stands for its items. */
export function patchesIn(documents: Json[]): JsonObject[] {
  return (documents.filter(Boolean) as JsonObject[]).flatMap((document) => {
    const { kind, items } = document;
    return String(kind).endsWith("List") && Array.isArray(items) ? (items as JsonObject[]) : [document];
  });
}

/**
 * For each object of `base`, the positions of the patches that go to it.
 * The library decides that, on patches that state the same target and only leave a mark.
 */
export function reachOf(base: Inputs, patches: JsonObject[], options: MergeOptions): number[][] {
  const marking = patches.map(({ apiVersion, kind, metadata }, position) => {
    const { name, namespace } = (metadata ?? {}) as JsonObject;
    const target = { apiVersion: stated(apiVersion), kind: stated(kind) };
    const names = { name: stated(name), namespace: stated(namespace) };
    return { ...target, metadata: names, [MARKS]: { [position]: true } };
  });
  const marked = merge(base, marking, { ...options, patchType: "merge" });
  return marked.map((object) => Object.keys(object[MARKS] ?? {}).map(Number));
}

function stated(value: Json | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}
