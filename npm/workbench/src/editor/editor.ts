import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Diagnostic } from "kmanifest";
import { el, explanation } from "../dom";
import { theme } from "./theme";

type Place = Pick<Diagnostic, "line"> & Partial<Pick<Diagnostic, "column" | "endLine" | "endColumn">>;
export type Mark = Place & Pick<Diagnostic, "severity" | "message"> & { help?: string | null };

export const editable: Extension = [history(), keymap.of(historyKeymap)];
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
    }));
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  scrollTo(place: Place, y: "start" | "center" = "start"): void {
    const { from } = rangeOf(this.#view.state.doc, place);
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

/** A place with no extent, or one that spans lines, is marked to the end of its first line. */
function rangeOf(doc: Text, { line, column, endLine, endColumn }: Place) {
  const first = doc.line(Math.min(Math.max(line ?? 1, 1), doc.lines));
  const offset = (at: number) => Math.min(first.from + at - 1, first.to);
  const from = offset(column ?? 1);
  const end = endLine === line && endColumn ? offset(endColumn) : first.to;
  return { from, to: end > from ? end : first.to };
}
