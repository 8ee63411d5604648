// The messages of Crossplane's RunFunction protocol, in protobuf's JSON form. Empty maps and lists are absent.
import { encode } from "../encode.js";
import { invalidArgument } from "../errors.js";
import type { JsonObject } from "../json.js";
import { isRecord } from "../values.js";

/** A composition function. `signal` is aborted once its response is no longer wanted. */
export type CompositionFunction = (
  request: FunctionRequest,
  call: { signal: AbortSignal },
) => FunctionResponse | PromiseLike<FunctionResponse>;

/** What a function is given. */
export interface FunctionRequest {
  meta?: { tag?: string; capabilities?: string[] };
  /** The XR and its composed resources as they are. */
  observed: FunctionState & { composite: { resource: JsonObject } };
  /** What the earlier steps have asked for. */
  desired?: FunctionState;
  /** The step's `input`. */
  input?: JsonObject;
  /** What the earlier steps have passed on. */
  context?: JsonObject;
  /** The step's credentials by name, with their values in base64. */
  credentials?: Record<string, { credentialData?: { data?: Record<string, string> } }>;
  /** The answers to `requirements.resources`. One that nothing matches is there, with no items. */
  requiredResources?: Record<string, { items?: FunctionResource[] }>;
  /** The answers to `requirements.extraResources`. */
  extraResources?: Record<string, { items?: FunctionResource[] }>;
  /** The answers to `requirements.schemas`. */
  requiredSchemas?: Record<string, { openapiV3?: JsonObject }>;
}

/** What a function answers. Its desired state and context replace those of the request. */
export interface FunctionResponse {
  meta?: { tag?: string; ttl?: string };
  /** All that is to exist. */
  desired?: FunctionState;
  /** For the later steps. */
  context?: JsonObject;
  /** Remarks and failures. */
  results?: FunctionResult[];
  /** For the XR's status. */
  conditions?: FunctionCondition[];
  /** What it wants to be called again with, under names of its choice. */
  requirements?: {
    resources?: Record<string, ResourceSelector>;
    /** As `resources`, in the way of Crossplane 1. */
    extraResources?: Record<string, ResourceSelector>;
    schemas?: Record<string, { apiVersion: string; kind: string }>;
  };
}

/** An XR, and its composed resources by their names in the Composition. */
export interface FunctionState {
  composite?: FunctionResource;
  resources?: Record<string, FunctionResource>;
}

/** One object. */
export interface FunctionResource {
  resource?: JsonObject;
  /** In base64. */
  connectionDetails?: Record<string, string>;
  ready?: `READY_${"UNSPECIFIED" | "TRUE" | "FALSE"}`;
}

/** Picks objects by name or by labels, or else all of a kind. */
export interface ResourceSelector {
  apiVersion: string;
  kind: string;
  matchName?: string;
  matchLabels?: { labels: Record<string, string> };
  /** With none, a name is that of a cluster-scoped object, and labels are sought in every namespace. */
  namespace?: string;
}

type Audience = `TARGET_${"UNSPECIFIED" | "COMPOSITE" | "COMPOSITE_AND_CLAIM"}`;

/** A remark or a failure. A fatal one fails the render. */
export interface FunctionResult {
  severity: `SEVERITY_${"UNSPECIFIED" | "FATAL" | "WARNING" | "NORMAL"}`;
  message: string;
  reason?: string;
  target?: Audience;
}

/** A condition for the XR's status. */
export interface FunctionCondition {
  type: string;
  status: `STATUS_CONDITION_${"UNSPECIFIED" | "UNKNOWN" | "TRUE" | "FALSE"}`;
  reason: string;
  message?: string;
  target?: Audience;
}

/** A response that changes nothing, with every part there to be added to. */
export function respondTo(
  request: FunctionRequest,
): Required<FunctionResponse> & { desired: Required<FunctionState> } {
  if (!isRecord(request as unknown)) throw invalidArgument("`request` must be the request of a function");
  const { desired, context = {} } = JSON.parse(
    encode({ desired: request.desired, context: request.context }),
  );
  return {
    meta: { tag: request.meta?.tag ?? "", ttl: "60s" },
    desired: { composite: {}, resources: {}, ...desired },
    context,
    results: [],
    conditions: [],
    requirements: {},
  };
}
