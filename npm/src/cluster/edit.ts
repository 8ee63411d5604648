/// <reference lib="esnext.disposable" preserve="true" />
import { invalidArgument } from "../errors.js";
import { checkOptions } from "../request.js";
import { ASYNC_DISPOSE, isRecord } from "../values.js";
import type { Caller } from "./caller.js";
import { attempt, cleanUp, type Member } from "./clean-up.js";
import type { Client } from "./client.js";
import { refuseAllBut } from "./connection.js";
import type * as wire from "./generated.js";
import type { Abortable } from "./options.js";
import { Queue } from "./queue.js";
import { callerOf } from "./reader.js";
import { Resource } from "./resource.js";
import { Undos } from "./undos.js";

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
  #changes: Member[] = [];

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

  /** Makes the changes. If one fails or the call is aborted, those of this call are undone. */
  async update(options: Abortable = {}): Promise<this> {
    checkOptions(options);
    const change = async (include: (change: Member) => void) => {
      this.#changes = this.#changes.filter(({ undos }) => undos.items.length > 0);
      for (const { target, ...rest } of this.#edits) {
        const [place, dryRun] =
          target instanceof Resource ? [target.target, target.makesDryRuns] : [target, false];
        const undo = (): Promise<void> => undos.undo();
        const undos = new Undos(this.#caller, () => "an edit", undo);
        const member = { undos, teardown: true, cleanUp: undo };
        this.#changes.push(member);
        include(member);
        await undos.write("edit", { edit: { ...rest, target: place }, dryRun, ...this.#options }, options);
      }
    };
    await this.#queue.run(() => attempt(change));
    return this;
  }

  /** Undoes the changes, last first, and cannot be aborted. What has failed is tried again by the next call. */
  async restore(): Promise<void> {
    await this.#queue.run(() => cleanUp(this.#changes, "call"));
  }
}
