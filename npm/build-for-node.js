// The last step of the build. It adds to `npm/dist` what Node and its bundlers need.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const DIST = "npm/dist";
const COMMONJS = join(DIST, "cjs");
const FOR_BROWSERS = ["index.js", "lite.js", "browser.js"];

async function writeCommonJs() {
  const modules = readdirSync(DIST, { recursive: true }).filter(
    (file) => file.endsWith(".js") && !/^cjs[/\\]/.test(file) && !FOR_BROWSERS.includes(file),
  );
  await build({
    entryPoints: modules.map((file) => join(DIST, file)),
    outbase: DIST,
    outdir: COMMONJS,
    format: "cjs",
    platform: "node",
    target: "node20",
    // `node-addon.js` uses it only where there is no `__filename`.
    logOverride: { "empty-import-meta": "silent" },
  });
  writeFileSync(join(COMMONJS, "package.json"), '{ "type": "commonjs" }\n');
}

/** Code is all that every bundler takes along. It is read on demand, since the addon has no need of it. */
function writeAsCode(name) {
  const base64 = gzipSync(readFileSync(join(DIST, `wasm/${name}_bg.wasm`))).toString("base64");
  writeFileSync(join(DIST, `wasm/${name}-base64.cjs`), `module.exports = "${base64}";\n`);
  for (const [build, way] of [
    [DIST, "."],
    [COMMONJS, "../../wasm"],
  ]) {
    const reader = `exports.read = () => require("${way}/${name}-base64.cjs");\n`;
    writeFileSync(join(build, `wasm/${name}-packed.cjs`), reader);
  }
}

await writeCommonJs();
for (const file of readdirSync(join(DIST, "wasm"))) {
  if (file.endsWith("_bg.wasm")) writeAsCode(file.replace("_bg.wasm", ""));
}
