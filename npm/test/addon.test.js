import assert from "node:assert/strict";
import { once } from "node:events";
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
