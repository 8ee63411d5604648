import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { Client, fromPath, named, readYaml, serve, UnreachableError } from "kmanifest";
import { node, temporaryFolder } from "./support/consumers.js";
import { project, testTools } from "./support/repository.js";

delete process.env.KMANIFEST_ENGINE;

async function started(t, options) {
  const cluster = await serve(options);
  t.after(() => cluster.close());
  return [cluster, cluster.client];
}

const runProgram = (code, engine) =>
  node(
    project,
    ["--expose-gc", "--input-type=module", "--eval", `import * as k from "kmanifest"; ${code}`],
    engine,
  ).stdout;

test("it starts with manifests, a version and ready workloads", async (t) => {
  const options = { manifests: fromPath("examples/shop"), kubernetesVersion: "1.32", readyAtOnce: true };
  const [, client] = await started(t, options);
  assert.match(await client.version(), /^v1\.32\./);
  const [{ spec, status }] = (await client.list("deploy", { allNamespaces: true })).items;
  assert.equal(status.readyReplicas, spec.replicas);
});

test("the official client reads, writes, watches and is refused", async (t) => {
  const k8s = await import(pathToFileURL(testTools.resolve("@kubernetes/client-node")));
  const [cluster, client] = await started(t);
  const config = new k8s.KubeConfig();
  config.loadFromString(cluster.kubeconfigText);
  const [core, namespace] = [config.makeApiClient(k8s.CoreV1Api), "default"];
  const { resourceVersion } = (await core.listNamespacedConfigMap({ namespace })).metadata;
  const body = { metadata: { name: "shop" }, data: { a: "1" } };
  await core.createNamespacedConfigMap({ namespace, body });
  assert.deepEqual((await client.get("cm", "shop")).data, body.data);
  await assert.rejects(core.createNamespacedConfigMap({ namespace, body }), { code: 409 });

  let watching;
  const seen = await new Promise((resolve, reject) => {
    const onEvent = (type, object) => resolve([type, object.metadata.name]);
    watching = new k8s.Watch(config).watch("/api/v1/configmaps", { resourceVersion }, onEvent, reject);
  });
  (await watching).abort();
  assert.deepEqual(seen, ["ADDED", "shop"]);
});

test("the kubeconfig is private, and goes with the server", async (t) => {
  const [cluster] = await started(t);
  const [config] = readYaml(cluster.kubeconfigText);
  assert.equal(readFileSync(cluster.kubeconfig, "utf8"), cluster.kubeconfigText);
  assert.equal(config.clusters[0].cluster.server, cluster.url);
  if (process.platform !== "win32") assert.equal(statSync(cluster.kubeconfig).mode & 0o777, 0o600);
  assert.ok(!(inspect(cluster) + JSON.stringify(cluster)).includes(config.users[0].user.token));
  cluster[Symbol.dispose]();
  assert.ok(!existsSync(dirname(cluster.kubeconfig)));
  await assert.rejects(new Client({ kubeconfig: config, retry: { count: 0 } }).version(), UnreachableError);
});

test("a server outlives its object, and not its process", () => {
  for (const end of ["", "process.exit()"]) {
    const code = `
      const { kubeconfig } = await k.serve();
      for (const _ of [1, 2]) await new Promise((resume) => setTimeout(resume, 10)).then(gc);
      await new k.Client({ kubeconfig }).version();
      console.log(kubeconfig); ${end}`;
    assert.ok(!existsSync(dirname(runProgram(code).trim())));
  }
});

test("a start that fails says why, and leaves nothing", async (t) => {
  const [before, folder] = [tmpdir(), temporaryFolder(t, tmpdir())];
  process.env.TMPDIR = folder;
  t.after(() => Object.assign(process.env, { TMPDIR: before }));
  const manifests = named("a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: No_Name}");
  await assert.rejects(serve({ manifests }), { name: "InvalidObjectError", file: "a.yaml", line: 3 });
  await assert.rejects(serve({ ready: true }), /ArgumentError: `ready` is not an option/);
  await assert.rejects(serve({ readyAtOnce: 1 }), /ArgumentError: `readyAtOnce` must be/);
  assert.deepEqual(readdirSync(folder), []);
});

test("without the addon, it says what it needs", () => {
  const printed = runProgram("await k.serve().catch((it) => console.log(it.code, it.message))", "wasm");
  assert.match(printed, /^unsupported `serve` needs Node and the addon/);
});
