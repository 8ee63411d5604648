/// <reference lib="esnext.disposable" preserve="true" />
import { withSchemas } from "../call.js";
import { ask, type RawServer } from "../engine.js";
import { ArgumentError, fault, invalidArgument } from "../errors.js";
import { READING_FIELDS, type Reading } from "../generated.js";
import type { Inputs } from "../inputs.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice, Schemas } from "../schemas.js";
import { DISPOSE } from "../values.js";
import { Client } from "./client.js";
import { refuseAllBut } from "./connection.js";
import { InvalidObjectError } from "./errors.js";
import type { MemorySettings } from "./generated.js";
import { platform } from "./platform.js";

/** What a served cluster starts with. */
export interface ServeOptions extends Pick<MemorySettings, "readyAtOnce">, SchemaChoice, Reading {
  /** They are applied before the cluster is handed out. */
  manifests?: Inputs | undefined;
}

interface Address {
  url: string;
  path: string;
  text: string;
}

/** The garbage collector must not stop a server of which only the URL or the file is still in use. */
const running = new Set<RawServer>();

/** A cluster in memory that answers on a loopback port, from a thread of its own. */
export class ServedCluster {
  /** Such as `https://127.0.0.1:40123`. */
  readonly url: string;
  /** The path of a temporary kubeconfig, which only its owner can read. */
  readonly kubeconfig: string;
  readonly #client: Client;
  readonly #text: string;
  readonly #raw: RawServer;

  /** The same as {@link close}, for `using` and `await using`. */
  declare [Symbol.dispose]: () => void;

  static {
    Object.defineProperty(ServedCluster.prototype, DISPOSE, { value: ServedCluster.prototype.close });
  }

  /** @internal */
  constructor(schemas: Schemas, readyAtOnce: boolean) {
    const [engine, session] = schemas.session.current();
    if (engine.Server === undefined) {
      const message = "`serve` needs Node and the addon for this platform; `Client.inMemory()` needs neither";
      throw fault(ArgumentError, "unsupported", message);
    }
    const raw = new engine.Server();
    const { url, path, text } = ask(engine, () => raw.start(session, readyAtOnce)) as Address;
    [this.url, this.kubeconfig, this.#text, this.#raw] = [url, path, text, raw];
    // No variable, such as that of a proxy, may lead it elsewhere.
    this.#client = new Client({ kubeconfig: path, environment: {} });
    if (running.size === 0) platform.process?.on("exit", stopAll);
    running.add(raw);
  }

  /** A client of it. */
  get client(): Client {
    return this.#client;
  }

  /** The kubeconfig in YAML, with the server's authority and its token. */
  get kubeconfigText(): string {
    return this.#text;
  }

  /** Stops the server, and removes the kubeconfig. */
  close(): void {
    this.#client.close();
    stop(this.#raw);
  }
}

/** Starts a cluster in memory that kubectl and any other client can reach. It needs the addon. */
export async function serve(options: ServeOptions = {}): Promise<ServedCluster> {
  const {
    manifests = [],
    readyAtOnce = false,
    schemas,
    kubernetesVersion,
    ...reading
  } = checkOptions(options);
  refuseAllBut(reading, READING_FIELDS, "`serve`");
  if (typeof readyAtOnce !== "boolean") throw invalidArgument("`readyAtOnce` must be `true` or `false`");
  const cluster = withSchemas({ schemas, kubernetesVersion }, (it) => new ServedCluster(it, readyAtOnce));
  try {
    if (!Array.isArray(manifests) || manifests.length > 0) await fill(cluster.client, manifests, reading);
    return cluster;
  } catch (error) {
    cluster.close();
    throw error;
  }
}

async function fill(client: Client, manifests: Inputs, reading: Reading): Promise<void> {
  const { resources, notes } = await client.apply(manifests, reading);
  const diagnostics = [...resources.flatMap((row) => row.diagnostics), ...notes];
  const cause = diagnostics.find(({ severity }) => severity === "error");
  if (cause) throw new InvalidObjectError(cause, diagnostics);
}

function stop(server: RawServer): void {
  server.free();
  running.delete(server);
  if (running.size === 0) platform.process?.off("exit", stopAll);
}

function stopAll(): void {
  for (const server of running) stop(server);
}
