// The main job, with an installed tarball. Runs from the root of the repository.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { init, validate } from "kmanifest";

await init();
assert.equal(validate(readFileSync("examples/shop/storefront.yaml", "utf8")).ok, true);
assert.equal(validate(readFileSync("examples/broken/storefront.yaml", "utf8")).ok, false);

const addon = `kmanifest.${process.platform}-${process.arch}.node`;
const libraries = process.report.getReport().sharedObjects;
assert.ok(
  libraries.some((path) => path.endsWith(addon)),
  `${addon} did not load, and wasm took its place`,
);
