import { EditorState } from "@codemirror/state";
import { EditorView, placeholder, type ViewUpdate } from "@codemirror/view";
import { button, el } from "../dom";
import { Editor, editable } from "../editor/editor";
import type { TextFile } from "../jobs/validate";
import { recall } from "../memory";
import { MAX_INPUT_BYTES, tooLarge } from "../text";
import { acceptDrops } from "./drops";
import { asOneStream, filePicker, readFiles } from "./files";
import { pane } from "./pane";

/** An editor that takes typing, pastes and files. It sends a bubbling `edit` event when its text changes. */
export class InputPane {
  readonly element: HTMLElement;
  readonly editor: Editor;
  /** Brings the pane to the front, if it is in a stack. */
  uncover = () => {};
  /** Called when an edit replaces the whole text. */
  onReplaced = () => {};
  /** May take dropped files for another purpose, and gives the rest. */
  sift = async (files: TextFile[]) => files;
  readonly #notice = el("p", { class: "notice", role: "alert" });

  /** `label` is also the file name under which the jobs report this input. */
  constructor(
    view: string,
    readonly label: string,
    hint: string,
    private readonly example = "",
  ) {
    const remembered = recall(`${view}.${label}`, () => this.editor.text);
    this.editor = new Editor(label, remembered ?? example, [
      editable,
      placeholder(hint),
      EditorState.transactionFilter.of((change) => (this.#fits(change.newDoc.length) ? change : [])),
      EditorView.updateListener.of((update) => update.docChanged && this.#edited(update)),
    ]);
    const clear = () => {
      this.editor.text = "";
      this.editor.focus();
    };
    const actions = [
      filePicker("Open…", `Open files as ${label}`, (files) => this.#open(files)),
      button({ class: "action", "aria-label": `Clear ${label}` }, clear, "Clear"),
    ];
    this.element = pane(label, actions, this.#notice, el("div", { class: "editor" }, this.editor.element));
    acceptDrops(this.element, (files) => this.takeFiles(files));
  }

  showExample(): void {
    this.#replace(this.example);
  }

  dropExample(): void {
    if (this.editor.text === this.example) this.editor.text = "";
  }

  takeFiles(files: File[]): Promise<void> {
    return this.#open(files, this.sift);
  }

  async #open(files: File[], sift = async (texts: TextFile[]) => texts): Promise<void> {
    this.uncover();
    this.#notice.textContent = "";
    try {
      const texts = await sift(await readFiles(files));
      if (texts.length > 0) this.#replace(asOneStream(texts));
    } catch (error) {
      this.#notice.textContent = (error as Error).message;
    }
  }

  #replace(text: string): void {
    this.editor.text = text;
    this.editor.rewind();
  }

  #fits(length: number): boolean {
    if (length > MAX_INPUT_BYTES) this.#notice.textContent = tooLarge("Not inserted: the text", length);
    return length <= MAX_INPUT_BYTES;
  }

  #edited({ changes }: ViewUpdate): void {
    changes.iterChangedRanges((from, to) => from === 0 && to === changes.length && this.onReplaced());
    this.#notice.textContent = "";
    this.element.dispatchEvent(new Event("edit", { bubbles: true }));
  }
}
