import type { ChangeKind, DiffSummary } from "kmanifest";
import { badge, button, type Child, el, fill } from "../dom";
import type { AnswerOf } from "../engine/protocol";
import desiredExample from "../examples/desired.yaml?raw";
import liveExample from "../examples/live.yaml?raw";
import type { Piece } from "../jobs/excerpt";
import { checkbox, textField } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { findingList, jumpTo, remainder } from "../parts/lists";
import { copyButton, pane, scroller } from "../parts/pane";
import { clip, count, splitPaths } from "../text";
import { buildView, type Context, type Outcome, type View } from "./view";

type Resource = AnswerOf<"diff">["resources"]["items"][number];

const NO_MANAGERS =
  "Additions are found only in live objects with `managedFields`, which `kubectl get --show-managed-fields` gives.";
const VERBS: Partial<Record<ChangeKind, string>> = { extra: "added", reordered: "reordered" };

export function diffView(context: Context): View {
  const { shelf } = context;
  const desired = new InputPane(shelf, "Diff", "Desired", "Your manifests", desiredExample);
  const live = new InputPane(shelf, "Diff", "Live", "The output of kubectl get -o yaml", liveExample);
  const ignore = textField("Ignore", "e.g. spec.replicas", "diff.ignore");
  const key = textField("Fingerprint key", "for Secrets");
  key.element.classList.remove("wide");
  const additions = checkbox("Show additions");
  const showSecrets = checkbox("Show secrets");
  let unified = "";
  const copy = copyButton("Copy as diff", "Copy as diff", () => unified);
  const cards = scroller();
  const differences = pane("Differences", [copy], cards);
  differences.classList.add("output", "across");

  return buildView(context, {
    job: "diff",
    purpose: "See where live objects depart from their manifests.",
    controls: [ignore.element, key.element, additions.element, showSecrets.element],
    inputs: [desired, live],
    needed: [desired, live],
    layout: el("div", { class: "layout diff" }, desired.element, live.element, differences),
    request: () => ({
      desired: desired.editor.text,
      live: live.editor.text,
      schemas: shelf.schemas,
      additions: additions.value(),
      ignore: splitPaths(ignore.value()),
      key: key.value(),
      showSecrets: showSecrets.value(),
    }),
    show({ summary, resources, findings, ...answer }) {
      unified = answer.unified;
      copy.disabled = unified === "";
      fill(
        cards,
        ...findingList(findings, [desired, live]),
        remainder(resources, "objects"),
        ...resources.items.map((resource) => card(resource, desired)),
      );
      const marks = resources.items
        .flatMap(({ changes }) => changes.items)
        .map(({ line, column, live }) => ({
          line,
          column,
          message: `Live: ${clip(plain(live)) || "absent"}`,
        }))
        .map((mark) => ({ ...mark, file: desired.label, severity: "warning" as const }));
      const help = answer.lacksManagers ? NO_MANAGERS : null;
      return { ...verdict(summary, resources.total), help, marks: [...marks, ...findings.items] };
    },
    clear(fault) {
      copy.disabled = true;
      fill(cards, ...(fault?.findings ? findingList(fault.findings, [desired, live]) : []));
    },
  });
}

function card({ title, status, changes, fingerprints }: Resource, desired: InputPane): HTMLElement {
  const side = (name: "desired" | "live", ...value: Child[]) =>
    el("td", { class: name, "data-side": name }, value[0] ? el("code", {}, ...value) : el("i", {}, "absent"));
  const rows = changes.items.map((change) => {
    const path = button({ class: "link" }, () => jumpTo(desired, change), change.path);
    const verb = VERBS[change.kind];
    const deed = change.manager ? `${verb ?? "set"} by ${change.manager}` : verb;
    const facts = [deed, change.isHidden && "the difference is masked"].filter(Boolean).join("; ");
    const field = el("th", { scope: "row" }, path, facts && el("span", { class: "help" }, facts));
    const values = (["desired", "live"] as const).map((name) => side(name, ...change[name].map(drawn)));
    return el("tr", { class: "change" }, field, ...values);
  });
  const agreement = fingerprints.desired === fingerprints.live ? "Fingerprints match" : "Fingerprints differ";
  const sides = fingerprints.needsKey
    ? [el("td", { colspan: "2" }, "Enter a key. Without one, a Secret's values could be guessed.")]
    : [side("desired", fingerprints.desired), side("live", fingerprints.live)];
  const label = el("th", { scope: "row" }, fingerprints.needsKey ? "No fingerprints" : agreement);
  const hashes = el("tr", { class: "fingerprint" }, label, ...sides);
  const tone = status === "unchanged" ? "good" : status === "changed" ? "warning" : "error";
  const heading = el("th", { scope: "col" }, badge(tone, status), el("h3", {}, title));
  const head = el("tr", {}, heading, ...["Desired", "Live"].map((name) => el("th", { scope: "col" }, name)));
  const table = el("table", {}, el("thead", {}, head), el("tbody", {}, ...rows, hashes));
  return el("article", { class: "comparison", "aria-label": title }, table, remainder(changes, "changes"));
}

function drawn({ text, role }: Piece): Child {
  return role === "same" ? text : role === "changed" ? el("mark", {}, text) : el("i", { class: "gap" }, text);
}

function plain(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join("");
}

function verdict({ unchanged, changed, missing }: DiffSummary, total: number): Outcome {
  if (total === 0) return { tone: "note", text: "There is no object in Desired." };
  if (unchanged === total) return { tone: "good", text: `No drift in ${count(total, "object")}.` };
  const tally = Object.entries({ changed, missing, unchanged });
  return {
    tone: "warning",
    text: tally.map(([status, n]) => `${n.toLocaleString("en")} ${status}`).join(" · "),
  };
}
