import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client, render, respondTo } from "kmanifest";
import { OWN_RENDER, renderOwn } from "../support/render.js";
import { compile, project } from "../support/repository.js";
import { cleanUpTests } from "./clean-up.js";
import { clientTests } from "./client.js";
import { handleTests } from "./handles.js";
import { processTests } from "./process.js";
import { scenarioTests } from "./scenarios.js";
import { kubeconfig, listen, noServer, realServer } from "./server.js";
import { transportTests } from "./transport.js";
import { waitTests } from "./waits.js";

/** Gives a `test` whose body gets a client with a namespace of its own, and the lines that it logs. */
function testing(connect) {
  return (name, body) =>
    test(name, { timeout: 60_000 }, async (t) => {
      const [namespace, lines] = [`js-${randomUUID().slice(0, 8)}`, []];
      const log = (line) => lines.push(line);
      const client = connect({ namespace, logger: { debug: log, info: log, warn: log } });
      await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
      t.after(() => client.delete("ns", namespace).finally(() => client.close()));
      await body({ client, namespace, lines, t });
    });
}

/** The same tests in memory and on the real server, which the addon reaches itself and wasm over `fetch`. */
export async function clusterTests(engine) {
  process.env.KMANIFEST_ENGINE = engine;
  const scopes = pathToFileURL(compile(join(project, "test/using/scopes.ts"), join(project, engine))).href;
  const { withEverything } = await import(scopes);
  const { token, forward } = noServer ? {} : realServer();
  const way = engine === "addon" ? { kubeconfig } : { server: await listen(forward), token };
  const shared = (it) => {
    clientTests(it);
    waitTests(it);
    handleTests(it);
    scenarioTests(it);
    cleanUpTests(it, withEverything);
    it("a render reads its XR and what its functions require", async ({ client }) => {
      assert.deepEqual(await renderOwn({ render, respondTo }, client), OWN_RENDER);
    });
  };
  describe("in memory", () => shared(testing(Client.inMemory)));
  describe("on the real server", { skip: noServer }, () => {
    const it = testing((settings) => new Client({ ...way, ...settings }));
    shared(it);
    processTests(it, { way, token, scopes });
  });
  describe("transports", transportTests);
}
