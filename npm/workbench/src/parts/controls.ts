// The options in a view's toolbar. Those with a `memory` name are remembered with the text.
import { el } from "../dom";
import { recall } from "../memory";

export function choice<Value extends string>(label: string, options: [Value, string][], memory: string) {
  const items = options.map(([value, text]) => el("option", { value }, text));
  const select = el("select", { autocomplete: "off" }, ...items);
  const remembered = recall(memory, label, () => select.value);
  select.selectedIndex = Math.max(options.map(([value]) => String(value)).indexOf(remembered ?? ""), 0);
  return { element: el("label", { class: "field" }, label, select), value: () => select.value as Value };
}

export function textField(label: string, placeholder: string, memory?: string) {
  // Spelling services and form history would take the text out of the tab.
  const privacy = { autocomplete: "off", spellcheck: "false", autocapitalize: "off" };
  const input = el("input", { type: "text", placeholder, ...privacy });
  if (memory) input.value = recall(memory, label, () => input.value) ?? "";
  return { element: el("label", { class: "field wide" }, label, input), value: () => input.value };
}

export function checkbox(label: string) {
  const input = el("input", { type: "checkbox", autocomplete: "off" });
  return { element: el("label", { class: "check" }, input, label), value: () => input.checked };
}
