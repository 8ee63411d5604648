import { currentEngine, offerEngine } from "./engine.js";
import { firstEngine, loadWasm } from "./node-engines.js";
import * as wasm from "./wasm/lite.js";
import packed from "./wasm/lite-packed.cjs";

export * from "./common.js";

const loadLiteWasm = () => loadWasm(wasm, packed.read());

offerEngine({ isLite: true, load: () => firstEngine([loadLiteWasm]) });

/** Loads the engine now, which otherwise the first call does. */
export async function init(): Promise<void> {
  currentEngine();
}
