// What the views share: a toolbar, a status line, and running the job again after each edit.
import type { Diagnostic } from "kmanifest";
import { button, type Child, el, explanation, fill, type Tone } from "../dom";
import type { Mark } from "../editor/editor";
import type { Engine } from "../engine/engine";
import { type AnswerOf, type Fault, JobError, type JobName, type RequestOf } from "../engine/protocol";
import { saveSoon } from "../memory";
import type { InputPane } from "../parts/input-pane";
import { fixButton, jumpTo } from "../parts/lists";
import type { SchemaShelf } from "../parts/schema-shelf";
import { count, megabytes } from "../text";

const DEBOUNCE_MS = 200;
/** Quick jobs end before the status says that they run, so that it does not flicker. */
const PATIENCE_MS = 400;
const LARGE_BYTES = 500_000;

export interface Context {
  engine: Engine;
  shelf: SchemaShelf;
}

export interface View {
  elements: HTMLElement[];
  takeFiles(files: File[]): void;
}

export interface Outcome {
  tone: Tone;
  text: string;
  help?: string | null;
  /** To underline, each in the input that its `file` names. */
  marks?: (Mark & Pick<Diagnostic, "file">)[];
}

interface Definition<Name extends JobName> {
  job: Name;
  purpose: string;
  controls: HTMLElement[];
  /** The first takes files that are dropped outside any pane. */
  inputs: [InputPane, ...InputPane[]];
  /** The inputs without which there is nothing to do. */
  needed: InputPane[];
  layout: HTMLElement;
  request(): RequestOf<Name>;
  show(answer: AnswerOf<Name>): Outcome;
  /** Takes the last answer away, because an input is empty or the job has failed. */
  clear(fault?: Fault): void;
  /** Called at once on an edit. */
  onStale?(): void;
}

export function buildView<Name extends JobName>({ engine, shelf }: Context, view: Definition<Name>): View {
  const { inputs, layout } = view;
  const status = el("p", { class: "status note", role: "status" });
  let latest = new AbortController();

  const say = ({ tone, text, help = null }: Outcome, ...extra: Child[]) => {
    status.className = `status ${tone}`;
    fill(status, el("span", { class: "lines" }, ...explanation({ message: text, help })), ...extra);
  };

  const settle = (outcome: Outcome, ...extra: Child[]) => {
    const { marks = [] } = outcome;
    for (const { editor, label } of inputs) editor.underline(marks.filter(({ file }) => file === label));
    say(outcome, ...(extra.length > 0 ? extra : [safeFixesButton(inputs, marks)]));
    layout.setAttribute("aria-busy", "false");
  };

  const fail = (fault: Fault) => {
    const marks = fault.findings?.items ?? [];
    const [first] = marks;
    const input = first?.line ? inputs.find(({ label }) => label === first.file) : undefined;
    const link = first && input && button({ class: "action" }, () => jumpTo(input, first), "Show");
    const fix = first?.fix && input && fixButton(input, first.fix);
    view.clear(fault);
    settle({ tone: "error", text: fault.message, help: first?.help ?? null, marks }, fix, link);
  };

  const run = async (signal: AbortSignal) => {
    const empty = view.needed.find(({ editor }) => editor.text.trim() === "");
    if (empty) {
      view.clear();
      return settle({ tone: "note", text: `Type, paste or drop YAML into ${empty.label}.` });
    }
    const size = inputs.reduce((sum, { editor }) => sum + editor.length, 0);
    const working = size > LARGE_BYTES ? `Working on ${megabytes(size)} of text…` : "Working…";
    const timer = setTimeout(() => signal.aborted || say({ tone: "note", text: working }), PATIENCE_MS);
    try {
      const answer = await engine.run(view.job, view.request(), signal);
      if (!signal.aborted) settle(view.show(answer));
    } catch (error) {
      if (!signal.aborted) fail(error instanceof JobError ? error.fault : { message: String(error) });
    } finally {
      clearTimeout(timer);
    }
  };

  const schedule = (delay: number) => {
    latest.abort();
    latest = new AbortController();
    const { signal } = latest;
    layout.setAttribute("aria-busy", "true");
    view.onStale?.();
    setTimeout(() => signal.aborted || run(signal), delay);
  };

  const edited = () => {
    schedule(DEBOUNCE_MS);
    saveSoon();
  };
  const showExample = () => {
    for (const input of inputs) input.showExample();
  };
  const controls = el("div", { class: "controls" }, ...view.controls);

  controls.addEventListener("input", edited);
  layout.addEventListener("edit", edited);
  shelf.addEventListener("change", () => schedule(0));
  schedule(0);

  const reset = button({ class: "action outlined" }, showExample, "Load example");
  const toolbar = el(
    "div",
    { class: "toolbar" },
    el("p", { class: "purpose" }, view.purpose),
    reset,
    controls,
  );
  return { elements: [toolbar, status, layout], takeFiles: (files) => inputs[0].takeFiles(files) };
}

function safeFixesButton(inputs: InputPane[], marks: NonNullable<Outcome["marks"]>): Child {
  const fixesOf = ({ label }: InputPane) =>
    marks.flatMap(({ file, fix }) => (file === label && fix?.safe ? [fix] : []));
  const mended = inputs.filter((input) => fixesOf(input).length > 0);
  const [first] = mended;
  if (first === undefined) return undefined;
  const apply = () => {
    for (const input of mended) input.editor.fix(fixesOf(input));
    jumpTo(first, first.editor.cursor);
  };
  return button(
    { class: "action outlined" },
    apply,
    `Fix ${count(mended.flatMap(fixesOf).length, "finding")}`,
  );
}

export function column(...panes: HTMLElement[]): HTMLElement {
  return el("div", { class: "column" }, ...panes);
}
