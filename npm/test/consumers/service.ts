// `typescript.test.js` compiles this to CommonJS, and runs it.
import { Client, type ObjectList, type ServeOptions } from "kmanifest";
import { ConfigMap } from "kmanifest/kinds";
import { load } from "kmanifest/lite";

interface Settings {
  data: { currency: string };
}

export const options: ServeOptions = { readyAtOnce: true };

export async function currencies(client: Client): Promise<unknown[]> {
  const [manifest] = load("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {currency: EUR}}");
  await new ConfigMap(client, { manifest }).create();
  const one = await client.get<Settings>("cm", "a", { required: true });
  const all: ObjectList<Settings> = await client.list<Settings>("cm", { name: "a" });
  // @ts-expect-error: the caller's type has no such field
  one.spec;
  // @ts-expect-error: nor has it in a list
  (await client.list<Settings>("cm")).items[0].spec;
  // @ts-expect-error: it may be absent
  (await client.get<Settings>("cm", "a")).data;
  return [one, ...all.items].map(({ data }) => data.currency);
}

currencies(Client.inMemory()).then((found) => console.log(found.join()));
