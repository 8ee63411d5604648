import assert from "node:assert/strict";
import { test } from "node:test";
import { configMap, suite } from "./support.js";

const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/** Waits until the line with the cursor has `text` and is on the screen, with nothing over it. */
function seesCursorAt(user, text) {
  return user.page.waitForFunction((text) => {
    const line = document.querySelector(".cm-focused .cm-activeLine");
    if (!line?.textContent.includes(text)) return false;
    const { left, top, height } = line.getBoundingClientRect();
    return line.contains(document.elementFromPoint(Math.max(left, 60) + 10, top + height / 2));
  }, text);
}

suite("navigation", (open) => {
  test("on a phone, a finding or a change brings its line into sight", async (t) => {
    const user = await open(t, "validate", PHONE);
    const objects = Array.from({ length: 40 }, (_, index) => configMap(`n${index}`, `{key${index}: 1}`));
    await user.paste("Manifests", objects.join("---\n"));
    for (const index of [20, 0, 39]) {
      await user.button(`data.key${index} `).tap();
      await seesCursorAt(user, `key${index}:`);
    }
    await user.button(/ConfigMap n7$/).tap();
    await seesCursorAt(user, "apiVersion");
    await user.choose("Diff");
    await user.button("spec.replicas").tap();
    await seesCursorAt(user, "replicas: 2");
  });

  test("Back and Forward go through the views, which keep their text", async (t) => {
    const user = await open(t, "nothing");
    const isShown = (name) => user.page.getByRole("tab", { name, selected: true }).waitFor();
    await user.paste("Manifests", configMap("kept", "{}"));
    for (const view of ["Diff", "Diff", "Merge"]) await user.choose(view);
    for (const view of ["Diff", "Validate"]) {
      await user.page.goBack();
      await isShown(view);
    }
    assert.equal(await user.text("Manifests"), configMap("kept", "{}"));
    await user.page.goForward();
    await isShown("Diff");
    assert.match(await user.page.title(), /^Diff/);
    for (const _ of [1, 2]) await user.page.goBack();
    assert.equal(user.page.url(), "about:blank");
  });
});
