import { initializer, type WasmSource } from "./browser.js";
import * as wasm from "./wasm/lite.js";

export * from "./common.js";

const start = initializer(wasm, true);

/** Loads the wasm module, once, from beside this file or from `source`. Node needs no such call. */
export function init(source?: WasmSource): Promise<void> {
  // Bundlers find the asset by this exact form.
  return start(source ?? new URL("./wasm/lite_bg.wasm", import.meta.url));
}
