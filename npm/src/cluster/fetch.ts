// The transport of browsers, and of Node on the wasm engine.
import { invalidArgument } from "../errors.js";
import type { ClientOptions } from "./options.js";
import { type Transport, TransportError } from "./transport.js";

/** Node's codes for a failure before anything was sent. Browsers give no reason. */
const NOT_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const UNTRUSTED = /CERT|^UNABLE_TO_VERIFY|^ERR_SSL/;

export function overFetch({ server, token, headers, fetch: own }: ClientOptions): Transport {
  const base = baseOf(server);
  const constant = headersOf(headers, token);
  if (own !== undefined && typeof own !== "function") throw invalidArgument("`fetch` must be a function");
  return async ({ method, path, headers, body = null, signal }) => {
    const init = { method, headers: { ...headers, ...constant }, body, signal };
    try {
      const response = await (own ?? fetch)(base + path, { ...init, redirect: "manual", cache: "no-store" });
      if (response.type !== "opaqueredirect") return response;
    } catch (cause) {
      throw explain(cause);
    }
    throw new TransportError("permanent", "the server answered with a redirect, which is not followed");
  };
}

function baseOf(server: unknown): string {
  const url =
    typeof server === "string" ? attempt(() => new URL(server, globalThis.location?.href)) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw invalidArgument("`server` must be an `https:` or `http:` URL with no user, query or fragment");
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}

function headersOf(given: ClientOptions["headers"], token: unknown): Record<string, string> {
  const headers = attempt(() => {
    const all = new Headers(given);
    if (token !== undefined && token !== null) all.set("authorization", `Bearer ${(token as string).trim()}`);
    return Object.fromEntries(all);
  });
  if (headers === undefined)
    throw invalidArgument("`token` and `headers` must be text that fits an HTTP header");
  return headers;
}

/** Drops the exception, which quotes the value. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function explain(cause: unknown): unknown {
  const code = (cause as { cause?: { code?: unknown } } | undefined)?.cause?.code;
  if (typeof code !== "string" || !/^[A-Z_\d]+$/.test(code)) return cause;
  const kind = NOT_SENT.test(code) ? "notSent" : UNTRUSTED.test(code) ? "permanent" : "broken";
  return new TransportError(kind, `\`fetch\` failed with \`${code}\``, { cause });
}
