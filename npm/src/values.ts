// Tells kinds of values apart by their tags, because `instanceof` fails for values of another realm.
import { fault, invalidArgument, LimitError } from "./errors.js";

/** Bytes in any of their forms, a Node `Buffer` included. */
export type Bytes = Uint8Array | ArrayBuffer;

// Some browsers lack these symbols; compilers that lower `using` look for the registered ones there.
/** @internal */
export const DISPOSE: symbol = Symbol.dispose ?? Symbol.for("Symbol.dispose");
/** @internal */
export const ASYNC_DISPOSE: symbol = Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose");

const BYTES_PER_CALL = 8192;
const MAX_CONTENT_MIB = 256;

/** Such as `Object`, `Map` or `Null`. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** An object whose fields are all that it holds: a literal, or an instance of an ordinary class. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return tagOf(value) === "Object";
}

export function isBytes(value: unknown): value is Bytes {
  return tagOf(value) === "Uint8Array" || tagOf(value) === "ArrayBuffer";
}

export function hasLoneSurrogate(text: string): boolean {
  return /\p{Surrogate}/u.test(text);
}

/** Content is copied several times on its way to the core, so it is measured first. */
export function checkSize(size: number, place: string): void {
  if (size <= MAX_CONTENT_MIB * 2 ** 20) return;
  throw fault(
    LimitError,
    "limit-exceeded",
    `\`${place}\` is larger than the limit of ${MAX_CONTENT_MIB} MiB`,
  );
}

export function toBase64(bytes: Bytes): string {
  if (bytes.byteLength === 0) return "";
  const view = ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
  let binary = "";
  for (let start = 0; start < view.length; start += BYTES_PER_CALL) {
    binary += Reflect.apply(String.fromCharCode, null, view.subarray(start, start + BYTES_PER_CALL));
  }
  return btoa(binary);
}

/** A key for hashing, as requests hold it. */
export function encodeKey(key: unknown): string | undefined {
  if (key === undefined || key === null) return undefined;
  if (isBytes(key)) return toBase64(key);
  if (typeof key === "string" && !hasLoneSurrogate(key)) return toBase64(new TextEncoder().encode(key));
  throw invalidArgument("`key` must be bytes or well-formed text");
}
