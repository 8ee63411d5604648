// The package's `prepare` script. npm runs it twice in an install from git, and only the first run should build.

import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// Every other build of the package removes it.
const STAMP = "npm/dist/.prepared";
const NOT_SOURCES = new Set([".git", "dist", "node_modules", "target"]);

function hasChanged(folder, since) {
  return readdirSync(folder, { withFileTypes: true }).some((entry) => {
    if (NOT_SOURCES.has(entry.name)) return false;
    const path = join(folder, entry.name);
    return lstatSync(path).ctimeMs > since || (entry.isDirectory() && hasChanged(path, since));
  });
}

const stamp = lstatSync(STAMP, { throwIfNoEntry: false });
if (!stamp || hasChanged(".", stamp.mtimeMs)) {
  const { status, error } = spawnSync("cargo", ["xtask", "npm", "build"], { stdio: "inherit" });
  if (error) console.error(`Building kmanifest needs Rust, and cargo did not start: ${error.message}`);
  if (status !== 0) process.exit(1);
  writeFileSync(STAMP, "");
}
