// The addon or wasm module that does the work. All entry points share it.
import { parseReply } from "./decode.js";
import { errorOf, fault, InitError, InternalError } from "./errors.js";

/** A set of schemas inside an engine. Requests and replies are JSON text. */
export interface Session {
  prepare(request: string): string;
  call(operation: string, request: string): string;
  free(): void;
}

export type SessionClass = new () => Session;

export interface Engine {
  readonly name: "addon" | "wasm";
  readonly Session: SessionClass;
  /** Starts afresh after a trap, which leaves the memory of a wasm instance in an unknown state. */
  readonly reset?: () => void;
  /** Reads a file for an engine that cannot. Gives nothing for a folder. */
  readonly readFile?: (path: string) => Uint8Array | undefined;
  /** Turns a `file:` URL into a path of this system. */
  readonly pathOf?: (url: URL) => string;
}

interface Offer {
  readonly isLite: boolean;
  readonly load: () => Engine;
}

let offered: Offer | undefined;
let loaded: Engine | undefined;

/** Offers an engine, to be loaded on first use. In a program that imports both builds, the full one wins. */
export function offerEngine(offer: Offer): void {
  if (offered === undefined || (offered.isLite && !offer.isLite)) {
    offered = offer;
    loaded = undefined;
  }
}

/** A session belongs to the object that this gave when the session was made. */
export function currentEngine(): Engine {
  if (offered === undefined) {
    throw fault(InitError, "unsupported", "the wasm module is not loaded: `await init()` first");
  }
  loaded ??= offered.load();
  return loaded;
}

/** Runs a call into an engine, and gives its answer or throws its failure. */
export function ask(engine: Engine, send: () => string): unknown {
  const [answer, failure] = survive(engine, () => parseReply(send()));
  if (failure !== undefined) throw errorOf(failure);
  return answer;
}

function survive<T>(engine: Engine, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (engine.reset !== undefined) {
      engine.reset();
      loaded = { ...engine };
    }
    throw fault(InternalError, "internal", "the library failed, perhaps for lack of memory or stack", cause);
  }
}
