import { call } from "../call.js";
import { invalidArgument } from "../errors.js";
import type { ValidationReport } from "../generated.js";
import { toInputs } from "../inputs.js";
import type { JsonObject } from "../json.js";
import { writeYaml } from "../operations/load.js";
import { checkOptions } from "../request.js";
import type { Caller } from "./caller.js";
import { Client, over } from "./client.js";
import type * as wire from "./generated.js";
import type * as o from "./options.js";
import { INSPECT } from "./platform.js";

/** @internal */
export function callerOf(client: Client): Caller {
  if (client instanceof Client) return client.caller;
  throw invalidArgument("the first argument must be a `Client`");
}

/** The part of a handle that changes nothing in the cluster. */
export class ResourceReader {
  /** The API group of a subclass, which is empty for the core one; or a whole `apiVersion`. */
  static group: string | undefined;
  /** The kind of a subclass. */
  static kind: string | undefined;
  /** Paths that logs, errors and inspection mask, beside those of Secrets. */
  static sensitive: readonly string[] = [];

  readonly #client: Client;
  readonly #manifest: JsonObject;
  #firstVersion: string | undefined;

  static {
    Object.defineProperty(ResourceReader.prototype, INSPECT, { value: ResourceReader.prototype.toString });
  }

  /** @internal */
  constructor(client: Client, { manifest = [], ...options }: o.ResourceOptions) {
    const { group, kind, sensitive } = new.target;
    const caller = callerOf(client).hiding(sensitive);
    const type = { apiVersion: options.apiVersion ?? group, kind: options.kind ?? kind };
    const inputs = toInputs(manifest, "manifest");
    this.#client = over(caller);
    this.#manifest = call(
      "manifestOf",
      { inputs },
      { ...options, ...type, schemas: caller.connection.schemas },
    );
    if (kind !== undefined && this.kind !== kind) {
      throw invalidArgument(`expected the kind \`${kind}\`, and found \`${this.kind}\``);
    }
  }

  /** Its client, which also masks its sensitive paths. */
  get client(): Client {
    return this.#client;
  }

  get kind(): string {
    return this.#manifest.kind;
  }

  /** A generated name is known once the object is created. */
  get name(): string | undefined {
    return this.#manifest.metadata?.name;
  }

  /** The client's default is known once the object is created. */
  get namespace(): string | undefined {
    return this.#manifest.metadata?.namespace;
  }

  /** Keeps it from passing for an empty object where plain data is expected. */
  get [Symbol.toStringTag](): string {
    return "Resource";
  }

  /** A new copy of its manifest. Every write sends what this gives, so a subclass can add to it. */
  toDict(): JsonObject {
    return this.#client.caller.masked(copy(this.#manifest));
  }

  /** Its manifest as YAML, secrets included. */
  toYaml(): string {
    return writeYaml([this.toDict()]);
  }

  toString(): string {
    return `${this.kind} ${[this.namespace, this.name].filter(Boolean).join("/")}`.trim();
  }

  /** The live object, or `null`. */
  async exists(options?: o.Abortable): Promise<JsonObject | null> {
    return this.#client.get(...this.locate(options));
  }

  /** The live object, which must exist. */
  async instance(options?: o.Abortable): Promise<JsonObject> {
    return this.#client.get(...this.locate({ ...options, required: true as const }));
  }

  /** The live object's phase. */
  async status(options?: o.Abortable): Promise<string | null> {
    return (await this.instance(options)).status?.phase ?? null;
  }

  /** The live object's labels. */
  async labels(options?: o.Abortable): Promise<Record<string, string>> {
    return (await this.instance(options)).metadata.labels ?? {};
  }

  /** The message of a condition, if the object has one of this type, and of `status` if that is given. */
  async conditionMessage(
    type: string,
    options: o.Abortable & { status?: string } = {},
  ): Promise<string | null> {
    const { status, ...rest } = checkOptions(options);
    const conditions = (await this.instance(rest)).status?.conditions;
    const isMeant = (it: JsonObject) => it?.type === type && (status === undefined || it.status === status);
    return (Array.isArray(conditions) ? conditions.find(isMeant)?.message : null) ?? null;
  }

  /** Tells how far the object has come. */
  async readiness(options?: o.Abortable): Promise<wire.Readiness> {
    return this.#client.readiness(...this.locate(options));
  }

  /** Waits for a state, a phase, a condition, a value or a predicate; by default for readiness. */
  async wait(options?: o.WaitOptions): Promise<JsonObject | null> {
    return this.#client.wait(...this.locate(options));
  }

  /** Follows its changes, since its creation if this handle has created it. */
  async *watch(options: o.Following = {}): AsyncGenerator<wire.WatchEvent, void> {
    const [kind, name, place] = this.locate(options);
    // With no name it would follow every object of the kind, so this is left to fail.
    if (name === "") await this.instance();
    yield* this.#client.watch(kind, {
      ...place,
      name,
      resourceVersion: options.resourceVersion ?? this.#firstVersion,
    });
  }

  /** The Events about it, oldest first. */
  async events(options?: o.Abortable): Promise<JsonObject[]> {
    return this.#client.events(...this.locate(options));
  }

  /** Follows the Events about it, from those that exist. */
  async *watchEvents(
    options?: Pick<o.Following, "timeout" | "signal">,
  ): AsyncGenerator<wire.WatchEvent, void> {
    yield* this.#client.watchEvents(...this.locate(options));
  }

  /** Checks its manifest against the cluster's schemas. */
  async validate(options?: o.Abortable): Promise<ValidationReport> {
    return this.#client.validate(await this.versioned(this.toDict(), options), options);
  }

  /** @internal The object that its manifest names. */
  get target(): wire.Target {
    const { apiVersion, kind, metadata } = this.toDict();
    const namespace = metadata?.namespace ?? this.#client.caller.settings.namespace;
    return { apiVersion, kind, namespace, name: metadata?.name };
  }

  /** @internal The arguments of a client's call about it. */
  locate<T extends object>(options: T = {} as T): [string, string, T & o.Place] {
    const { kind, name, ...place } = this.target;
    return [kind, name ?? "", { ...checkOptions(options), ...place }];
  }

  /** @internal Puts the server's preferred version in place of a group. */
  async versioned(object: JsonObject, { signal }: o.Abortable = {}): Promise<JsonObject> {
    const type = { apiVersion: object.apiVersion, kind: object.kind };
    return {
      ...object,
      apiVersion: (await this.#client.caller.run("servedKind", type, { signal })).apiVersion,
    };
  }

  /** @internal Takes over what the server has decided about an object that it has stored. */
  adopt(object: JsonObject | null, { isCreated = false, isNameGenerated = false } = {}): void {
    if (!object?.metadata?.resourceVersion) return;
    const { apiVersion, metadata } = object;
    this.#manifest.apiVersion = apiVersion;
    this.#manifest.metadata ??= {};
    for (const field of ["name", "namespace"]) {
      // A subclass may derive its own from the one that was given.
      if (metadata[field]) this.#manifest.metadata[field] ||= metadata[field];
    }
    if (isNameGenerated) this.#manifest.metadata.name = metadata.name;
    if (isCreated) this.#firstVersion = metadata.resourceVersion;
  }
}

/** `structuredClone` is absent from some test environments, and gives objects of another realm in others. */
function copy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copy) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copy(field)])) as T;
}
