import { currentEngine, offerEngine } from "./engine.js";
import { firstEngine, loadWasm } from "./node-engines.js";
import * as wasm from "./wasm/lite.js";

export * from "./common.js";

const loadLiteWasm = () => loadWasm(wasm, new URL("./wasm/lite_bg.wasm", import.meta.url));

offerEngine({ isLite: true, load: () => firstEngine([loadLiteWasm]) });

/** Loads the engine now, which otherwise the first call does. */
export async function init(): Promise<void> {
  currentEngine();
}
