import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { inspect } from "node:util";
import * as k from "kmanifest";
import { SECRET } from "./objects.js";
import { listen } from "./server.js";

const VERSION = '{"gitVersion": "v1.34.0"}';
const bytes = (text) => new TextEncoder().encode(text);

export function transportTests() {
  test("a body is text, bytes, pieces or a stream", async () => {
    const pieces = [VERSION.slice(0, 5), bytes(VERSION.slice(5))];
    const later = async function* () {
      yield* pieces;
    };
    for (const body of [VERSION, bytes(VERSION), pieces, later(), new Response(VERSION).body]) {
      assert.equal(
        await new k.Client({ transport: { send: () => ({ status: 200, body }) } }).version(),
        "v1.34.0",
      );
    }
    for (const response of [undefined, { status: 200, body: 7 }, { status: 200, body: [7] }]) {
      await assert.rejects(new k.Client({ transport: () => response }).version(), /the transport/);
    }
  });

  test("an exception is retried and kept as the cause, and its text is not shown", async () => {
    const [cause, requests] = [new RangeError(SECRET), []];
    const transport = (request) => {
      requests.push(request);
      throw cause;
    };
    const client = new k.Client({ transport, retry: { count: 1, firstDelay: 0.001 } });
    const error = await client.raw("GET", "/version", { headers: { key: SECRET } }).catch((error) => error);
    assert.deepEqual([error.name, error.cause.original, requests.length], ["UnreachableError", cause, 2]);
    assert.match(error.message, /RangeError/);
    assert.ok(!inspect([error, error.cause, requests]).includes(SECRET));
    const expired = () => Promise.reject(new k.TransportError("credentials", "the ticket has expired"));
    await assert.rejects(new k.Client({ transport: expired }).version(), k.CredentialsError);
  });

  test("leaving a loop closes the body and aborts the request", async () => {
    const memory = k.Client.inMemory();
    const ended = [];
    function* log(signal) {
      try {
        for (;;) yield* ["a li", "ne\n"];
      } finally {
        ended.push(signal.aborted);
      }
    }
    const transport = async ({ method, path, headers, signal }) => {
      if (path.includes("/log")) return { status: 200, body: log(signal) };
      const { text, ...head } = await memory.raw(method, path, { headers });
      return { ...head, body: text };
    };
    const lines = [];
    for await (const line of new k.Client({ transport }).followLogs("web")) if (lines.push(line) === 2) break;
    assert.deepEqual([lines, ended], [["a line", "a line"], [true]]);
  });

  test("fetch sends the caller's headers, follows no redirect, and is aborted by close", async () => {
    const seen = [];
    const hanging = new EventTarget();
    const server = await listen((request, response) => {
      seen.push(`${request.url} ${request.headers["x-key"]}`);
      if (request.url !== "/hang") return response.writeHead(307, { location: "/other" }).end();
      hanging.dispatchEvent(Object.assign(new Event("request"), { response }));
    });
    const client = new k.Client({ server, headers: { "x-key": "a" } });
    await assert.rejects(client.version(), k.ClusterError);
    const pending = assert.rejects(client.raw("GET", "/hang"), /the client is closed/);
    const [{ response }] = await once(hanging, "request");
    response.socket.ref();
    client.close();
    await Promise.all([pending, once(response, "close")]);
    assert.deepEqual(seen, ["/version a", "/hang a"]);
    const isQuiet = (error) => error instanceof k.ArgumentError && !inspect(error).includes(SECRET);
    assert.throws(() => new k.Client({ server, fetch, token: `${SECRET}\nb` }), isQuiet);
    assert.throws(() => new k.Client({ server, fetch, insecureSkipTlsVerify: true }), k.ArgumentError);
  });

  test("a cluster in memory serves registered kinds, and can make workloads ready", async () => {
    const client = k.Client.inMemory({ readyAtOnce: true });
    await client.registerKind({ apiVersion: "example.com/v1", kind: "Widget", plural: "widgets" });
    class Widget extends k.Resource {
      static group = "example.com";
      static kind = "Widget";
    }
    const widget = await new Widget(client, { name: "a" }).deploy();
    assert.equal((await widget.replace()).apiVersion, "example.com/v1");
    const spec = { containers: [{ name: "web", image: "web" }] };
    const pod = await new k.Resource(client, {
      kind: "Pod",
      name: "a",
      manifest: { spec },
      wait: true,
    }).deploy();
    assert.equal(await pod.status(), "Running");
    await pod.update(
      { status: { conditions: [{ type: "A", status: "True", message: "b" }] } },
      { subresource: "status" },
    );
    assert.deepEqual(
      [await pod.conditionMessage("A"), await pod.conditionMessage("A", { status: "False" })],
      ["b", null],
    );
  });
}
