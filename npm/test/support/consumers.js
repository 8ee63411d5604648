// Small projects that use the installed package.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "./repository.js";

export function temporaryFolder(t, parent) {
  const folder = mkdtempSync(join(parent, "consumer-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A CommonJS project. `files` maps each of its files to one in `consumers`. */
export function consumer(t, files) {
  const folder = temporaryFolder(t, project);
  writeFileSync(join(folder, "package.json"), '{ "private": true }');
  for (const [name, source] of Object.entries(files)) {
    copyFileSync(join(project, "test/consumers", source), join(folder, name));
  }
  return folder;
}

/** Runs Node, which must succeed. */
export function node(cwd, words, engine = "") {
  const env = { ...process.env, KMANIFEST_ENGINE: engine };
  const result = spawnSync(process.execPath, words, { cwd, env, encoding: "utf8", timeout: 300_000 });
  assert.equal(result.status, 0, result.stdout + result.stderr.slice(-4000));
  return result;
}
