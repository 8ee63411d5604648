import { type CompositionFunction, fromPath, RenderError, type Rendered, render, respondTo } from "kmanifest";
import * as lite from "kmanifest/lite";

const settings: CompositionFunction = async (request) => {
  const response = respondTo(request);
  const data = { name: request.observed.composite.resource.metadata.name };
  response.desired.resources.settings = { resource: { kind: "ConfigMap", data }, ready: "READY_TRUE" };
  // @ts-expect-error: there is no such severity
  response.results.push({ severity: "FATAL", message: "" });
  return response;
};

export async function check(xr: string): Promise<Rendered | number> {
  // @ts-expect-error: the lite build does not render
  lite.render;
  const options = { callbacks: { settings }, observed: fromPath("observed"), context: {}, timeout: 5 };
  return render(xr, [xr], { ...options, profile: "classic" }).catch((error) =>
    error instanceof RenderError ? error.trace.length : 0,
  );
}
