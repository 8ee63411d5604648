import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as k from "kmanifest";
import { settings, snapshot } from "./objects.js";

export function clientTests(it) {
  it("objects are written, read and deleted", async ({ client, namespace }) => {
    assert.match(await client.version(), /^v1\./);
    assert.equal(await client.namespace(), namespace);
    assert.equal(await client.get("cm", "a"), null);
    await client.create(settings("a"));
    await client.replace(settings("a", { a: "2" }));
    await client.patch("cm", "a", { metadata: { labels: { app: "shop" } } });
    await client.patch("cm", "a", [{ op: "add", path: "/data/b", value: "3" }]);
    const { items } = await client.list("configmaps", { labelSelector: { app: "shop" } });
    assert.deepEqual(items[0].data, { a: "2", b: "3" });
    assert.equal((await client.readiness("cm", "a")).state, "ready");
    const raw = await client.raw("GET", `/api/v1/namespaces/${namespace}/configmaps/a`);
    assert.deepEqual([JSON.parse(raw.text), raw.headers["content-type"]], [items[0], "application/json"]);
    assert.deepEqual((await client.everything({ namespace, labelSelector: "app=shop" })).objects, items);
    assert.deepEqual([await client.delete("cm", "a"), await client.delete("cm", "a")], [true, false]);
  });

  it("a patch of one container keeps the others, and so can an edit", async ({ client }) => {
    const containers = (...images) => ({
      template: { spec: { containers: images.map((image) => ({ name: image[0], image })) } },
    });
    const manifest = { apiVersion: "v1", kind: "PodTemplate", ...containers("a:1", "b:1") };
    const target = await new k.Resource(client, { name: "web", manifest }).deploy();
    const images = async () => (await target.instance()).template.spec.containers.map(({ image }) => image);
    const changes = [{ target, patch: containers("a:2") }];
    const edit = await new k.TemporaryEdit(client, changes).update();
    await client.patch("podtemplate", "web", containers("b:2"));
    assert.deepEqual(await images(), ["a:2", "b:2"]);
    await edit.restore();
    assert.deepEqual(await images(), ["a:1", "b:2"]);
    await target.update(containers("b:3"));
    assert.deepEqual(await images(), ["a:1", "b:3"]);
    await target.update(containers("b:4"), { patchType: "merge" });
    assert.deepEqual(await images(), ["b:4"]);
    await target.cleanUp();
  });

  it("manifests are applied, compared, tracked and deleted", async ({ client, namespace }) => {
    const [manifests, changed] = [[settings("a"), settings("b")], settings("a", { a: "2" })];
    const [{ record, status }] = (await client.apply(manifests, { records: true, recordKey: "k" })).resources;
    assert.equal(status, "created");
    assert.equal((await client.waitAll(manifests)).ok, true);
    assert.equal((await client.diff(changed)).resources[0].status, "changed");
    assert.equal((await client.validate({ ...changed, date: {} })).ok, false);
    assert.equal((await client.refresh(record, manifests[0], { recordKey: "k" })).status, "inSync");
    assert.equal((await client.plan(record, changed, { recordKey: "k" })).action, "update");
    assert.deepEqual((await client.import(`v1//ConfigMap//b//${namespace}`)).manifest.data, { a: "1" });
    assert.equal((await client.deleteAll(manifests, { wait: true })).ok, true);
    assert.deepEqual(await snapshot(client), {});
  });

  it("an apply to the status changes nothing else", async ({ client }) => {
    const service = (port) => ({
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "a" },
      spec: { type: "LoadBalancer", ports: [{ port }] },
    });
    await client.apply(service(80));
    const status = { loadBalancer: { ingress: [{ hostname: "shop.example" }] } };
    const report = await client.apply({ ...service(81), status }, { subresource: "status" });
    assert.equal(report.resources[0].status, "configured");
    const live = await client.get("svc", "a");
    assert.deepEqual([live.spec.ports[0].port, live.status], [80, status]);
  });

  it("a wait of 35 days sleeps until another call ends it", async ({ client, lines }) => {
    await client.create(settings("a"));
    const warnings = [];
    process.on("warning", ({ name }) => warnings.push(name));
    const wait = client.wait("cm", "a", { path: "data.a", value: "2", timeout: 3e6 });
    while (!lines.some((line) => line.startsWith("waiting"))) await sleep(10);
    await client.patch("cm", "a", { data: { a: "2" } });
    assert.equal((await wait).data.a, "2");
    assert.ok(!warnings.includes("TimeoutOverflowWarning"));
  });

  it("calls run side by side, and an abort stops only its own", async ({ client }) => {
    const wait = client.wait("cm", "never", { until: "exists", signal: AbortSignal.timeout(50) });
    const aborted = assert.rejects(wait, (error) => error instanceof DOMException);
    await Promise.all([aborted, ...Array.from({ length: 10 }, (_, n) => client.create(settings(`c${n}`)))]);
    await assert.rejects(client.create(settings("x"), { signal: AbortSignal.abort() }), {
      name: "AbortError",
    });
    assert.equal(Object.keys(await snapshot(client)).length, 10);
  });

  it("Events are listed and followed", async ({ client, namespace }) => {
    const { uid } = (await client.create(settings("a"))).object.metadata;
    const involvedObject = { apiVersion: "v1", kind: "ConfigMap", name: "a", namespace, uid };
    await client.create({
      apiVersion: "v1",
      kind: "Event",
      metadata: { name: "e" },
      involvedObject,
      reason: "Seen",
    });
    const reasons = (await client.events("cm", "a")).map(({ reason }) => reason);
    for await (const { object } of client.watchEvents("cm", "a", { timeout: 10 })) {
      reasons.push(object.reason);
      break;
    }
    assert.deepEqual(reasons, ["Seen", "Seen"]);
  });

  it("failures have their own types", async ({ client }) => {
    const helpful = (type) => (error) =>
      error instanceof type && error instanceof k.ClusterError && !!error.help;
    await client.create(settings("a"));
    await assert.rejects(client.get("cm", ""), helpful(k.MissingNameError));
    await assert.rejects(client.get("gadget", "a"), helpful(k.UnknownKindError));
    const elsewhere = client.withOptions({ namespace: "absent" });
    await assert.rejects(elsewhere.create(settings("a")), helpful(k.MissingNamespaceError));
    await assert.rejects(client.get("cm", "b", { required: true }), k.NotFoundError);
    await assert.rejects(client.create(settings("a")), k.AlreadyExistsError);
    await assert.rejects(client.create(settings("Not A Name")), k.InvalidObjectError);
    await assert.rejects(
      client.patch("cm", "a", { metadata: { resourceVersion: "999999999" } }),
      k.ConflictError,
    );
    await assert.rejects(client.wait("cm", "a", { condition: "Ready", timeout: 0 }), k.TimeoutError);
    await assert.rejects(client.list("cm", { labels: "a" }), k.ArgumentError);
    await assert.rejects(client.list("cm", { labelSelector: { a: "b,c" } }), k.ArgumentError);
    await assert.rejects(client.version({ signal: {} }), k.ArgumentError);
    assert.throws(() => client.withOptions({ timeout: "soon" }), k.ArgumentError);
  });
}
