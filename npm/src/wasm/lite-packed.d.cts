// What `build-for-node.js` writes into `dist/wasm`.

/** The wasm module in gzip and base64. */
export function read(): string;
