import type { Diagnostic, Fix } from "kmanifest";
import { badge, button, type Child, el, explanation, withCode } from "../dom";
import { type Capped, fixLabel } from "../text";
import type { InputPane } from "./input-pane";

/** Says so if a list was cut short. */
export function remainder({ items, total }: Capped<unknown>, plural: string): Child {
  const text = `Showing ${items.length} of ${total.toLocaleString("en")} ${plural}.`;
  return total > items.length && el("p", { class: "remainder" }, text);
}

export function jumpTo(input: InputPane, place: { line: number | null; column?: number | null }): void {
  input.uncover();
  input.editor.scrollTo(place, "center");
  input.editor.focus();
}

/** The focus moves to the change, since the button goes away with its finding. */
export function fixButton(input: InputPane, fix: Fix): HTMLElement {
  const apply = () => {
    input.editor.fix([fix]);
    jumpTo(input, input.editor.cursor);
  };
  return button({ class: "action outlined fix" }, apply, "Fix: ", ...withCode(fixLabel(fix)));
}

/** A finding with a place in one of `inputs` is a button that goes there, and has another for its fix. */
export function findingList(findings: Capped<Diagnostic>, inputs: InputPane[]): Child[] {
  const rows = findings.items.map((finding) => {
    const { severity, file, line, path, code, fix } = finding;
    const input = line === null ? undefined : inputs.find(({ label }) => label === file);
    const isOnlyInput = input !== undefined && inputs.length === 1;
    const place = [!isOnlyInput && file, line && `line ${line}`, path, code].filter(Boolean).join(" · ");
    const content = [
      badge(severity, severity),
      el("span", { class: "lines" }, ...explanation(finding), el("span", { class: "place" }, place)),
    ];
    const row = input
      ? button({ class: "row" }, () => jumpTo(input, finding), ...content)
      : el("div", { class: "row" }, ...content);
    return el("li", {}, row, input && fix && fixButton(input, fix));
  });
  return [remainder(findings, "findings"), rows.length > 0 && el("ul", { class: "findings" }, ...rows)];
}

export function emptyNote(text: string): HTMLElement {
  return el("p", { class: "empty" }, text);
}
