import { invalidArgument } from "../errors.js";
import { redact } from "../operations/redact.js";
import { checkOptions, toRequest } from "../request.js";
import { isRecord } from "../values.js";
import { checkSignal, partition } from "./arguments.js";
import { type Connection, refuseAllBut } from "./connection.js";
import { type ClientOptions, JOB_GROUPS, type Jobs, type LogRecord, SETTING_FIELDS } from "./generated.js";
import { addDuty, holdBack, interruptible, shield, throwIfInterrupted } from "./interrupt.js";
import type { MoreNeeds } from "./job.js";
import type { Abortable, ClientSettings, Logger } from "./options.js";
import { INSPECT, platform } from "./platform.js";

type Request<Name extends keyof Jobs> = Partial<Jobs[Name]["request"]>;
type Answer<Name extends keyof Jobs> = Jobs[Name]["answer"];

export const SETTINGS = [...SETTING_FIELDS, "logger"];

/** Ctrl-C does not stop these. */
const SHIELDED: readonly (keyof Jobs)[] = ["setUp", "applyOne", "edit", "undo", "waitUntilGone"];

const debug = (message: string) => platform.debug?.("%s", message);
const DEFAULT_LOGGER: Logger = {
  debug,
  info: debug,
  warn: (message) => console.warn(`kmanifest: ${message}`),
};

/** @internal A connection with settings: what clients, handles and edits run their jobs on. */
export class Caller {
  readonly connection: Connection;
  readonly settings: ClientOptions;
  readonly #logger: Logger;

  constructor(connection: Connection, { logger = DEFAULT_LOGGER, ...settings }: ClientSettings) {
    if (Object(logger) !== logger) throw invalidArgument("`logger` must be an object such as `console`");
    this.connection = connection;
    this.settings = settings;
    this.#logger = logger;
  }

  with(settings: ClientSettings): Caller {
    refuseAllBut(settings, SETTINGS, "`withOptions`");
    const [given] = partition(settings, SETTINGS);
    return new Caller(this.connection, { ...this.settings, logger: this.#logger, ...given });
  }

  hiding(paths: readonly string[]): Caller {
    return this.with({ sensitive: [...new Set([...(this.settings.sensitive ?? []), ...paths])] });
  }

  /** Fails on settings that every job would refuse. */
  checked(): this {
    this.connection.start(this.settings, "connect", {}, () => {}).stop();
    return this;
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    request: Request<Name>,
    options?: object,
    extend?: MoreNeeds,
  ): Promise<Answer<Name>> {
    return (await this.stream(name, request, options, extend).next()).value;
  }

  /** Gives the items of a job, and returns its answer. */
  async *stream<Name extends keyof Jobs>(
    name: Name,
    request: Request<Name>,
    options: object = {},
    extend?: MoreNeeds,
  ): AsyncGenerator<Answer<Name>, Answer<Name>> {
    const { signal, ...rest } = checkOptions(options) as Abortable;
    checkSignal(signal);
    const whole = toRequest(JOB_GROUPS[name], request, rest);
    const job = this.connection.start(this.settings, name, whole, (record) => this.log(record), extend);
    const abort = () => job.stop(signal?.reason);
    signal?.addEventListener("abort", abort);
    if (!SHIELDED.includes(name)) interruptible.add(job);
    try {
      for (;;) {
        const { done, value } = await job.next();
        if (done) return value as Answer<Name>;
        yield value as Answer<Name>;
      }
    } catch (error) {
      await holdBack(error);
      throw error;
    } finally {
      signal?.removeEventListener("abort", abort);
      job.stop();
    }
  }

  /** Lets `work` change the cluster and record what it has done. Only then does an interruption count. */
  async shielded<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    checkSignal(signal);
    await throwIfInterrupted();
    const result = await (this.connection.isInMemory ? work() : shield(work())).finally(throwIfInterrupted);
    checkSignal(signal);
    return result;
  }

  /** Has Ctrl-C dispose of `owner`. A cluster in memory ends with the process. */
  cleanUpOnInterrupt(owner: object, cleanUp: () => Promise<void>): void {
    if (!this.connection.isInMemory) addDuty(owner, cleanUp);
  }

  log({ level, message }: LogRecord): void {
    // A logger that fails must not stop a job half-way.
    (async () => this.#logger[level === "warning" ? "warn" : level]?.(message))().catch(() => {});
  }

  /** Leaves the data as it is, but has `console.log` and `util.inspect` show it masked. */
  masked<T>(object: T): T {
    if (!isRecord(object) || this.settings.showSecrets) return object;
    const value = () => redact({ ...object }, { paths: this.settings.sensitive });
    return Object.defineProperty(object, INSPECT, { value, configurable: true });
  }
}
