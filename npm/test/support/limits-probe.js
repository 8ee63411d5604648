// Makes the calls of tests/limits/run.py on the engine that KMANIFEST_ENGINE names.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as k from "kmanifest";

const HUGE = 2 ** 28 + 1;

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

function make({ call, paths, options: given, url, transport }) {
  const options = Object.fromEntries(Object.entries(given).map(([name, it]) => [camelCase(name), it]));
  const [first, second] = paths.map(k.fromPath);
  const client = () => new k.Client({ server: url, ...(transport === "own" && { fetch }), ...options });
  return {
    validate: () => k.validate(first, { limits: options }),
    url: () => k.validate(new URL(url), options),
    open: () => k.validate(first),
    text: () => k.validate("x".repeat(HUGE)),
    bytes: () => k.validate(new Uint8Array(HUGE)),
    template: () => k.template(first, { values: second }),
    render: () => k.render(first, second),
    kubeconfig: () => new k.Client({ kubeconfig: paths[0] }).version(),
    list: () => client().list("pods"),
    watch: () => client().watch("pods").next(),
    logs: () => client().logs("a"),
    followLogs: () => client().followLogs("a").next(),
    pullSchemas: () => client().pullSchemas(),
  }[camelCase(call)]();
}

assert.equal(k.about().engine, process.env.KMANIFEST_ENGINE);
for (const call of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  const start = performance.now();
  const outcome = await (async () => make(call))().catch((error) => ({ diagnostics: [error] }));
  const seconds = (performance.now() - start) / 1000;
  for (const { code, message } of outcome.diagnostics ?? []) console.log(`[${code}] ${message}`);
  console.log(`\n--- ${seconds}`);
}
