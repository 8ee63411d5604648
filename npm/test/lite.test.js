import assert from "node:assert/strict";
import { test } from "node:test";
import * as lite from "kmanifest/lite";
import { configMap } from "./support/objects.js";
import { engineTests } from "./support/suite.js";

engineTests(lite, "wasm");

test("it has no names about clusters or rendering", () => {
  assert.deepEqual(
    Object.keys(lite).filter((name) => /Client|Cluster|Resource|Transport|[Rr]ender|respond/.test(name)),
    [],
  );
});

test("schemas from lite work with the full build, once that is imported too", async () => {
  const schemas = new lite.Schemas();
  assert.equal(lite.validate, undefined);
  const { validate } = await import("kmanifest");
  assert.equal(validate(configMap(), { schemas }).ok, true);
});
