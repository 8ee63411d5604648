import type { Diagnostic } from "kmanifest";
import type { JOBS } from "../jobs";
import type { Trace } from "../jobs/trace";
import type { Capped } from "../text";

export type JobName = keyof typeof JOBS;
export type RequestOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type AnswerOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface Order {
  module: WebAssembly.Module;
  name: JobName;
  request: unknown;
}

export interface Fault {
  message: string;
  findings?: Capped<Diagnostic>;
  /** The steps that a render took before it failed. */
  trace?: Trace;
}

export type Reply = { answer: unknown } | { fault: Fault };

/** A job gave no answer. */
export class JobError extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}
