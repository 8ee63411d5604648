// The tests run from a copy in a project that has installed the tarball, with the repository as their folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const project = fileURLToPath(new URL("../..", import.meta.url));

/** Imports one of the repository's development dependencies. */
export function importTool(name) {
  return import(pathToFileURL(createRequire(resolve("package.json")).resolve(name)));
}

/** The `require` of the tools that only tests need. */
export const testTools = createRequire(resolve("npm/test-tools/package.json"));

/** Checks a TypeScript file and compiles it for Node 20, which has no `using`. Gives the new file. */
export function compile(source, folder) {
  const flags = "--ignoreConfig --strict --skipLibCheck --target es2022 --module nodenext --outDir".split(
    " ",
  );
  const tsc = ["node_modules/typescript/bin/tsc", source, ...flags, folder];
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
  assert.equal(status, 0, stdout);
  return join(folder, basename(source).replace(/ts$/, "js"));
}

/** The text of each file of conformance cases. */
export function caseFiles() {
  const folder = "tests/conformance/cases";
  return readdirSync(folder).map((file) => readFileSync(`${folder}/${file}`, "utf8"));
}
