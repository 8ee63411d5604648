// Picks an engine in Node, and loads a wasm module there.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { type Engine, wasmEngine } from "./engine.js";
import { fault, InitError, LimitError, ReadError } from "./errors.js";
import { checkSize } from "./values.js";
import type * as glue from "./wasm/kmanifest.js";

const BLOCK_BYTES = 1 << 20;

/** `packed` is the module in gzip and base64. */
export function loadWasm(wasm: typeof glue, packed: string): Engine {
  wasm.initSync({ module: gunzipSync(Buffer.from(packed, "base64")) });
  return { ...wasmEngine(wasm), readFile, pathOf: fileURLToPath };
}

/** The first engine that loads. If none does, the error has every reason as its cause. */
export function firstEngine(loaders: (() => Engine)[]): Engine {
  const causes: unknown[] = [];
  for (const load of loaders) {
    try {
      return load();
    } catch (cause) {
      causes.push(cause);
    }
  }
  const reasons = causes.map((cause) => String(cause).split("\n")[0]).join("; ");
  throw fault(InitError, "unreadable", `cannot load an engine: ${reasons}`, new AggregateError(causes));
}

function readFile(path: string): Uint8Array | undefined {
  try {
    return statSync(path).isDirectory() ? undefined : readInBlocks(path);
  } catch (cause) {
    if (cause instanceof LimitError) throw cause;
    const reason = (cause as NodeJS.ErrnoException).code;
    throw fault(ReadError, "unreadable", `cannot read \`${path}\`: ${reason}`, cause);
  }
}

/** A pipe or a device has no size, and may never end. */
function readInBlocks(path: string): Uint8Array {
  const [file, block] = [openSync(path, "r"), Buffer.allocUnsafe(BLOCK_BYTES)];
  const pieces: Buffer[] = [];
  try {
    for (let size = 0; ; ) {
      const count = readSync(file, block);
      if (count === 0) return Buffer.concat(pieces);
      size += count;
      checkSize(size, path);
      pieces.push(Buffer.from(block.subarray(0, count)));
    }
  } finally {
    closeSync(file);
  }
}
