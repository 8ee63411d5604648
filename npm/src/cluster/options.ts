import type { PatchType, Reading } from "../generated.js";
import type { Input } from "../inputs.js";
import type { JsonObject } from "../json.js";
import type { SchemaChoice } from "../schemas.js";
import type { Bytes } from "../values.js";
import type * as wire from "./generated.js";
import type { Transport } from "./transport.js";

/** Every call that takes time has this option. */
export interface Abortable {
  /** Stops the call, which then fails with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/** Takes lines of text that hold no secret. `console` is one. */
export interface Logger {
  debug?(message: string): unknown;
  info?(message: string): unknown;
  warn?(message: string): unknown;
}

/** How a client behaves. Times are in seconds. */
export interface ClientSettings extends wire.ClientOptions {
  /** By default, warnings go to the console, and the rest only with `NODE_DEBUG=kmanifest`. */
  logger?: Logger | undefined;
}

/** Which cluster to use, and how. With nothing, that of kubectl's current context. */
export interface ClientOptions
  extends ClientSettings,
    Omit<wire.Credentials, "kubeconfig" | "kubeconfigValue">,
    SchemaChoice {
  /** The path of a kubeconfig, or its content as an object. */
  kubeconfig?: string | object | undefined;
  /** Sent to `server` with every request, over `fetch`. */
  headers?: Record<string, string> | undefined;
  /** Used for `server` in place of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  /** Sends every request, in place of any credentials. */
  transport?: Transport | undefined;
}

/** A cluster in memory, and its client. */
export interface MemoryOptions extends ClientSettings, wire.MemorySettings, SchemaChoice {}

/** What narrows down a kind and a name. */
export interface Place extends Omit<wire.Target, "kind" | "name">, Abortable {}

/** Such as `"app=shop,tier!=cache"`, or labels that must all be there. */
export type LabelSelector = string | Record<string, string>;

/** Which objects of a kind are meant. */
export interface ListOptions extends Omit<wire.Selection, "kind" | "labelSelector">, Abortable {
  labelSelector?: LabelSelector | undefined;
}

/** The objects of a kind at one moment. */
export interface ObjectList<T = JsonObject> extends Omit<wire.ObjectList, "items"> {
  /** Each has its `apiVersion` and `kind`. */
  items: T[];
}

/** Where a watch starts, and when it ends. */
export interface Following extends Omit<wire.WatchRequest, "selection">, Abortable {}

/** What to watch. */
export interface WatchOptions extends ListOptions, Following {}

/** How to write an object. */
export interface WriteOptions extends wire.WriteOptions, Abortable {}

/** How to patch an object. */
export interface PatchObjectOptions extends WriteOptions {
  /** By default a list is a JSON Patch. A map is strategic for a built-in kind, and a JSON merge patch for any other. */
  patchType?: PatchType | undefined;
}

/** How to delete an object. */
export interface DeleteOptions extends wire.DeleteOptions, Abortable {}

/** Whether to wait for a deletion. */
export interface UntilGone extends Pick<wire.DeleteAllRequest, "wait" | "timeout">, Abortable {}

/** Which part of a log to read. */
export interface LogOptions extends wire.LogOptions, Abortable {}

/** Tells whether an object is as wanted. It is asked at first and after each change, and its exception ends the wait. */
export type Predicate = (object: JsonObject) => unknown;

/** What to wait for: one of `until`, `phase`, `condition`, `path` and `predicate`, or else readiness. */
export interface WaitOptions extends Omit<wire.WaitFor, "condition" | "stopCondition">, Abortable {
  /** A condition, or just its type. */
  condition?: string | wire.ConditionMatch | undefined;
  /** A condition that makes the wait for another fail. */
  stopCondition?: string | wire.ConditionMatch | undefined;
  /** It may be async. */
  predicate?: Predicate | undefined;
}

/** Which objects to wait for, and for what. */
export interface WaitMatchingOptions
  extends ListOptions,
    Omit<WaitOptions, "uid">,
    Pick<wire.WaitMatchingRequest, "atLeast"> {}

/** How to apply manifests. */
export interface ApplyOptions extends Omit<wire.ApplyOptions, "recordKey">, Abortable {
  /** The key of the fingerprints in records. */
  recordKey?: string | Bytes | undefined;
}

/** What a raw request sends. */
export interface RawOptions extends Abortable {
  /** Text, or plain data to send as JSON. */
  body?: string | object | undefined;
  /** With a body, `content-type` is `application/json` by default. */
  headers?: Record<string, string> | undefined;
}

/** The answer to a raw request. */
export interface RawResponse {
  status: number;
  /** With names in lowercase. */
  headers: Record<string, string>;
  text: string;
}

/** What a handle stands for, and how it is set up. The parameters fill what `manifest` lacks. */
export interface ResourceOptions extends Reading {
  /** An object, YAML text or a file. */
  manifest?: Input | undefined;
  /** Such as `apps/v1`, or a group. A kind with a schema needs none. */
  apiVersion?: string | undefined;
  kind?: string | undefined;
  name?: string | undefined;
  /** A prefix from which the server makes a name. */
  generateName?: string | undefined;
  /** The client's by default. */
  namespace?: string | undefined;
  labels?: Record<string, string> | undefined;
  annotations?: Record<string, string> | undefined;
  /** With `false`, only a call of `cleanUp` deletes the object. */
  teardown?: boolean | undefined;
  /** Has the server check every write, and store none. */
  dryRun?: boolean | undefined;
  /** Makes `deploy` create nothing, and fail unless the object exists. */
  ensureExists?: boolean | undefined;
  /** Checks the manifest against the cluster's schemas before it is created or replaced. */
  validate?: boolean | undefined;
  /** What `deploy` waits for; `true` means readiness. */
  wait?: boolean | Omit<WaitOptions, "signal"> | undefined;
  /** The seconds that a clean-up waits for the object to go: 240. */
  deleteTimeout?: number | undefined;
}
