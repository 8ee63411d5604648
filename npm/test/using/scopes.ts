// `await using` as a consumer writes it. The tests run what tsc makes of it.
import { type Client, ResourceGroup, TemporaryEdit } from "kmanifest";
import { ConfigMap } from "kmanifest/kinds";

/** Runs `body` with a handle, a group and an edit of the ConfigMap `standing`. */
export async function withEverything(client: Client, body: (handle: ConfigMap) => Promise<void>) {
  await using handle = await new ConfigMap(client, { name: "one", deleteTimeout: 1 }).deploy();
  await using _group = await ResourceGroup.copies(
    "copy",
    2,
    (name) => new ConfigMap(client, { name }),
  ).deploy();
  const change = { target: { kind: "cm", name: "standing" }, patch: { data: { a: "edited", b: "new" } } };
  await using _edit = await new TemporaryEdit(client, [change]).update();
  await body(handle);
}
