import { errorOf, KmanifestError } from "../errors.js";
import type { Caller } from "./caller.js";
import type { HandleStep, Jobs } from "./generated.js";
import { removeDuty } from "./interrupt.js";
import type { Abortable } from "./options.js";
import { switches } from "./platform.js";
import { Queue } from "./queue.js";

/** Keeps what a handle, or one change of an edit, has to take back. */
export class Undos {
  /** During a roll-back, the items from before the set-up that failed. */
  earlier: readonly unknown[] = [];
  readonly #caller: Caller;
  readonly #describe: () => string;
  readonly #onInterrupt: (() => Promise<void>) | undefined;
  readonly #queue = new Queue();
  #items: readonly unknown[] = [];
  #lastFailure: unknown;

  /** Ctrl-C calls `onInterrupt` while there are items. */
  constructor(caller: Caller, describe: () => string, onInterrupt: (() => Promise<void>) | undefined) {
    this.#caller = caller;
    this.#describe = describe;
    this.#onInterrupt = onInterrupt;
  }

  /** They hold secrets, and mean nothing outside the engine. */
  get items(): readonly unknown[] {
    return this.#items;
  }

  /** An abort takes effect only once `see` has had the answer, and its undos are kept. */
  write<Name extends "setUp" | "applyOne" | "edit">(
    name: Name,
    request: Partial<Jobs[Name]["request"]>,
    { signal, ...options }: Abortable,
    see: (step: HandleStep) => void = () => {},
  ): Promise<HandleStep> {
    const work = async () => {
      const step: HandleStep = await this.#caller.run(name, { ...request, undos: this.#items }, options);
      see(step);
      return this.#keep(step);
    };
    return this.#caller.shielded(signal, () => this.#queue.run(work));
  }

  undo({ wait = false, ...options }: Abortable & { wait?: boolean | undefined } = {}): Promise<void> {
    const request = { earlier: this.earlier, wait, skipTeardown: switches().skipTeardown };
    const run = async (name: "undo" | "waitUntilGone") => {
      if (this.#items.length === 0) return;
      this.#keep(await this.#caller.run(name, { ...request, undos: this.#items }, options));
    };
    return this.#queue.run(async () => {
      try {
        await run("undo");
        if (wait) await run("waitUntilGone");
      } catch (error) {
        this.logFailure(error);
        throw error;
      }
    });
  }

  /** Logs a failed clean-up once. Of a subclass's own exception, which is not masked, only the type. */
  logFailure(error: unknown): void {
    if (error === this.#lastFailure) return;
    this.#lastFailure = error;
    const reason = error instanceof KmanifestError ? error.message : (error as Error | undefined)?.name;
    this.#caller.log({ level: "warning", message: `${this.#describe()} was not cleaned up: ${reason}` });
  }

  #keep(step: HandleStep): HandleStep {
    this.#items = step.undos;
    if (step.undos.length === 0) removeDuty(this);
    else if (this.#onInterrupt) this.#caller.cleanUpOnInterrupt(this, this.#onInterrupt);
    if (step.failure) throw errorOf(step.failure);
    return step;
  }
}
