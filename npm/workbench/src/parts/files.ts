import { button, el } from "../dom";
import type { TextFile } from "../jobs/schemas";
import { MAX_INPUT_BYTES, tooLarge } from "../text";

/** Reads all of the files or throws, with a message for the user. */
export async function readFiles(files: File[]): Promise<TextFile[]> {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const subject = files.length === 1 ? `${files[0]?.name}` : "The total of these files";
  if (size > MAX_INPUT_BYTES) throw new Error(tooLarge(subject, size));
  return Promise.all(files.map(async (file) => ({ name: file.name, text: await readText(file) })));
}

async function readText(file: File): Promise<string> {
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
  });
  const text = decode(new Uint8Array(buffer));
  if (text === undefined || text.includes("\0")) {
    throw new Error(`${file.name} is not text in UTF-8 or UTF-16. Choose a YAML or JSON file.`);
  }
  return text.replace(/\r\n?/g, "\n");
}

/** The decoder drops a byte order mark. Without one, a zero beside the first character tells UTF-16. */
function decode(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  let encoding = "utf-8";
  if ((first === 0xff && second === 0xfe) || second === 0) encoding = "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) encoding = "utf-16be";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function asOneStream(files: TextFile[]): string {
  return files.map(({ text }) => (text.endsWith("\n") ? text : `${text}\n`)).join("---\n");
}

/** The way to give files without dragging them. */
export function filePicker(text: string, label: string, take: (files: File[]) => void): HTMLElement {
  const input = el("input", { type: "file", multiple: "", hidden: "" });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Or choosing the same file again would be no change.
    input.value = "";
    if (files.length > 0) take(files);
  });
  const opener = button({ class: "action", "aria-label": label }, () => input.click(), text);
  return el("span", {}, opener, input);
}
