// Completion, hover and fixes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { configMap, lamp, lampCrd, suite } from "./support.js";

const DEPLOYMENT = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n";

const option = (user, name) => user.view.locator(".cm-tooltip").getByRole("option", { name });

/** Types, and chooses from the menu. It takes no choice just after it has opened. */
async function complete(user, typed, name) {
  await user.page.keyboard.type(typed);
  await option(user, name).click({ delay: 100 });
}

suite("editing", (open) => {
  test("kinds, fields and values are completed in a half-typed stream", async (t) => {
    const user = await open(t, "validate");
    const before = `${configMap("other", '{a: "😀"}')}---\napiVersion: apps/v1\n`;
    await user.paste("Manifests", before);
    await complete(user, "kind: Deplo", /^Deployment/);
    await user.page.keyboard.insertText("\nspec:\n  strategy:\n    ");
    await complete(user, "ty", /^type/);
    await option(user, /^Recreate/).click();
    const after = "kind: Deployment\nspec:\n  strategy:\n    type: Recreate";
    assert.equal(await user.text("Manifests"), before + after);
  });

  test("the keyboard opens the menu and chooses, and Enter after a whole value breaks the line", async (t) => {
    const user = await open(t, "merge");
    const { keyboard } = user.page;
    await user.paste("Patch", `${DEPLOYMENT}  minRea`);
    await keyboard.press("Control+Space");
    await option(user, /^minReadySeconds/).waitFor();
    await user.page.waitForTimeout(200);
    await keyboard.press("Enter");
    await keyboard.insertText("5\n  paused: ");
    await keyboard.type("tru");
    await option(user, /^true/).waitFor();
    await keyboard.type("e");
    await option(user, /^true/).waitFor({ state: "detached" });
    await keyboard.press("Enter");
    await keyboard.type("progressDeadlineSeconds: 60");
    await user.page.waitForTimeout(1000);
    await keyboard.press("Enter");
    const fields = ["minReadySeconds: 5", "paused: true", "progressDeadlineSeconds: 60", ""];
    assert.equal(await user.text("Patch"), `${DEPLOYMENT}  ${fields.join("\n  ")}`);
  });

  test("hover tells of a built-in field, also by the keyboard", async (t) => {
    const user = await open(t, "diff");
    const card = user.view.getByRole("tooltip");
    await user.paste("Desired", `${DEPLOYMENT}  strategy:\n    type: Recreate\n  replicas: 2`);
    await user.editor("Desired").getByText("type", { exact: true }).hover();
    assert.match(
      await card.innerText(),
      /spec\.strategy\.type.*string.*Default\s+"RollingUpdate".*Recreate.*Since/s,
    );
    await user.page.mouse.move(0, 0);
    await card.waitFor({ state: "detached" });
    await user.page.keyboard.press("Home");
    await user.page.keyboard.press("F1");
    assert.match(await card.innerText(), /spec\.replicas.*Default\s+1/s);
    await user.page.keyboard.press("Escape");
    await card.waitFor({ state: "detached" });
  });

  test("CRDs and XRDs give completion and hover, and their descriptions stay text", async (t) => {
    const user = await open(t, "validate");
    await user.addCrd(lampCrd());
    await user.paste("Manifests", `${lamp("")}  `);
    await user.page.keyboard.type("wat");
    await user.sees("Power, in <b>watts</b>.", user.view.locator(".cm-completionInfo"));
    assert.equal(await user.page.locator("b").count(), 0);
    await complete(user, "", /^watts/);
    await user.page.keyboard.type("7");
    await user.editor("Manifests").getByText("watts").hover();
    assert.match(await user.view.getByRole("tooltip").innerText(), /40.*60.*Power, in <b>watts<\/b>/s);
    assert.equal(await user.page.locator("b").count(), 0);

    await user.choose("Render");
    await user.editor("XR").press("ControlOrMeta+End");
    await complete(user, "  repl", /^replicas/);
    assert.match(await user.text("XR"), /\n {2}replicas: $/);
  });

  test("a fix is one click, in the list or at the underline, and can be undone", async (t) => {
    const user = await open(t, "validate");
    const original = await user.text("Manifests");
    await user.button(/^Fix:.*readinessProbe/).click();
    assert.match(await user.status(), / 2 errors/);
    await user.page.keyboard.press("ControlOrMeta+z");
    assert.match(await user.status(), / 3 errors/);
    assert.equal(await user.text("Manifests"), original);

    await user.view.locator(".cm-lintRange-error", { hasText: "readynessProbe" }).hover();
    await user.view.locator(".cm-tooltip").getByRole("button").click();
    assert.equal(await user.text("Manifests"), original.replace("readyness", "readiness"));
  });

  test("the safe fixes are made together, and change nothing else", async (t) => {
    const user = await open(t, "validate");
    const text = (b, field, c) =>
      `# kept\n${configMap("app", `{a: "😀", b: ${b}, c: ${c}}`)}${field}: true\n`;
    await user.paste("Manifests", text("12", "immutible", "true"));
    await user.button("Fix 3 findings").click();
    assert.match(await user.status(), /^1 of 1 object valid/);
    assert.equal(await user.text("Manifests"), text('"12"', "immutable", '"true"'));
  });

  test("a doubtful fix says so, and is not among those that are made together", async (t) => {
    const user = await open(t, "validate");
    await user.paste("Manifests", `${configMap("app", "{}")}imutable: [true]\n`);
    assert.equal(await user.button(/^Fix \d/).count(), 0);
    await user.button(/^Fix:.*immutable.*check the result/).click();
    assert.match(await user.text("Manifests"), /^immutable: \[true]$/m);
  });

  test("a fix follows its text when it is clicked before the next check", async (t) => {
    const user = await open(t, "validate");
    await user.paste("Manifests", configMap("app", "{a: 1, b: 2}"));
    await user.button(/^Fix:/).evaluateAll(([first, second]) => {
      for (const fix of [first, first, second]) fix.click();
    });
    assert.equal(await user.text("Manifests"), configMap("app", '{a: "1", b: "2"}'));
  });
});
