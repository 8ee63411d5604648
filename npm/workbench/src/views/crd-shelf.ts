import { button, el, fill } from "../dom";
import type { Engine } from "../engine/engine";
import type { TextFile } from "../jobs/validate";
import { recall } from "../memory";
import { acceptDrops } from "../parts/drops";
import { filePicker, readFiles } from "../parts/files";
import { emptyNote } from "../parts/lists";
import { pane, scroller } from "../parts/pane";
import { clip } from "../text";

type CrdFile = TextFile & { kinds: string[] };

/** The CRD files that validation uses. It sends a bubbling `edit` event when they change. */
export class CrdShelf {
  readonly element: HTMLElement;
  files: CrdFile[];
  readonly #list = scroller();
  readonly #notice = el("p", { class: "notice", role: "alert" });

  constructor(private readonly engine: Engine) {
    this.files = JSON.parse(recall("validate.CRDs", () => JSON.stringify(this.files)) ?? "[]");
    const picker = filePicker("Add…", "Add CRD files", (files) => this.#open(files));
    this.element = pane("CRDs", [picker], this.#notice, this.#list);
    this.element.classList.add("fitted");
    acceptDrops(this.element, (files) => this.#open(files));
    this.#draw();
  }

  /** Keeps the files that hold only CRDs and XRDs, and gives the others. */
  async keepDefinitions(files: TextFile[]): Promise<TextFile[]> {
    const others: TextFile[] = [];
    for (const file of files) {
      const kinds = await this.engine.run("definedKinds", file);
      if (kinds.length === 0) others.push(file);
      else
        this.#set([...this.files.filter((old) => !isEarlierCopy(old, file.name, kinds)), { ...file, kinds }]);
    }
    return others;
  }

  async #open(files: File[]): Promise<void> {
    try {
      const others = await this.keepDefinitions(await readFiles(files));
      const refusals = others.map(({ name }) => `${name} does not load, or holds more than CRDs and XRDs.`);
      this.#notice.textContent = clip(refusals.join(" "));
    } catch (error) {
      this.#notice.textContent = (error as Error).message;
    }
  }

  #set(files: CrdFile[]): void {
    this.files = files;
    this.#notice.textContent = "";
    this.#draw();
    this.element.dispatchEvent(new Event("edit", { bubbles: true }));
  }

  #draw(): void {
    const rows = this.files.map((file) => {
      const remove = () => {
        this.#set(this.files.filter((other) => other !== file));
        this.#list.focus();
      };
      const kinds = el("span", { class: "help" }, clip(file.kinds.join(", "), 200));
      const remover = button({ class: "action", "aria-label": `Remove ${file.name}` }, remove, "Remove");
      return el("li", { class: "row" }, el("span", { class: "lines" }, file.name, kinds), remover);
    });
    const hint = "Drop CRD or XRD files here to check custom resources too.";
    fill(this.#list, rows.length > 0 ? el("ul", {}, ...rows) : emptyNote(hint));
  }
}

/** Files of different projects often share a name, such as `crd.yaml`. */
function isEarlierCopy(old: CrdFile, name: string, kinds: string[]): boolean {
  return old.name === name && old.kinds.some((kind) => kinds.includes(kind));
}
