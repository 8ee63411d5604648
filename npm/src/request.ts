import { invalidArgument } from "./errors.js";
import { READING_FIELDS } from "./generated.js";
import { isRecord } from "./values.js";

/** The fields of a request that hold several settings. */
export type Group = "options" | "reading";

export function checkOptions<T>(options: T): T {
  if (!isRecord(options)) throw invalidArgument("`options` must be an object");
  return options;
}

/** Sorts a caller's flat options into the groups of a request. The engine refuses unknown ones. */
export function toRequest(groups: readonly Group[], positional: object, options: object): object {
  const entries = Object.entries(checkOptions(options));
  const isReading = ([name]: [string, unknown]) =>
    groups.includes("reading") && READING_FIELDS.includes(name);
  const reading = groups.includes("reading") ? Object.fromEntries(entries.filter(isReading)) : undefined;
  const rest = Object.fromEntries(entries.filter((entry) => !isReading(entry)));
  if (groups.includes("options")) return { ...positional, options: rest, reading };

  const taken = [...Object.keys(positional), "reading"].find((name) => Object.hasOwn(rest, name));
  if (taken !== undefined) throw invalidArgument(`\`${taken}\` is not an option`);
  return { ...positional, ...rest, reading };
}
