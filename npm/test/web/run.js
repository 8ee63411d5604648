import { parseCases, runnerOf, stringifyResults } from "../support/conformance.js";

/** Gives the result of each case, for the test to compare. */
export async function run(library) {
  await Promise.all([library.init(), library.init()]);
  const files = await (await fetch("/cases")).json();
  return stringifyResults(parseCases(files, { isLite: !("validate" in library) }).map(runnerOf(library)));
}
