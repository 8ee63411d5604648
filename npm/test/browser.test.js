import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { noServer, realServer } from "./cluster/server.js";
import { expected, parseCases, stringifyResults } from "./support/conformance.js";
import { OWN_RENDER } from "./support/render.js";
import { caseFiles, importTool, project } from "./support/repository.js";

const executablePath = process.env.KMANIFEST_CHROMIUM;
const POLICY = readFileSync("docs/languages/javascript.md", "utf8").match(
  /^Content-Security-Policy: (.*)$/m,
)[1];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const BLANK = "<!doctype html><title>blank</title>";
const LIBRARY = "/node_modules/kmanifest/npm/dist/index.js";

/** Serves the project under the documented policy, with a page for unknown paths as application servers do. */
async function respond(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  response.setHeader("Content-Security-Policy", searchParams.get("policy") ?? POLICY);
  if (pathname === "/cases") return response.end(JSON.stringify(caseFiles()));
  if (pathname.startsWith("/cluster/")) return realServer().forward(request, response, "/cluster");
  if (pathname.startsWith("/moved/")) return response.writeHead(307, { location: "/cluster/version" }).end();
  const body = await readFile(join(project, pathname)).catch(() => undefined);
  response.setHeader("Content-Type", body ? TYPES[extname(pathname)] : TYPES[".html"]);
  response.end(body ?? BLANK);
}

describe("Chromium", { skip: !executablePath && "KMANIFEST_CHROMIUM is not set" }, () => {
  const server = createServer(respond);
  const answers = (options) => JSON.parse(stringifyResults(parseCases(caseFiles(), options).map(expected)));
  let browser;

  before(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { chromium } = (await importTool("playwright-core")).default;
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });

  after(async () => {
    await browser?.close();
    server.close();
  });

  async function evaluate(path, script, argument) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
    return page.evaluate(script, argument);
  }

  test("the cases pass in a plain module", async () => {
    assert.deepEqual(JSON.parse(await evaluate("/test/web/plain.html", () => globalThis.results)), answers());
  });

  test("the cases pass with lite in a worker", async () => {
    const results = await evaluate("/blank", () => {
      const worker = new Worker("/test/web/worker.js", { type: "module" });
      return new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = reject;
      });
    });
    assert.deepEqual(JSON.parse(results), answers({ isLite: true }));
  });

  test("the cases pass in a Vite build", async () => {
    const { build } = await importTool("vite");
    const root = join(project, "test/web");
    const options = { outDir: join(project, "bundle"), rollupOptions: { input: join(root, "bundled.html") } };
    await build({ root, base: "./", configFile: false, logLevel: "error", build: options });
    assert.deepEqual(JSON.parse(await evaluate("/bundle/bundled.html", () => globalThis.results)), answers());
  });

  test("a missing init and HTML in place of wasm are explained, and init can be tried again", async () => {
    const script = async (url) => {
      const { init, readYaml } = await import(url);
      const early = await (async () => readYaml("a"))().catch(String);
      const html = await init("/absent.wasm").catch(String);
      await init(fetch(url.replace("index.js", "wasm/kmanifest_bg.wasm")));
      return { early, html, read: readYaml("no") };
    };
    const { early, html, read } = await evaluate("/blank", script, LIBRARY);
    assert.match(early, /^InitError: .*`await init\(\)`/);
    assert.match(html, /^InitError: .*absent\.wasm` is an HTML page/);
    assert.deepEqual(read, [false]);
  });

  test("own functions render an XR of a cluster in memory", async () => {
    const script = async (url) => {
      const [library, { renderOwn }] = await Promise.all([import(url), import("/test/support/render.js")]);
      await library.init();
      return renderOwn(library, library.Client.inMemory());
    };
    assert.deepEqual(await evaluate("/blank", script, LIBRARY), OWN_RENDER);
  });

  test("a client lists, applies and watches through a proxy", { skip: noServer }, async () => {
    const { token, watches } = realServer();
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/blank`);
    const start = async ({ url, token, namespace }) => {
      const { Client, init } = await import(url);
      await init();
      const client = new Client({ server: "/cluster", token, namespace });
      const settings = (a) => ({
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: "web" },
        data: { a },
      });
      const manifests = [
        { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
        settings("1"),
      ];
      const applied = (await client.apply(manifests)).resources.map(({ status }) => status);
      const { items, resourceVersion } = await client.list("cm", { name: "web" });
      const controller = new AbortController();
      const watch = client.watch("cm", { name: "web", resourceVersion, signal: controller.signal });
      const [{ value }] = await Promise.all([watch.next(), client.apply(settings("2"))]);
      const moved = await new Client({ server: "/moved" }).version().catch(String);
      globalThis.finish = async () => {
        const pending = watch.next().catch(({ name }) => name);
        controller.abort();
        await client.delete("ns", namespace);
        return pending;
      };
      return { applied, listed: items[0].data.a, seen: [value.type, value.object.data.a], moved };
    };
    const { moved, ...results } = await page.evaluate(start, {
      url: LIBRARY,
      token,
      namespace: `web-${Date.now()}`,
    });
    assert.deepEqual(results, { applied: ["created", "created"], listed: "1", seen: ["MODIFIED", "2"] });
    assert.match(moved, /redirect, which is not followed/);
    assert.equal(watches.size, 1);
    const closed = once([...watches][0], "close");
    assert.equal(await page.evaluate(() => globalThis.finish()), "AbortError");
    await closed;
  });

  test("the policy needs its wasm keyword", async () => {
    const policy = encodeURIComponent(POLICY.replace("'wasm-unsafe-eval'", ""));
    const script = async (url) => (await import(url)).init().catch(String);
    assert.match(
      await evaluate(`/blank?policy=${policy}`, script, LIBRARY),
      /^InitError: .*Content Security/i,
    );
  });
});
