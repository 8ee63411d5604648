import { call } from "../call.js";
import type { Json } from "../json.js";

/** Every match of a JSONPath query in an object or a list of objects. Secrets are not masked. */
export function queryAll(object: object, query: string): Json[] {
  return call("queryAll", { object, query });
}

/** The first match of a JSONPath query, or `null`. */
export function queryFirst(object: object, query: string): Json {
  return call("queryFirst", { object, query });
}

/** The one match of a JSONPath query. Throws if there is none, or several. */
export function queryOnly(object: object, query: string): Json {
  return call("queryOnly", { object, query });
}
