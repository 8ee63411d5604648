// Serves the production build from a subfolder of a plain file server, and drives it as a person would.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, before, describe } from "node:test";
import { chromium } from "playwright-core";

const executablePath = process.env.KMANIFEST_CHROMIUM;
const FOLDER = "/tools/workbench/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const PATIENCE_MS = 120_000;

export function configMap(name, data) {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: ${data}\n`;
}

export function secret(password) {
  return `apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: ${password}}\n`;
}

export function lamp(spec) {
  return `apiVersion: example.com/v1\nkind: Lamp\nmetadata: {name: desk}\nspec: ${spec}\n`;
}

/** A CRD for `lamp`. `more` goes into the schema of its spec. */
export function lampCrd(more = {}) {
  const text = { type: "string" };
  const properties = {
    watts: { type: "integer", maximum: 60, default: 40, description: "Power, in <b>watts</b>." },
    shade: { ...text, enum: ["paper", "silk"] },
    bulbs: {
      type: "array",
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["name"],
      items: { type: "object", required: ["name"], properties: { name: text, colour: text } },
    },
  };
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties, ...more } } };
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }];
  return JSON.stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "lamps.example.com" },
    spec: { group: "example.com", scope: "Namespaced", names: { kind: "Lamp", plural: "lamps" }, versions },
  });
}

export function example(path) {
  return readFile(new URL(`../../../examples/${path}`, import.meta.url), "utf8");
}

/** A suite whose tests share a browser. `define` gets a function that opens a view in a fresh profile. */
export function suite(name, define) {
  describe(name, { skip: !executablePath && "KMANIFEST_CHROMIUM is not set" }, () => {
    const served = [];
    const server = createServer(async ({ url }, response) => {
      served.push(url);
      const file = url.replace(FOLDER, "") || "index.html";
      const body = await readFile(new URL(`../dist/${file}`, import.meta.url)).catch(() => undefined);
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
    });
    let browser;

    before(async () => {
      await once(server.listen(0, "127.0.0.1"), "listening");
      browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    });

    after(async () => {
      await browser?.close();
      server.close();
    });

    define(async (test, view, { prepare, ...options } = {}) => {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await browser.newContext({ permissions, ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      const page = await context.newPage();
      const errors = [];
      context.on("weberror", (failure) => errors.push(failure.error()));
      test.after(async () => {
        await context.close();
        assert.deepEqual(errors, []);
      });
      await prepare?.(page);
      await page.goto(`http://127.0.0.1:${server.address().port}${FOLDER}#${view}`);
      const user = new User(page, served);
      await user.status();
      return user;
    });
  });
}

class User {
  constructor(page, served) {
    this.page = page;
    this.served = served;
    this.view = page.locator(".view:not([hidden])");
  }

  /** The status line, once the view has caught up with the last edit. */
  async status() {
    await this.view.locator('[aria-busy="false"]').waitFor();
    return this.view.getByRole("status").innerText();
  }

  /** Opens the page again, in the same profile. */
  async newTab() {
    const other = new User(await this.page.context().newPage(), this.served);
    await other.page.goto(this.page.url());
    await other.status();
    return other;
  }

  async reload() {
    await this.page.reload();
    return this.status();
  }

  /** Chooses files in the dialog that a button opens. */
  async pick(name, files) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name }).click();
    const file = ([name, text]) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(text) });
    await (await chooser).setFiles(Object.entries(files).map(file));
  }

  async addCrd(text) {
    await this.pick("Add CRDs", { "crd.yaml": text });
    await this.page.getByRole("button", { name: "Remove crd.yaml" }).waitFor();
    return this.status();
  }

  /** The text of each item in a pane's list, on one line. */
  async rows(name) {
    const rows = await this.pane(name).getByRole("listitem").allInnerTexts();
    return rows.map((row) => row.replace(/\s+/g, " "));
  }

  pane(name) {
    return this.view.locator(`.pane[aria-label="${name}"]`);
  }

  editor(name) {
    return this.view.getByRole("textbox", { name, exact: true });
  }

  button(name) {
    return this.view.getByRole("button", { name });
  }

  async choose(tab) {
    await this.page.getByRole("tab", { name: tab, exact: true }).click();
    return this.status();
  }

  async startPaste(name, text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor(name).press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /** Replaces an editor's text, and gives the status. */
  async paste(name, text) {
    await this.startPaste(name, text);
    return this.status();
  }

  /** An editor draws only the lines in sight, so its text is read through the clipboard. */
  async text(name) {
    await this.editor(name).press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return this.clipboard();
  }

  /** Presses a button that copies, and gives what it has copied. */
  async copy(name) {
    await this.page.evaluate(() => navigator.clipboard.writeText("stale"));
    await this.button(name).click();
    const deadline = Date.now() + PATIENCE_MS;
    while ((await this.clipboard()) === "stale") assert.ok(Date.now() < deadline, "nothing was copied");
    return this.clipboard();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** `files` has text, a `Buffer` or a number of zero bytes under each name. */
  async drop(target, files) {
    const plain = (content) => (Buffer.isBuffer(content) ? [...content] : content);
    const entries = Object.entries(files).map(([name, content]) => [name, plain(content)]);
    const dataTransfer = await this.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, content] of entries) {
        transfer.items.add(new File([typeof content === "string" ? content : new Uint8Array(content)], name));
      }
      return transfer;
    }, entries);
    await target.dispatchEvent("drop", { dataTransfer });
  }

  /** Waits for text that an edit's answer or a file brings. */
  sees(text, within = this.view) {
    return within.getByText(text).first().waitFor();
  }
}
