import { currentEngine } from "./engine.js";
import { invalidArgument, KmanifestError } from "./errors.js";
import type { Input as WireInput } from "./generated.js";
import { type Bytes, checkSize, isBytes, isRecord, tagOf, toBase64 } from "./values.js";

/** YAML or JSON as text or bytes, or an object. */
export type Content = string | Bytes | object;

/** Content, the result of {@link named} or {@link fromPath}, or a `file:`, `http:` or `https:` URL. */
export type Input = Content | Source | URL;

/** One input or several. */
export type Inputs = Input | readonly Input[];

/** An input that {@link named} or {@link fromPath} made. */
export class Source {
  readonly #resolve: () => WireInput;

  /** @internal */
  constructor(resolve: () => WireInput) {
    this.#resolve = resolve;
  }

  /** Keeps it from passing for an empty object where plain data is expected. */
  get [Symbol.toStringTag](): string {
    return "Source";
  }

  /** @internal */
  resolve(): WireInput {
    return this.#resolve();
  }
}

/** Gives content the file name that findings show. */
export function named(name: string, content: Content): Source {
  return new Source(() => ({ name, ...fromContent(content, "content") }));
}

/** A file or a folder to read, in Node. A plain string is always content, never a path. */
export function fromPath(path: string): Source {
  if (typeof path !== "string") throw invalidArgument("`path` must be a string");
  return new Source(() => {
    const bytes = currentEngine().readFile?.(path);
    return bytes === undefined ? { path } : { name: path, bytes: toBase64(bytes) };
  });
}

/** @internal */
export function toInputs(inputs: Inputs, argument: string): WireInput[] {
  if (!Array.isArray(inputs)) return [toInput(inputs, argument)];
  return Array.from(inputs, (input, index) => toInput(input, `${argument}[${index}]`));
}

function toInput(input: unknown, place: string): WireInput {
  if (input instanceof Source) return input.resolve();
  if (!(input instanceof URL)) return fromContent(input, place);
  return input.protocol === "file:" ? fromPath(pathOf(input, place)).resolve() : { url: input.href };
}

function pathOf(url: URL, place: string): string {
  try {
    return currentEngine().pathOf?.(url) ?? url.pathname;
  } catch (cause) {
    // Under Jest, Node's own errors are no instances of this realm's `TypeError`.
    throw cause instanceof KmanifestError
      ? cause
      : invalidArgument(`\`${place}\` is not the URL of a local file`, cause);
  }
}

function fromContent(content: unknown, place: string): WireInput {
  if (typeof content === "string") {
    checkSize(content.length, place);
    return { text: content };
  }
  if (isBytes(content)) {
    checkSize(content.byteLength, place);
    return { bytes: toBase64(content) };
  }
  if (isRecord(content) || Array.isArray(content)) return { object: content };
  throw invalidArgument(
    `\`${place}\` must be text, bytes or an object, and is of type \`${tagOf(content)}\``,
  );
}

/** A JSON patch is itself an array, so an array of its operations is one patch. */
export function toPatches(patches: Inputs, patchType: string | undefined): WireInput[] {
  const isOnePatch = patchType === "json" && Array.isArray(patches) && patches.every(isRecord);
  return toInputs(isOnePatch ? [patches] : patches, "patches");
}
