// The real API server that `cargo xtask npm test` starts, and a loopback proxy to it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { request as send } from "node:https";
import { pipeline } from "node:stream";

export const kubeconfig = process.env.KMANIFEST_TEST_KUBECONFIG;
export const noServer = !kubeconfig && "KMANIFEST_TEST_KUBECONFIG is not set";
assert.ok(kubeconfig || !process.env.CI, noServer);

const watches = new Set();

export function realServer() {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const { server, "certificate-authority": authority } = clusters[0].cluster;
  const forward = (request, response, prefix = "") => {
    const { host: _, ...headers } = request.headers;
    const options = { method: request.method, headers, ca: readFileSync(authority) };
    const upstream = send(server + request.url.slice(prefix.length), options, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, response, () => {});
    });
    if (/[?&]watch=/.test(request.url)) watches.add(response);
    response.on("close", () => {
      watches.delete(response);
      if (!response.writableFinished) upstream.destroy();
    });
    request.pipe(upstream).on("error", () => response.destroy());
  };
  return { token: users[0].user.token, forward, watches };
}

/** Gives the address of a server that lasts as long as the process has other work. */
export async function listen(respond) {
  const server = createServer(respond).on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
