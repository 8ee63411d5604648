import { call } from "../call.js";
import type * as wire from "../generated.js";
import type { Json } from "../json.js";
import { checkOptions } from "../request.js";
import { type Bytes, encodeKey } from "../values.js";

/** What is sensitive. */
export type ScrubOptions = Omit<wire.ScrubRequest, "text" | "objects">;

/** What is sensitive, and what stands in its place. */
export interface RedactOptions extends Omit<wire.RedactRequest, "object" | "key"> {
  /** Writes keyed hashes instead of masks, so that equal values can be recognised. */
  key?: string | Bytes | undefined;
}

/** Gives a copy of an object, a List or an array of objects with its sensitive values masked. */
export function redact(object: object, options: RedactOptions = {}): Json {
  return call("redact", { object }, { ...options, key: encodeKey(checkOptions(options).key) });
}

/** Like `redact`, but gives a list of copies, what was masked in them and why. */
export function redactReport(object: object, options: RedactOptions = {}): wire.Redaction {
  return call("redactReport", { object }, { ...options, key: encodeKey(checkOptions(options).key) });
}

/** Removes the sensitive values of objects from text: plain, in base64 or escaped. */
export function scrub(text: string, objects: readonly object[], options?: ScrubOptions): string {
  return call("scrub", { text, objects }, options);
}
