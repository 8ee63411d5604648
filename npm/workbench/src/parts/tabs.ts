import { button, el } from "../dom";

interface Page {
  label: string;
  panel: HTMLElement;
  onShow?: () => void;
}

let nextId = 0;

/** ARIA tabs: one stop for Tab, and the arrow keys, Home and End among them. */
export class Tabs {
  readonly list: HTMLElement;
  readonly #pages: (Page & { tab: HTMLElement })[];

  constructor(label: string, pages: Page[]) {
    this.#pages = pages.map((page) => {
      const id = `tab-${nextId++}`;
      const attributes = { role: "tab", id, "aria-controls": `${id}-panel` };
      page.panel.id = `${id}-panel`;
      page.panel.setAttribute("role", "tabpanel");
      page.panel.setAttribute("aria-labelledby", id);
      return { ...page, tab: button(attributes, () => this.show(page.label), page.label) };
    });
    this.list = el("div", { role: "tablist", "aria-label": label }, ...this.#pages.map(({ tab }) => tab));
    this.list.addEventListener("keydown", (event) => this.#move(event));
  }

  /** Shows the first page by default. */
  show(label = this.#pages[0]?.label): void {
    for (const page of this.#pages) {
      const isShown = page.label === label;
      page.tab.setAttribute("aria-selected", String(isShown));
      page.tab.tabIndex = isShown ? 0 : -1;
      page.panel.hidden = !isShown;
    }
    this.#pages.find((page) => page.label === label)?.onShow?.();
  }

  /** Puts a dot on a tab, for content that would be overlooked behind it. */
  flag(label: string, isFlagged: boolean): void {
    this.#pages.find((page) => page.label === label)?.tab.classList.toggle("flagged", isFlagged);
  }

  #move(event: KeyboardEvent): void {
    const at = this.#pages.findIndex(({ tab }) => tab === event.target);
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const page = target === undefined ? undefined : this.#pages.at(target % this.#pages.length);
    if (page === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.show(page.label);
    page.tab.focus();
  }
}
