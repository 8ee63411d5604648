// Meets a job's needs with a transport.
import { masked, typeOf } from "../causes.js";
import { isBytes, tagOf, toBase64 } from "../values.js";
import type { Header, Need, Reply } from "./generated.js";
import { INSPECT } from "./platform.js";
import {
  type Transport,
  TransportError,
  type TransportRequest,
  type TransportResponse,
} from "./transport.js";

const KINDS = ["notSent", "broken", "credentials", "permanent"];

type Step = { done?: boolean; value?: unknown };
type Pieces = { next(): Step | Promise<Step>; return?(): unknown };
type Outcome = Omit<Reply, "id">;

interface Open {
  readonly controller: AbortController;
  pieces?: Pieces | undefined;
}

/** The open requests of one job. */
export class Requests {
  /** What the transport threw, unless it has answered since. */
  cause: unknown;
  readonly #open = new Map<number, Open>();
  readonly #transport: Transport;
  readonly #deliver: (reply: Reply) => void;

  constructor(transport: Transport, deliver: (reply: Reply) => void) {
    this.#transport = transport;
    this.#deliver = deliver;
  }

  meet(need: Need): void {
    if (need.kind === "send") this.#open.set(need.id, { controller: new AbortController() });
    const open = this.#open.get(need.id);
    if (open === undefined) return;
    if (need.kind === "close") this.#close(need.id, open);
    else void this.#reply(need.id, open, need.kind === "send" ? this.#send(need, open) : read(open));
  }

  closeAll(): void {
    for (const [id, open] of this.#open) this.#close(id, open);
  }

  async #send(need: Need, open: Open): Promise<Outcome> {
    const [transport, request] = [this.#transport, requestOf(need, open.controller.signal)];
    const response = await (typeof transport === "function" ? transport(request) : transport.send(request));
    if (!Number.isInteger(response?.status) || response.status < 100 || response.status > 999) {
      throw new TransportError("permanent", "the transport gave no HTTP `status`");
    }
    this.cause = undefined;
    const body = response.body ?? "";
    const isWhole = typeof body === "string" || isBytes(body);
    if (!isWhole) open.pieces = piecesOf(body);
    const head = { status: response.status, headers: headersOf(response.headers) };
    return isWhole ? { ...head, bytes: encodePiece(body) } : { ...head, more: true };
  }

  async #reply(id: number, open: Open, pending: Promise<Outcome>): Promise<void> {
    const outcome = await pending.catch((cause): Outcome => {
      if (this.#open.has(id)) this.cause = isOwnText(cause) ? cause : masked(cause);
      return { error: describe(cause) };
    });
    const isWanted = this.#open.has(id);
    if (!isWanted || outcome.error) this.#close(id, open);
    else if (!outcome.more) this.#open.delete(id);
    if (isWanted) this.#deliver({ id, ...outcome });
  }

  #close(id: number, open: Open): void {
    const { controller, pieces } = open;
    this.#open.delete(id);
    open.pieces = undefined;
    controller.abort();
    // Nobody is left to hear of a body that fails to close.
    (async () => pieces?.return?.())().catch(() => {});
  }
}

function requestOf({ method, path, headers, text }: Need, signal: AbortSignal): TransportRequest {
  const fields = Object.fromEntries(headers.map(({ name, value }) => [name, value]));
  // `fetch` would join the values, and the server would take them for one group with a comma in its name.
  if (Object.keys(fields).length < headers.length) {
    throw new TransportError(
      "permanent",
      "`fetch` and transports cannot repeat a header, so `asGroups` can have only one group",
    );
  }
  const request = { method, path, headers: fields, body: text === "" ? undefined : text, signal };
  return Object.defineProperty(request, INSPECT, { value: () => `TransportRequest(${method} ${path})` });
}

function headersOf(headers: TransportResponse["headers"]): Header[] {
  const given = headers ?? {};
  const pairs = Symbol.iterator in given ? [...(given as Iterable<[string, string]>)] : Object.entries(given);
  return pairs.map(([name, value]) => ({ name: String(name).toLowerCase(), value: String(value) }));
}

function piecesOf(body: object): Pieces {
  // Not every browser can iterate a stream, and only a reader can cancel it during a read.
  if (tagOf(body) === "ReadableStream") {
    const reader = (body as ReadableStream).getReader();
    return { next: () => reader.read(), return: () => reader.cancel() };
  }
  const iterable = body as AsyncIterable<unknown> & Iterable<unknown>;
  const iterate = iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator];
  if (typeof iterate !== "function") throw notABody();
  return iterate.call(body);
}

async function read({ pieces }: Open): Promise<Outcome> {
  const piece = await pieces?.next();
  return !piece || piece.done ? {} : { bytes: encodePiece(piece.value), more: true };
}

function encodePiece(piece: unknown): string {
  if (typeof piece === "string") return toBase64(new TextEncoder().encode(piece));
  if (isBytes(piece)) return toBase64(piece);
  throw notABody();
}

function notABody(): TransportError {
  return new TransportError("permanent", "the transport's `body` must be text, bytes or pieces of them");
}

/** The message of a `TransportError` is meant to be shown. */
function isOwnText(cause: unknown): boolean {
  return cause instanceof TransportError && cause.cause === undefined;
}

/** Of a foreign exception only the type is told, because its text may hold a token. */
function describe(cause: unknown): NonNullable<Reply["error"]> {
  if (cause instanceof TransportError && KINDS.includes(cause.kind))
    return { kind: cause.kind, message: cause.message };
  return { kind: "broken", message: typeOf(cause) };
}
