// Keeps the exception of a caller's own code from showing a secret as the cause of ours. Loggers follow `cause`.
import { tagOf } from "./values.js";

const MOST_LINKS = 20;

/** Stands in for an exception whose text may hold a secret. It has that one's type name and stack frames. */
class MaskedError extends Error {
  override name = "MaskedError";
  readonly #original: unknown;

  constructor(original: unknown) {
    super(`${typeOf(original)}: *******`);
    this.#original = original;
    this.stack = `${this.name}: ${this.message}${framesOf(original)}`;
  }

  get original(): unknown {
    return this.#original;
  }
}

/** @internal */
export function masked(thrown: unknown): unknown {
  return thrown === undefined ? undefined : new MaskedError(thrown);
}

/** @internal */
export function typeOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.constructor.name : tagOf(thrown);
}

/** @internal The texts of an exception and of those that led to it. They may hold secrets. */
export function describeChain(thrown: unknown): string {
  return chain(thrown).map(describe).join(", after ");
}

/** @internal `message` has the description of `thrown`, with the secrets that the engine knows masked. */
export function maskedIfSecret(thrown: unknown, message: string): unknown {
  const links = chain(thrown);
  // The text of a plain object says nothing of what it holds.
  const isDescribed = links.every((link) => link instanceof Error || Object(link) !== link);
  const isHarmless = isDescribed && links.length < MOST_LINKS && message.includes(describeChain(thrown));
  return isHarmless ? thrown : masked(thrown);
}

function chain(thrown: unknown): unknown[] {
  const links = new Set([thrown]);
  for (const link of links) {
    if (links.size >= MOST_LINKS) break;
    if (link instanceof Error && link.cause !== undefined) links.add(link.cause);
    if (link instanceof AggregateError) for (const member of link.errors) links.add(member);
  }
  return [...links].slice(0, MOST_LINKS);
}

function describe(thrown: unknown): string {
  try {
    // This replaces any lone surrogate.
    return new TextDecoder().decode(new TextEncoder().encode(String(thrown)));
  } catch {
    return tagOf(thrown);
  }
}

/** A stack starts with the message, which may have lines that look like frames. */
function framesOf(thrown: unknown): string {
  if (!(thrown instanceof Error) || typeof thrown.stack !== "string") return "";
  const start = thrown.stack.indexOf(thrown.message);
  const rest = start < 0 ? "" : thrown.stack.slice(start + thrown.message.length);
  return (rest.match(/\n {4}at .*/g) ?? []).join("");
}
