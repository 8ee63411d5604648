import { withSchemas } from "../call.js";
import { Caller } from "../cluster/caller.js";
import { Client } from "../cluster/client.js";
import { Connection } from "../cluster/connection.js";
import { withCause } from "../cluster/job.js";
import { CLASSES, errorOf, invalidArgument, KmanifestError } from "../errors.js";
import type { Rendered, StepTrace } from "../generated.js";
import type { Inputs } from "../inputs.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice } from "../schemas.js";
import { Calls } from "./calls.js";
import { callbacksOf, type RenderOptions, requestOf } from "./options.js";

/** A Composition cannot be rendered, or one of its functions has failed. */
export class RenderError extends KmanifestError {
  override name = "RenderError";
  /** With the option `trace`, the steps up to the failure. */
  readonly trace: StepTrace[] = [];
}

CLASSES.render = RenderError;

/**
 * Runs a Crossplane Composition for an XR, as `crossplane render` does. Further Compositions in `composition` render
 * the XRs among the composed resources. With `client`, either argument may be `null`.
 */
export async function render(
  xr: Inputs | null,
  composition?: Inputs | null,
  options: RenderOptions = {},
): Promise<Rendered> {
  const { callbacks, client, schemas, kubernetesVersion, signal, ...rest } = checkOptions(options);
  const functions = callbacksOf(callbacks);
  const request = requestOf(xr ?? [], composition ?? [], rest);
  if (request.target && (client === undefined || request.render.composite.length > 0)) {
    throw invalidArgument("`target` names an XR of a cluster: it needs a `client`, and `null` for the XR");
  }
  const caller = callerFor(client, { schemas, kubernetesVersion });
  let calls: Calls | undefined;
  try {
    const { rendered, failure, trace } = await caller.run(
      "render",
      { ...request, callbacks: [...functions.keys()], useCluster: client !== undefined },
      { signal },
      (requests, deliver) => {
        calls = new Calls(functions, requests, deliver);
        return calls;
      },
    );
    if (failure === null) return rendered as Rendered;
    throw withCause(Object.assign(errorOf(failure), { trace }), calls?.causeOf(failure.error.message));
  } finally {
    if (client === undefined) caller.connection.close();
  }
}

function callerFor(client: Client | undefined, choice: SchemaChoice): Caller {
  if (client === undefined)
    return new Caller(
      withSchemas(choice, (schemas) => new Connection({}, schemas)),
      {},
    );
  if (!(client instanceof Client)) throw invalidArgument("`client` must be a `Client`");
  if (choice.schemas === undefined && choice.kubernetesVersion === undefined) return client.caller;
  throw invalidArgument("a render with a `client` has the client's schemas: pass `schemas` to the client");
}
