import type { ValidationSummary } from "kmanifest";
import { badge, button, el, fill } from "../dom";
import example from "../examples/validate.yaml?raw";
import { choice } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { emptyNote, findingList, jumpTo, remainder } from "../parts/lists";
import { pane, scroller } from "../parts/pane";
import { count } from "../text";
import { CrdShelf } from "./crd-shelf";
import { buildView, type Context, column, type Outcome, type View } from "./view";

const TONES = { valid: "good", invalid: "error", skipped: "note" } as const;

export function validateView({ engine, about }: Context): View {
  const manifests = new InputPane("validate", "Manifests", "Paste manifests, or drop files here", example);
  const newestFirst = about.kubernetesVersions.toSorted((a, b) =>
    b.localeCompare(a, "en", { numeric: true }),
  );
  const versions = newestFirst.map((version): [string, string] => [version, version]);
  const version = choice("Kubernetes version", versions, "validate.version");
  const crds = new CrdShelf(engine);
  manifests.sift = (files) => crds.keepDefinitions(files);
  const [findings, objects] = [scroller(), scroller()];
  const [findingPane, objectPane] = [pane("Findings", [], findings), pane("Objects", [], objects)];
  findingPane.classList.add("output");
  objectPane.classList.add("output", "fitted");

  return buildView(engine, {
    job: "validate",
    purpose: "Check manifests as the API server would.",
    controls: [version.element],
    inputs: [manifests],
    needed: [manifests],
    layout: el(
      "div",
      { class: "layout" },
      column(manifests.element),
      column(findingPane, objectPane, crds.element),
    ),
    request: () => ({
      manifests: manifests.editor.text,
      crds: crds.files,
      kubernetesVersion: version.value(),
    }),
    show(answer) {
      const none = answer.findings.total === 0 && emptyNote("No findings.");
      fill(findings, none, ...findingList(answer.findings, [manifests]));
      const rows = answer.objects.items.map((object) => {
        const content = [badge(TONES[object.status], object.status), object.title];
        const row = button({ class: "row" }, () => jumpTo(manifests, object), ...content);
        return el("li", {}, row);
      });
      fill(objects, remainder(answer.objects, "objects"), el("ul", {}, ...rows));
      return { ...verdict(answer.summary, version.value()), marks: answer.findings.items };
    },
    clear(fault) {
      fill(findings, ...(fault?.findings ? findingList(fault.findings, [manifests]) : []));
      fill(objects, emptyNote("None."));
    },
  });
}

function verdict({ valid, invalid, skipped, errors, warnings }: ValidationSummary, version: string): Outcome {
  const total = valid + invalid + skipped;
  if (total === 0) return { tone: "note", text: "There is no object in this text." };
  const remarks = [
    errors > 0 && count(errors, "error"),
    warnings > 0 && count(warnings, "warning"),
    skipped > 0 && `${skipped} not checked for lack of a CRD`,
  ].filter(Boolean);
  const share = `${valid.toLocaleString("en")} of ${count(total, "object")} valid for Kubernetes ${version}`;
  const doubt = remarks.length > 0 ? "warning" : "good";
  return { tone: invalid > 0 ? "error" : doubt, text: [share, ...remarks].join(" · ") };
}
