import { button, type Child, el } from "../dom";
import { Tabs } from "./tabs";

const FEEDBACK_MS = 1500;

export function pane(title: string, actions: Child[], ...body: Child[]): HTMLElement {
  const header = el("header", {}, el("h2", {}, title), el("div", { class: "actions" }, ...actions));
  return el("section", { class: "pane", "aria-label": title }, header, ...body);
}

/** An area that the keyboard can scroll, even with no control in it. */
export function scroller(...children: Child[]): HTMLElement {
  return el("div", { class: "scroller", tabindex: "0" }, ...children);
}

/** Several panes in one place. The tabs take the place of the shown pane's title. */
export function stack(label: string, panes: Record<string, HTMLElement>, onShow = (_label: string) => {}) {
  const pages = Object.entries(panes).map(([label, panel]) => ({
    label,
    panel,
    onShow: () => onShow(label),
  }));
  const tabs = new Tabs(label, pages);
  tabs.show();
  return { tabs, element: el("div", { class: "stack" }, tabs.list, ...Object.values(panes)) };
}

export function copyButton(text: string, label: string, read: () => string): HTMLButtonElement {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(read());
      element.textContent = "Copied";
    } catch {
      element.textContent = "Copying is blocked";
    }
    setTimeout(() => element.replaceChildren(text), FEEDBACK_MS);
  };
  const element = button({ class: "action", "aria-label": label, "aria-live": "polite" }, copy, text);
  return element;
}
