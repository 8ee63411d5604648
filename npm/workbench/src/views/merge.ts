import type { PatchType } from "kmanifest";
import patchExample from "../../../../examples/production.patch.yaml?raw";
import baseExample from "../../../../examples/shop/storefront.yaml?raw";
import { badge, button, el, fill } from "../dom";
import type { AnswerOf } from "../engine/protocol";
import { checkbox, choice } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { emptyNote, jumpTo, remainder } from "../parts/lists";
import { OutputPane } from "../parts/output-pane";
import { pane, scroller } from "../parts/pane";
import { WarningsPane } from "../parts/warnings-pane";
import { clip, count, listed } from "../text";
import { buildView, type Context, column, type View } from "./view";

const TYPES: [PatchType, string][] = [
  ["strategic", "Strategic merge"],
  ["merge", "JSON merge patch"],
  ["json", "JSON Patch"],
];

export function mergeView(context: Context): View {
  const { shelf } = context;
  const base = new InputPane(shelf, "Merge", "Base", "The manifests to patch", baseExample);
  const patch = new InputPane(shelf, "Merge", "Patch", "One patch to a document", patchExample);
  const type = choice("Patch type", TYPES, "merge.type");
  const all = checkbox("All objects that fit");
  const [result, instructions] = [new OutputPane("Result"), new OutputPane("Instructions")];
  instructions.element.classList.add("short");
  const warnings = new WarningsPane([base, patch]);
  const objects = scroller();
  const objectPane = pane("Objects", [], objects);
  objectPane.classList.add("output", "fitted");

  return buildView(context, {
    job: "merge",
    purpose: "Patch manifests as kubectl would, and see the patch's directives as instructions.",
    controls: [type.element, all.element],
    inputs: [base, patch],
    needed: [base, patch],
    layout: el(
      "div",
      { class: "layout" },
      column(base.element, patch.element),
      column(warnings.element, objectPane, result.element, instructions.element),
    ),
    request: () => ({
      base: base.editor.text,
      patch: patch.editor.text,
      schemas: shelf.schemas,
      patchType: type.value(),
      all: all.value(),
    }),
    show(answer) {
      const { targets, findings } = answer;
      warnings.show(findings);
      const rows = targets.items.map((target) => targetRow(target, answer.hasSeveralPatches, base));
      fill(objects, remainder(targets, "objects"), el("ul", { class: "objects" }, ...rows));
      result.show(answer.result, "There is no object in the result.");
      instructions.show(
        answer.instructions,
        "None. They come from strategic directives, such as $patch: delete.",
      );
      const extracted = `${count(answer.instructionCount, "instruction")} extracted`;
      const patched = `${answer.reached.toLocaleString("en")} of ${count(targets.total, "object")} patched`;
      const tone = findings.total > 0 ? "warning" : "good";
      return { tone, text: `${patched} · ${extracted}`, marks: findings.items };
    },
    clear(fault) {
      warnings.show();
      fill(objects, emptyNote("None is patched."));
      result.show("", fault && "There is no result until the error is fixed.");
      instructions.show("");
    },
  });
}

type Target = AnswerOf<"merge">["targets"]["items"][number];

function targetRow({ patches, isChanged, ...target }: Target, isNumbered: boolean, base: InputPane) {
  const untouched = patches.length > 0 ? badge("warning", "no change") : badge("note", "not reached");
  const noun = patches.length === 1 ? "patch" : "patches";
  const numbers = isNumbered && patches.length > 0 && clip(`${noun} ${listed(patches.map(String))}`, 100);
  const content = [
    isChanged ? badge("good", "changed") : untouched,
    el("span", { class: "lines" }, target.title),
    numbers && el("span", { class: "help" }, numbers),
  ];
  return el(
    "li",
    {},
    button({ class: "row" }, () => jumpTo(base, target), ...content),
  );
}
