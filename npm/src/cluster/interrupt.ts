// Ctrl-C ends Node at once, with no `finally` and no disposal. So while something needs cleaning up, this listens.
import { fault } from "../errors.js";
import { InterruptedError } from "./errors.js";
import { platform } from "./platform.js";

/** What needs cleaning up, oldest first. */
const duties = new Map<object, () => Promise<void>>();
/** Jobs that must reach their end, or an object would be lost. */
const shielded = new Set<Promise<unknown>>();
/** The jobs that Ctrl-C stops. */
export const interruptible = new Set<{ stop(reason: unknown): void }>();

let isListening = false;
let sweep: { readonly over: Promise<void>; readonly giveUp: () => void } | undefined;

export function addDuty(owner: object, cleanUp: () => Promise<void>): void {
  if (platform.process === undefined) return;
  duties.set(owner, cleanUp);
  listenIfNeeded();
}

export function removeDuty(owner: object): void {
  duties.delete(owner);
  listenIfNeeded();
}

/** The clean-up after Ctrl-C waits for this work, and so sees the duties that it adds. */
export async function shield<T>(work: Promise<T>): Promise<T> {
  shielded.add(work);
  listenIfNeeded();
  try {
    return await work;
  } finally {
    shielded.delete(work);
    listenIfNeeded();
  }
}

/** Fails after Ctrl-C, but only once all is cleaned up: an unhandled rejection would end the process sooner. */
export async function throwIfInterrupted(): Promise<void> {
  if (sweep === undefined) return;
  await sweep.over;
  throw interruption();
}

/** Holds back the failure of a job that Ctrl-C has stopped, in the same way. */
export async function holdBack(error: unknown): Promise<void> {
  if (error instanceof InterruptedError) await sweep?.over;
}

function listenIfNeeded(): void {
  const isNeeded = duties.size > 0 || shielded.size > 0 || sweep !== undefined;
  if (isNeeded !== isListening) setListening(isNeeded);
}

function setListening(isOn: boolean): void {
  isListening = isOn;
  // It goes first, so that it can count listeners that run only once.
  if (isOn) platform.process?.prependListener("SIGINT", onSignal);
  else platform.process?.off("SIGINT", onSignal);
}

function onSignal(): void {
  if (sweep === undefined) void cleanUpAndEnd(platform.process?.listenerCount("SIGINT") === 1);
  else sweep.giveUp();
}

async function cleanUpAndEnd(mustDie: boolean): Promise<void> {
  const [over, end] = withResolver();
  const [givenUp, giveUp] = withResolver();
  sweep = { over, giveUp };
  for (const job of [...interruptible]) job.stop(interruption());
  await Promise.race([doDuties(), givenUp]);
  if (mustDie) {
    setListening(false);
    platform.process?.kill(platform.process.pid, "SIGINT");
  }
  sweep = undefined;
  listenIfNeeded();
  end();
}

async function doDuties(): Promise<void> {
  await Promise.allSettled(shielded);
  for (const [owner, cleanUp] of [...duties].reverse()) {
    // Each logs its own failure.
    if (duties.has(owner)) await cleanUp().catch(() => {});
  }
}

function withResolver(): [Promise<void>, () => void] {
  let resolve = () => {};
  const promise = new Promise<void>((given) => {
    resolve = given;
  });
  return [promise, resolve];
}

function interruption(): Error {
  return fault(InterruptedError, "interrupted", "the call was interrupted by Ctrl-C");
}
