// What needs a real server, and most of it a process of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import * as k from "kmanifest";
import { project } from "../support/repository.js";
import { settings, snapshot } from "./objects.js";

export function processTests(it, { way, token, scopes }) {
  async function run({ client, namespace, t }, { timeout = 50, hasListener = false }) {
    await client.create(settings("standing"));
    const CHILD = JSON.stringify({ options: { ...way, namespace }, scopes, timeout, hasListener });
    const env = { ...process.env, CHILD, NODE_DEBUG: "kmanifest" };
    const child = spawn(process.execPath, [fileURLToPath(new URL("child.js", import.meta.url))], { env });
    t.after(() => child.kill("SIGKILL"));
    let [stdout, stderr] = ["", ""];
    child.stdout.on("data", (text) => {
      stdout += text;
    });
    child.stderr.on("data", (text) => {
      stderr += text;
      if (timeout > 0 && !child.killed && stderr.includes("waiting for")) child.kill("SIGINT");
    });
    const [status, signal] = await once(child, "close");
    assert.deepEqual(await snapshot(client), { standing: { a: "1" } }, stderr);
    assert.match(stderr, /KMANIFEST \d+: POST /);
    assert.ok(!stderr.includes(token));
    return { status, signal, stdout };
  }

  it("SIGINT in a wait cleans up, and then ends the process", async (given) => {
    assert.deepEqual(await run(given, {}), { status: null, signal: "SIGINT", stdout: "" });
  });

  it("a program with its own listener goes on after the clean-up", async (given) => {
    const stdout = "heard\nInterruptedError 0\n";
    assert.deepEqual(await run(given, { hasListener: true }), { status: 0, signal: null, stdout });
  });

  it("a process ends by itself with its client still open", async (given) => {
    assert.deepEqual(await run(given, { timeout: 0 }), {
      status: 0,
      signal: null,
      stdout: "TimeoutError 0\n",
    });
  });

  it("a written kubeconfig serves another client", async ({ client, namespace }) => {
    const path = join(project, `${namespace}.yaml`);
    if (!way.kubeconfig) return assert.rejects(client.writeKubeconfig(path), { code: "unsupported" });
    await client.writeKubeconfig(path);
    for (const kubeconfig of [path, k.readYaml(k.fromPath(path))[0]]) {
      const { resources } = await new k.Client({ kubeconfig }).discovery();
      assert.ok(resources.some(({ kind }) => kind === "Pod"));
    }
  });

  it("a client impersonates, and never with only some of the groups", async ({ client }) => {
    const review = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
    const whoIs = async (...asGroups) => {
      const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
      const { text } = await client
        .withOptions({ asUser: "ann", asGroups })
        .raw("POST", path, { body: review });
      const { username, groups } = JSON.parse(text).status.userInfo;
      return [username, ...groups];
    };
    assert.deepEqual(await whoIs("a"), ["ann", "a", "system:authenticated"]);
    if (way.kubeconfig) assert.deepEqual(await whoIs("a", "b"), ["ann", "a", "b", "system:authenticated"]);
    else await assert.rejects(whoIs("a", "b"), /only one group/);
    await assert.rejects(client.withOptions({ asUser: "ann" }).list("cm"), k.AccessDeniedError);
    assert.throws(() => client.withOptions({ asGroups: ["a"] }), k.ArgumentError);
  });

  it("a refused login and a missing kubeconfig say what to do", async ({ client }) => {
    const refused = new k.Client({ ...way, token: "not-the-token" });
    const error = await refused.list("cm").catch((error) => error);
    assert.ok(error instanceof k.LoginError && error.help, error);
    assert.doesNotMatch(
      inspect([error, refused, client], { depth: 9 }),
      new RegExp(`not-the-token|${token}`),
    );
    const type = way.kubeconfig ? k.CredentialsError : k.ArgumentError;
    const absent = async () => new k.Client({ kubeconfig: "absent.yaml" }).version();
    await assert.rejects(absent, (error) => error instanceof type && !!error.help);
  });
}
