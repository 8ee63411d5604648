import { debuglog } from "node:util";
import { platform } from "./cluster/platform.js";
import { currentEngine, type Engine, offerEngine } from "./engine.js";
import { fault, InitError } from "./errors.js";
import { loadAddon } from "./node-addon.js";
import { firstEngine, loadWasm } from "./node-engines.js";
import * as wasm from "./wasm/kmanifest.js";
import packed from "./wasm/kmanifest-packed.cjs";

export * from "./full.js";

function loadFullWasm(): Engine {
  return loadWasm(wasm, packed.read());
}

function load(): Engine {
  const wanted = process.env.KMANIFEST_ENGINE;
  if (!wanted) return firstEngine([loadAddon, loadFullWasm]);
  if (wanted === "addon") return firstEngine([loadAddon]);
  if (wanted === "wasm") return firstEngine([loadFullWasm]);
  throw fault(InitError, "invalid-argument", "`KMANIFEST_ENGINE` must be `addon` or `wasm`");
}

platform.process = process;
platform.debug = debuglog("kmanifest");
offerEngine({ isLite: false, load });

/** Loads the engine now, which otherwise the first call does. */
export async function init(): Promise<void> {
  currentEngine();
}
