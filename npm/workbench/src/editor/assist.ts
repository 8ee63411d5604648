// Completion and hover. The library answers both, and what it says is only ever shown as text.
import {
  autocompletion,
  type Completion,
  type CompletionContext,
  insertCompletionText,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hoverTooltip,
  keymap,
  tooltips,
} from "@codemirror/view";
import { el } from "../dom";
import type { Engine } from "../engine/engine";
import type { AnswerOf } from "../engine/protocol";
import type { AssistRequest } from "../jobs/assist";
import { extentOf, positionOf } from "./places";

/** Each question sends the whole text, which above this would slow the typing down. */
const MAX_CHARACTERS = 2_000_000;

type Knowledge = () => Pick<AssistRequest, "schemas" | "definitions">;

export function assistance(engine: Engine, knowledge: Knowledge): Extension {
  const request = ({ doc }: EditorState, offset: number) => ({
    text: doc.toString(),
    position: positionOf(doc, offset),
    ...knowledge(),
  });

  const suggest = async (context: CompletionContext) => {
    const { state, pos, explicit } = context;
    // Unasked, a menu opens only in a word, so that Enter elsewhere stays a line break.
    if (state.doc.length > MAX_CHARACTERS || !(explicit || context.matchBefore(/[\w./-]*\w[./-]?/)))
      return null;
    const unwanted = new AbortController();
    context.addEventListener("abort", () => unwanted.abort(), { onDocChange: true });
    const found = await engine.run("complete", request(state, pos), unwanted.signal).catch(() => []);
    if (found[0] === undefined) return null;
    const { from } = extentOf(state.doc, found[0].edit);
    const typed = state.sliceDoc(from, pos);
    // Likewise after a value that is written out. A number always is: 3 is no start of the default 30.
    if (/^\d+$/.test(typed) || found.some(({ edit }) => edit.text === typed)) return null;
    const options = found.map((completion, index) => ({
      ...optionOf(completion, state, pos),
      // Among equal matches, the library's order holds.
      sortText: String(index).padStart(6, "0"),
    }));
    return { from, options };
  };

  // A pointer that rests on a field while its user types on asks nothing.
  let isAsked = false;
  /** What F1 opened does not go away with the pointer. */
  let isPinned = false;
  const explain = hoverTooltip(
    async (view, offset, side) => {
      const { state } = view;
      if (state.doc.length > MAX_CHARACTERS) return null;
      const character = side < 0 ? Math.max(offset - 1, 0) : offset;
      const found = await engine.run("hover", request(state, character)).catch(() => null);
      if (found === null || !isAsked || view.state.doc !== state.doc) return null;
      const { from, to } = extentOf(state.doc, found.range);
      return { pos: from, end: to, create: () => ({ dom: card(found) }) };
    },
    { hideOnChange: true },
  );

  const explainAtCursor = (view: EditorView) => {
    const { head } = view.state.selection.main;
    const side = /[^\s:,]/.test(view.state.sliceDoc(head, head + 1)) ? 1 : -1;
    isAsked = isPinned = true;
    activateHover(view, head, side, { tooltip: explain, until: (change) => change.selection !== undefined });
    return true;
  };
  const close = (view: EditorView) => {
    isPinned = false;
    view.dispatch({ effects: closeHoverTooltips });
    return false;
  };

  return [
    autocompletion({ override: [suggest], icons: false }),
    explain,
    keymap.of([
      { key: "F1", run: explainAtCursor },
      { key: "Escape", run: close },
    ]),
    EditorView.domEventObservers({
      mousemove() {
        isAsked = true;
      },
      keydown() {
        isAsked = false;
      },
      blur(_, view) {
        if (isPinned) setTimeout(close, 0, view);
      },
    }),
    tooltips({ tooltipSpace: belowStatus }),
  ];
}

/** On a phone the status line stays on top of the page, and would cover a tooltip. */
function belowStatus({ dom }: EditorView) {
  const top = dom.closest(".view")?.querySelector(".status")?.getBoundingClientRect().bottom ?? 0;
  const { clientWidth, clientHeight } = document.documentElement;
  return { top: Math.max(top, 0), left: 0, right: clientWidth, bottom: clientHeight };
}

function optionOf(completion: AnswerOf<"complete">[number], state: EditorState, cursor: number): Completion {
  const { label, detail, description, required, edit } = completion;
  // The edit also takes the rest of the word, and the cursor may have moved on by the time of the choice.
  const extent = extentOf(state.doc, edit);
  const rest = Math.max(extent.to - cursor, 0);
  return {
    label,
    detail: [detail, required && "required"].filter(Boolean).join(", "),
    ...(description && { info: description }),
    apply(view, picked, _from, to) {
      const insertion = insertCompletionText(view.state, edit.text, extent.from, to + rest);
      view.dispatch({ ...insertion, annotations: pickedCompletion.of(picked) });
      if (completion.kind === "field" && edit.text.endsWith(" ")) startCompletion(view);
    },
  };
}

function card({ title, type, facts, description }: NonNullable<AnswerOf<"hover">>): HTMLElement {
  const rows = facts.flatMap(({ name, text }) => [el("dt", {}, name), el("dd", {}, text)]);
  return el(
    "div",
    { class: "explanation", role: "tooltip", "aria-live": "polite" },
    el("p", {}, el("code", {}, title)),
    el("p", { class: "help" }, type),
    rows.length > 0 && el("dl", {}, ...rows),
    description && el("p", { class: "description" }, description),
  );
}
