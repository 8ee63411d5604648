import type { Profile } from "kmanifest";
import compositionExample from "../../../../examples/composition/composition.yaml?raw";
import observedExample from "../../../../examples/composition/observed.yaml?raw";
import xrExample from "../../../../examples/composition/xr.yaml?raw";
import xrdExample from "../../../../examples/composition/xrd.yaml?raw";
import { el, fill } from "../dom";
import type { AnswerOf } from "../engine/protocol";
import type { TreeNode } from "../jobs/render";
import { checkbox, choice } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { emptyNote, findingList } from "../parts/lists";
import { OutputPane } from "../parts/output-pane";
import { pane, scroller, stack } from "../parts/pane";
import { count } from "../text";
import { traceList } from "./render-trace";
import { resourceTree } from "./render-tree";
import { buildView, type Context, column, type Outcome, type View } from "./view";

const PROFILES: [Profile, string][] = [
  ["current", "2.3 and later"],
  ["classic", "up to 2.2"],
];

export function renderView(context: Context): View {
  const { shelf } = context;
  const input = (label: string, hint: string, example?: string) =>
    new InputPane(shelf, "Render", label, hint, example);
  const xr = input("XR", "The composite resource", xrExample);
  const composition = input("Composition", "Its Composition, then those of nested XRs", compositionExample);
  const observed = input("Observed", "Optional: composed resources that exist", observedExample);
  const xrds = input("XRDs", "Optional: XRDs, for defaults and validation", xrdExample);
  xrds.passesSchemasOn = false;
  xr.definitions = () => xrds.editor.text;
  const required = input("Required", "Optional: objects that functions ask for");
  const functions = input("Functions", "Optional: the Functions that steps refer to");
  const stacked = [xr, observed, xrds, required, functions];
  const sources = stack("Inputs", Object.fromEntries(stacked.map(({ label, element }) => [label, element])));
  sources.element.classList.add("short");
  for (const source of stacked) source.uncover = () => sources.tabs.show(source.label);
  // The rest of the example is out of sight, and would spoil the render of another XR.
  xr.onReplaced = () => {
    observed.dropExample();
    xrds.dropExample();
  };
  const inputs: [InputPane, ...InputPane[]] = [xr, composition, observed, xrds, required, functions];

  const profile = choice("Crossplane", PROFILES, "render.profile");
  const showSecrets = checkbox("Show secrets");
  const [tree, trace, findings] = [scroller(), scroller(), scroller()];
  const picture = pane("Readiness", [], tree);
  picture.classList.add("output", "fitted", "picture");
  const resources = new OutputPane("Resources");
  const results = stack("Results", {
    Resources: resources.element,
    Trace: pane("Trace", [], trace),
    Findings: pane("Findings", [], findings),
  });
  results.element.classList.add("output");
  const showDocument = (node: TreeNode) => {
    results.tabs.show("Resources");
    resources.editor.scrollTo(node);
  };

  return buildView(context, {
    job: "render",
    purpose: "Run a Crossplane Composition, with no cluster and no Docker.",
    controls: [profile.element, showSecrets.element],
    inputs,
    needed: [xr, composition],
    layout: el(
      "div",
      { class: "layout" },
      column(sources.element, composition.element),
      column(picture, results.element),
    ),
    request: () => ({
      xr: xr.editor.text,
      composition: composition.editor.text,
      observed: observed.editor.text,
      xrds: xrds.editor.text,
      required: required.editor.text,
      functions: functions.editor.text,
      schemas: shelf.schemas,
      profile: profile.value(),
      showSecrets: showSecrets.value(),
    }),
    onStale() {
      for (const { label, editor } of stacked.slice(1)) sources.tabs.flag(label, editor.length > 0);
    },
    show(answer) {
      results.tabs.flag("Findings", answer.findings.total > 0);
      resources.show(answer.text);
      fill(tree, ...resourceTree(answer.nodes, showDocument));
      fill(trace, ...traceList(answer.trace));
      const none = answer.findings.total === 0 && emptyNote("No findings.");
      fill(findings, none, ...findingList(answer.findings, inputs));
      return { ...verdict(answer), marks: answer.findings.items };
    },
    clear(fault) {
      results.tabs.flag("Findings", Boolean(fault?.findings?.total));
      resources.show("", fault && "There are no resources until the error is fixed.");
      fill(tree, emptyNote("Nothing is rendered."));
      fill(trace, ...traceList(fault?.trace ?? { items: [], total: 0 }));
      fill(findings, ...(fault?.findings ? findingList(fault.findings, inputs) : []));
    },
  });
}

function verdict(answer: AnswerOf<"render">): Outcome {
  const { nodes, ready, readyResources, errors, partlyChecked, findings } = answer;
  const parts = [
    `${count(nodes.total - 1, "resource")} composed, ${readyResources} ready`,
    ready ? "the XR is ready" : "the XR is not ready",
    findings.total > 0 && count(findings.total, "finding"),
    partlyChecked > 0 && `${partlyChecked} only partly checked`,
  ];
  const text = parts.filter(Boolean).join(" · ");
  if (errors > 0) return { tone: "error", text };
  const hasWarnings = findings.items.some(({ severity }) => severity === "warning");
  if (hasWarnings || partlyChecked > 0) return { tone: "warning", text };
  return { tone: ready ? "good" : "note", text };
}
