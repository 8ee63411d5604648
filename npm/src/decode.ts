import type { Failure } from "./generated.js";

// A large integer arrives as a string of its digits after a lone surrogate, which no real string holds.
const MARK = "\udc00";
const MARK_IN_JSON = '"\\udc00';

/** Reads a reply. */
export function parseReply(text: string): [answer: unknown, failure: Failure | undefined] {
  const reply = text.includes(MARK_IN_JSON) ? JSON.parse(text, reviveInteger) : JSON.parse(text);
  return Object.hasOwn(reply, "failure") ? [undefined, reply.failure] : [reply.answer, undefined];
}

function reviveInteger(_key: string, value: unknown): unknown {
  return typeof value === "string" && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;
}
