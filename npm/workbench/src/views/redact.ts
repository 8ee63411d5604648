import { el, fill } from "../dom";
import example from "../examples/redact.yaml?raw";
import { checkbox, textField } from "../parts/controls";
import { InputPane } from "../parts/input-pane";
import { emptyNote, remainder } from "../parts/lists";
import { OutputPane } from "../parts/output-pane";
import { pane, scroller } from "../parts/pane";
import { count, splitPaths } from "../text";
import { buildView, type Context, column, type View } from "./view";

export function redactView({ engine }: Context): View {
  const manifests = new InputPane("redact", "Manifests", "Paste manifests, or drop files here", example);
  const paths = textField("Also mask", "e.g. ConfigMap:data.*", "redact.paths");
  const hashes = checkbox("Hashes instead of stars");
  // Never shown or stored, so nobody can test guesses against the hashes.
  const key = crypto.getRandomValues(new Uint8Array(32));
  const copy = new OutputPane("Safe copy");
  const fields = scroller();
  const fieldPane = pane("Masked fields", [], fields);
  fieldPane.classList.add("output", "fitted");

  return buildView(engine, {
    job: "redact",
    purpose: "Mask the values of Secrets, and any other paths that you name.",
    controls: [paths.element, hashes.element],
    inputs: [manifests],
    needed: [manifests],
    layout: el("div", { class: "layout" }, column(manifests.element), column(copy.element, fieldPane)),
    request: () => ({
      manifests: manifests.editor.text,
      paths: splitPaths(paths.value()),
      key: hashes.value() ? key : undefined,
    }),
    show({ text, objects, masked, repeatedOnLine: line }) {
      copy.show(text, "There is no object in this text.");
      const message = "A masked value also stands here. Add this field's path to mask it.";
      copy.editor.underline(line ? [{ line, severity: "warning", message }] : []);
      const rows = masked.items.map(({ title, path }) =>
        el("li", { class: "row spread" }, el("code", {}, path), el("span", { class: "help" }, title)),
      );
      fill(fields, remainder(masked, "fields"), rows.length > 0 ? el("ul", {}, ...rows) : emptyNote("None."));
      const done = `${count(masked.total, "field")} masked in ${count(objects, "object")}.`;
      if (line)
        return { tone: "warning", text: `${done} A masked value also stands on line ${line} of the copy.` };
      if (masked.total > 0) return { tone: "good", text: `${done} Read the rest before you share it.` };
      return { tone: "warning", text: "Nothing was masked: there is no Secret value, and no path matched." };
    },
    clear(fault) {
      copy.show("", fault && "There is no copy until the error is fixed.");
      fill(fields, emptyNote("None."));
    },
    // The copy of an earlier text must not pass for that of the present one.
    onStale: () => copy.conceal(),
  });
}
