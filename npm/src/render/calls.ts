// Meets a job's needs of the kind `call` with the caller's own functions.
import { describeChain, maskedIfSecret } from "../causes.js";
import type { Need, Reply } from "../cluster/generated.js";
import type { Needs } from "../cluster/job.js";
import { encode } from "../encode.js";
import { isRecord } from "../values.js";
import type { CompositionFunction } from "./protocol.js";

/** The calls of one render. It leaves the other needs to `requests`. */
export class Calls implements Needs {
  readonly #functions: ReadonlyMap<string, CompositionFunction>;
  readonly #requests: Needs | undefined;
  readonly #deliver: (reply: Reply) => void;
  readonly #open = new Set<AbortController>();
  #thrown: unknown;

  constructor(
    functions: ReadonlyMap<string, CompositionFunction>,
    requests: Needs | undefined,
    deliver: (reply: Reply) => void,
  ) {
    this.#functions = functions;
    this.#requests = requests;
    this.#deliver = deliver;
  }

  /** What the transport threw. */
  get cause(): unknown {
    return this.#requests?.cause;
  }

  /** What a function or the transport threw, for the error with this message. */
  causeOf(message: string): unknown {
    return this.#thrown === undefined ? this.cause : maskedIfSecret(this.#thrown, message);
  }

  meet(need: Need): void {
    if (need.kind === "call") void this.#call(need);
    else this.#requests?.meet(need);
  }

  closeAll(): void {
    for (const controller of this.#open) controller.abort();
    this.#requests?.closeAll();
  }

  async #call({ id, path, text }: Need): Promise<void> {
    const controller = new AbortController();
    this.#open.add(controller);
    try {
      const response = await this.#functions.get(path)?.(JSON.parse(text), { signal: controller.signal });
      // The engine says what it expects in place of anything else.
      this.#deliver({ id, text: isRecord(response) ? encode(response) : "null" });
    } catch (thrown) {
      if (!controller.signal.aborted) this.#thrown = thrown;
      this.#deliver({ id, error: { kind: "permanent", message: describeChain(thrown) } });
    } finally {
      this.#open.delete(controller);
    }
  }
}
