// A program that deploys and edits, and then waits until it is interrupted or its short timeout is up.
import { Client } from "kmanifest";

const { options, scopes, hasListener, timeout } = JSON.parse(process.env.CHILD);
const { withEverything } = await import(scopes);
if (hasListener) process.once("SIGINT", () => console.log("heard"));

await withEverything(new Client(options), async (handle) => {
  for await (const _ of handle.client.watch("cm")) break;
  await handle.wait({ phase: "Never", timeout });
}).catch(({ name }) => console.log(name, process.listenerCount("SIGINT")));
