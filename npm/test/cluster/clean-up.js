import assert from "node:assert/strict";
import * as k from "kmanifest";
import { ConfigMap } from "kmanifest/kinds";
import { settings, snapshot } from "./objects.js";

const BEFORE = { standing: { a: "1" } };
const change = (name) => ({ target: { kind: "cm", name }, patch: { data: { a: null, b: "2" } } });

/** A client, and a signal that aborts when that logs a matching line. */
function abortingAt(client, pattern) {
  const controller = new AbortController();
  const log = (line) => pattern.test(line) && controller.abort();
  return [client.withOptions({ logger: { debug: log, info: log } }), { signal: controller.signal }];
}

export function cleanUpTests(it, withEverything) {
  const leavesNothing = (name, body) =>
    it(`the cluster is as it was after ${name}`, async (given) => {
      await given.client.create(settings("standing"));
      await body(given);
      assert.deepEqual(await snapshot(given.client), BEFORE);
    });

  leavesNothing("an exception, with a logger that throws", async ({ client }) => {
    const logger = { debug: assert.fail, info: async () => assert.fail() };
    const body = async () => {
      const standing = { a: "edited", b: "new" };
      assert.deepEqual(await snapshot(client), { "copy-1": {}, "copy-2": {}, one: {}, standing });
      throw new RangeError("the body's own");
    };
    await assert.rejects(withEverything(client.withOptions({ logger }), body), RangeError);
  });

  leavesNothing("a wait that fails", async ({ client }) => {
    const handle = new ConfigMap(client, { name: "a", wait: { phase: "Running", timeout: 0 } });
    await assert.rejects(handle.deploy(), k.TimeoutError);
  });

  leavesNothing("an abort in a creation, a wait, a group or an edit", async ({ client }) => {
    const attempts = [
      [/POST|sending/, (client) => new ConfigMap(client, { name: "a" })],
      [/waiting/, (client) => new ConfigMap(client, { name: "a", wait: { phase: "Running" } })],
      [/a-2/, (client) => k.ResourceGroup.copies("a", 3, (name) => new ConfigMap(client, { name }))],
      [/GET .*standing/, (client) => new k.TemporaryEdit(client, [change("standing")])],
    ];
    for (const [pattern, make] of attempts) {
      const [aborting, options] = abortingAt(client, pattern);
      const thing = make(aborting);
      await assert.rejects(thing.deploy?.(options) ?? thing.update(options), { name: "AbortError" });
    }
  });

  leavesNothing("a failure half-way through a group or an edit", async ({ client, namespace }) => {
    const make = (namespace) => new ConfigMap(client, { name: "a", namespace });
    await assert.rejects(
      k.ResourceGroup.perNamespace([namespace, "absent"], make).deploy(),
      k.MissingNamespaceError,
    );
    await assert.rejects(
      new k.TemporaryEdit(client, [change("standing"), change("absent")]).update(),
      k.NotFoundError,
    );
  });

  leavesNothing("a group in which one clean-up fails", async ({ client, lines }) => {
    const order = [];
    class Failing extends ConfigMap {
      async cleanUp() {
        await super.cleanUp();
        if (order.push(this.name) === 1) throw new RangeError();
      }
    }
    const group = await k.ResourceGroup.copies("a", 3, (name) => new Failing(client, { name })).deploy();
    await assert.rejects(group.cleanUp(), RangeError);
    assert.deepEqual(order, ["a-3", "a-2", "a-1"]);
    assert.ok(lines.some((line) => line.endsWith("a-3 was not cleaned up: RangeError")));
  });

  leavesNothing("two deploys at once, of which the loser takes nothing back", async ({ client }) => {
    const handle = new ConfigMap(client, { name: "a" });
    const [, { reason }] = await Promise.allSettled([handle.deploy(), handle.deploy()]);
    assert.ok(reason instanceof k.AlreadyExistsError && (await handle.exists()));
    await handle.cleanUp();
  });

  leavesNothing("a replacing edit, and an edit with a backup", async ({ client }) => {
    const target = new ConfigMap(client, { name: "standing" });
    const replacing = [{ target, patch: settings("standing", { b: "2" }) }];
    const edit = await new k.TemporaryEdit(client, replacing, { action: "replace" }).update();
    assert.deepEqual(await snapshot(client), { standing: { b: "2" } });
    await edit.restore();
    assert.deepEqual(await snapshot(client), BEFORE);
    await target.update({ data: { a: "other" } });
    const backup = { data: { a: "1", b: null } };
    await (await new k.TemporaryEdit(client, [{ ...change("standing"), backup }]).update()).restore();
  });

  leavesNothing("a failed clean-up, which keeps the body's exception", async ({ client, lines }) => {
    let stuck;
    const body = async (handle) => {
      stuck = handle;
      await handle.update({ metadata: { finalizers: ["example.com/hold"] } });
      throw new RangeError();
    };
    const { error, suppressed } = await withEverything(client, body).catch((error) => error);
    assert.deepEqual([error.name, suppressed.name], ["TimeoutError", "RangeError"]);
    assert.ok(lines.some((line) => line.includes("was not cleaned up")));
    await stuck.update({ metadata: { finalizers: null } });
    await stuck.cleanUp();
  });
}
