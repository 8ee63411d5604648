import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { about } from "kmanifest";
import { node, temporaryFolder } from "./support/consumers.js";
import { importTool, project, testTools } from "./support/repository.js";

const PROGRAM = join(project, "test/consumers/program.js");
const ADDON = createRequire(import.meta.url).resolve(
  `kmanifest/native/kmanifest.${process.platform}-${process.arch}.node`,
);

async function esbuild(t, format, name, entry = PROGRAM) {
  const outfile = join(temporaryFolder(t, project), name);
  const { build } = await importTool("esbuild");
  const { warnings } = await build({ entryPoints: [entry], bundle: true, platform: "node", format, outfile });
  assert.deepEqual(warnings, []);
  return outfile;
}

async function webpack(t) {
  const output = { path: temporaryFolder(t, project), filename: "bundle.cjs" };
  const settings = { mode: "production", target: "node", context: project, entry: PROGRAM, output };
  const stats = await promisify(testTools("webpack"))(settings);
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString("errors-warnings"));
  return join(output.path, output.filename);
}

/** Gives a folder with nothing but the bundle, and no `node_modules` above it. */
function moved(t, bundle) {
  const folder = temporaryFolder(t, tmpdir());
  copyFileSync(bundle, join(folder, basename(bundle)));
  return folder;
}

function assertRuns(folder, bundle, engine) {
  const { stdout, stderr } = node(folder, [bundle]);
  const expected = { engine, finding: "unknown-field", namespace: "default", isNotFound: [true, true] };
  assert.deepEqual([JSON.parse(stdout), stderr], [expected, ""]);
}

const BUNDLERS = {
  "esbuild's CommonJS": (t) => esbuild(t, "cjs", "bundle.cjs"),
  "esbuild's ES module": (t) => esbuild(t, "esm", "bundle.mjs"),
  "webpack's bundle": webpack,
};

for (const [name, make] of Object.entries(BUNDLERS)) {
  test(`${name} runs in its project, alone, and with a copy of the addon`, async (t) => {
    const bundle = await make(t);
    assertRuns(project, bundle, "addon");
    const folder = moved(t, bundle);
    assertRuns(folder, basename(bundle), "wasm");
    copyFileSync(ADDON, join(folder, basename(ADDON)));
    assertRuns(folder, basename(bundle), "addon");
  });
}

test("a bundle does not take the addon of another version", async (t) => {
  const bundle = await esbuild(t, "cjs", "bundle.cjs");
  const code = readFileSync(bundle, "utf8");
  writeFileSync(bundle, code.replace(`VERSION = "${about().version}"`, 'VERSION = "0.0.0"'));
  assertRuns(project, bundle, "wasm");
});

test("a bundle of the lite build has only the lite module", async (t) => {
  const entry = join(temporaryFolder(t, project), "lite.js");
  writeFileSync(entry, 'import { readYaml } from "kmanifest/lite"; console.log(readYaml("no")[0]);');
  const bundle = await esbuild(t, "esm", "bundle.mjs", entry);
  assert.equal(node(moved(t, bundle), [basename(bundle)]).stdout, "false\n");
  assert.ok(readFileSync(bundle).length < 1_000_000);
});
