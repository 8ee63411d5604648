// Keeps the inputs in localStorage, but only while the user asks for that.
import { el } from "./dom";

const KEY = "kmanifest-workbench";
const SAVE_DELAY_MS = 500;

const readers = new Map<string, () => string>();
const checkbox = el("input", { type: "checkbox", autocomplete: "off" });
const problem = el("span", { class: "problem", role: "alert" });
let timer: ReturnType<typeof setTimeout> | undefined;

/** Nothing if the user has not asked, or the browser denies storage. */
function stored(): Record<string, unknown> | undefined {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

function write(earlier: object): void {
  const current = Object.fromEntries([...readers].map(([name, read]) => [name, read()]));
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...earlier, ...current }));
    problem.textContent = "";
  } catch {
    problem.textContent = "Not saved: the text is too large for this browser's storage, or storage is off.";
  }
}

/** Storage has the last word, since another tab may have turned remembering off. */
function saveIfAsked(): void {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  const earlier = stored();
  if (earlier) write(earlier);
}

/** Registers an input, and gives the text that it had on the last visit. */
export function recall(name: string, read: () => string): string | undefined {
  readers.set(name, read);
  const text = stored()?.[name];
  return typeof text === "string" ? text : undefined;
}

export function saveSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(saveIfAsked, SAVE_DELAY_MS);
}

export function rememberSwitch(): HTMLElement {
  const showState = () => {
    checkbox.checked = stored() !== undefined;
  };
  checkbox.addEventListener("change", () => {
    problem.textContent = "";
    if (checkbox.checked) write({});
    else localStorage.removeItem(KEY);
    showState();
  });
  addEventListener("storage", showState);
  addEventListener("pagehide", saveIfAsked);
  showState();
  return el("p", {}, problem, el("label", { class: "check" }, checkbox, "Remember my text in this browser"));
}
