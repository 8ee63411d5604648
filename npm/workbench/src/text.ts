// Wording and size limits that the page and the worker share.
import type { Fix, ObjectId } from "kmanifest";

/** The most that one editor takes. */
export const MAX_INPUT_BYTES = 20_000_000;
/** The most rows that one list draws. */
export const MAX_ROWS = 200;

/** The start of a list, and its full length. */
export interface Capped<Item> {
  items: Item[];
  total: number;
}

export function cap<Item>(items: readonly Item[], limit = MAX_ROWS): Capped<Item> {
  return { items: items.slice(0, limit), total: items.length };
}

export function clip(text: string, limit = 500): string {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat("en").format(items);
}

export function fixLabel({ title, safe }: Fix): string {
  return safe ? title : `${title} (check the result)`;
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / 1e6).toFixed(1))} MB`;
}

export function tooLarge(subject: string, bytes: number): string {
  return `${subject} is ${megabytes(bytes)}, and the limit is ${megabytes(MAX_INPUT_BYTES)}.`;
}

export function titleOf({ kind, namespace, name }: ObjectId): string {
  return clip(`${kind ?? "Document"} ${[namespace, name].filter(Boolean).join("/")}`.trim(), 200);
}

/** Splits at spaces and commas, except inside a path's brackets. */
export function splitPaths(text: string): string[] {
  return text.match(/(?:\[[^\]]*\]|[^\s,])+/g) ?? [];
}
