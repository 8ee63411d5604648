// The JavaScript runner of `tests/handles`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import * as k from "kmanifest";
import { settings } from "./objects.js";

const FOLDER = "tests/handles";

function cast({ handles, groups = {}, edits = {} }, client) {
  const actors = {};
  for (const [label, { manifest: given, wait, ...options }] of Object.entries(handles)) {
    const manifest = { kind: "ConfigMap", ...given };
    const name = manifest.metadata?.generateName ? undefined : label;
    const place = { kind: manifest.kind, name, manifest };
    actors[label] = new k.Resource(client, { ...options, ...place, wait: wait && { timeout: wait } });
  }
  for (const [label, members] of Object.entries(groups))
    actors[label] = new k.ResourceGroup(members.map((member) => actors[member]));
  for (const [label, patches] of Object.entries(edits)) {
    const changes = Object.entries(patches).map(([member, patch]) => ({ target: actors[member], patch }));
    actors[label] = new k.TemporaryEdit(client, changes);
  }
  return actors;
}

function call(actor, verb, options) {
  const [start, cleanUp] = actor instanceof k.TemporaryEdit ? ["update", "restore"] : ["deploy", "cleanUp"];
  return actor[{ start, cleanUp, leave: Symbol.asyncDispose }[verb] ?? verb](options);
}

async function asOther(client, [verb, name, data]) {
  const other = client.withOptions({ fieldManager: "other" });
  if (verb === "create") await other.create(settings(name, data));
  else if (verb === "patch") await other.patch("cm", name, data, { patchType: "merge" });
  else assert.ok(await other.delete("cm", name));
}

async function contents(client) {
  const objects = [...(await client.list("cm")).items, ...(await client.list("deploy")).items];
  const entries = objects.map(({ metadata, data }) => [metadata.generateName ?? metadata.name, data ?? {}]);
  return entries.filter(([name]) => name !== "kube-root-ca.crt").sort();
}

async function play(scenario, { client, t }) {
  let onLine = () => {};
  const log = (line) => onLine(line);
  const strict = scenario.strict ? { fatalWarnings: true, fieldValidation: "warn" } : {};
  const actors = cast(scenario, client.withOptions({ ...strict, logger: { debug: log, info: log } }));
  for (const step of scenario.steps) {
    for (const [name, value] of Object.entries(step.env ?? {})) {
      process.env[name] = value;
      t.after(() => delete process.env[name]);
    }
    if (step.other) {
      await asOther(client, step.other);
    } else {
      const [[verb, label], controller] = [step.do, new AbortController()];
      onLine = (line) => step.interruptAt && line.includes(step.interruptAt) && controller.abort();
      const code = await call(actors[label], verb, { ...step.options, signal: controller.signal }).then(
        () => undefined,
        (error) => (error.name === "AbortError" ? "interrupted" : (error.code ?? error)),
      );
      assert.equal(code, step.fails, JSON.stringify(step));
    }
    if (step.expect)
      assert.deepEqual(await contents(client), Object.entries(step.expect).sort(), JSON.stringify(step));
  }
}

export function scenarioTests(it) {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith(".yaml"));
  const scenarios = files.flatMap((file) => k.readYaml(readFileSync(`${FOLDER}/${file}`, "utf8"))[0]);
  assert.ok(scenarios.length > 30);
  for (const scenario of scenarios) it(scenario.name, (given) => play(scenario, given));
}
