import type { Diagnostic } from "kmanifest";
import { fill } from "../dom";
import type { Capped } from "../text";
import type { InputPane } from "./input-pane";
import { findingList } from "./lists";
import { pane, scroller } from "./pane";

/** Findings that did not stop the job. It takes room only while there are some. */
export class WarningsPane {
  readonly #list = scroller();
  readonly element = pane("Warnings", [], this.#list);

  constructor(private readonly inputs: InputPane[]) {
    this.element.classList.add("output", "fitted");
    this.show();
  }

  show(findings: Capped<Diagnostic> = { items: [], total: 0 }): void {
    this.element.hidden = findings.total === 0;
    fill(this.#list, ...findingList(findings, this.inputs));
  }
}
