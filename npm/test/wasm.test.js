import assert from "node:assert/strict";
import { test } from "node:test";
import * as k from "kmanifest";
import { Session } from "../node_modules/kmanifest/npm/dist/cjs/wasm/kmanifest.js";
import { engineTests } from "./support/suite.js";

process.env.KMANIFEST_ENGINE = "wasm";
engineTests(k, "wasm");

test("a folder needs the addon", () => {
  assert.throws(() => k.load(k.fromPath("examples/shop")), { name: "ArgumentError", code: "unsupported" });
});

test("after a trap the instance is replaced, and prepared schemas still work", (t) => {
  const schemas = new k.Schemas([], { kubernetesVersion: "1.31" });
  const trap = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
  t.mock.method(Session.prototype, "call", trap, { times: 1 });
  assert.throws(() => k.about(), k.InternalError);
  assert.equal(k.about({ schemas }).kubernetesVersion, "1.31");
  assert.deepEqual(k.readYaml("a: yes"), [{ a: true }]);
});

test("after a trap, running jobs and their clients fail, and new clients work", async (t) => {
  const client = k.Client.inMemory();
  const wait = client.wait("cm", "never", { until: "exists" });
  await client.version();
  const trap = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
  t.mock.method(Session.prototype, "call", trap, { times: 1 });
  assert.throws(() => k.about(), k.InternalError);
  await assert.rejects(wait, /InternalError: .*make a new client/);
  await assert.rejects(client.version(), /InternalError: .*make a new client/);
  client.close();
  assert.equal(await k.Client.inMemory().namespace(), "default");
});
