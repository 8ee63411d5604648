import { invalidArgument } from "../errors.js";
import type { JsonObject } from "../json.js";
import type { Caller } from "./caller.js";
import { refuseAllBut } from "./connection.js";
import type { Selection } from "./generated.js";
import type { Predicate } from "./options.js";

/** Gives the selected objects once the predicate holds for each. The job offers them, and keeps the time. */
export async function waitOnPredicate(
  caller: Caller,
  selection: Selection,
  predicate: Predicate,
  options: object,
): Promise<JsonObject[]> {
  if (typeof predicate !== "function") throw invalidArgument("`predicate` must be a function");
  refuseAllBut(options, ["atLeast", "timeout", "signal"], "a wait on a `predicate`");
  const candidates = caller.stream("waitCandidates", { selection }, options);
  try {
    for (;;) {
      const objects = (await candidates.next()).value.map((object) => caller.masked(object));
      if (await holdsForAll(predicate, objects)) return objects;
    }
  } finally {
    await candidates.return([]);
  }
}

async function holdsForAll(predicate: Predicate, objects: JsonObject[]): Promise<boolean> {
  for (const object of objects) if (!(await predicate(object))) return false;
  return true;
}
