import assert from "node:assert/strict";
import { test } from "node:test";
import { badInputTests } from "./bad-input.js";
import { expected, parseCases, runnerOf } from "./conformance.js";
import { fullFunctionTests, functionTests } from "./functions.js";
import { renderTests } from "./render-tests.js";
import { caseFiles } from "./repository.js";

/** What every engine must pass. A process has one engine, so each has a test file of its own. */
export function engineTests(library, engine) {
  const cases = parseCases(caseFiles(), { isLite: !library.validate });
  test(`the engine is the ${engine}, and there are cases`, () => {
    assert.equal(library.about().engine, engine);
    assert.notEqual(cases.length, 0);
  });
  test("conformance", async (t) => {
    const actual = runnerOf(library);
    for (const one of cases) await t.test(one.name, () => assert.deepEqual(actual(one), expected(one)));
  });
  functionTests(library);
  badInputTests(library);
  if (!library.validate) return;
  fullFunctionTests(library);
  renderTests(library, engine);
}
