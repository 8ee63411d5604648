import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { expected, parseCases, stringifyResults } from "./support/conformance.js";
import { caseFiles, importTool, project } from "./support/repository.js";

const executablePath = process.env.KMANIFEST_CHROMIUM;
const POLICY = readFileSync("docs/javascript.md", "utf8").match(/^Content-Security-Policy: (.*)$/m)[1];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const BLANK = "<!doctype html><title>blank</title>";
const LIBRARY = "/node_modules/kmanifest/npm/dist/index.js";

/** Serves the project under the documented policy, with a page for unknown paths as application servers do. */
async function respond(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  response.setHeader("Content-Security-Policy", searchParams.get("policy") ?? POLICY);
  if (pathname === "/cases") return response.end(JSON.stringify(caseFiles()));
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

  test("the policy needs its wasm keyword", async () => {
    const policy = encodeURIComponent(POLICY.replace("'wasm-unsafe-eval'", ""));
    const script = async (url) => (await import(url)).init().catch(String);
    assert.match(
      await evaluate(`/blank?policy=${policy}`, script, LIBRARY),
      /^InitError: .*Content Security/i,
    );
  });
});
