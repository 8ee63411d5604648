import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compile, project } from "./support/repository.js";

const manual = readdirSync("docs", { recursive: true }).map((file) => `docs/${file}`);
const pages = ["README.md", "npm/README.md", ...manual].filter((file) => file.endsWith(".md"));
const examples = pages.flatMap((page) => {
  const text = readFileSync(page, "utf8");
  return [...text.matchAll(/^```(js|ts)\r?\n(.*?)^```/gms)].map(({ 1: language, 2: code, index }) => {
    return { place: `${page}:${text.slice(0, index).split("\n").length}`, language, code };
  });
});

test("the docs have examples", () => assert.notEqual(examples.length, 0));

for (const [number, { place, language, code }] of examples.entries()) {
  test(`the example at ${place} runs`, () => {
    const source = join(project, `example-${number}.${language}`);
    writeFileSync(source, code);
    const file = language === "ts" ? compile(source, project) : source;
    const { status, stderr } = spawnSync(process.execPath, [file], { encoding: "utf8" });
    assert.equal(status, 0, stderr);
  });
}
