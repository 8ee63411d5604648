import type { PodSecurityLevel } from "kmanifest";
import { badge, button, el, fill } from "../dom";
import type { AnswerOf } from "../engine/protocol";
import example from "../examples/validate.yaml?raw";
import { checkbox, choice } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { emptyNote, findingList, jumpTo, remainder } from "../parts/lists";
import { OutputPane } from "../parts/output-pane";
import { pane, scroller, stack } from "../parts/pane";
import { count } from "../text";
import { buildView, type Context, column, type Outcome, type View } from "./view";

type Answer = AnswerOf<"validate">;

const TONES = { valid: "good", "partly checked": "warning", invalid: "error", skipped: "note" } as const;
const LEVELS: [PodSecurityLevel | "", string][] = [
  ["", "as labelled"],
  ["baseline", "baseline"],
  ["restricted", "restricted"],
];
const EXISTING =
  "Optional: what the cluster already has, such as ValidatingAdmissionPolicies with their bindings and parameters, Namespaces and LimitRanges";

export function validateView(context: Context): View {
  const { shelf } = context;
  const manifests = new InputPane(
    shelf,
    "Validate",
    "Manifests",
    "Paste manifests, or drop files here",
    example,
  );
  const existing = new InputPane(shelf, "Validate", "Existing", EXISTING);
  const inputs: [InputPane, InputPane] = [manifests, existing];
  const sources = stack("Inputs", { Manifests: manifests.element, Existing: existing.element });
  for (const input of inputs) input.uncover = () => sources.tabs.show(input.label);

  const podSecurity = choice("Pod Security", LEVELS, "validate.podSecurity");
  const showSecrets = checkbox("Show secrets");
  const [findings, objects] = [scroller(), scroller()];
  const stored = new OutputPane("Stored form");
  const panes = { Findings: pane("Findings", [], findings), "Stored form": stored.element };
  const results = stack("Results", panes, (label) => {
    if (label === "Stored form") stored.element.dispatchEvent(new Event("edit", { bubbles: true }));
  });
  results.element.classList.add("output");
  const objectPane = pane("Objects", [], objects);
  objectPane.classList.add("output", "fitted");

  const objectRow = ({ status, title, line, storedLine }: Answer["objects"]["items"][number]) => {
    const go = () => {
      jumpTo(manifests, { line });
      if (stored.element.hidden) return;
      stored.editor.scrollTo({ line: storedLine });
      stored.editor.focus();
    };
    return el("li", {}, button({ class: "row" }, go, badge(TONES[status], status), title));
  };

  return buildView(context, {
    job: "validate",
    purpose: "Check manifests as the API server would.",
    controls: [podSecurity.element, showSecrets.element],
    inputs,
    needed: [manifests],
    layout: el("div", { class: "layout" }, column(sources.element), column(results.element, objectPane)),
    request: () => ({
      manifests: manifests.editor.text,
      existing: existing.editor.text,
      schemas: shelf.schemas,
      podSecurity: podSecurity.value() || undefined,
      withStored: !stored.element.hidden,
      showSecrets: showSecrets.value(),
    }),
    onStale: () => sources.tabs.flag("Existing", existing.editor.length > 0),
    show(answer) {
      const none = answer.findings.total === 0 && emptyNote("No findings.");
      results.tabs.flag("Findings", !none);
      fill(
        findings,
        none,
        ...findingList(answer.findings, existing.editor.length > 0 ? inputs : [manifests]),
      );
      const rows = answer.objects.items.map(objectRow);
      fill(objects, remainder(answer.objects, "objects"), el("ul", { class: "objects" }, ...rows));
      stored.show(answer.stored ?? "", answer.stored === "" ? "There is no object in this text." : "");
      return { ...verdict(answer), marks: answer.findings.items };
    },
    clear(fault) {
      results.tabs.flag("Findings", Boolean(fault?.findings?.total));
      fill(findings, ...(fault?.findings ? findingList(fault.findings, inputs) : []));
      fill(objects, emptyNote("None."));
      stored.show("", fault && "There is no stored form until the error is fixed.");
    },
  });
}

function verdict({ summary, kubernetesVersion }: Answer): Outcome {
  const { valid, partly, invalid, skipped, errors, warnings } = summary;
  const total = valid + partly + invalid + skipped;
  if (total === 0) return { tone: "note", text: "There is no object in this text." };
  const remarks = [
    errors > 0 && count(errors, "error"),
    warnings > 0 && count(warnings, "warning"),
    partly > 0 && `${partly} only partly checked`,
    skipped > 0 && `${skipped} not checked for lack of a CRD`,
  ].filter(Boolean);
  const share = `${valid.toLocaleString("en")} of ${count(total, "object")} valid`;
  const text = [`${share} for Kubernetes ${kubernetesVersion}`, ...remarks].join(" · ");
  return { tone: invalid > 0 ? "error" : remarks.length > 0 ? "warning" : "good", text };
}
