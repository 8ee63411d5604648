import { button, el, fill } from "../dom";
import type { Engine } from "../engine/engine";
import type { SchemaSet, TextFile } from "../jobs/schemas";
import { recall, saveSoon } from "../memory";
import { clip } from "../text";
import { choice } from "./controls";
import { acceptDrops } from "./drops";
import { filePicker, readFiles } from "./files";

type CrdFile = TextFile & { kinds: string[] };

/** The Kubernetes version and the CRD files, which all views and editors share. It sends `change` events. */
export class SchemaShelf extends EventTarget {
  readonly element: HTMLElement;
  /** Says why files were refused. */
  readonly notice = el("p", { class: "notice", role: "alert" });
  readonly #version: () => string;
  readonly #list = el("ul", { class: "chips" });
  readonly #picker: HTMLElement;
  #files: CrdFile[];
  #revision = 0;

  /** `engine` answers the quick questions about schemas: what a file defines, completion and hover. */
  constructor(
    readonly engine: Engine,
    versions: string[],
  ) {
    super();
    const newestFirst = versions.toSorted((a, b) => b.localeCompare(a, "en", { numeric: true }));
    const options = newestFirst.map((version): [string, string] => [version, version]);
    const version = choice("Kubernetes version", options, "validate.version");
    version.element.addEventListener("input", () => this.#changed());
    this.#version = version.value;
    this.#files = JSON.parse(recall("validate.CRDs", "the CRDs", () => JSON.stringify(this.#files)) || "[]");
    this.#picker = filePicker("Add CRDs…", "Add CRDs", (files) => this.#open(files));
    const attributes = { class: "shelf", "aria-label": "Schemas" };
    this.element = el("section", attributes, version.element, this.#picker, this.#list);
    acceptDrops(this.element, (files) => this.#open(files));
    this.#draw();
  }

  get schemas(): SchemaSet {
    return { kubernetesVersion: this.#version(), files: this.#files, revision: this.#revision };
  }

  /** Keeps a file that holds only usable CRDs and XRDs. Otherwise gives the reason. */
  async offer(file: TextFile): Promise<string | undefined> {
    const { kinds, refusal } = await this.engine.run("definedKinds", file);
    if (refusal) return refusal;
    this.#files = [...this.#files.filter((old) => !isEarlierCopy(old, file.name, kinds)), { ...file, kinds }];
    this.#changed();
    return undefined;
  }

  remove({ name, text }: TextFile): void {
    this.#files = this.#files.filter((file) => file.name !== name || file.text !== text);
    this.#changed();
  }

  async #open(files: File[]): Promise<void> {
    try {
      const refusals = [];
      for (const file of await readFiles(files)) refusals.push(await this.offer(file));
      this.notice.textContent = clip(refusals.filter(Boolean).join(" "));
    } catch (error) {
      this.notice.textContent = (error as Error).message;
    }
  }

  #changed(): void {
    this.#revision++;
    this.notice.textContent = "";
    this.#draw();
    saveSoon();
    this.dispatchEvent(new Event("change"));
  }

  #draw(): void {
    const chips = this.#files.map((file) => {
      const remove = () => {
        this.remove(file);
        this.#picker.querySelector("button")?.focus();
      };
      const remover = button({ class: "action", "aria-label": `Remove ${file.name}` }, remove, "×");
      const kinds = file.kinds.join(", ");
      return el("li", { title: clip(`${file.name}: ${kinds}`) }, el("span", {}, clip(kinds, 200)), remover);
    });
    fill(this.#list, ...chips);
  }
}

/** Files of different projects often share a name, such as `crd.yaml`. */
function isEarlierCopy(old: CrdFile, name: string, kinds: string[]): boolean {
  return old.name === name && old.kinds.some((kind) => kinds.includes(kind));
}
