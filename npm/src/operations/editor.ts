import { call, withSchemas } from "../call.js";
import { invalidArgument } from "../errors.js";
import type * as wire from "../generated.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice, Schemas } from "../schemas.js";
import { isRecord } from "../values.js";

/** A place in a text: just before the character at this line and column. */
export interface Cursor {
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 code units. */
  column: number;
}

/** Which schemas to ask, and for which version of the kind. */
export interface ExplainOptions extends SchemaChoice {
  /** Such as `"autoscaling/v1"`; the kind's most stable one by default. */
  apiVersion?: string | undefined;
}

/** Gives what can be written at the cursor, in the order for a menu. The text may be half typed. */
export function complete(text: string, cursor: Cursor, options: SchemaChoice = {}): wire.Completion[] {
  return described(options, (chosen) => call("complete", { text, ...place(cursor) }, chosen));
}

/** Explains the field whose key or value is at the cursor, or gives `null`. */
export function hover(text: string, cursor: Cursor, options: SchemaChoice = {}): wire.Hover | null {
  return described(options, (chosen) => call("hover", { text, ...place(cursor) }, chosen)).hover;
}

/** Explains a kind or one of its fields, such as `"Deployment.spec.strategy"`. */
export function explain(name: string, options: ExplainOptions = {}): wire.Explanation {
  return described(options, (chosen) => call("explain", { name }, chosen));
}

function place(cursor: Cursor): Cursor {
  if (!isRecord(cursor)) throw invalidArgument("`cursor` must be an object with a `line` and a `column`");
  return { line: cursor.line, column: cursor.column };
}

/** CRDs that are given for one call keep their descriptions. */
function described<T>(options: SchemaChoice, work: (options: { schemas: Schemas }) => T): T {
  const { schemas, kubernetesVersion, ...rest } = checkOptions(options);
  return withSchemas({ schemas, kubernetesVersion }, (chosen) => work({ ...rest, schemas: chosen }), true);
}
