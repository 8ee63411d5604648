// What Validate knows of the cluster, and what it says that the cluster would store.
import assert from "node:assert/strict";
import { test } from "node:test";
import { configMap, lamp, lampCrd, secret, suite } from "./support.js";

const POD = `apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  containers:
  - {name: app, image: "nginx:1.27", securityContext: {privileged: true}}
`;

const POLICY = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: owners}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations: [{expression: has(object.metadata.labels), message: a Pod needs labels}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: owners}
spec: {policyName: owners, validationActions: [Deny]}
`;

const LIMITS = `apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: shop}
spec: {limits: [{type: Container, default: {cpu: 0.5}}]}
`;

const NAMESPACE = `apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}
`;

suite("admission", (open) => {
  test("Pod Security follows the chosen level, or a Namespace", async (t) => {
    const user = await open(t, "validate");
    const level = user.view.getByLabel("Pod Security");
    const findings = async (choice) => {
      await level.selectOption(choice);
      await user.status();
      return (await user.rows("Findings")).filter((row) => row.includes("pod-security")).length;
    };
    assert.match(await user.paste("Manifests", POD), /^1 of 1 object valid/);
    assert.equal(await findings("baseline"), 1);
    assert.deepEqual(await user.rows("Objects"), ["invalid Pod shop/web"]);
    assert.ok((await findings("restricted")) > 1);
    assert.equal(await findings("as labelled"), 0);
    await user.choose("Existing");
    await user.paste("Existing", NAMESPACE);
    assert.equal(await findings("as labelled"), 1);
  });

  test("existing policies apply, and a fault in them is shown there", async (t) => {
    const user = await open(t, "validate");
    await user.paste("Manifests", POD);
    await user.choose("Existing");
    assert.match(await user.paste("Existing", POLICY), /^0 of 1 object valid/);
    await user.button(/a Pod needs labels/).click();
    assert.equal(await user.editor("Manifests").isVisible(), true);

    await user.choose("Existing");
    assert.match(await user.paste("Existing", "a: b\n  c: ["), /^Existing, line 2/);
    await user.choose("Manifests");
    await user.button("Show").click();
    assert.equal(await user.editor("Existing").isVisible(), true);
  });

  test("the stored form has defaults, masks secrets and names what is refused", async (t) => {
    const user = await open(t, "validate");
    const objects = [POD, secret("hunter22"), configMap("bad", "{a: 1}"), lamp("{}")];
    await user.paste("Manifests", [...objects, configMap("app", "{url: db/elsewhere9}")].join("---\n"));
    await user.choose("Existing");
    await user.paste("Existing", `${LIMITS}---\n${secret("elsewhere9")}`);
    await user.choose("Stored form");
    const stored = await user.text("Stored form");
    for (const part of ["restartPolicy: Always", "cpu: 500m", "type: Opaque"])
      assert.ok(stored.includes(part), part);
    assert.match(stored, /# ConfigMap bad is invalid.*# Lamp desk has no schema/s);
    assert.doesNotMatch(stored, /hunter22|aHVudGVyMjI|elsewhere9/);

    await user.view.getByLabel("Show secrets").check();
    await user.addCrd(lampCrd());
    assert.match(await user.text("Stored form"), /password: "?aHVudGVyMjI=.*watts: 40/s);
    await user.view.getByLabel("Pod Security").selectOption("baseline");
    await user.status();
    assert.match(await user.text("Stored form"), /^# Pod shop\/web is invalid/);
  });

  test("an object with a rule that was not run is not plainly valid", async (t) => {
    const user = await open(t, "validate");
    const rule = "self.watts < 50 || timestamp('2024-01-01T00:00:00Z').getHours('Local') > 6";
    await user.addCrd(lampCrd({ "x-kubernetes-validations": [{ rule }] }));
    assert.match(await user.paste("Manifests", lamp("{watts: 55}")), /^0 of 1 .* 1 only partly checked$/);
    assert.deepEqual(await user.rows("Objects"), ["partly checked Lamp desk"]);
    await user.sees("not-checked", user.pane("Findings"));
    assert.match(await user.paste("Manifests", lamp("{watts: 25}")), /^1 of 1 object valid[^·]*$/);
  });
});
