import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http2";
import { test } from "node:test";
import { inspect } from "node:util";
import { parseCases } from "./conformance.js";
import { composition, XR } from "./render.js";
import { caseFiles } from "./repository.js";

const MINE = composition(["mine"]);
const PASSWORD = "hunter2-hunter2";

export function renderTests(k, engine) {
  const withMine = (mine, options) => k.render(XR, MINE, { callbacks: { mine }, ...options });

  test("the render job gives the recorded answer of the operation", async () => {
    const { answer } = parseCases(caseFiles()).find(
      (it) => it.name === "the example, with observed resources",
    );
    const file = (name) => k.fromPath(`examples/composition/${name}.yaml`);
    assert.deepEqual(await k.render(file("xr"), file("composition"), { observed: file("observed") }), answer);
  });

  test("a function's exception is the cause, masked if its chain has a credential", async () => {
    const metadata = { name: "login", namespace: "default" };
    const credentials = { apiVersion: "v1", kind: "Secret", metadata, data: { password: btoa(PASSWORD) } };
    const both = composition(["mine", "bad"], {
      credentials: [{ name: "a", source: "Secret", secretRef: metadata }],
    });
    const bad = (request) =>
      Promise.reject(new RangeError(atob(request.credentials.a.credentialData.data.password)));
    const options = { callbacks: { mine: k.respondTo, bad }, credentials, trace: true };
    const error = await k.render(XR, both, options).catch((thrown) => thrown);
    assert.ok(error instanceof k.RenderError);
    assert.match(error.message, /`bad` raised RangeError/);
    assert.deepEqual([error.cause.original.message, error.trace[0].step], [PASSWORD, "mine"]);
    assert.match(error.cause.stack, /^MaskedError: RangeError: \*{7}\n.*render-tests/);
    assert.doesNotMatch(inspect([error, error.cause], { depth: null }), /hunter2/);
    for (const earlier of ["harmless", PASSWORD]) {
      const thrown = new Error("no room", { cause: new Error(earlier) });
      options.callbacks.bad = () => Promise.reject(thrown);
      const { cause, message } = await k.render(XR, both, options).catch((failure) => failure);
      assert.equal(cause === thrown, earlier === "harmless");
      assert.doesNotMatch(inspect([message, cause], { depth: null }), /hunter2/);
    }
  });

  test("a render is compared with the expected documents", async () => {
    const { text } = await withMine(k.respondTo);
    assert.equal((await withMine(k.respondTo, { expect: text })).differences, null);
    const { ok, differences } = await withMine(k.respondTo, { expect: text, includeFullXr: true });
    assert.equal(ok, false);
    assert.match(differences, /^\+ +size: 3$/m);
  });

  test("faulty responses are explained", async () => {
    for (const [response, message] of [
      [undefined, /must give a response/],
      [{ desird: {} }, /faulty response.*desird/],
      [{ context: { a: new Map() } }, /`context.a` is of type `Map`/],
    ]) {
      await assert.rejects(
        withMine(() => response),
        { name: "RenderError", message },
      );
    }
  });

  test("a timeout and a signal end a render, and tell the function", async () => {
    const [controller, signals] = [new AbortController(), []];
    const hang = (_, { signal }) => new Promise(() => signals.push(signal));
    await assert.rejects(withMine(hang, { timeout: 0.05 }), { name: "TimeoutError", trace: [] });
    const pending = withMine(
      (...given) => Promise.all([hang(...given), setTimeout(() => controller.abort())]),
      { signal: controller.signal },
    );
    await assert.rejects(pending, { name: "AbortError" });
    assert.deepEqual(
      signals.map(({ aborted }) => aborted),
      [true, true],
    );
  });

  test("wrong options of a render are refused", async () => {
    for (const [options, message] of [
      [{ profil: "classic" }, /profil` is unknown/],
      [{ functions: { mine: k.respondTo } }, /as `callbacks`/],
      [{ callbacks: { mine: "text" } }, /a function under each name/],
      [{ target: { kind: "App", name: "shop" } }, /needs a `client`/],
      [{ client: k.Client.inMemory(), schemas: [] }, /pass `schemas` to the client/],
    ]) {
      await assert.rejects(k.render(XR, MINE, options), { name: "ArgumentError", message });
    }
  });

  test("only the addon calls a function over gRPC", async (t) => {
    // A gRPC frame of a response with one warning.
    const frame = Buffer.from("\0\0\0\0\x08\x1a\x06\x08\x02\x12\x02hi", "latin1");
    const server = createServer((request, response) => {
      request.resume().on("end", () => {
        response.writeHead(200, { "content-type": "application/grpc" });
        response.addTrailers({ "grpc-status": "0" });
        response.end(frame);
      });
    });
    server.on("session", (session) => t.after(() => session.destroy()));
    t.after(() => server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const pending = k.render(XR, MINE, { addresses: { mine: `127.0.0.1:${server.address().port}` } });
    if (engine === "addon") assert.match((await pending).warnings[0].message, /hi$/);
    else await assert.rejects(pending, { code: "unsupported" });
  });
}
