import { el, fill } from "../dom";
import example from "../examples/redact.yaml?raw";
import { checkbox, textField } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { emptyNote, remainder } from "../parts/lists";
import { OutputPane } from "../parts/output-pane";
import { pane, scroller } from "../parts/pane";
import { WarningsPane } from "../parts/warnings-pane";
import { count, splitPaths } from "../text";
import { buildView, type Context, column, type View } from "./view";

export function redactView(context: Context): View {
  const hint = "Paste manifests, or drop files here";
  const manifests = new InputPane(context.shelf, "Redact", "Manifests", hint, example);
  // Masking takes no schemas, and a CRD may hold a secret too.
  manifests.passesSchemasOn = false;
  const paths = textField("Also mask", "e.g. ConfigMap:data.*", "redact.paths");
  const visible = textField("Leave visible", "e.g. Secret:data.username", "redact.visible");
  const hashes = checkbox("Hashes instead of stars");
  // Never shown or stored, so nobody can test guesses against the hashes.
  const key = crypto.getRandomValues(new Uint8Array(32));
  const copy = new OutputPane("Safe copy");
  const warnings = new WarningsPane([manifests]);
  const fields = scroller();
  const fieldPane = pane("Masked fields", [], fields);
  fieldPane.classList.add("output", "fitted");

  return buildView(context, {
    job: "redact",
    purpose: "Mask credentials and the values of Secrets, and any other paths that you name.",
    controls: [paths.element, visible.element, hashes.element],
    inputs: [manifests],
    needed: [manifests],
    layout: el(
      "div",
      { class: "layout" },
      column(manifests.element),
      column(warnings.element, copy.element, fieldPane),
    ),
    request: () => ({
      manifests: manifests.editor.text,
      paths: splitPaths(paths.value()),
      visible: splitPaths(visible.value()),
      key: hashes.value() ? key : undefined,
    }),
    show({ text, objects, masked, findings }) {
      copy.show(text, "There is no object in this text.");
      warnings.show(findings);
      const rows = masked.items.map(({ title, path, reason }) =>
        el(
          "li",
          { class: "row spread" },
          el("code", {}, path),
          el("span", { class: "help" }, `${title}: ${reason}`),
        ),
      );
      fill(fields, remainder(masked, "fields"), rows.length > 0 ? el("ul", {}, ...rows) : emptyNote("None."));
      const done = `${count(masked.total, "field")} masked in ${count(objects, "object")}`;
      const advice = "Rules cannot find every secret, so read the rest before you share it.";
      const doubts = findings.total > 0 ? `, with ${count(findings.total, "warning")}` : "";
      const tone = masked.total > 0 && findings.total === 0 ? "good" : "warning";
      return { tone, text: `${done}${doubts}. ${advice}`, marks: findings.items };
    },
    clear(fault) {
      warnings.show();
      copy.show("", fault && "There is no copy until the error is fixed.");
      fill(fields, emptyNote("None."));
    },
    // The copy of an earlier text must not pass for that of the present one.
    onStale: () => copy.conceal(),
  });
}
