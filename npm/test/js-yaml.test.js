import assert from "node:assert/strict";
import { test } from "node:test";
import { readYaml, writeYaml } from "kmanifest";
import { importTool } from "./support/repository.js";

const yaml = await importTool("js-yaml");

const WORDS =
  "yes No on y null ~ true 0644 0o17 0x1F 0b1 1_000 1e3 .5 1. .inf .NaN 1:30 2024-05-17 << = --- ... key".split(
    " ",
  );
const PIECES = [
  ...WORDS,
  ..."-?:,[]{}#&*!|>'\"%@`\\ \t\n\r\0\x7f\x85\xa0\u2028\ufeffé😀",
  ": ",
  " #",
  "\n\n",
  "\n  ",
];
const SCALARS = [null, true, false, 0, -7, 2 ** 53 - 1, 0.5, 1e-7, -1.5e300, 1e21];

/** A linear congruential generator of whole numbers below a bound. */
function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

function randomValue(below, depth) {
  const several = (make) => Array.from({ length: below(5) }, make);
  const text = () => several(() => PIECES[below(PIECES.length)]).join("");
  const child = () => randomValue(below, depth - 1);
  const makers = [
    text,
    () => SCALARS[below(SCALARS.length)],
    () => several(child),
    () => Object.fromEntries(several(() => [text(), child()])),
  ];
  return makers[below(depth > 0 ? 4 : 2)]();
}

test("js-yaml reads back what we write", () => {
  for (let seed = 0; seed < 3000; seed++) {
    const value = { value: randomValue(seeded(seed), 3) };
    const text = writeYaml([value]);
    assert.deepEqual(yaml.load(text), value, `seed ${seed}:\n${text}`);
    assert.deepEqual(readYaml(text), [value], `seed ${seed}:\n${text}`);
  }
});
