import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { consumer, node } from "./support/consumers.js";
import { testTools } from "./support/repository.js";

const OLD = testTools.resolve("typescript/bin/tsc");
const NEW = resolve("node_modules/typescript/bin/tsc");

const SET_UPS = [
  [OLD, "--module commonjs --moduleResolution node10 service.ts"],
  [OLD, "--module node16 service.ts mixed.mts"],
  [NEW, "--module commonjs --moduleResolution bundler service.ts"],
  [NEW, "--module nodenext service.ts mixed.mts"],
];

for (const [tsc, words] of SET_UPS) {
  test(`a CommonJS project compiles and runs: tsc ${words}`, (t) => {
    const folder = consumer(t, { "service.ts": "service.ts", "mixed.mts": "mixed.mts" });
    node(folder, [tsc, ...`--strict --skipDefaultLibCheck --target es2020 ${words}`.split(" ")]);
    assert.equal(node(folder, ["service.js"]).stdout, "EUR,EUR\n");
  });
}
