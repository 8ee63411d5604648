import * as k from "kmanifest";
import {
  Client,
  type ClusterReport,
  NotFoundError,
  Resource,
  ResourceGroup,
  TemporaryEdit,
  type Transport,
} from "kmanifest";
import { Node, Pod } from "kmanifest/kinds";
import * as lite from "kmanifest/lite";

const transport: Transport = ({ path, ...init }) => fetch(path, init);

export async function check(signal: AbortSignal): Promise<ClusterReport | undefined> {
  await using client = new Client({ transport, logger: console, retry: { count: 1 } });
  await using pod = await new Pod(client, { name: "web", wait: { condition: "Ready" } }).deploy({ signal });
  await using group = ResourceGroup.copies("web", 2, (name) => new Pod(client, { name }));
  await using edit = new TemporaryEdit(client, [{ target: pod, patch: {} }]);
  const nodes: Node[] = await Node.list(client, { labelSelector: { zone: "a" } });
  const name: string = (await client.get("deploy", "web", { required: true })).metadata.name;
  for await (const { type, object } of client.watch("pods", { signal })) if (type === "ADDED") object.spec;
  // @ts-expect-error: it may be absent
  (await client.get("deploy", name)).metadata;
  // @ts-expect-error: no such option
  new Resource(client, { tearDown: false });
  // @ts-expect-error: not in this build
  lite.Client;
  // @ts-expect-error: only the driver has a use for it
  const step: k.Step = [group, edit, nodes, k];
  try {
    return await client.apply(step, { wait: true, signal });
  } catch (error) {
    if (error instanceof NotFoundError) return undefined;
    throw error;
  }
}
