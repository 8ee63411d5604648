import type { Bytes } from "../values.js";
import type { TransportErrorKind } from "./generated.js";

/** One HTTP request. Inspecting it shows only its method and path. */
export interface TransportRequest {
  readonly method: string;
  /** The escaped path and query, from the first `/`. */
  readonly path: string;
  /** With names in lowercase. */
  readonly headers: Record<string, string>;
  readonly body: string | undefined;
  /** Aborts when the response, or the rest of its body, is no longer wanted. */
  readonly signal: AbortSignal;
}

type Piece = string | Bytes;

/** Its answer, whatever the status. A `Response` is one. */
export interface TransportResponse {
  readonly status: number;
  readonly headers?: Record<string, string> | Headers | Iterable<readonly [string, string]> | undefined;
  /** A watch needs it piece by piece. */
  readonly body?: Piece | Iterable<Piece> | AsyncIterable<Piece> | ReadableStream<Piece> | null | undefined;
}

type Send = (request: TransportRequest) => TransportResponse | Promise<TransportResponse>;

/** Sends requests to one cluster. */
export type Transport = Send | { send: Send };

/** What a transport throws to say whether a request may be tried again. Its message is shown. */
export class TransportError extends Error {
  override name = "TransportError";
  /** `notSent`, `broken` (the server may have acted), `credentials` or `permanent`. */
  readonly kind: TransportErrorKind;

  constructor(kind: TransportErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}
