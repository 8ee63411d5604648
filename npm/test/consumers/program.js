// What the bundlers get. It prints what `bundlers.test.js` expects.
import { about, Client, NotFoundError, validate } from "kmanifest";
import { ConfigMap } from "kmanifest/kinds";
import { load } from "kmanifest/lite";
import mixed from "./mixed.cjs";

async function main() {
  const [manifest] = load("{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, dat: {}}");
  const client = Client.inMemory();
  const created = await new ConfigMap(client, { name: "shop" }).create();
  const absent = await client.get("cm", "absent", { required: true }).catch((error) => error);
  return {
    engine: about().engine,
    finding: validate(manifest).diagnostics[0].code,
    namespace: created.metadata.namespace,
    isNotFound: [absent instanceof NotFoundError, absent instanceof mixed.required.NotFoundError],
  };
}

main().then((result) => console.log(JSON.stringify(result)));
