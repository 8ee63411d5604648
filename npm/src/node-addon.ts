// Finds the addon, which no bundler takes along.
import { existsSync } from "node:fs";
import nodeModule from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Engine } from "./engine.js";
import { VERSION } from "./generated.js";

const FILE = `kmanifest.${process.platform}-${process.arch}.node`;

export function loadAddon(): Engine {
  // In a bundle, this is the bundle's own path.
  const here = typeof __filename === "string" ? __filename : fileURLToPath(import.meta.url);
  // webpack rewrites the calls of a `createRequire` that it can see.
  const load: NodeJS.Require = Reflect.apply(nodeModule.createRequire, undefined, [here]);
  const { version, Session, Connection, Job, Server } = load(locate(here));
  if (version?.() !== VERSION) throw new Error(`\`${FILE}\` is not of version ${VERSION}`);
  return { name: "addon", Session, Connection, Job, Server, pathOf: fileURLToPath };
}

/** A bundle takes a copy beside it, or else the one of the installed package. */
function locate(here: string): string {
  if (here.endsWith(join("npm", "dist", "cjs", "node-addon.js"))) return `../native/${FILE}`;
  const copy = join(dirname(here), FILE);
  return existsSync(copy) ? copy : `kmanifest/native/${FILE}`;
}
