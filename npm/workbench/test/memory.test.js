import assert from "node:assert/strict";
import { test } from "node:test";
import { configMap, lampCrd, suite } from "./support.js";

const remember = (user) => user.page.getByLabel("Remember my text");
const withoutLocks = (page) => page.context().addInitScript(() => delete Navigator.prototype.locks);

suite("remembered text", (open) => {
  for (const [origin, prepare] of Object.entries({ secure: undefined, insecure: withoutLocks })) {
    test(`each tab keeps its own, where the origin is ${origin}`, async (t) => {
      const first = await open(t, "validate", { prepare });
      await first.paste("Manifests", configMap("first", "{}"));
      await first.addCrd(lampCrd());
      await remember(first).check();
      const second = await first.newTab();
      assert.equal(await second.text("Manifests"), configMap("first", "{}"));
      await second.page.getByRole("button", { name: "Remove crd.yaml" }).waitFor();
      await second.paste("Manifests", configMap("second", "{}"));

      for (const [name, user] of Object.entries({ second, first })) {
        await user.reload();
        assert.equal(await user.text("Manifests"), configMap(name, "{}"));
      }
      await remember(second).uncheck();
      await first.page.waitForFunction(() => !document.querySelector("footer input").checked);
      await first.paste("Manifests", configMap("later", "{}"));
      await first.reload();
      assert.deepEqual((await first.page.context().storageState()).origins, []);
    });
  }

  test("the texts of closed tabs come back, the latest first", async (t) => {
    const first = await open(t, "validate");
    await first.paste("Manifests", configMap("first", "{}"));
    await remember(first).check();
    const second = await first.newTab();
    await second.paste("Manifests", configMap("second", "{}"));
    await second.reload();
    const keeper = await first.newTab();
    await Promise.all([first.page.close(), second.page.close()]);
    while ((await keeper.page.evaluate(() => navigator.locks.query())).held.length > 0);
    for (const name of ["second", "first"]) {
      assert.equal(await (await keeper.newTab()).text("Manifests"), configMap(name, "{}"));
    }
  });

  test("a text that does not fit is named, before and after leaving, and the rest is kept", async (t) => {
    const user = await open(t, "merge");
    const dialogs = [];
    user.page.on("dialog", (dialog) => dialogs.push(dialog.type()) && dialog.accept());
    await remember(user).check();
    await user.paste("Patch", "data: {kept: here}");
    await user.paste("Base", configMap("large", `{}\n${`# ${"x".repeat(997)}\n`.repeat(6000)}`));
    await user.sees(/Too large .* Base in Merge\.$/, user.page.getByRole("alert"));

    await user.reload();
    assert.deepEqual(dialogs, ["beforeunload"]);
    await user.sees(/Not restored.* Base in Merge\.$/, user.page.getByRole("alert"));
    assert.equal(await user.text("Patch"), "data: {kept: here}");
    assert.match(await user.status(), /drop YAML into Base/);
  });

  test("what an earlier release stored is restored", async (t) => {
    const user = await open(t, "redact");
    const texts = JSON.stringify({ "redact.Manifests": configMap("old", "{}") });
    await user.page.evaluate((texts) => localStorage.setItem("kmanifest-workbench", texts), texts);
    await user.reload();
    assert.equal(await user.text("Manifests"), configMap("old", "{}"));
  });
});
