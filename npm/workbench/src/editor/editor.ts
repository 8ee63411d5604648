import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Diagnostic, Fix } from "kmanifest";
import { el, explanation } from "../dom";
import { fixLabel } from "../text";
import { applyFixes, checked, lastChecked } from "./fixes";
import { type Place, positionOf, rangeOf } from "./places";
import { theme } from "./theme";

export type Mark = Place &
  Pick<Diagnostic, "severity" | "message"> &
  Partial<Pick<Diagnostic, "help" | "fix">>;

export const editable: Extension = [history(), lastChecked, keymap.of([...historyKeymap, ...lintKeymap])];
export const readOnly: Extension = [
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ inputmode: "none" }),
];

/** A YAML editor. Tab is left to the browser, so that it moves the focus on. */
export class Editor {
  readonly #view: EditorView;

  constructor(label: string, text: string, extensions: Extension) {
    this.#view = new EditorView({
      doc: text,
      extensions: [
        lineNumbers(),
        highlightSpecialChars(),
        highlightActiveLine(),
        yaml(),
        theme,
        keymap.of([...defaultKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": label }),
        // The pane takes dropped files. The editor would insert them a second time.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        extensions,
      ],
    });
  }

  get element(): HTMLElement {
    return this.#view.dom;
  }

  get length(): number {
    return this.#view.state.doc.length;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(insert: string) {
    this.#view.dispatch({ changes: { from: 0, to: this.length, insert } });
  }

  /** Replaces only the part that differs, so that the reader keeps their place. */
  revise(text: string): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const insert = text.slice(head, text.length - tail);
    this.#view.dispatch({ changes: { from: head, to: old.length - tail, insert } });
  }

  underline(marks: Mark[]): void {
    const { state } = this.#view;
    const placed = marks.filter(({ line }) => line !== null);
    const diagnostics = placed.map((mark) => ({
      ...rangeOf(state.doc, mark),
      severity: mark.severity === "note" ? ("info" as const) : mark.severity,
      message: mark.message,
      renderMessage: () => el("span", { class: "lines" }, ...explanation(mark)),
      actions: (mark.fix ? [mark.fix] : []).map((fix) => ({
        name: fixLabel(fix).replaceAll("`", ""),
        apply: () => this.fix([fix]),
      })),
    }));
    this.#view.dispatch(setDiagnostics(state, diagnostics), { effects: checked.of(null) });
  }

  /** Takes fixes for the text as it was at the last `underline`. */
  fix(fixes: Fix[]): void {
    applyFixes(this.#view, fixes);
  }

  get cursor(): Place {
    return positionOf(this.#view.state.doc, this.#view.state.selection.main.head);
  }

  scrollTo(place: Place, y: "start" | "center" = "start"): void {
    const { from } = rangeOf(this.#view.state.doc, place);
    // An editor that is out of sight puts its own scrolling off, so the page goes first.
    this.element.scrollIntoView({ block: "center" });
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y }) });
  }

  /** Goes to the start, and leaves the page where it is. */
  rewind(): void {
    this.#view.dispatch({ selection: { anchor: 0 } });
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  focus(): void {
    this.#view.focus();
  }
}
