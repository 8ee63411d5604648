import { loadReport, named, Schemas, select, validate } from "kmanifest";
import { cap, titleOf } from "../text";
import { capFindings } from "./findings";

export interface TextFile {
  name: string;
  text: string;
}

const DEFINITIONS = ["CustomResourceDefinition", "CompositeResourceDefinition"];

let prepared: { key: string; schemas: Schemas } | undefined;

/** Schemas are slow to prepare, and change far less often than the text. */
function schemasFor(crds: TextFile[], kubernetesVersion: string): Schemas {
  const key = JSON.stringify([crds, kubernetesVersion]);
  if (prepared?.key !== key) {
    const inputs = crds.map(({ name, text }) => named(name, text));
    const schemas = new Schemas(inputs, { kubernetesVersion });
    prepared?.schemas.dispose();
    prepared = { key, schemas };
  }
  return prepared.schemas;
}

export function validateJob(request: { manifests: string; crds: TextFile[]; kubernetesVersion: string }) {
  const schemas = schemasFor(request.crds, request.kubernetesVersion);
  const manifests = named("Manifests", request.manifests);
  const { summary, diagnostics, resources } = validate(manifests, { schemas, allowEmpty: true });
  const objects = resources.map((row) => ({ title: titleOf(row), status: row.status, line: row.line }));
  return { summary, findings: capFindings(diagnostics), objects: cap(objects) };
}

/** The kinds that a file defines, or none if it holds anything but definitions. */
export function definedKinds({ text }: { text: string }): string[] {
  const { ok, objects } = loadReport(text);
  if (!ok || !objects.every(({ kind }) => DEFINITIONS.includes(String(kind)))) return [];
  return objects.flatMap((object) => select(object, "spec.names.kind").map(({ value }) => String(value)));
}
