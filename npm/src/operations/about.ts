import { call } from "../call.js";
import { currentEngine } from "../engine.js";
import type * as wire from "../generated.js";
import type { SchemaChoice } from "../schemas.js";

/** Facts about the library. */
export interface About extends wire.About {
  /** What does the work. */
  engine: "addon" | "wasm";
}

/** Tells the library's version, its engine and the Kubernetes versions that it knows. */
export function about(options?: SchemaChoice): About {
  return { ...call("about", {}, options), engine: currentEngine().name };
}
