import assert from "node:assert/strict";
import { test } from "node:test";
import { configMap, example, secret, suite } from "./support.js";

suite("the views", (open) => {
  test("Validate underlines findings as one types", async (t) => {
    const user = await open(t, "validate");
    const underlined = () => user.view.locator(".cm-lintRange-error").allInnerTexts();
    assert.match(await user.status(), /^1 of 3 objects valid.* 3 errors/);
    assert.deepEqual(await underlined(), ["readynessProbe", "512MB", "NO"]);

    await user.button(/data\.country/).click();
    await user.page.keyboard.press("Shift+End");
    await user.page.keyboard.type("Norway");
    assert.match(await user.status(), /^2 of 3 objects valid.* 2 errors/);
    assert.equal((await underlined()).includes("NO"), false);

    await user.paste("Manifests", configMap("emoji", '{a: "😀😀", b: 12}'));
    assert.deepEqual(await underlined(), ["12"]);
  });

  test("Validate follows the Kubernetes version", async (t) => {
    const user = await open(t, "validate");
    const picker = user.page.getByLabel("Kubernetes version");
    const deviceClass = "apiVersion: resource.k8s.io/v1\nkind: DeviceClass\nmetadata: {name: gpu}\nspec: {}";
    assert.match(await user.paste("Manifests", deviceClass), /^1 of 1 object valid/);
    const oldest = (await picker.getByRole("option").allInnerTexts()).at(-1);
    await picker.selectOption(oldest);
    assert.match(await user.status(), new RegExp(`^0 of 1 object valid for Kubernetes ${oldest}`));
  });

  test("Redact gives a copy with no secret, and none for broken text", async (t) => {
    const user = await open(t, "redact");
    await user.view.getByLabel("Also mask").fill("data.webhook");
    assert.match(await user.status(), /^3 fields masked in 2 objects/);
    const copy = await user.copy("Copy Safe copy");
    assert.match(copy, /currency: EUR/);
    assert.doesNotMatch(copy, /example-only|ZXhhbXBs|c3RvcmVm|hooks\.example/);

    await user.startPaste("Manifests", `${secret("hunter22")}---\nkind: [`);
    assert.equal(await user.editor("Safe copy").isVisible(), false);
    assert.match(await user.status(), /^Manifests, line 6/);
    assert.equal(await user.editor("Safe copy").isVisible(), false);
    assert.equal(await user.button("Copy Safe copy").isDisabled(), true);

    const repeated = `${secret("hunter22")}---\n${configMap("app", "{url: db/hunter22}")}`;
    assert.match(await user.paste("Manifests", repeated), /^2 fields masked .* with 1 warning/);
    await user.sees("data.webhook matches nothing", user.pane("Warnings"));
    assert.match(await user.text("Safe copy"), /url: db\/\*{7}/);
    await user.sees("it repeats a masked value");
    await user.view.getByLabel("Also mask").fill("");
    await user.view.getByLabel("Leave visible").fill("data.shown_token");
    await user.paste("Manifests", configMap("app", "{DB_PASSWORD: hunter22, shown_token: abc}"));
    assert.match(await user.text("Safe copy"), /DB_PASSWORD: "\*{7}"\n *shown_token: abc/);
    await user.view.getByLabel("Hashes").check();
    await user.paste("Manifests", ["same", "same", "other"].map(secret).join("---\n"));
    const [first, second, third] = (await user.text("Safe copy")).match(/hmac-sha256:\w+/g);
    assert.deepEqual([first === second, first === third], [true, false]);
  });

  test("Diff shows changes and fingerprints, and secrets only on request", async (t) => {
    const user = await open(t, "diff");
    const cells = (title, row) =>
      user.view
        .getByRole("article", { name: title })
        .getByRole("row", { name: row })
        .locator("td")
        .allInnerTexts();
    const agree = async (title) => new Set(await cells(title, "Fingerprint")).size === 1;
    assert.equal(await user.status(), "2 changed · 0 missing · 1 unchanged");
    assert.deepEqual(await cells("Deployment", "spec.replicas"), ["2", "5"]);
    assert.deepEqual([await agree("Deployment"), await agree("Service")], [false, true]);

    assert.match(await user.copy("Copy as diff"), /^\+ +replicas: 2$/m);
    const shown = (await user.pane("Differences").innerText()) + (await user.clipboard());
    assert.doesNotMatch(shown, /example-(only|rotated)|ZXhhbXBs/);
    await user.view.getByLabel("Show secrets").check();
    await user.sees(/example-only|ZXhhbXBs/, user.pane("Differences"));

    const unkeyed = await cells("Service", "Fingerprint");
    assert.match((await cells("Secret", "No fingerprints")).join(), /^Enter a key/);
    await user.view.getByLabel("Fingerprint key").fill("pepper");
    await user.view.getByLabel("Ignore").fill("spec.replicas, spec.template.spec.containers[name=app].image");
    assert.equal(await user.status(), "1 changed · 0 missing · 2 unchanged");
    assert.equal(await agree("Deployment"), true);
    assert.notDeepEqual(await cells("Service", "Fingerprint"), unkeyed);
    assert.match((await cells("Secret", "Fingerprints differ")).join(), /^v1:\w+,v1:/);
    await user.drop(user.pane("Live"), { "live.yaml": await example("shop/config.yaml") });
    await user.sees("0 changed · 2 missing · 1 unchanged");
  });

  test("Merge shows the result and the instructions", async (t) => {
    const user = await open(t, "merge");
    const result = await user.text("Result");
    assert.match(result, /replicas: 6.*DATABASE_PASSWORD/s);
    assert.doesNotMatch(result, /CHECKOUT_ENABLED/);
    assert.match(
      await user.text("Instructions"),
      /^# delete spec.*env\[name=CHECKOUT_ENABLED].*action: delete/s,
    );

    await user.drop(user.pane("Base"), { "base.yaml": configMap("dropped", "{a: x}") });
    await user.sees("dropped", user.pane("Base"));
    await user.view.getByLabel("Patch type").selectOption("JSON Patch");
    await user.paste("Patch", '[{"op": "move", "from": "/data/a", "path": "/data/b"}]');
    assert.match(await user.text("Result"), /data:\n {2}b: x\n$/);
    assert.match(await user.paste("Patch", '[{"op": "remove", "path": "/data/absent"}]'), /absent/);
    assert.equal(await user.editor("Result").isVisible(), false);
    await user.view.getByLabel("Patch type").selectOption("Strategic merge");
    await user.button("Load example").click();
    await user.status();
    assert.equal(await user.text("Result"), result);

    assert.match(await user.paste("Patch", "metadata: {labels: {team: shop}}"), /fits 2 objects/);
    await user.view.getByLabel("All objects that fit").check();
    await user.sees("2 of 2 objects patched");
  });

  test("Render shows resources, readiness and the trace", async (t) => {
    const user = await open(t, "render");
    const badges = () => user.pane("Readiness").locator(".badge").allInnerTexts();
    assert.deepEqual(await badges(), ["not ready", "not created", "ready", "ready", "not created"]);
    assert.match(await user.text("Resources"), /address: "10\.96\.0\.17".*replicas: 2.*region: US/s);
    await user.choose("Trace");
    const steps = await user.pane("Trace").getByRole("heading", { level: 3 }).allInnerTexts();
    assert.match(steps.join(), /^workload .*,network .*,readiness /);
    await user.pane("Trace").getByText("resource settings-us").click();
    await user.sees("region: US", user.pane("Trace"));
    await user.button(/settings-us/).click();
    await user.sees("US", user.pane("Resources"));

    await user.editor("XR").press("ControlOrMeta+End");
    await user.page.keyboard.insertText("  replicas: 0");
    await user.choose("Findings");
    assert.match(await user.pane("Findings").innerText(), /spec\.replicas/);

    // Another XR is rid of the example's observed resources and XRD.
    await user.choose("Observed");
    const xr = (await example("composition/xr.yaml")).replace("[eu, us]", "[eu]");
    await user.drop(user.page.getByRole("banner"), { "xr.yaml": xr });
    await user.sees("3 resources composed, 0 ready");
    assert.match(await user.pane("Findings").innerText(), /no schema for WebApp/);

    const composition = await example("composition/composition.yaml");
    const secrets = composition.replace("kind: ConfigMap", "kind: Secret").replace(" data:", " stringData:");
    await user.paste("Composition", secrets);
    await user.choose("Resources");
    assert.doesNotMatch(await user.text("Resources"), /region: EU/);
    await user.view.getByLabel("Show secrets").check();
    await user.status();
    assert.match(await user.text("Resources"), /region: EU/);
  });

  test("the keyboard reaches everything, and no editor traps it", async (t) => {
    const user = await open(t, "validate");
    const { keyboard } = user.page;
    const focused = () =>
      user.page.evaluate(
        () =>
          document.activeElement.ariaLabel ?? document.activeElement.closest("label, button")?.textContent,
      );
    const stops = [];
    for (const key of ["Tab", "End", "ArrowLeft"]) await keyboard.press(key);
    assert.match(await user.status(), /instruction extracted/);
    while (stops.length < 30 && !stops.at(-1)?.startsWith("Remember")) {
      await keyboard.press("Tab");
      stops.push(await focused());
    }
    const expected = ["Open files as Base", "Base", "Patch", "Copy Result", "Result", "Instructions"];
    assert.deepEqual(
      stops.filter((stop) => expected.includes(stop)),
      expected,
    );

    const chooser = user.page.waitForEvent("filechooser");
    await user.button("Open files as Patch").press("Enter");
    const buffer = Buffer.from("kind: Deployment\nspec: {replicas: 41}");
    await (await chooser).setFiles({ name: "patch.yaml", mimeType: "text/yaml", buffer });
    await user.sees("41", user.pane("Result"));
  });

  test("every view fits a phone, and follows a dark scheme", async (t) => {
    const user = await open(t, "validate", { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
    for (const view of ["Validate", "Redact", "Diff", "Merge", "Render"]) {
      await user.choose(view);
      assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360, view);
    }
    const background = await user.pane("XR").evaluate((pane) => getComputedStyle(pane).backgroundColor);
    assert.ok(
      background.match(/\d+/g).every((channel) => channel < 64),
      background,
    );
  });
});
