/** Plain data. An integer beyond `Number.MAX_SAFE_INTEGER` is a `bigint`. */
// biome-ignore lint/suspicious/noExplicitAny: as with `JSON.parse`, only the caller knows the shape
export type Json = any;

/** A plain object, such as a manifest. */
export type JsonObject = { [field: string]: Json };
