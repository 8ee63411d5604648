import { badge, type Child, el } from "../dom";
import type { Trace } from "../jobs/trace";
import { emptyNote, remainder } from "../parts/lists";
import { type Capped, clip, count } from "../text";

type Step = Trace["items"][number];
type Change = Step["changes"]["items"][number];

const TONES = { added: "good", changed: "warning", removed: "error" } as const;
const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

export function traceList(trace: Trace): Child[] {
  if (trace.total === 0) return [emptyNote("No step has run.")];
  const isNested = new Set(trace.items.map(({ composite }) => composite)).size > 1;
  const steps = trace.items.map((step) => stepItem(step, isNested));
  return [remainder(trace, "steps"), el("ol", { class: "trace" }, ...steps)];
}

function stepItem(step: Step, isNested: boolean): HTMLElement {
  const facts = [step.function, isNested && step.composite, step.calls > 1 && count(step.calls, "call")];
  const required = step.requirements.map(({ name, found }) => `${name} (${found} found)`).join(", ");
  return el(
    "li",
    {},
    el("h3", {}, clip(step.step), " ", el("span", { class: "help" }, facts.filter(Boolean).join(" · "))),
    required && el("p", { class: "help" }, clip(`Required: ${required}`)),
    ...step.results.items.map(({ severity, message }) =>
      el("p", {}, badge(severity, severity), " ", clip(message)),
    ),
    remainder(step.results, "results"),
    ...step.changes.items.map(changeItem),
    remainder(step.changes, "changes"),
    step.changes.total === 0 && el("p", { class: "help" }, "Changed nothing."),
  );
}

function changeItem({ kind, subject, ready, paths, diff }: Change): HTMLElement {
  const readiness =
    ready !== null && el("span", { class: "help" }, ready ? " is now ready" : " is not ready");
  const title = [badge(TONES[kind], kind), " ", clip(subject), readiness];
  if (diff.total === 0 && paths === "") return el("p", { class: "plain" }, ...title);
  const details = el("details", {}, el("summary", {}, ...title));
  // Drawn on demand, since a large render has thousands of such lines.
  const draw = () => details.append(diff.total > 0 ? diffBlock(diff) : el("p", { class: "place" }, paths));
  details.addEventListener("toggle", draw, { once: true });
  return details;
}

function diffBlock(diff: Capped<string>): HTMLElement {
  const lines = diff.items.map((line) =>
    el("span", { class: LINE_CLASSES[line.charAt(0)] ?? "" }, clip(line)),
  );
  return el("div", {}, el("pre", {}, ...lines), remainder(diff, "lines"));
}
