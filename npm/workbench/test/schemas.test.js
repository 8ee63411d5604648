import assert from "node:assert/strict";
import { test } from "node:test";
import { lamp, lampCrd, suite } from "./support.js";

suite("the schemas", (open) => {
  test("a CRD serves every view, also one that was opened before", async (t) => {
    const user = await open(t, "diff");
    await user.paste("Live", lamp("{bulbs: [{name: b}, {name: a}]}"));
    assert.match(await user.paste("Desired", lamp("{bulbs: [{name: a}, {name: b}]}")), /^1 changed/);
    await user.choose("Merge");
    await user.paste("Base", lamp("{bulbs: [{name: a}, {name: b}]}"));
    assert.match(await user.paste("Patch", "spec: {bulbs: [{name: b, colour: red}]}"), /has no schema/);

    assert.match(await user.addCrd(lampCrd()), /^1 of 1 object patched/);
    assert.match(await user.text("Result"), /name: a.*colour: red/s);
    assert.equal(await user.choose("Diff"), "No drift in 1 object.");
    await user.sees("Fingerprints match");
    await user.choose("Validate");
    await user.paste("Manifests", lamp("{watts: 100}"));
    await user.sees("spec.watts", user.pane("Findings"));

    await user.choose("Render");
    const base = { apiVersion: "example.com/v1", kind: "Lamp", spec: { watts: 100 } };
    const compositeTypeRef = { apiVersion: "platform.example.com/v1", kind: "WebApp" };
    const input = { apiVersion: "pt.fn.crossplane.io/v1beta1", kind: "Resources" };
    const step = { step: "lamp", functionRef: { name: "function-patch-and-transform" } };
    const pipeline = [{ ...step, input: { ...input, resources: [{ name: "lamp", base }] } }];
    const type = { apiVersion: "apiextensions.crossplane.io/v1", kind: "Composition" };
    const spec = { compositeTypeRef, mode: "Pipeline", pipeline };
    await user.paste("Composition", JSON.stringify({ ...type, metadata: { name: "lamp" }, spec }));
    await user.choose("Findings");
    await user.sees("spec.watts", user.pane("Findings"));

    await user.page.getByRole("button", { name: "Remove crd.yaml" }).click();
    assert.match(await user.choose("Diff"), /^1 changed/);
  });

  test("a CRD joins the schemas whether it is opened or dropped", async (t) => {
    const user = await open(t, "validate");
    const files = { "lamp-crd.yaml": lampCrd() };
    const ways = [
      () => user.pick("Open files as Manifests", files),
      () => user.drop(user.editor("Manifests"), files),
    ];
    await user.paste("Manifests", lamp("{watts: 100}"));
    for (const give of ways) {
      assert.match(await user.status(), /1 not checked/);
      await give();
      await user.sees("lamp-crd.yaml joined the schemas");
      await user.sees("spec.watts", user.pane("Findings"));
      assert.equal(await user.text("Manifests"), lamp("{watts: 100}"));
      await user.page.getByRole("button", { name: "Remove lamp-crd.yaml" }).click();
    }

    await user.pick("Open files as Manifests", files);
    await user.button("Open here instead").click();
    assert.match(await user.status(), /^1 of 1 object valid/);
    assert.equal(await user.text("Manifests"), `${lampCrd()}\n`);
    assert.equal(await user.page.getByRole("button", { name: /^Remove/ }).count(), 0);
  });

  test("a file that is no usable CRD is refused, and stops no view", async (t) => {
    const user = await open(t, "diff");
    const before = await user.status();
    await user.drop(user.page.getByRole("region", { name: "Schemas" }), { "lamp.yaml": lamp("{}") });
    await user.sees("lamp.yaml does not load, or holds more than CRDs", user.page);
    await user.pick("Add CRDs", { "bad.yaml": JSON.stringify({ ...JSON.parse(lampCrd()), spec: {} }) });
    await user.sees("bad.yaml", user.page.getByRole("alert"));
    assert.equal(await user.page.getByRole("button", { name: /^Remove/ }).count(), 0);
    assert.equal(await user.status(), before);
  });
});
