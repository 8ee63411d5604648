// The addon or wasm module that does the work. All entry points share it.
import { parseReply } from "./decode.js";
import { errorOf, fault, InitError, InternalError } from "./errors.js";
import type * as glue from "./wasm/kmanifest.js";

/** A set of schemas inside an engine. Requests and replies are JSON text. */
export interface Session {
  prepare(request: string): string;
  call(operation: string, request: string): string;
  free(): void;
}

export type SessionClass = new () => Session;

/** The way to one cluster. */
export interface RawConnection {
  open(session: Session, request: string): string;
  free(): void;
}

/** An operation that takes time. The addon calls its waker; wasm lists its number in `woken`. */
export interface RawJob {
  start(
    connection: RawConnection,
    settings: string,
    operation: string,
    request: string,
    waker: number | (() => void),
  ): string;
  poll(request: string): string;
  free(): void;
}

/** The in-memory cluster on a loopback port. */
export interface RawServer {
  start(session: Session, readyAtOnce: boolean): string;
  free(): void;
}

export type ConnectionClass = new () => RawConnection;
export type JobClass = { new (): RawJob; woken?(): Uint32Array };

export interface Engine {
  readonly name: "addon" | "wasm";
  readonly Session: SessionClass;
  /** The lite module has none. */
  readonly Connection?: ConnectionClass;
  readonly Job?: JobClass;
  /** Only the addon has it. */
  readonly Server?: new () => RawServer;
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

/** Each is called after a trap, when all that the engine held is gone. */
export const resetListeners = new Set<() => void>();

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

/** The engine that a loaded wasm module is. */
export function wasmEngine(wasm: typeof glue): Engine {
  const { Session, Connection, Job, __wbg_reset_state: reset } = wasm;
  return { name: "wasm", Session, Connection, Job, reset };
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
      for (const listener of resetListeners) listener();
    }
    throw fault(InternalError, "internal", "the library failed, perhaps for lack of memory or stack", cause);
  }
}
