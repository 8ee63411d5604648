import wasmUrl from "kmanifest/kmanifest.wasm?url";
import { el } from "../dom";

/** A page's policies add up, and none can be taken back. Workers that start later inherit this one. */
const NO_REQUESTS = [
  "default-src 'none'",
  "connect-src 'none'",
  "script-src 'wasm-unsafe-eval'",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "worker-src blob:",
].join("; ");

/** Makes the page's last request, then has the browser refuse any other. */
export async function loadThenGoOffline(): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}.`);
  // Not `compileStreaming`, which fails on servers that do not know wasm's media type.
  const module = await WebAssembly.compile(await response.arrayBuffer());
  document.head.append(el("meta", { "http-equiv": "Content-Security-Policy", content: NO_REQUESTS }));
  return module;
}
