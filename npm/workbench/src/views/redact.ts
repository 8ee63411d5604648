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
  const visible = textField("Leave visible", "e.g. Secret:data.username", "redact.visible");
  const hashes = checkbox("Hashes instead of stars");
  // Never shown or stored, so nobody can test guesses against the hashes.
  const key = crypto.getRandomValues(new Uint8Array(32));
  const copy = new OutputPane("Safe copy");
  const fields = scroller();
  const fieldPane = pane("Masked fields", [], fields);
  fieldPane.classList.add("output", "fitted");

  return buildView(engine, {
    job: "redact",
    purpose: "Mask credentials and the values of Secrets, and any other paths that you name.",
    controls: [paths.element, visible.element, hashes.element],
    inputs: [manifests],
    needed: [manifests],
    layout: el("div", { class: "layout" }, column(manifests.element), column(copy.element, fieldPane)),
    request: () => ({
      manifests: manifests.editor.text,
      paths: splitPaths(paths.value()),
      visible: splitPaths(visible.value()),
      key: hashes.value() ? key : undefined,
    }),
    show({ text, objects, masked, warning }) {
      copy.show(text, "There is no object in this text.");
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
      if (warning) return { tone: "warning", text: `${done}, but ${warning}.` };
      return { tone: masked.total > 0 ? "good" : "warning", text: `${done}. ${advice}` };
    },
    clear(fault) {
      copy.show("", fault && "There is no copy until the error is fixed.");
      fill(fields, emptyNote("None."));
    },
    // The copy of an earlier text must not pass for that of the present one.
    onStale: () => copy.conceal(),
  });
}
