// Prints the median seconds that kmanifest and js-yaml take to load a file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { loadAll } from "js-yaml";
import { load } from "kmanifest";

const [rounds, file] = process.argv.slice(2);
const text = readFileSync(file, "utf8");
// This also lets the engine optimise both.
assert.equal(load(text).length, loadAll(text).length);

const sides = [load, loadAll].map((loader) => ({ loader, times: [] }));
for (let round = 0; round < Number(rounds); round++) {
  for (const { loader, times } of sides) {
    const start = performance.now();
    loader(text);
    times.push((performance.now() - start) / 1000);
  }
}
console.log(JSON.stringify(sides.map(({ times }) => times.sort((a, b) => a - b)[times.length >> 1])));
