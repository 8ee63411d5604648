/// <reference lib="esnext.disposable" preserve="true" />
import { errorOf, invalidArgument } from "../errors.js";
import { checkOptions } from "../request.js";
import { ASYNC_DISPOSE, isRecord } from "../values.js";
import type { Caller } from "./caller.js";
import { Queue, rollBack } from "./clean-up.js";
import type { Client } from "./client.js";
import { refuseAllBut } from "./connection.js";
import type * as wire from "./generated.js";
import { removeDuty } from "./interrupt.js";
import type { Abortable } from "./options.js";
import { callerOf } from "./reader.js";
import { Resource } from "./resource.js";

/** One change of a temporary edit. */
export interface ObjectEdit extends Omit<wire.ObjectEdit, "target"> {
  /** A handle, or the kind and name of an object. */
  target: Resource | wire.Target;
}

/** How the patches of an edit are meant. */
export interface EditOptions extends Pick<wire.EditRequest, "action" | "patchType"> {}

/** Changes to several objects, which are undone afterwards. */
export class TemporaryEdit {
  readonly #caller: Caller;
  readonly #edits: readonly ObjectEdit[];
  readonly #options: EditOptions;
  readonly #queue = new Queue();
  /** They hold whole objects, secrets included. */
  #undos: unknown[] = [];

  /** The same as {@link restore}, for `await using`. */
  declare [Symbol.asyncDispose]: () => Promise<void>;

  static {
    Object.defineProperty(TemporaryEdit.prototype, ASYNC_DISPOSE, {
      value(this: TemporaryEdit) {
        return this.restore();
      },
    });
  }

  /** Sends nothing yet. */
  constructor(client: Client, edits: readonly ObjectEdit[], options: EditOptions = {}) {
    const caller = callerOf(client);
    if (!Array.isArray(edits) || !edits.every((edit): boolean => isRecord(edit))) {
      throw invalidArgument("`edits` must be a list of objects with a `target` and a `patch`");
    }
    refuseAllBut(options, ["action", "patchType"], "an edit");
    this.#edits = [...edits];
    const others = this.#edits.flatMap(({ target }) =>
      target instanceof Resource ? [target.client.caller] : [],
    );
    if (others.some(({ connection }) => connection !== caller.connection)) {
      throw invalidArgument("the handles of an edit must share the connection of its client");
    }
    this.#caller = caller.hiding(others.flatMap(({ settings }) => settings.sensitive ?? []));
    this.#options = { action: options.action, patchType: options.patchType };
  }

  /** Makes the changes. If one fails or the call is aborted, the earlier ones are undone. */
  async update(options: Abortable = {}): Promise<this> {
    const { signal, ...rest } = checkOptions(options);
    const edits = this.#edits.map(({ target, ...change }) => ({
      ...change,
      target: target instanceof Resource ? target.target : target,
    }));
    let isMade = false;
    const change = async () => {
      const { undos, failure } = await this.#caller.run("edit", { edits, ...this.#options }, rest);
      this.#keep([...this.#undos, ...undos]);
      if (failure) throw errorOf(failure);
      isMade = true;
    };
    try {
      await this.#caller.shielded(signal, () => this.#queue.run(change));
      return this;
    } catch (error) {
      if (!isMade) throw error;
      return rollBack(error, () => this.restore());
    }
  }

  /** Undoes the changes, last first, and cannot be aborted. What has failed is tried again by the next call. */
  async restore(): Promise<void> {
    const undo = async () => {
      if (this.#undos.length === 0) return;
      const { undos, failure } = await this.#caller.run("restore", { undos: this.#undos }).catch((error) => {
        this.#caller.log({ level: "warning", message: `an edit was not restored: ${error?.message}` });
        throw error;
      });
      this.#keep(undos);
      if (failure) throw errorOf(failure);
    };
    await this.#queue.run(undo);
  }

  #keep(undos: unknown[]): void {
    this.#undos = undos;
    if (undos.length === 0) removeDuty(this);
    else this.#caller.cleanUpOnInterrupt(this, () => this.restore());
  }
}
