// The views tell all that the library has found, in the page's own terms.
import assert from "node:assert/strict";
import { test } from "node:test";
import { configMap, example, lamp, secret, suite } from "./support.js";

/** A flag of the command, or an option of the libraries. */
const FOREIGN = /--[a-z]|librar|gRPC|pip install|\w\[0\] is wrong|options\.|max_[a-z]/;

suite("the reports", (open) => {
  test("Redact shows the loader's warnings, and every repeat", async (t) => {
    const user = await open(t, "redact");
    const first = configMap("first", "{a: x, a: x, url: db/hunter22, text: was hunter22}");
    const objects = [secret("hunter22"), first, configMap("second", "{other: hunter22}")];
    await user.view.getByLabel("Also mask").fill("data.one data.two");
    assert.match(await user.paste("Manifests", objects.join("---\n")), /^4 fields masked .* 3 warnings/);
    const warnings = (await user.rows("Warnings")).join("\n");
    assert.match(warnings, /line 9 .*duplicate-key\n.*data\.one.*\n.*data\.two/);
    assert.equal(await user.view.locator(".cm-lintRange-warning").count(), 1);
    const repeats = (await user.rows("Masked fields")).filter((row) => row.includes("repeats"));
    const places = repeats.map((row) => row.split(":")[0]).sort();
    const expected = ["other ConfigMap second", "text ConfigMap first", "url ConfigMap first"];
    assert.deepEqual(
      places,
      expected.map((place) => `data.${place}`),
    );
  });

  test("Diff shows additions on request, and says when it cannot", async (t) => {
    const user = await open(t, "diff");
    const writer = (manager, key) => ({
      manager,
      operation: "Update",
      fieldsType: "FieldsV1",
      fieldsV1: { "f:data": { [`f:${key}`]: {} } },
    });
    const metadata = { name: "app", managedFields: [writer("helm", "a"), writer("kubectl-edit", "b")] };
    const live = { apiVersion: "v1", kind: "ConfigMap", metadata, data: { a: "one", b: "two" } };
    await user.paste("Desired", configMap("app", "{a: one}"));
    assert.equal(await user.paste("Live", JSON.stringify(live)), "No drift in 1 object.");
    await user.view.getByLabel("Show additions").check();
    assert.equal(await user.status(), "1 changed · 0 missing · 0 unchanged");
    await user.sees("added by kubectl-edit", user.view.getByRole("row", { name: "data.b" }));
    assert.match(await user.paste("Live", configMap("app", "{a: one, b: two}")), /only .* managedFields/);
  });

  test("Diff shows the loader's warnings of both sides, once each", async (t) => {
    const user = await open(t, "diff");
    for (const side of ["Desired", "Live"]) await user.paste(side, configMap("app", "{a: x, a: y}"));
    const sides = (await user.rows("Differences")).map(
      (row) => row.match(/(\w+) · line 4 .*duplicate-key/)[1],
    );
    assert.deepEqual(sides, ["Desired", "Live"]);
  });

  test("Diff shows each place where a long value differs", async (t) => {
    const user = await open(t, "diff");
    const filler = "lorem ipsum ".repeat(400);
    const long = (colour, size) => configMap("app", `{a: ${filler}${colour} ${filler}${size} ${filler}end}`);
    await user.paste("Desired", long("red", "big"));
    await user.paste("Live", long("pink", "small"));
    const row = user.view.getByRole("row", { name: "data.a" });
    assert.deepEqual(await row.locator("mark").allInnerTexts(), ["red", "big", "pink", "small"]);
    assert.ok((await row.innerText()).length < 1000);
  });

  test("Merge says which objects each patch reached", async (t) => {
    const user = await open(t, "merge");
    const base = [configMap("a", "{k: old}"), configMap("b", "{k: new, k: new}"), secret("hunter22")];
    await user.paste("Base", base.join("---\n"));
    await user.view.getByLabel("All objects that fit").check();
    const patches = "kind: ConfigMap\ndata: {k: new}\n---\nmetadata: {name: a, labels: {team: shop}}";
    assert.match(await user.paste("Patch", patches), /^2 of 3 objects patched/);
    assert.deepEqual(await user.rows("Objects"), [
      "changed ConfigMap a patches 1 and 2",
      "no change ConfigMap b patch 1",
      "not reached Secret login",
    ]);
    assert.doesNotMatch(await user.text("Result"), /workbench/);
    await user.sees("duplicate-key", user.pane("Warnings"));

    await user.view.getByLabel("Patch type").selectOption("JSON Patch");
    const everywhere = '[{"op": "add", "path": "/metadata/labels", "value": {"team": "shop"}}]';
    assert.match(await user.paste("Patch", everywhere), /^3 of 3 objects patched/);
  });

  test("an error in a typed path names its field", async (t) => {
    const user = await open(t, "redact");
    const fields = { "Also mask": "Redact", "Leave visible": "Redact", Ignore: "Diff" };
    for (const [label, view] of Object.entries(fields)) {
      await user.choose(view);
      await user.view.getByLabel(label).fill("data.a spec[");
      assert.ok((await user.status()).startsWith(`${label}: spec[ is not a path`), await user.status());
      assert.doesNotMatch(await user.view.innerText(), FOREIGN);
      await user.view.getByLabel(label).fill("");
    }
  });

  test("advice names only what the page has", async (t) => {
    const user = await open(t, "render");
    const advises = async (input, text, advice) => {
      await user.paste(input, text);
      assert.match(await user.view.innerText(), advice);
      assert.doesNotMatch(await user.view.innerText(), FOREIGN);
    };
    const composition = await example("composition/composition.yaml");
    await user.choose("Findings");
    for (const name of ["function-kcl", "function-python", "function-pythonic", "function-mine"]) {
      const steps = composition.replace("function-auto-ready", name);
      await advises("Composition", steps, /is not built in\s+this page runs only/);
    }
    await advises(
      "Composition",
      composition
        .replace("kind: ConfigMap", "kind: Lamp")
        .replaceAll("apiVersion: v1", "apiVersion: example.com/v1"),
      /Add CRDs…/,
    );

    await user.choose("Merge");
    await advises("Patch", "metadata: {labels: {team: shop}}", /tick “All objects that fit”/);
    await user.paste("Base", lamp("{bulbs: [a]}"));
    await advises("Patch", "spec: {bulbs: [b]}", /Add CRDs….*JSON merge patch”/);
    await user.choose("Validate");
    await advises("Manifests", lamp("{}"), /Add CRDs…/);
    await advises("Manifests", `a: ${"[".repeat(200)}${"]".repeat(200)}`, /limit of 100 levels/);
  });
});
