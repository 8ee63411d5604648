import { KmanifestError, loadReport, named, Schemas, select } from "kmanifest";
import { clip } from "../text";

export interface TextFile {
  name: string;
  text: string;
}

export interface SchemaSet {
  kubernetesVersion: string;
  files: TextFile[];
  /** Changes whenever the others do, so that megabytes need not be compared on each key. */
  revision: number;
}

const DEFINITIONS = ["CustomResourceDefinition", "CompositeResourceDefinition"];

let prepared: { revision: number; more: string | undefined; schemas: Schemas } | undefined;

/**
 * Schemas are slow to prepare, and change far less often than the text.
 * An editor gives `more` definitions, which may be empty or half typed, and only it gets descriptions.
 */
export function prepare({ kubernetesVersion, files, revision }: SchemaSet, more?: string): Schemas {
  if (prepared?.revision !== revision || prepared.more !== more) {
    const inputs = files.map(({ name, text }) => named(name, text));
    const isUsable = more && definedKinds({ name: "", text: more }).refusal === undefined;
    const options = { kubernetesVersion, descriptions: more !== undefined || undefined };
    const schemas = new Schemas(isUsable ? [...inputs, more] : inputs, options);
    prepared?.schemas.dispose();
    prepared = { revision, more, schemas };
  }
  return prepared.schemas;
}

/** The kinds that a file defines, or why it cannot be among the schemas. One unusable file would stop every view. */
export function definedKinds({ name, text }: TextFile): { kinds: string[]; refusal?: string } {
  const { ok, objects } = loadReport(text);
  if (!ok || objects.length === 0 || !objects.every(({ kind }) => DEFINITIONS.includes(String(kind)))) {
    return { kinds: [], refusal: `${name} does not load, or holds more than CRDs and XRDs.` };
  }
  try {
    new Schemas(named(name, text)).dispose();
  } catch (error) {
    if (!(error instanceof KmanifestError)) throw error;
    return { kinds: [], refusal: `${clip(error.message)}.` };
  }
  const kinds = objects.flatMap((object) => select(object, "spec.names.kind"));
  return { kinds: kinds.map(({ value }) => String(value)) };
}
