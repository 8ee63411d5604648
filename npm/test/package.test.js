import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { about } from "kmanifest";
import { importTool, project } from "./support/repository.js";

const installed = join(project, "node_modules/kmanifest");

/** Runs a program against a copy of the package that lacks some paths. */
function runWithout(t, paths, program, engine = "") {
  const cwd = mkdtempSync(join(tmpdir(), "kmanifest-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const filter = (path) => !paths.some((absent) => path === join(installed, absent));
  cpSync(installed, join(cwd, "node_modules/kmanifest"), { recursive: true, filter });
  const env = { ...process.env, KMANIFEST_ENGINE: engine };
  return spawnSync(process.execPath, ["--input-type=module", "--eval", program], {
    cwd,
    env,
    encoding: "utf8",
  });
}

const PRINT_ENGINE = `
  import { about, init } from "kmanifest";
  await init().then(() => console.log(about().engine), (error) => console.log(error.name, error.cause.errors.length));
`;

test("without the addon, wasm takes over unless the addon is demanded", (t) => {
  assert.equal(runWithout(t, ["npm/dist/native"], PRINT_ENGINE).stdout, "wasm\n");
  assert.equal(runWithout(t, ["npm/dist/native"], PRINT_ENGINE, "addon").stdout, "InitError 1\n");
});

test("with no engine, both load errors are kept", (t) => {
  const { stdout } = runWithout(t, ["npm/dist/native", "npm/dist/wasm/kmanifest-base64.cjs"], PRINT_ENGINE);
  assert.equal(stdout, "InitError 2\n");
});

test("a package without its build says so on import", (t) => {
  for (const entry of ["kmanifest", "kmanifest/lite", "kmanifest/kinds"]) {
    const { stderr } = runWithout(t, ["npm/dist"], `import "${entry}";`);
    assert.match(stderr, /Error: kmanifest was installed without its build/);
  }
});

const ENTRIES = { kmanifest: "index", "kmanifest/lite": "lite", "kmanifest/kinds": "kinds" };

test("`require` and `import` give the same classes and functions", async () => {
  for (const entry of Object.keys(ENTRIES)) {
    assert.deepEqual({ ...createRequire(import.meta.url)(entry) }, { ...(await import(entry)) });
  }
});

test("Node and browsers get the same names", async () => {
  for (const [entry, file] of Object.entries(ENTRIES)) {
    const browser = await import(`../node_modules/kmanifest/npm/dist/${file}.js`);
    assert.deepEqual(Object.keys(await import(entry)), Object.keys(browser));
  }
});

test("the package has the version of the crates", () => {
  assert.equal(JSON.parse(readFileSync(join(installed, "package.json"))).version, about().version);
});

test("the manual is where the package's page says", () => {
  const { readme } = JSON.parse(readFileSync(join(installed, "package.json")));
  const [page] = readme.match(/node_modules\/[^`]+/);
  assert.match(readFileSync(join(project, page), "utf8"), /^# JavaScript/);
});

test("a bundle has only the kinds that it imports", async () => {
  const input = join(project, "one-kind.js");
  writeFileSync(input, 'import { StatefulSet } from "kmanifest/kinds"; console.log(StatefulSet);');
  const build = { write: false, rollupOptions: { input } };
  const { output } = await (await importTool("vite")).build({
    root: project,
    configFile: false,
    logLevel: "error",
    build,
  });
  assert.match(output[0].code, /StatefulSet/);
  assert.doesNotMatch(output[0].code, /DaemonSet/);
});

test("a consumer type-checks", () => {
  const tsc = ["node_modules/typescript/bin/tsc", "--project", join(project, "test/types")];
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
