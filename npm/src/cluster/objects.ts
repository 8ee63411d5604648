import type { JsonObject } from "../json.js";
import { checkOptions } from "../request.js";
import { partition, selectionOf, targeted, waitOptions } from "./arguments.js";
import type { Caller } from "./caller.js";
import type * as wire from "./generated.js";
import { SELECTION_FIELDS } from "./generated.js";
import type * as o from "./options.js";
import { waitOnPredicate } from "./predicate.js";

/** A client's calls about single objects. A `kind` is any word that kubectl takes, such as `deploy`. */
export class ObjectCalls {
  readonly #caller: Caller;

  /** @internal */
  constructor(caller: Caller) {
    this.#caller = caller;
  }

  /** @internal */
  get caller(): Caller {
    return this.#caller;
  }

  /** Keeps it from passing for an empty object where plain data is expected. */
  get [Symbol.toStringTag](): string {
    return "Client";
  }

  /** Gives an object. If it does not exist, gives `null`, or with `required` fails. Nothing checks that it is a `T`. */
  get<T = JsonObject>(kind: string, name: string, options: o.Place & { required: true }): Promise<T>;
  get<T = JsonObject>(
    kind: string,
    name: string,
    options?: o.Place & { required?: boolean },
  ): Promise<T | null>;
  async get(kind: string, name: string, options?: o.Place): Promise<JsonObject | null> {
    return this.#caller.masked((await this.#caller.run("get", ...targeted(kind, name, options))).object);
  }

  /** Gives the objects of one kind. Nothing checks that each is a `T`. */
  async list<T = JsonObject>(kind: string, options: o.ListOptions = {}): Promise<o.ObjectList<T>> {
    const { signal, ...rest } = checkOptions(options);
    const list = await this.#caller.run("list", { selection: selectionOf(kind, rest) }, { signal });
    for (const item of list.items) this.#caller.masked(item);
    return list as o.ObjectList<T>;
  }

  /** Creates an object. */
  async create(object: object, options?: o.WriteOptions): Promise<wire.Written> {
    return this.#masked(await this.#caller.run("create", { object }, options));
  }

  /** Replaces an object. */
  async replace(object: object, options?: o.WriteOptions): Promise<wire.Written> {
    return this.#masked(await this.#caller.run("replace", { object }, options));
  }

  /** Patches an object, by default with a strategic merge if its kind is built in. */
  async patch(
    kind: string,
    name: string,
    patch: object,
    options?: o.Place & o.PatchObjectOptions,
  ): Promise<wire.Written> {
    const [request, { patchType, ...rest }] = targeted(kind, name, options);
    return this.#masked(await this.#caller.run("patch", { ...request, patch, patchType }, rest));
  }

  /** Asks for an object to be deleted, and tells whether it was there. */
  async delete(kind: string, name: string, options?: o.Place & o.DeleteOptions): Promise<boolean> {
    return this.#caller.run("delete", ...targeted(kind, name, options));
  }

  /** Tells how far an object has come. */
  async readiness(kind: string, name: string, options?: o.Place): Promise<wire.Readiness> {
    return this.#caller.run("readiness", ...targeted(kind, name, options));
  }

  /** Waits for an object to reach a state, by default readiness, and gives it unless it is deleted. */
  async wait(kind: string, name: string, options: o.Place & o.WaitOptions = {}): Promise<JsonObject | null> {
    const [request, { predicate, ...rest }] = targeted(kind, name, options);
    if (predicate === undefined) {
      return this.#masked(await this.#caller.run("wait", request, waitOptions(rest))).object;
    }
    // With no name, the selection would be the whole kind.
    const selection = { ...request.target, name: name ?? "" };
    return (await waitOnPredicate(this.#caller, selection, predicate, rest))[0] ?? null;
  }

  /** Waits until a selector matches objects that are all in a state, and gives them. For a deletion, until it matches none. */
  async waitMatching(kind: string, options: o.WaitMatchingOptions = {}): Promise<JsonObject[]> {
    const [chosen, { predicate, atLeast, ...rest }] = partition(options, SELECTION_FIELDS);
    const selection = selectionOf(kind, chosen);
    if (predicate !== undefined)
      return waitOnPredicate(this.#caller, selection, predicate, { ...rest, atLeast });
    const objects = await this.#caller.run("waitMatching", { selection, atLeast }, waitOptions(rest));
    return objects.map((object) => this.#caller.masked(object));
  }

  /** Follows the changes of objects, until the loop is left. */
  async *watch(kind: string, options: o.WatchOptions = {}): AsyncGenerator<wire.WatchEvent, void> {
    const { signal, resourceVersion, timeout, ...rest } = checkOptions(options);
    const request = { selection: selectionOf(kind, rest), resourceVersion, timeout };
    for await (const event of this.#caller.stream("watch", request, { signal })) yield this.#masked(event);
  }

  /** Gives the Events about an object, oldest first. */
  async events(kind: string, name: string, options?: o.Place): Promise<JsonObject[]> {
    return this.#caller.run("events", ...targeted(kind, name, options));
  }

  /** Follows the Events about an object, from those that exist. */
  async *watchEvents(
    kind: string,
    name: string,
    options?: o.Place & Pick<o.Following, "timeout">,
  ): AsyncGenerator<wire.WatchEvent, void> {
    yield* this.#caller.stream("watchEvents", ...targeted(kind, name, options));
  }

  /** Gives a Pod's log so far. */
  async logs(pod: string, options?: Pick<o.Place, "namespace"> & o.LogOptions): Promise<string> {
    return this.#caller.run("logs", ...targeted("Pod", pod, { ...options, apiVersion: "v1" }));
  }

  /** Follows a Pod's log, line by line. */
  async *followLogs(
    pod: string,
    options?: Pick<o.Place, "namespace"> & o.LogOptions,
  ): AsyncGenerator<string, void> {
    yield* this.#caller.stream("followLogs", ...targeted("Pod", pod, { ...options, apiVersion: "v1" }));
  }

  #masked<T extends { object: JsonObject | null }>(answer: T): T {
    this.#caller.masked(answer.object);
    return answer;
  }
}
