import { initializer, type WasmSource } from "./browser.js";
import * as wasm from "./wasm/kmanifest.js";

export * from "./full.js";

const start = initializer(wasm, false);

/** Loads the wasm module, once, from beside this file or from `source`. Node needs no such call. */
export function init(source?: WasmSource): Promise<void> {
  // Bundlers find the asset by this exact form.
  return start(source ?? new URL("./wasm/kmanifest_bg.wasm", import.meta.url));
}
