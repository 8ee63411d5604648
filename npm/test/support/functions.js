import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { configMap, secret, widget, widgetCrd } from "./objects.js";

const [one, two] = [configMap({ k: "1" }), configMap({ k: "2" })];
const text = JSON.stringify(one);

export function functionTests(k) {
  test("every form of input loads", () => {
    const bytes = new TextEncoder().encode(text);
    const view = new TextEncoder().encode(`[[${text}]]`).subarray(2, -2);
    const foreign = runInNewContext(`(${text})`);
    const instance = Object.assign(new (class Model {})(), one, { status: undefined });
    const inputs = [
      text,
      bytes,
      bytes.buffer,
      view,
      Buffer.from(text),
      one,
      [one],
      foreign,
      instance,
      k.named("a", text),
    ];
    for (const input of inputs) assert.deepEqual(k.load(input), [one]);
    assert.deepEqual(
      k.load(inputs),
      inputs.map(() => one),
    );
    assert.deepEqual(k.load([]), []);
  });

  test("a file loads by path and by URL", () => {
    const path = "examples/shop/config.yaml";
    assert.equal(k.loadReport(k.fromPath(path)).resources[1].file, path);
    assert.equal(k.load(pathToFileURL(path))[1].kind, "Secret");
    assert.throws(() => k.load(k.fromPath("examples/absent.yaml")), {
      name: "ReadError",
      code: "unreadable",
    });
  });

  test("flat options reach their groups", () => {
    assert.equal(k.load(text, { namespace: "shop" })[0].metadata.namespace, "shop");
    assert.throws(() => k.load(text, { limits: { maxDepth: 1 } }), k.LimitError);
    assert.throws(() => k.load(text, { namspace: "shop" }), { name: "ArgumentError", message: /namspace/ });
    assert.throws(() => k.applyPatch({}, {}, { patch: {} }), { message: "`patch` is not an option" });
  });

  test("an error keeps its code and place, in UTF-16 columns", () => {
    const thrown = (emoji) => {
      try {
        k.readYaml(k.named("a.yaml", `a: 1\n"${emoji}": *absent\n`));
      } catch (error) {
        return error;
      }
    };
    const error = thrown("😀");
    assert.ok(error instanceof k.InputError && error instanceof k.KmanifestError && error instanceof Error);
    assert.deepEqual([error.file, error.line, error.column], ["a.yaml", 2, 7]);
    assert.equal(error.code, error.diagnostics[0].code);
    assert.match(error.message, /^a\.yaml:2:7: /);
  });

  test("a report holds what loaded and what did not", () => {
    const report = k.loadReport([text, "a: ["]);
    assert.deepEqual([report.ok, report.objects, report.diagnostics.length], [false, [one], 1]);
  });

  test("integers stay exact both ways", () => {
    const numbers = [2 ** 53 - 1, 2n ** 53n, 2n ** 63n - 1n, -(2n ** 63n), 1e300, 0.1, '"\\udc001'];
    assert.deepEqual(k.readYaml(k.writeYaml([numbers])), [numbers]);
    assert.deepEqual(k.select({ a: [5n] }, "a[*]"), [{ path: "a[0]", value: 5 }]);
  });

  test("secrets are masked, hashed and scrubbed", () => {
    assert.equal(k.redact(secret).stringData.p, "*******");
    assert.equal(k.redact([one], { paths: ["data.k"] })[0].data.k, "*******");
    const key = "a key that is long enough, née ключ";
    assert.deepEqual(k.redact(secret, { key }), k.redact(secret, { key: Buffer.from(key) }));
    assert.notDeepEqual(k.redact(secret, { key }), k.redact(secret));
    const report = k.redactReport([secret, one], { paths: ["nope"], visible: ["Secret:data.p"] });
    assert.deepEqual([report.objects, report.masked, report.notes.length], [[secret, one], [], 1]);
    assert.equal(k.scrub("got hunter2!", [secret]), "got *******");
  });

  test("patches are made, applied and undone", () => {
    const patch = { data: { k: "2" } };
    assert.deepEqual(k.merge(text, patch), [two]);
    const operations = [
      { op: "remove", path: "/data/k" },
      { op: "add", path: "/data/k", value: "2" },
    ];
    assert.deepEqual(k.merge(text, operations, { patchType: "json" }), [two]);
    assert.deepEqual(k.createPatch(one, two), patch);
    assert.deepEqual(k.applyPatch(one, patch, { patchType: "merge" }), two);
    assert.deepEqual(k.reversePatch(one, patch), { data: { k: "1" } });
    assert.deepEqual(k.threeWayPatch(one, configMap({ n: "1" }), one).body.data, { k: null, n: "1" });
    assert.throws(() => k.applyPatch({}, operations, { patchType: "json" }), k.PatchError);
  });

  test("a patch goes to several objects only if all are asked for", () => {
    const patch = { metadata: { labels: { team: "shop" } } };
    assert.throws(() => k.merge([one, secret], patch), { name: "PatchError", message: /fits 2 objects/ });
    const teams = k.merge([one, secret], patch, { all: true }).map(({ metadata }) => metadata.labels.team);
    assert.deepEqual(teams, ["shop", "shop"]);
  });

  test("the fingerprint of a Secret needs a key", () => {
    assert.throws(() => k.fingerprint(secret), { name: "ArgumentError", code: "unkeyed-secret" });
    assert.notEqual(k.fingerprint(secret, { unkeyed: true }), k.fingerprint(secret, { key: "pepper" }));
  });

  test("instructions are extracted and carried out", () => {
    const pod = (...containers) => ({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "p" },
      spec: { containers },
    });
    const { instructions, clean } = k.extractInstructions(
      pod({ name: "log", $patch: "delete" }, { name: "app" }),
    );
    const applied = k.applyInstructions(instructions, clean, pod({ name: "log" }, { name: "app" }));
    assert.deepEqual(applied.object, pod({ name: "app" }));
  });

  test("drift is found and fingerprinted", () => {
    assert.equal(k.diff(one, two).resources[0].changes[0].live, "2");
    assert.equal(k.diff(one, two, { ignore: ["data.k"] }).ok, true);
    assert.match(k.diffManifests(two, one).unified, /^\+ +k: "2"$/m);
    assert.deepEqual(k.flatten({ a: 1 }), [{ path: "a", text: "1" }]);
    const options = { live: two, key: "a key that is long enough for hashing" };
    assert.equal(k.fingerprints(text, options).resources[0].fingerprint, k.fingerprint(one, options));
    const prints = [{}, { live: two }, options].map((chosen) => k.fingerprint(one, chosen));
    assert.equal(new Set(prints).size, 3);
  });

  test("schemas are prepared, chosen and disposed of", () => {
    const namespaceWith = (schemas) => k.load(widget, { namespace: "n", schemas })[0].metadata.namespace;
    const schemas = new k.Schemas(widgetCrd("Cluster"), { kubernetesVersion: "1.31" });
    assert.deepEqual([schemas, widgetCrd("Cluster"), undefined].map(namespaceWith), [
      undefined,
      undefined,
      "n",
    ]);
    assert.equal(k.about({ schemas }).kubernetesVersion, "1.31");
    assert.equal(k.about({ kubernetesVersion: "1.32" }).kubernetesVersion, "1.32");
    assert.throws(() => k.about({ schemas, kubernetesVersion: "1.32" }), k.ArgumentError);
    assert.throws(() => k.about({ kubernetesVersion: "1.2" }), k.SchemaError);
    schemas[Symbol.dispose]();
    schemas.dispose();
    assert.throws(() => namespaceWith(schemas), { name: "ArgumentError", message: /disposed/ });
  });

  test("validation takes old objects and writes reports", {
    skip: !k.validate && "not in this build",
  }, () => {
    const [old, changed] = ["1", "2"].map((value) => ({ ...configMap({ k: value }), immutable: true }));
    assert.equal(k.validate(changed).output, null);
    assert.equal(
      k.validate(changed, { old, output: "github" }).output.startsWith("::error title=immutable::"),
      true,
    );
    assert.equal(k.validate([old, old], { silence: ["duplicate-object"] }).diagnostics.length, 0);
  });

  test("validation reports instead of throwing", { skip: !k.validate && "not in this build" }, () => {
    const report = k.validate(configMap({ k: 1 }));
    assert.deepEqual([report.ok, report.diagnostics[0].path], [false, "data.k"]);
    assert.deepEqual([k.validate(widget).ok, k.validate(widget, { requireSchemas: true }).ok], [true, false]);
  });
}

/** For what the lite build lacks. */
export function fullFunctionTests(k) {
  test("queries give all, the first or the only match", () => {
    assert.deepEqual(k.queryAll([one, two], "$[*].data.k"), ["1", "2"]);
    assert.deepEqual([k.queryFirst([one, two], "$..k"), k.queryFirst(one, "$..z")], ["1", null]);
    assert.throws(() => k.queryOnly([one, two], "$..k"), { name: "InputError", code: "not-one-match" });
  });

  test("edit keeps the text and picks objects", () => {
    const text = "kind: A\nspec: {a: 1, b: 2} # ours\n---\nkind: B\nspec: {a: 1}\n";
    const edited = k.edit(text, { set: { "spec.a": "no" }, delete: ["spec.b"], kind: "A" });
    assert.equal(edited.text, text.replace("a: 1, b: 2", 'a: "no"'));
    assert.throws(() => k.edit(text, { set: { "spec.a": 2 } }), { code: "edit-refused" });
  });

  test("explain takes a version of Kubernetes and of the kind", () => {
    const { apiVersion, required } = k.explain("hpa.spec.maxReplicas", { apiVersion: "autoscaling/v1" });
    assert.deepEqual([apiVersion, required], ["autoscaling/v1", true]);
    const old = { kubernetesVersion: "1.31" };
    assert.throws(() => k.explain("pod.spec.resources", old), { code: "unknown-field" });
    assert.throws(() => k.explain("pod", { version: "v1" }), { name: "ArgumentError" });
  });

  test("complete and hover count columns in UTF-16", () => {
    const pod = "kind: Pod\nspec: {hostname: 😀, hostPID: t}";
    const cursor = { line: 2, column: 32 };
    assert.deepEqual(k.complete(pod, cursor)[0].edit, {
      line: 2,
      column: 31,
      endLine: 2,
      endColumn: 32,
      text: "true",
    });
    assert.equal(k.hover(pod, cursor).explanation.path, "spec.hostPID");
    assert.equal(k.hover("# pod", { line: 1, column: 4 }), null);
    assert.throws(() => k.complete(pod, 2), { name: "ArgumentError" });
  });

  test("CRDs keep their descriptions for one call, or on request", () => {
    const crd = widgetCrd("Namespaced");
    crd.spec.versions[0].schema.openAPIV3Schema.description = "A widget.";
    const choices = [crd, new k.Schemas(crd, { descriptions: true }), new k.Schemas(crd)];
    const descriptions = choices.map((schemas) => k.explain("widget", { schemas }).description);
    assert.deepEqual(descriptions, ["A widget.", "A widget.", null]);
  });

  test("a template takes values in layers", () => {
    const values = { defaults: { a: 1, b: 1, c: 1 }, values: "b: 2", set: ["c=3"] };
    assert.equal(k.template("<a><b><c>", { ...values, variableDelimiters: "< >" }), "123");
    assert.throws(() => k.template(k.named("t", "\n😀{{ a }}")), { file: "t", line: 2, column: 6 });
  });
}
