import type { StepTrace } from "kmanifest";
import { cap, clip, MAX_ROWS } from "../text";

const MAX_DIFF_LINES = 200;

export type Trace = ReturnType<typeof capTrace>;

/** The steps share one allowance of changes. */
export function capTrace(steps: StepTrace[]) {
  let room = MAX_ROWS;
  const items = cap(steps).items.map((step) => {
    const changes = cap(step.changes, room);
    room -= changes.items.length;
    const shortened = changes.items.map(({ diff, paths, ...change }) => ({
      ...change,
      paths: clip(paths.join(", ")),
      diff: cap(diff ? diff.trimEnd().split("\n") : [], MAX_DIFF_LINES),
    }));
    return { ...step, changes: { items: shortened, total: changes.total }, results: cap(step.results, 20) };
  });
  return { items, total: steps.length };
}
