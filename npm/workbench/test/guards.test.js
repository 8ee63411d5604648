// What the page promises whatever it is given: it sends nothing, keeps nothing, and stays responsive.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { configMap, lampCrd, secret, suite } from "./support.js";

function composition(template, steps = 1) {
  const input = { apiVersion: "gotemplating.fn.crossplane.io/v1beta1", kind: "GoTemplate", source: "Inline" };
  const pipeline = Array.from({ length: steps }, (_, index) => ({
    step: `step-${index}`,
    functionRef: { name: "function-go-templating" },
    input: { ...input, inline: { template } },
  }));
  const compositeTypeRef = { apiVersion: "platform.example.com/v1", kind: "WebApp" };
  const spec = { compositeTypeRef, mode: "Pipeline", pipeline };
  const type = { apiVersion: "apiextensions.crossplane.io/v1", kind: "Composition" };
  return JSON.stringify({ ...type, metadata: { name: "test" }, spec }, null, 1);
}

const loop = (outer) =>
  `{{ range until ${outer} }}{{ range until 1000 }}{{ $x := add 1 . }}{{ end }}{{ end }}`;
/** Each step keeps within the library's limits, and together they take many minutes. */
const ENDLESS = composition(loop(300), 3000);

suite("the guards", (open) => {
  test("no request leaves the page, not even for a new worker", async (t) => {
    const user = await open(t, "validate");
    const requests = [];
    user.page.context().on("request", (request) => requests.push(request.url()));
    const servedAtLoad = [...user.served];
    const inputs = { Validate: "Manifests", Redact: "Manifests", Diff: "Live", Merge: "Base", Render: "XR" };
    for (const [view, input] of Object.entries(inputs)) {
      await user.choose(view);
      await user.paste(input, secret("hunter22"));
      await user.button("Load example").click();
      await user.status();
    }
    await user.addCrd(lampCrd());
    await user.startPaste("Composition", ENDLESS);
    await user.sees(/^Working/);
    const restarted = user.page.waitForEvent("worker");
    await user.button("Load example").click();
    assert.match(await user.status(), /^4 resources composed/);
    assert.deepEqual(
      requests.filter((url) => !/^(blob|data):/.test(url)),
      [],
    );

    // The browser itself refuses, in the page and in the worker, even the page's own server.
    const attempt = (url) => fetch(url).then(({ status }) => status, String);
    for (const scope of [user.page, await restarted]) {
      assert.match(await scope.evaluate(attempt, user.page.url()), /^TypeError/);
    }
    assert.deepEqual(user.served, servedAtLoad);
  });

  test("text is kept only while that is asked for", async (t) => {
    const user = await open(t, "redact");
    const remember = user.page.getByLabel("Remember my text");
    const isKept = async () => {
      await user.page.reload();
      await user.status();
      return (await user.text("Manifests")).includes("hunter22");
    };
    const nothing = { cookies: [], origins: [] };
    await user.paste("Manifests", secret("hunter22"));
    assert.equal(await isKept(), false);
    assert.deepEqual(await user.page.context().storageState(), nothing);

    await remember.check();
    await user.paste("Manifests", secret("hunter22"));
    assert.equal(await isKept(), true);
    await remember.uncheck();
    assert.deepEqual(await user.page.context().storageState(), nothing);
    assert.equal(await user.page.evaluate(() => sessionStorage.length), 0);
    assert.equal(await isKept(), false);
  });

  test("broken YAML is explained in every view, and markup stays text", async (t) => {
    const user = await open(t, "validate");
    const markup = "<img src=x><b>bold</b>";
    const inputs = { Redact: "Manifests", Diff: "Desired", Merge: "Patch", Render: "Composition" };
    await user.paste("Manifests", "a: b\n  c: [");
    assert.match(await user.pane("Findings").innerText(), /line 2 · syntax/);
    await user.paste("Manifests", configMap(`"${markup}"`, `{"${markup}": 1}`));
    assert.ok((await user.pane("Findings").innerText()).includes(markup));
    for (const [view, input] of Object.entries(inputs)) {
      await user.choose(view);
      assert.match(await user.paste(input, "a: b\n  c: ["), new RegExp(`^${input}, line 2`));
    }
    const annotations = `{gotemplating.fn.crossplane.io/composition-resource-name: "${markup}"}`;
    await user.paste(
      "Composition",
      composition(`{apiVersion: v1, kind: Pod, metadata: {annotations: ${annotations}}}`),
    );
    assert.ok((await user.pane("Readiness").innerText()).includes(markup));
    await user.choose("Diff");
    await user.paste("Live", configMap("storefront", "{currency: EUR}"));
    await user.paste("Desired", configMap("storefront", `{currency: "${markup}"}`));
    assert.ok((await user.pane("Differences").innerText()).includes(markup));
    assert.equal(await user.page.locator("b, img[src=x]").count(), 0);
  });

  test("files read alike in any encoding, and unfit ones are refused", async (t) => {
    const user = await open(t, "merge");
    const windows = (name) => `\ufeff${configMap(name, "{a: é}").replaceAll("\n", "\r\n")}`;
    await user.drop(user.editor("Base"), {
      "a.yaml": Buffer.from(windows("a")),
      "b.yaml": Buffer.from(windows("b"), "utf16le"),
      "c.yaml": Buffer.from(windows("c"), "utf16le").swap16(),
    });
    await user.sees("é");
    const clean = ["a", "b", "c"].map((name) => configMap(name, "{a: é}")).join("---\n");
    assert.equal(await user.text("Base"), clean);

    await user.drop(user.pane("Base"), { "logo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]) });
    await user.sees("logo.png is not text");
    await user.drop(user.pane("Base"), { "dump.yaml": 25_000_000 });
    await user.sees("dump.yaml is 25 MB, and the limit is 20 MB");
    assert.equal(await user.text("Base"), clean);

    await user.choose("Validate");
    const json = (name) => JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
    const files = {
      "a.json": json("a"),
      "b.json": json("b"),
      "c.json": json("c"),
      "d.yaml": configMap("d", "{}"),
    };
    await user.drop(user.pane("Manifests"), files);
    await user.sees("4 of 4 objects valid");
  });

  test("a 5 MB paste is checked, and its findings are capped", async (t) => {
    const user = await open(t, "validate");
    const data = `{count: 1, text: ${"x".repeat(950)}}`;
    const text = Array.from({ length: 5000 }, (_, index) => configMap(`n${index}`, data)).join("---\n");
    assert.ok(text.length > 5e6);
    assert.match(await user.paste("Manifests", text), /^0 of 5,000 objects valid.* 5,000 errors/);
    await user.sees("Showing 200 of 5,000 findings.");
    assert.equal(await user.pane("Findings").getByRole("listitem").count(), 200);
  });

  test("a runaway template is stopped, and the page answers meanwhile", async (t) => {
    const user = await open(t, "render", { prepare: (page) => page.clock.install() });
    assert.match(await user.paste("Composition", composition(loop(100_000))), /5,?000,?000|steps/);

    const stopped = once(user.page.workers()[0], "close");
    await user.startPaste("Composition", ENDLESS);
    await user.sees(/^Working/);
    assert.match(await user.choose("Merge"), /^1 of 2 objects patched/);
    await user.page.getByRole("tab", { name: "Render" }).click();
    await user.page.clock.fastForward(30_000);
    assert.match(await user.status(), /^Stopped after 30 seconds/);
    await stopped;
    await user.button("Load example").click();
    assert.match(await user.status(), /^4 resources composed/);
  });
});
