// Loads a wasm module where there is no file system.
import { offerEngine, wasmEngine } from "./engine.js";
import { fault, InitError, KmanifestError } from "./errors.js";
import { type Bytes, isBytes } from "./values.js";
import type * as glue from "./wasm/kmanifest.js";

type Ready = string | URL | Response | Bytes | WebAssembly.Module;

/** The wasm module: its URL, a response with it, its bytes, or the compiled module. */
export type WasmSource = Ready | Promise<Ready>;

/** @internal Makes an `init` that loads once, and may be tried again if it fails. */
export function initializer(wasm: typeof glue, isLite: boolean): (source: WasmSource) => Promise<void> {
  let pending: Promise<void> | undefined;
  const start = async (source: WasmSource) => {
    await wasm.default({ module_or_path: await read(await source) });
    offerEngine({ isLite, load: () => wasmEngine(wasm) });
  };
  return (source) => {
    pending ??= start(source).catch((cause) => {
      pending = undefined;
      throw cause instanceof KmanifestError ? cause : cannotLoad(String(cause), cause);
    });
    return pending;
  };
}

async function read(source: Ready): Promise<BufferSource | WebAssembly.Module> {
  if (isBytes(source) || source instanceof WebAssembly.Module) return source;
  const response =
    (source as unknown) instanceof Response ? (source as Response) : await fetch(source as string | URL);
  if (!response.ok) throw cannotLoad(`\`${response.url}\` answered with status ${response.status}`);
  const bytes = await response.arrayBuffer();
  if (new TextDecoder().decode(bytes.slice(0, 256)).trimStart().startsWith("<")) {
    throw cannotLoad(
      `\`${response.url}\` is an HTML page; serve the wasm file there, or pass its URL to \`init\``,
    );
  }
  return bytes;
}

function cannotLoad(reason: string, cause?: unknown): KmanifestError {
  return fault(InitError, "unreadable", `cannot load the wasm module: ${reason}`, cause);
}
