/// <reference lib="esnext.disposable" preserve="true" />
import { invalidArgument } from "../errors.js";
import type { JsonObject } from "../json.js";
import { checkOptions } from "../request.js";
import { ASYNC_DISPOSE } from "../values.js";
import { applyOptions } from "./arguments.js";
import { attempt, cleanUp, type Member } from "./clean-up.js";
import type { Client } from "./client.js";
import { InvalidObjectError } from "./errors.js";
import type * as wire from "./generated.js";
import type * as o from "./options.js";
import { switches } from "./platform.js";
import { callerOf, ResourceReader } from "./reader.js";
import { Undos } from "./undos.js";

type Behaviour = Pick<
  o.ResourceOptions,
  "teardown" | "dryRun" | "ensureExists" | "validate" | "wait" | "deleteTimeout"
>;
type ResourceClass<T> = (new (client: Client, options: never) => T) & Pick<typeof Resource, "group" | "kind">;

/** A handle of one object. It cleans up only what it has created. */
export class Resource extends ResourceReader {
  readonly #behaviour: Behaviour;
  readonly #undos: Undos;
  #generatedName: string | undefined;

  /** Calls {@link cleanUp}, unless `teardown` is `false`. */
  declare [Symbol.asyncDispose]: () => Promise<void>;

  static {
    Object.defineProperty(Resource.prototype, ASYNC_DISPOSE, { value: Resource.prototype.dispose });
  }

  /** Sends nothing yet. */
  constructor(client: Client, options: o.ResourceOptions = {}) {
    const { teardown, dryRun, ensureExists, validate, wait, deleteTimeout, ...rest } = checkOptions(options);
    super(client, rest);
    this.#behaviour = { teardown, dryRun, ensureExists, validate, wait, deleteTimeout };
    const onInterrupt = teardown === false ? undefined : () => this.dispose();
    this.#undos = new Undos(this.client.caller, () => `${this}`, onInterrupt);
    // Found any later, this mistake would leave the object behind.
    if (deleteTimeout !== undefined && !(Number.isFinite(deleteTimeout) && deleteTimeout >= 0)) {
      throw invalidArgument("`deleteTimeout` must be a number of seconds");
    }
  }

  /** Gives a handle for each object of this class's kind. Its constructor gets just a name and a namespace. */
  static async list<T>(this: ResourceClass<T>, client: Client, options: o.ListOptions = {}): Promise<T[]> {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass
    const [type, { group, kind }] = [this, this];
    if (kind === undefined) throw invalidArgument("only a class with a `kind` can list; use `client.list`");
    callerOf(client);
    const { items } = await client.list(kind, {
      apiVersion: group === "" ? "v1" : group,
      ...checkOptions(options),
    });
    return items.map(
      ({ apiVersion, metadata: { name, namespace } }) =>
        new type(client, { apiVersion, name, namespace } as never),
    );
  }

  /** Creates the object and waits as the option `wait` says. If that fails or is aborted, it cleans up. */
  async deploy(options: o.Abortable = {}): Promise<this> {
    const { ensureExists, wait, dryRun } = this.#behaviour;
    await attempt(async (include) => {
      if (ensureExists) this.adopt(await this.instance(options));
      else await this.#setUp(options, () => include(this.cleanUpMember));
      if (wait && !dryRun) await this.wait({ ...(wait === true ? {} : wait), ...options });
    });
    return this;
  }

  /** Deletes the object if this handle has created it, and waits until it is gone unless `wait` is `false`. */
  async cleanUp(options: o.UntilGone & Pick<o.DeleteOptions, "propagation"> = {}): Promise<void> {
    const { wait = true, timeout = this.#behaviour.deleteTimeout, ...rest } = checkOptions(options);
    const settings = { ...rest, wait, timeout };
    await this.#undos.undo(settings);
  }

  /** Creates the object, or takes the one that exists if `KMANIFEST_REUSE_EXISTING` says so. */
  async create(options: o.Abortable = {}): Promise<JsonObject> {
    return this.#setUp(options);
  }

  /** Applies its manifest, and tells whether that has created, configured or not changed the object. */
  async apply(
    options: Omit<o.ApplyOptions, "set" | "prune" | "records" | "recordKey"> = {},
  ): Promise<wire.RowStatus> {
    const { wait, ...rest } = this.#writing(options);
    const adopt = (step: wire.HandleStep) => this.adopt(step.object, step);
    const { status } = await this.#undos.write(
      "applyOne",
      { object: this.toDict() },
      applyOptions(rest),
      adopt,
    );
    if (wait && !rest.dryRun) await this.wait({ timeout: rest.timeout, signal: rest.signal });
    return status as wire.RowStatus;
  }

  /** Sends a patch, of the same type by default as the client's `patch`, and gives the object. */
  async update(patch: object, options?: o.PatchObjectOptions): Promise<JsonObject> {
    const [kind, name, place] = this.locate(this.#writing(options));
    const patchType = options?.patchType;
    return (await this.client.patch(kind, name, patch, { ...place, patchType })).object;
  }

  /** Replaces the object with `object`, by default with its own manifest, and gives the result. */
  async replace(object: object = this.toDict(), options: o.WriteOptions = {}): Promise<JsonObject> {
    const [{ apiVersion, kind, name, namespace }, { signal }] = [this.target, checkOptions(options)];
    const metadata = { ...(object as JsonObject).metadata, name, namespace: namespace ?? undefined };
    const whole = await this.versioned({ apiVersion, kind, ...object, metadata }, { signal });
    if (this.#behaviour.validate) {
      const { diagnostics } = await this.client.validate(whole, { signal });
      const cause = diagnostics.find(({ severity }) => severity === "error");
      if (cause) throw new InvalidObjectError(cause, diagnostics);
    }
    return (await this.client.replace(whole, this.#writing(options))).object;
  }

  /** Deletes the object, whoever has created it, and tells whether it was there. */
  async delete(options?: o.DeleteOptions & o.UntilGone): Promise<boolean> {
    const { wait, timeout, ...rest } = this.#writing(options);
    const wasThere = await this.client.delete(...this.locate(rest));
    if (wasThere && wait && !rest.dryRun) await this.wait({ until: "deleted", timeout, signal: rest.signal });
    return wasThere;
  }

  /** @internal */
  async dispose(): Promise<void> {
    await cleanUp([this.cleanUpMember], "exit");
  }

  /** @internal What a clean-up needs of it. */
  get cleanUpMember(): Member<Parameters<Resource["cleanUp"]>[0]> {
    const teardown = this.#behaviour.teardown !== false;
    return { undos: this.#undos, teardown, cleanUp: (options) => this.cleanUp(options) };
  }

  /** @internal */
  get makesDryRuns(): boolean {
    return Boolean(this.#behaviour.dryRun);
  }

  async #setUp(options: o.Abortable, onAnswer = () => {}): Promise<JsonObject> {
    const { validate, dryRun } = this.#behaviour;
    const request = {
      object: this.toDict(),
      generatedName: this.#generatedName,
      validate,
      dryRun,
      ...switches(),
    };
    const { object } = await this.#undos.write("setUp", request, checkOptions(options), (step) => {
      onAnswer();
      this.adopt(step.object, step);
      if (step.isNameGenerated) this.#generatedName = this.name;
    });
    return this.client.caller.masked(object as JsonObject);
  }

  #writing<T extends { dryRun?: boolean | undefined }>(options: T = {} as T): T {
    return { ...options, dryRun: checkOptions(options).dryRun ?? this.#behaviour.dryRun };
  }
}
