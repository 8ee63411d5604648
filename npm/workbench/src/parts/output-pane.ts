import { el } from "../dom";
import { Editor, readOnly } from "../editor/editor";
import { copyButton, pane } from "./pane";

/** YAML to read and copy. */
export class OutputPane {
  readonly element: HTMLElement;
  readonly editor: Editor;
  readonly #copy: HTMLButtonElement;
  readonly #frame: HTMLElement;
  readonly #empty = el("p", { class: "empty" });

  constructor(label: string) {
    this.editor = new Editor(label, "", readOnly);
    this.#copy = copyButton("Copy", `Copy ${label}`, () => this.editor.text);
    this.#frame = el("div", { class: "editor" }, this.editor.element);
    this.element = pane(label, [this.#copy], this.#empty, this.#frame);
    this.element.classList.add("output");
    this.show("");
  }

  /** `reason` stands in for an empty text. */
  show(text: string, reason = ""): void {
    this.editor.revise(text);
    this.#frame.style.visibility = "";
    this.#copy.disabled = this.#frame.hidden = text === "";
    this.#empty.hidden = text !== "";
    this.#empty.textContent = reason;
  }

  /** Hides the text until the next `show`, and keeps its scroll position. */
  conceal(): void {
    this.#frame.style.visibility = "hidden";
    this.#copy.disabled = true;
  }
}
