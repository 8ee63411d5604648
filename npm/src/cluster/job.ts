// The loop that drives one job: poll, meet its needs, sleep.
import { encode } from "../encode.js";
import { ask, currentEngine, type Engine, type JobClass, type RawJob, resetListeners } from "../engine.js";
import { errorOf, fault, InternalError } from "../errors.js";
import type { LogRecord, Need, Reply, Step } from "./generated.js";

/** `setTimeout` takes a longer delay for none. */
const MAX_DELAY = 2 ** 31 - 1;
/** The milliseconds for which jobs may keep timers and I/O waiting, as those in memory never sleep. */
const TURN = 20;

/** What meets the needs of one job. */
export interface Needs {
  readonly cause: unknown;
  meet(need: Need): void;
  closeAll(): void;
}

/** Adds to what meets a job's requests. */
export type MoreNeeds = (requests: Needs | undefined, deliver: (reply: Reply) => void) => Needs | undefined;

/** What a job runs on. */
export interface Surroundings {
  readonly engine: Engine;
  readonly Job: JobClass;
  start(job: RawJob, waker: number | (() => void)): string;
  needs(deliver: (reply: Reply) => void): Needs | undefined;
  log(record: LogRecord): void;
  /** Called once, when it ends or is stopped. */
  onEnd(job: Job): void;
}

const running = new Map<number, Job>();
let lastNumber = 0;
let turnStart = 0;

resetListeners.add(() => {
  for (const job of running.values()) job.stop(lostInReset());
});

export function lostInReset(): Error {
  const message = "the wasm engine was reset after a fault, and has lost its connections: make a new client";
  return fault(InternalError, "internal", message);
}

export class Job {
  readonly #number = ++lastNumber % 2 ** 32;
  readonly #around: Surroundings;
  readonly #raw: RawJob;
  readonly #needs: Needs | undefined;
  #replies: Reply[] = [];
  #isWoken = false;
  #resume: (() => void) | undefined;
  #stopped: { reason: unknown } | undefined;

  constructor(around: Surroundings) {
    this.#around = around;
    this.#raw = new around.Job();
    this.#needs = around.needs((reply) => {
      this.#replies.push(reply);
      this.#wake();
    });
    // The addon's waker can outlive the job, and so holds only its number.
    const waker = around.Job.woken ? this.#number : Job.#wakerOf(this.#number);
    ask(around.engine, () => around.start(this.#raw, waker));
    running.set(this.#number, this);
  }

  /** Gives the next item of a stream, or the answer. */
  async next(): Promise<IteratorResult<unknown, unknown>> {
    for (;;) {
      await giveWay();
      if (this.#stopped) throw this.#stopped.reason;
      const { state, answer, failure, sleepSeconds } = this.#poll();
      if (failure !== null) throw withCause(errorOf(failure), this.#needs?.cause);
      if (state !== "waiting") return { done: state === "done", value: answer };
      if (!this.#isWoken) await this.#sleep(sleepSeconds ?? Number.POSITIVE_INFINITY);
    }
  }

  /** Frees it and aborts its requests at once. A pending or later `next` fails with `reason`. */
  stop(reason?: unknown): void {
    if (this.#stopped) return;
    this.#stopped = { reason };
    running.delete(this.#number);
    if (this.#around.engine === currentEngine()) {
      this.#raw.free();
      this.#wakeOthers();
    }
    this.#needs?.closeAll();
    this.#around.onEnd(this);
    this.#wake();
  }

  #poll(): Step {
    const request = encode({
      now: (performance.timeOrigin + performance.now()) / 1000,
      replies: this.#replies,
    });
    this.#replies = [];
    this.#isWoken = false;
    const step = ask(this.#around.engine, () => this.#raw.poll(request)) as Step;
    this.#wakeOthers();
    for (const record of step.logs) this.#around.log(record);
    // A logger or a transport may have stopped it.
    for (const need of step.needs) if (!this.#stopped) this.#needs?.meet(need);
    return step;
  }

  /** The timer is also what keeps Node running while the addon's threads work. */
  async #sleep(seconds: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resume) => {
      this.#resume = resume;
      timer = setTimeout(resume, Math.min(Math.ceil(seconds * 1000), MAX_DELAY));
    });
    clearTimeout(timer);
  }

  #wake(): void {
    this.#isWoken = true;
    this.#resume?.();
  }

  #wakeOthers(): void {
    for (const number of this.#around.Job.woken?.() ?? []) Job.#wakerOf(number)();
  }

  static #wakerOf(number: number): () => void {
    return () => {
      const job = running.get(number);
      if (job) job.#wake();
    };
  }
}

async function giveWay(): Promise<void> {
  if (performance.now() - turnStart < TURN) return;
  await new Promise<void>((resume) => {
    if (typeof setImmediate === "function") return void setImmediate(resume);
    // A timer would take a second or more in a hidden tab.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(null);
  });
  turnStart = performance.now();
}

/** As a getter, the cause is not printed along with the error. Its properties may hold a token. */
export function withCause(error: Error, cause: unknown): Error {
  return cause === undefined
    ? error
    : Object.defineProperty(error, "cause", { get: () => cause, configurable: true });
}
