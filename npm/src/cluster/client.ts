/// <reference lib="esnext.disposable" preserve="true" />
import { chooseSchemas } from "../call.js";
import { encode } from "../encode.js";
import type { DiffReport, Reading, ValidateOptions, ValidationReport } from "../generated.js";
import { type Input, type Inputs, toInputs } from "../inputs.js";
import type { JsonObject } from "../json.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice } from "../schemas.js";
import { DISPOSE } from "../values.js";
import { applyOptions, partition, selectorOf, waitOptions } from "./arguments.js";
import { Caller, SETTINGS } from "./caller.js";
import { Connection, refuseAllBut, type Way, wayOf } from "./connection.js";
import type * as wire from "./generated.js";
import { CREDENTIAL_FIELDS } from "./generated.js";
import { ObjectCalls } from "./objects.js";
import type * as o from "./options.js";

/** The way to one cluster. It connects on first use, and any number of calls can run at once. */
export class Client extends ObjectCalls {
  /** The same as {@link close}, for `using` and `await using`. */
  declare [Symbol.dispose]: () => void;

  static {
    Object.defineProperty(Client.prototype, DISPOSE, { value: Client.prototype.close });
  }

  constructor(options: o.ClientOptions = {}) {
    super(options instanceof Caller ? options : open(options, realWay));
  }

  /** A client of a new, empty cluster in memory. */
  static inMemory(options: o.MemoryOptions = {}): Client {
    return over(open(options, (memory) => ({ memory })));
  }

  /** Another client on the same connection. */
  withOptions(settings: o.ClientSettings): Client {
    return over(this.caller.with(settings).checked());
  }

  /** Ends the connection, and the calls of every client that shares it. An idle client need not be closed. */
  close(): void {
    this.caller.connection.close();
  }

  /** The namespace of objects that name none. */
  async namespace(options?: o.Abortable): Promise<string> {
    return (await this.caller.run("connect", {}, options)).namespace;
  }

  /** The server's version, such as `v1.34.3`. */
  async version(options?: o.Abortable): Promise<string> {
    return this.caller.run("version", {}, options);
  }

  /** Asks anew for everything that the cluster serves. */
  async discovery(options?: o.Abortable): Promise<wire.Discovery> {
    return this.caller.run("discovery", {}, options);
  }

  /** The cluster's schemas, for validation without it. */
  async pullSchemas(options?: o.Abortable): Promise<wire.PulledSchemas> {
    return this.caller.run("pullSchemas", {}, options);
  }

  /** Writes a kubeconfig for child processes, which only its owner can read. */
  async writeKubeconfig(path: string, options?: o.Abortable): Promise<void> {
    await this.caller.run("writeKubeconfig", { path }, options);
  }

  /** Has a cluster in memory serve a kind that has no schema. */
  async registerKind(kind: wire.RegisterKindRequest & o.Abortable): Promise<void> {
    await this.caller.run("registerKind", {}, kind);
  }

  /** Sends any request, as for a subresource. A status that is no success is an error. */
  async raw(method: string, path: string, options: o.RawOptions = {}): Promise<o.RawResponse> {
    const { body, headers = {}, ...rest } = checkOptions(options);
    const text = typeof body === "object" ? encode(body) : body;
    const pairs = Object.entries(checkOptions(headers)).map(([name, value]) => ({ name, value }));
    const response = await this.caller.run("raw", { method, path, text, headers: pairs }, rest);
    const received = new Map<string, string>();
    for (const { name, value } of response.headers) {
      const earlier = received.get(name.toLowerCase());
      received.set(name.toLowerCase(), earlier === undefined ? value : `${earlier}, ${value}`);
    }
    return { ...response, headers: Object.fromEntries(received) };
  }

  /** Every object of every kind that can be listed, by default in the whole cluster. */
  async everything(
    options: Pick<o.ListOptions, "namespace" | "labelSelector" | "signal"> = {},
  ): Promise<wire.Everything> {
    const { labelSelector, ...rest } = checkOptions(options);
    const found = await this.caller.run("everything", { labelSelector: selectorOf(labelSelector) }, rest);
    for (const object of found.objects) this.caller.masked(object);
    return found;
  }

  /** Validates, orders and applies manifests. An object that fails is reported, not thrown. */
  async apply(inputs: Inputs, options?: o.ApplyOptions & Reading): Promise<wire.ClusterReport> {
    return this.caller.run("apply", { inputs: toInputs(inputs, "inputs") }, applyOptions(options));
  }

  /** Shows what an apply would change. */
  async diff(inputs: Inputs, options?: o.ApplyOptions & Reading): Promise<DiffReport> {
    return this.caller.run("diff", { inputs: toInputs(inputs, "inputs") }, applyOptions(options));
  }

  /** Deletes the object of each manifest, in the reverse of the order of an apply. */
  async deleteAll(
    inputs: Inputs,
    options: o.DeleteOptions & o.UntilGone & Reading = {},
  ): Promise<wire.ClusterReport> {
    const { wait, timeout, ...rest } = checkOptions(options);
    return this.caller.run("deleteAll", { inputs: toInputs(inputs, "inputs"), wait, timeout }, rest);
  }

  /** Checks manifests against the cluster's version and CRDs, and sends none of them. */
  async validate(
    inputs: Inputs,
    options?: o.Abortable & Reading & Pick<ValidateOptions, "allowEmpty">,
  ): Promise<ValidationReport> {
    return this.caller.run("validate", { inputs: toInputs(inputs, "inputs") }, options);
  }

  /** Waits for the object of each manifest. */
  async waitAll(
    inputs: Inputs,
    options?: Omit<o.WaitOptions, "predicate"> & Reading,
  ): Promise<wire.ClusterReport> {
    return this.caller.run("waitAll", { inputs: toInputs(inputs, "inputs") }, waitOptions(options));
  }

  /** Compares an object with the record of its apply. */
  async refresh(record: JsonObject, desired: Input, options?: o.ApplyOptions): Promise<wire.Refreshed> {
    return this.caller.run(
      "refresh",
      { record, desired: toInputs(desired, "desired") },
      applyOptions(options),
    );
  }

  /** Says what it takes to bring a tracked object, or none, to its manifest, or to none. */
  async plan(record: JsonObject | null, desired: Input | null, options?: o.ApplyOptions): Promise<wire.Plan> {
    return this.caller.run(
      "plan",
      { record, desired: toInputs(desired ?? [], "desired") },
      applyOptions(options),
    );
  }

  /** Gives the record and a manifest of `apiVersion//kind//name[//namespace]`. */
  async import(id: string, options?: o.ApplyOptions): Promise<wire.Imported> {
    const imported = await this.caller.run("import", { id }, applyOptions(options));
    this.caller.masked(imported.manifest);
    return imported;
  }
}

function realWay(options: o.ClientOptions): Way {
  refuseAllBut(options, [...CREDENTIAL_FIELDS, "transport", "fetch", "headers"], "a client");
  return wayOf(options);
}

function open(options: SchemaChoice, chooseWay: (options: object) => Way): Caller {
  const { schemas, kubernetesVersion, ...rest } = checkOptions(options);
  const [settings, way] = partition(rest, SETTINGS);
  return new Caller(
    new Connection(chooseWay(way), chooseSchemas({ schemas, kubernetesVersion })),
    settings,
  ).checked();
}

/** @internal */
export function over(caller: Caller): Client {
  return new Client(caller as o.ClientOptions);
}
