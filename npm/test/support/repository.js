// The tests run from a copy in a project that has installed the tarball, with the repository as their folder.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const project = fileURLToPath(new URL("../..", import.meta.url));

/** Imports one of the repository's development dependencies. */
export function importTool(name) {
  return import(pathToFileURL(createRequire(resolve("package.json")).resolve(name)));
}

/** The text of each file of conformance cases. */
export function caseFiles() {
  const folder = "tests/conformance/cases";
  return readdirSync(folder).map((file) => readFileSync(`${folder}/${file}`, "utf8"));
}
