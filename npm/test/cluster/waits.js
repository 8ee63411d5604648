import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as k from "kmanifest";
import { settings } from "./objects.js";

const labelled = (name, a) => ({ ...settings(name, { a }), metadata: { name, labels: { app: "shop" } } });
const names = (objects) => objects.map(({ metadata }) => metadata.name).sort();
const labelSelector = { app: "shop" };

export function waitTests(it) {
  it("a wait on a selector needs enough objects, all in the state", async ({ client }) => {
    await client.apply([labelled("a", "1"), settings("other")]);
    const wanted = { labelSelector, path: ".data.a", value: "2" };
    await assert.rejects(client.waitMatching("cm", { ...wanted, timeout: 0 }), k.TimeoutError);
    const wait = client.waitMatching("cm", { ...wanted, atLeast: 2 });
    await client.apply([labelled("a", "2"), labelled("b", "2")]);
    assert.deepEqual(names(await wait), ["a", "b"]);
    const gone = client.waitMatching("cm", { labelSelector, until: "deleted" });
    await client.deleteAll([settings("a"), settings("b")]);
    assert.deepEqual(await gone, []);
  });

  it("a predicate sees each change of one object or of many", async ({ client }) => {
    const seen = [];
    const predicate = async ({ data }) => seen.push(data.a) && data.a === "2";
    const wait = client.wait("cm", "a", { predicate });
    await client.apply([labelled("a", "1"), labelled("b", "1")]);
    while (seen.length === 0) await sleep(10);
    await client.apply(labelled("a", "2"));
    assert.deepEqual([(await wait).data.a, seen], ["2", ["1", "2"]]);
    await assert.rejects(client.waitMatching("cm", { labelSelector, predicate, timeout: 0 }), k.TimeoutError);
    await client.apply(labelled("b", "2"));
    assert.deepEqual(names(await client.waitMatching("cm", { labelSelector, predicate })), ["a", "b"]);
  });

  it("a predicate's exception, an abort and a wrong call end the wait", async ({ client }) => {
    const predicate = ({ absent }) => absent.field;
    const handle = new k.Resource(client, { manifest: settings("a"), wait: { predicate } });
    await assert.rejects(handle.deploy(), TypeError);
    assert.equal(await handle.exists(), null);
    const signal = AbortSignal.timeout(50);
    await assert.rejects(client.wait("cm", "a", { predicate, signal }), DOMException);
    await assert.rejects(client.wait("cm", undefined, { predicate }), k.MissingNameError);
    await assert.rejects(client.wait("cm", "a", { predicate, phase: "Running" }), k.ArgumentError);
    await assert.rejects(client.wait("cm", "a", { predicate: "yes" }), k.ArgumentError);
  });
}
