// What wasm-bindgen writes into `dist/wasm`.
import type { ConnectionClass, JobClass, SessionClass } from "../engine.js";

export const Session: SessionClass;
export const Connection: ConnectionClass;
export const Job: JobClass;
export function initSync(options: { module: Uint8Array }): unknown;
export function __wbg_reset_state(): void;
export default function instantiate(options: {
  module_or_path: BufferSource | WebAssembly.Module;
}): Promise<unknown>;
