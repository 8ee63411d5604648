/// <reference lib="esnext.disposable" preserve="true" />
import { invalidArgument } from "./errors.js";
import type { Reading } from "./generated.js";
import { type Inputs, toInputs } from "./inputs.js";
import { toRequest } from "./request.js";
import { PreparedSession } from "./session.js";
import { DISPOSE } from "./values.js";

/** How to prepare schemas. */
export interface SchemasOptions extends Reading {
  /** Such as `"1.32"`; the newest that is bundled by default. */
  kubernetesVersion?: string | undefined;
  /** Keeps the descriptions in the CRDs, for `explain`, `complete` and `hover`. The lite build has no such option. */
  descriptions?: boolean | undefined;
}

/** Which schemas a call uses. */
export interface SchemaChoice {
  /** Prepared schemas, or CRDs to prepare for this call alone. */
  schemas?: Schemas | Inputs | undefined;
  /** Such as `"1.32"`; the newest that is bundled by default. Prepared schemas have their own. */
  kubernetesVersion?: string | undefined;
}

/** The schemas of one Kubernetes version and of any CRDs, prepared once for many calls. */
export class Schemas {
  #session: PreparedSession | undefined;

  /** The same as {@link dispose}, for `using`. */
  declare [Symbol.dispose]: () => void;

  static {
    Object.defineProperty(Schemas.prototype, DISPOSE, { value: Schemas.prototype.dispose });
  }

  constructor(crds: Inputs = [], options: SchemasOptions = {}) {
    const inputs = toInputs(crds, "crds");
    this.#session = new PreparedSession(toRequest(["reading"], { inputs }, options));
  }

  /** Keeps it from passing for an empty object where plain data is expected. */
  get [Symbol.toStringTag](): string {
    return "Schemas";
  }

  /** Frees the memory now. Otherwise the garbage collector does. */
  dispose(): void {
    this.#session?.free();
    this.#session = undefined;
  }

  /** @internal */
  get session(): PreparedSession {
    if (this.#session === undefined) throw invalidArgument("`schemas` has been disposed of");
    return this.#session;
  }
}
