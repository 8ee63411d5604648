// Turns the shorthands of the public options into the forms of requests. The engine refuses unknown ones.
import { invalidArgument } from "../errors.js";
import { checkOptions } from "../request.js";
import { encodeKey, isRecord } from "../values.js";
import type { Selection, Target } from "./generated.js";
import type { ApplyOptions, LabelSelector, ListOptions, Place, WaitOptions } from "./options.js";

/** Gives the request's target, and the other options. */
export function targeted<T extends Place>(kind: string, name: string, options: T = {} as T) {
  const { apiVersion, namespace, ...rest } = checkOptions(options);
  const target: Target = { apiVersion, kind, namespace, name };
  return [{ target }, rest] as const;
}

export function selectionOf(kind: string, options: Omit<ListOptions, "signal">): Selection {
  return { ...options, kind, labelSelector: selectorOf(options.labelSelector) };
}

export function selectorOf(selector: LabelSelector | undefined): string | undefined {
  if (!isRecord(selector)) return selector;
  const terms = Object.entries(selector).map(([key, value]) => {
    // Anything else could add terms of its own, and so select other objects.
    if (typeof value === "string" && /^[\w./-]+$/.test(key) && /^[\w.-]*$/.test(value))
      return `${key}=${value}`;
    throw invalidArgument(`\`labelSelector\` has no valid label at ${JSON.stringify(key)}`);
  });
  return terms.join(",");
}

export function waitOptions<T extends WaitOptions>(options: T = {} as T) {
  const { condition, stopCondition } = checkOptions(options);
  const match = (given: WaitOptions["condition"]) => (typeof given === "string" ? { type: given } : given);
  return { ...options, condition: match(condition), stopCondition: match(stopCondition) };
}

export function applyOptions<T extends ApplyOptions>(options: T = {} as T) {
  return { ...options, recordKey: encodeKey(checkOptions(options).recordKey) };
}

/** Gives the options with one of the names, and the others. Those that are `undefined` are left out. */
export function partition(options: object, names: readonly string[]) {
  const entries = Object.entries(checkOptions(options)).filter(([, value]) => value !== undefined);
  const part = (isNamed: boolean) =>
    Object.fromEntries(entries.filter(([name]) => names.includes(name) === isNamed));
  return [part(true), part(false)] as const;
}

export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal === undefined) return;
  if (typeof signal?.addEventListener !== "function")
    throw invalidArgument("`signal` must be an `AbortSignal`");
  if (signal.aborted) throw signal.reason;
}
