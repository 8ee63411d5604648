import { encode } from "../encode.js";
import { ask, currentEngine, type Engine, type JobClass, type RawConnection } from "../engine.js";
import { fault, InitError, invalidArgument } from "../errors.js";
import type { Schemas } from "../schemas.js";
import { partition } from "./arguments.js";
import { overFetch } from "./fetch.js";
import type { ConnectionRequest, LogRecord } from "./generated.js";
import { interruptible } from "./interrupt.js";
import { Job, lostInReset, type MoreNeeds } from "./job.js";
import type { ClientOptions } from "./options.js";
import { Requests } from "./requests.js";
import type { Transport } from "./transport.js";

export interface Way extends ConnectionRequest {
  transport?: Transport;
}

/** Picks the way to a real cluster. `options` holds no settings, and nothing that is `undefined`. */
export function wayOf(options: ClientOptions): Way {
  const { transport, kubeconfig, ...credentials } = options;
  if (transport !== undefined) {
    refuseAllBut(options, ["transport"], "a `transport`");
    if (typeof transport === "function" || typeof transport?.send === "function") return { transport };
    throw invalidArgument("`transport` must be a function, or an object with a method `send`");
  }
  if (options.fetch || options.headers || (options.server && currentEngine().name === "wasm")) {
    refuseAllBut(options, ["server", "token", "headers", "fetch"], "a client over `fetch`");
    return { transport: overFetch(options) };
  }
  const source = typeof kubeconfig === "string" ? { kubeconfig } : { kubeconfigValue: kubeconfig };
  return { credentials: { ...credentials, ...source } };
}

export function refuseAllBut(options: object, names: string[], what: string): void {
  const [other] = Object.keys(partition(options, names)[1]);
  if (other !== undefined) throw invalidArgument(`\`${other}\` is not an option of ${what}`);
}

/** One cluster, shared by any number of clients and jobs. */
export class Connection {
  readonly isInMemory: boolean;
  readonly schemas: Schemas;
  readonly #engine: Engine;
  readonly #Job: JobClass;
  readonly #transport: Transport | undefined;
  readonly #jobs = new Set<Job>();
  #raw: RawConnection | undefined;

  constructor({ transport, ...request }: Way, schemas: Schemas) {
    const [[engine, session], text] = [schemas.session.current(), encode(request)];
    if (engine.Connection === undefined || engine.Job === undefined) {
      throw fault(
        InitError,
        "unsupported",
        "only the lite module is loaded: `await init()` of the full build first",
      );
    }
    const raw = new engine.Connection();
    ask(engine, () => raw.open(session, text));
    this.isInMemory = request.memory !== undefined;
    this.schemas = schemas;
    this.#engine = engine;
    this.#Job = engine.Job;
    this.#transport = transport;
    this.#raw = raw;
  }

  start(
    settings: object,
    operation: string,
    request: object,
    log: (record: LogRecord) => void,
    extend: MoreNeeds = (requests) => requests,
  ): Job {
    const texts = [encode(settings), operation, encode(request)] as const;
    const [raw, transport] = [this.#raw, this.#transport];
    if (raw === undefined) throw closed();
    if (this.#engine !== currentEngine()) throw lostInReset();
    const job = new Job({
      engine: this.#engine,
      Job: this.#Job,
      start: (job, waker) => job.start(raw, ...texts, waker),
      needs: (deliver) => extend(transport && new Requests(transport, deliver), deliver),
      log,
      onEnd: (job) => {
        this.#jobs.delete(job);
        interruptible.delete(job);
      },
    });
    this.#jobs.add(job);
    return job;
  }

  close(): void {
    const raw = this.#raw;
    this.#raw = undefined;
    for (const job of this.#jobs) job.stop(closed());
    if (this.#engine === currentEngine()) raw?.free();
  }
}

function closed(): Error {
  return invalidArgument("the client is closed");
}
