import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import * as k from "kmanifest";
import { configMap } from "./support/objects.js";
import { engineTests } from "./support/suite.js";

delete process.env.KMANIFEST_ENGINE;
engineTests(k, "addon");

test("a folder is walked", () => {
  const objects = k.load(k.fromPath("examples/shop"), { exclude: ["storefront.yaml"] });
  assert.deepEqual(
    objects.map(({ kind }) => kind),
    ["Namespace", "ConfigMap", "Secret"],
  );
});

test("a catalogue gives the schemas that are lacking", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "catalog-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "oven_v1.json"), JSON.stringify({ required: ["spec"] }));
  const oven = { apiVersion: "example.org/v1", kind: "Oven", metadata: { name: "a" } };
  assert.equal(k.validate(oven, { catalogs: [folder] }).diagnostics[0].code, "required");
  assert.throws(() => k.validate(oven, { catalogs: [join(folder, "absent")] }), /no such folder/);
});

// The call blocks this thread, so the server needs another.
const SERVER = `
  const { parentPort, workerData } = require("node:worker_threads");
  const server = require("node:http").createServer((_, response) => response.end(workerData));
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));
`;

test("a URL is fetched", async (t) => {
  const server = new Worker(SERVER, { eval: true, workerData: JSON.stringify(configMap()) });
  t.after(() => server.terminate());
  const [port] = await once(server, "message");
  assert.deepEqual(k.load(new URL(`http://127.0.0.1:${port}/a.yaml`)), [configMap()]);
});
