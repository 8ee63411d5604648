import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { exportsOf, facts, mentionedBy } from "./support/declarations.js";
import { project } from "./support/repository.js";

const LISTING = "tests/api/npm.txt";

const installed = join(project, "node_modules/kmanifest");
const entries = Object.entries(JSON.parse(readFileSync(join(installed, "package.json"))).exports);
const specifier = (entry) => `kmanifest${entry.slice(1)}`;
const declarations = ({ types }) => (types ? exportsOf(join(installed, types.default)) : new Map());

/** What each entry exports, then the types that show in those declarations but cannot be imported. */
async function listing() {
  const lines = [];
  const seen = new Map();
  for (const [entry, conditions] of entries) {
    lines.push(specifier(entry));
    const values = conditions.types ? Object.keys(await import(specifier(entry))) : [];
    lines.push(...values.map((name) => `${specifier(entry)} has the value ${name}`));
    for (const [name, declaration] of [...declarations(conditions)].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const found = seen.has(declaration) ? [`as in ${seen.get(declaration)}`] : facts(declaration);
      lines.push(...found.map((fact) => `${specifier(entry)} ${name}  ${fact}`));
      if (!seen.has(declaration)) seen.set(declaration, specifier(entry));
    }
  }
  const reached = new Set(seen.keys());
  for (const declaration of reached) {
    for (const other of mentionedBy(declaration)) reached.add(other);
  }
  const unnamed = [...reached].filter((declaration) => !seen.has(declaration));
  const blocks = unnamed.map((it) => facts(it).map((fact) => `(not exported) ${it.name}  ${fact}`));
  return [...lines, ...blocks.sort().flat()];
}

test("the public API is as listed", async () => {
  const lines = await listing();
  if (process.env.KMANIFEST_RECORD !== undefined) writeFileSync(LISTING, `${lines.join("\n")}\n`);
  const recorded = readFileSync(LISTING, "utf8").trimEnd().split(/\r?\n/);
  const onlyIn = (these, others, sign) =>
    these.filter((line) => !others.includes(line)).map((line) => `${sign} ${line}\n`);
  const changes = [...onlyIn(recorded, lines, "-"), ...onlyIn(lines, recorded, "+")].join("");
  assert.ok(
    changes === "",
    `the public API differs from ${LISTING}:\n${changes}A line that goes or changes may break users. ` +
      "If it is meant, run `KMANIFEST_RECORD=1 cargo xtask test npm`",
  );
});
