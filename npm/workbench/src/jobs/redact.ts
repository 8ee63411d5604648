import { flatten, type JsonObject, load, loadReport, named, redact, scrub, writeYaml } from "kmanifest";
import { cap, clip, titleOf } from "../text";

export function redactJob(request: { manifests: string; paths: string[]; key: Uint8Array | undefined }) {
  const { paths, key } = request;
  const input = named("Manifests", request.manifests);
  const { ok, objects, resources } = loadReport(input);
  // Half a copy is worse than none, and `load` throws what is wrong.
  if (!ok) load(input);
  const copies = redact(objects, { paths, key }) as JsonObject[];
  const masked = resources.flatMap((resource, index) =>
    changedPaths(objects[index], copies[index]).map((path) => ({ title: titleOf(resource), path })),
  );
  const text = writeYaml(copies);
  return {
    text,
    objects: objects.length,
    masked: cap(masked),
    repeatedOnLine: firstDifferingLine(text, scrub(text, objects, { paths })),
  };
}

function changedPaths(original: unknown, copy: unknown): string[] {
  const before = new Map(flatten(original).map(({ path, text }) => [path, text]));
  return flatten(copy)
    .filter(({ path, text }) => before.get(path) !== text)
    .map(({ path }) => clip(path));
}

function firstDifferingLine(text: string, other: string): number | undefined {
  if (text === other) return undefined;
  const otherLines = other.split("\n");
  return text.split("\n").findIndex((line, index) => line !== otherLines[index]) + 1;
}
