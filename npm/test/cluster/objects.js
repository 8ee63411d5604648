export const SECRET = "correct-horse-battery";

export const settings = (name, data = { a: "1" }) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name },
  data,
});

/** The data of each ConfigMap by its name, but for the one that a controller adds. */
export async function snapshot(client) {
  const { items } = await client.list("cm", { fieldSelector: "metadata.name!=kube-root-ca.crt" });
  return Object.fromEntries(items.map(({ metadata, data }) => [metadata.name, data ?? {}]));
}
