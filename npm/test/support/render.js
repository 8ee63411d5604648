// What a render with own functions and a cluster in memory gives, in Node or a browser.
export const XR = {
  apiVersion: "example.com/v1",
  kind: "App",
  metadata: { name: "shop" },
  spec: { size: 3 },
};

export function composition(names, fields = {}, { apiVersion, kind } = XR) {
  const pipeline = names.map((name) => ({ step: name, functionRef: { name }, ...fields }));
  return {
    apiVersion: "apiextensions.crossplane.io/v1",
    kind: "Composition",
    metadata: { name: "app" },
    spec: { compositeTypeRef: { apiVersion, kind }, pipeline },
  };
}

export const OWN_RENDER = { data: { colour: "blue" }, ready: true, calls: [2, 1], name: "xr" };

/** Any kind can stand for an XR. */
export async function renderOwn({ render, respondTo }, client) {
  const type = { apiVersion: "v1", kind: "ConfigMap" };
  const source = await client.create({ ...type, metadata: { name: "source" }, data: { colour: "blue" } });
  await client.create({ ...type, metadata: { name: "xr" } });
  const callbacks = {
    async copy(request) {
      await new Promise((resume) => setTimeout(resume));
      const response = respondTo(request);
      response.requirements.resources = {
        source: { ...type, matchName: "source", namespace: source.object.metadata.namespace },
      };
      const data = request.requiredResources?.source.items[0].resource.data;
      response.desired.resources.copy = { resource: { ...type, data } };
      return response;
    },
    finish(request) {
      const response = respondTo(request);
      response.desired.resources.copy.ready = "READY_TRUE";
      return response;
    },
  };
  const options = { callbacks, client, target: { kind: "cm", name: "xr" }, trace: true };
  const { resources, ready, trace, composite } = await render(
    null,
    composition(["copy", "finish"], {}, type),
    options,
  );
  const calls = trace.map((step) => step.calls);
  return { data: resources[0].object.data, ready, calls, name: composite.metadata.name };
}
