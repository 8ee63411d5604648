export type Child = Node | string | false | null | undefined;

/** Makes an element. A string child is always text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(attributes: Record<string, string>, onClick: () => void, ...children: Child[]) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

export type Tone = "good" | "warning" | "error" | "note";

export function badge(tone: Tone, text: string): HTMLElement {
  return el("span", { class: `badge ${tone}` }, text);
}

/** Text in which `quoted` parts are code, as in the library's messages. */
export function withCode(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

export function explanation({ message, help }: { message: string; help?: string | null }): Child[] {
  return [el("span", {}, ...withCode(message)), help && el("span", { class: "help" }, ...withCode(help))];
}
