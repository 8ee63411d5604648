import { EditorState } from "@codemirror/state";
import { EditorView, placeholder, type ViewUpdate } from "@codemirror/view";
import { button, el, fill } from "../dom";
import { assistance } from "../editor/assist";
import { Editor, editable } from "../editor/editor";
import type { TextFile } from "../jobs/schemas";
import { recall } from "../memory";
import { clip, listed, MAX_INPUT_BYTES, tooLarge } from "../text";
import { acceptDrops } from "./drops";
import { asOneStream, filePicker, readFiles } from "./files";
import { pane } from "./pane";
import type { SchemaShelf } from "./schema-shelf";

/** An editor that takes typing, pastes and files. It sends a bubbling `edit` event when its text changes. */
export class InputPane {
  readonly element: HTMLElement;
  readonly editor: Editor;
  /** Brings the pane to the front, if it is in a stack. */
  uncover = () => {};
  /** Called when an edit replaces the whole text. */
  onReplaced = () => {};
  /** Whether a file of only CRDs and XRDs joins the schemas, and does not become the text. */
  passesSchemasOn = true;
  /** The text of another pane that defines this one's kinds. */
  definitions = () => "";
  readonly #notice = el("p", { class: "notice", role: "alert" });
  readonly #remark = el("p", { class: "notice remark", "aria-live": "polite" });

  /** `label` is also the file name under which the jobs report this input. */
  constructor(
    private readonly shelf: SchemaShelf,
    view: string,
    readonly label: string,
    hint: string,
    private readonly example = "",
  ) {
    const remembered = recall(
      `${view.toLowerCase()}.${label}`,
      `${label} in ${view}`,
      () => this.editor.text,
    );
    this.editor = new Editor(label, remembered ?? example, [
      editable,
      placeholder(hint),
      assistance(shelf.engine, () => ({ schemas: shelf.schemas, definitions: this.definitions() })),
      EditorState.transactionFilter.of((change) => (this.#fits(change.newDoc.length) ? change : [])),
      EditorView.updateListener.of((update) => update.docChanged && this.#edited(update)),
    ]);
    const clear = () => {
      this.editor.text = "";
      this.editor.focus();
    };
    const actions = [
      filePicker("Open…", `Open files as ${label}`, (files) => this.takeFiles(files)),
      button({ class: "action", "aria-label": `Clear ${label}` }, clear, "Clear"),
    ];
    const frame = el("div", { class: "editor" }, this.editor.element);
    this.element = pane(label, actions, this.#notice, this.#remark, frame);
    shelf.addEventListener("change", () => fill(this.#remark));
    acceptDrops(this.element, (files) => this.takeFiles(files));
  }

  showExample(): void {
    this.#replace(this.example);
  }

  dropExample(): void {
    if (this.editor.text === this.example) this.editor.text = "";
  }

  async takeFiles(files: File[]): Promise<void> {
    this.uncover();
    this.#notice.textContent = "";
    try {
      const all = await readFiles(files);
      const joined: TextFile[] = [];
      for (const file of this.passesSchemasOn ? all : []) {
        const mayDefine = file.text.includes("ResourceDefinition");
        if (mayDefine && (await this.shelf.offer(file)) === undefined) joined.push(file);
      }
      const others = all.filter((file) => !joined.includes(file));
      if (others.length > 0) this.#replace(asOneStream(others));
      if (joined.length > 0) this.#tellOf(joined, all);
    } catch (error) {
      this.#notice.textContent = (error as Error).message;
    }
  }

  /** A CRD may also be the very thing to check, compare or patch. */
  #tellOf(joined: TextFile[], all: TextFile[]): void {
    const openHere = () => {
      for (const file of joined) this.shelf.remove(file);
      this.#replace(asOneStream(all));
      this.editor.focus();
    };
    const names = clip(listed(joined.map(({ name }) => name)), 200);
    const undo = button({ class: "action" }, openHere, "Open here instead");
    fill(this.#remark, el("span", {}, `${names} joined the schemas.`), undo);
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
    this.#notice.textContent = this.#remark.textContent = "";
    this.element.dispatchEvent(new Event("edit", { bubbles: true }));
  }
}
