import type { PatchType } from "kmanifest";
import patchExample from "../../../../examples/production.patch.yaml?raw";
import baseExample from "../../../../examples/shop/storefront.yaml?raw";
import { el } from "../dom";
import { checkbox, choice } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { OutputPane } from "../parts/output-pane";
import { count } from "../text";
import { buildView, type Context, column, type View } from "./view";

const TYPES: [PatchType, string][] = [
  ["strategic", "Strategic merge"],
  ["merge", "JSON merge patch"],
  ["json", "JSON Patch"],
];

export function mergeView({ engine }: Context): View {
  const base = new InputPane("merge", "Base", "The manifests to patch", baseExample);
  const patch = new InputPane("merge", "Patch", "One patch to a document", patchExample);
  const type = choice("Patch type", TYPES, "merge.type");
  const all = checkbox("All objects that fit");
  const [result, instructions] = [new OutputPane("Result"), new OutputPane("Instructions")];

  return buildView(engine, {
    job: "merge",
    purpose: "Patch manifests as kubectl would, and see the patch's directives as instructions.",
    controls: [type.element, all.element],
    inputs: [base, patch],
    needed: [base, patch],
    layout: el(
      "div",
      { class: "layout" },
      column(base.element, patch.element),
      column(result.element, instructions.element),
    ),
    request: () => ({
      base: base.editor.text,
      patch: patch.editor.text,
      patchType: type.value(),
      all: all.value(),
    }),
    show(answer) {
      result.show(answer.result, "There is no object in the result.");
      instructions.show(
        answer.instructions,
        "None. They come from strategic directives, such as $patch: delete.",
      );
      const extracted = `${count(answer.instructionCount, "instruction")} extracted`;
      return { tone: "good", text: `${count(answer.objects, "object")} in the result · ${extracted}` };
    },
    clear(fault) {
      result.show("", fault && "There is no result until the error is fixed.");
      instructions.show("");
    },
  });
}
