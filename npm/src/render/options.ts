import { partition } from "../cluster/arguments.js";
import type { Client } from "../cluster/client.js";
import type { RenderJobRequest, Target } from "../cluster/generated.js";
import type { Abortable } from "../cluster/options.js";
import { invalidArgument } from "../errors.js";
import type * as wire from "../generated.js";
import { type Inputs, toInputs } from "../inputs.js";
import { toRequest } from "../request.js";
import type { SchemaChoice } from "../schemas.js";
import { isRecord } from "../values.js";
import type { CompositionFunction } from "./protocol.js";

const INPUTS = ["functions", "observed", "required", "credentials", "requiredSchemas", "xrds"] as const;
const OF_THE_JOB = ["target", "addresses", "allowDevelopment", "timeout"] as const;

type InputName = (typeof INPUTS)[number];
type Sources = {
  [Name in keyof wire.RenderSources]: Name extends InputName ? Inputs | undefined : wire.RenderSources[Name];
};

/** What a render reads besides the XR and its Composition, what runs its functions, and what it gives. */
export interface RenderOptions
  extends Sources,
    wire.RenderOptions,
    wire.Reading,
    Pick<RenderJobRequest, "addresses" | "allowDevelopment" | "timeout">,
    SchemaChoice,
    Abortable {
  /** The documents that it should give. If they differ, the result has their `differences`. */
  expect?: Inputs | undefined;
  /** Your own functions, by the name of a Function or of its package. They win over the built-in ones. */
  callbacks?: Record<string, CompositionFunction> | undefined;
  /** A cluster that fills the gaps in the inputs. It is only read. */
  client?: Client | undefined;
  /** In place of the XR itself, one in the cluster of `client`. */
  target?: (Target & { name: string }) | undefined;
}

/** Sorts the flat options into the request of the job. The engine refuses unknown ones. */
export function requestOf(xr: Inputs, composition: Inputs, options: object): RenderJobRequest {
  const [ofTheJob, { expect, ...ofTheRender }] = partition(options, OF_THE_JOB);
  const [sources, rest] = partition(ofTheRender, [...INPUTS, "context", "templateFiles"]);
  if (isRecord(sources.functions) && Object.values(sources.functions).some(isFunction)) {
    throw invalidArgument("`functions` takes Function manifests: pass your own functions as `callbacks`");
  }
  for (const name of INPUTS) sources[name] = toInputs(sources[name] ?? [], name);
  const inputs = {
    composite: toInputs(xr, "xr"),
    compositions: toInputs(composition, "composition"),
    expect: expect === undefined ? null : toInputs(expect, "expect"),
    sources,
  };
  return { ...ofTheJob, render: toRequest(["options", "reading"], inputs, rest) as wire.RenderRequest };
}

export function callbacksOf(callbacks: RenderOptions["callbacks"] = {}): Map<string, CompositionFunction> {
  if (isRecord(callbacks) && Object.values(callbacks).every(isFunction))
    return new Map(Object.entries(callbacks));
  throw invalidArgument("`callbacks` must be an object with a function under each name");
}

function isFunction(value: unknown): boolean {
  return typeof value === "function";
}
