// Keeps the inputs in localStorage, but only while the user asks for that.
import { el } from "../dom";
import { listed } from "../text";
import { claimRecord, eraseRecords, hasRecords, writeRecord } from "./records";

const SAVE_DELAY_MS = 500;

const inputs = new Map<string, { title: string; read: () => string }>();
/** Those of the last visit. A view that has not been opened since still has its text only here. */
let earlier: Record<string, string> = {};
let isIncomplete = false;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Says what is not remembered. It belongs where it cannot be overlooked. */
export const memoryNotice = el("p", { class: "notice memory", role: "alert" });

/** Comes before any `recall`. */
export async function restore(): Promise<void> {
  const saved = await claimRecord();
  earlier = saved?.texts ?? {};
  if (saved?.omitted.length) {
    memoryNotice.textContent = `Not restored, since it was too large to remember: ${listed(saved.omitted)}.`;
  }
}

/** Registers an input, and gives the text that it had on the last visit. */
export function recall(name: string, title: string, read: () => string): string | undefined {
  inputs.set(name, { title, read });
  const text = earlier[name];
  return typeof text === "string" ? text : undefined;
}

/** Empties the largest texts until the rest fits, so that an older text never comes back in their place. */
function save(): void {
  const current = [...inputs].map(([name, { title, read }]) => ({ name, title, text: read() }));
  const texts = { ...earlier, ...Object.fromEntries(current.map(({ name, text }) => [name, text])) };
  const omitted: string[] = [];
  const write = () => writeRecord({ texts, omitted, time: Date.now() });
  let isWritten = write();
  for (const { name, title } of current.sort((a, b) => b.text.length - a.text.length)) {
    if (isWritten) break;
    texts[name] = "";
    omitted.push(title);
    isWritten = write();
  }
  isIncomplete = omitted.length > 0 && hasRecords();
  const tooLarge = `Too large for this browser's storage, and lost when you leave: ${listed(omitted)}.`;
  if (!isWritten) memoryNotice.textContent = "Nothing is remembered: this browser's storage is full or off.";
  else memoryNotice.textContent = isIncomplete ? tooLarge : "";
}

/** Storage has the last word, since another tab may have turned remembering off. */
function saveIfAsked(): void {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  if (hasRecords()) save();
}

export function saveSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(saveIfAsked, SAVE_DELAY_MS);
}

function forget(): void {
  eraseRecords();
  earlier = {};
  isIncomplete = false;
  memoryNotice.textContent = "";
}

export function rememberSwitch(): HTMLElement {
  const checkbox = el("input", { type: "checkbox", autocomplete: "off" });
  const turn = (isOn: boolean) => {
    if (isOn) save();
    else forget();
    checkbox.checked = hasRecords();
  };
  checkbox.checked = hasRecords();
  checkbox.addEventListener("change", () => turn(checkbox.checked));
  // The switch is one for all tabs.
  addEventListener("storage", () => checkbox.checked === hasRecords() || turn(hasRecords()));
  addEventListener("pagehide", saveIfAsked);
  addEventListener("beforeunload", (event) => {
    saveIfAsked();
    if (isIncomplete) event.preventDefault();
  });
  return el("label", { class: "check" }, checkbox, "Remember my text in this browser");
}
