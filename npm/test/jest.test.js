import assert from "node:assert/strict";
import { test } from "node:test";
import { consumer, node } from "./support/consumers.js";
import { testTools } from "./support/repository.js";

for (const [engine, count] of Object.entries({ addon: 4, wasm: 3 })) {
  test(`Jest runs the ${engine} with no settings`, (t) => {
    const folder = consumer(t, { "suite.test.js": "jest-suite.cjs" });
    const { stdout } = node(folder, [testTools.resolve("jest/bin/jest"), "--json"], engine);
    assert.equal(JSON.parse(stdout).numPassedTests, count);
  });
}
