import { type JsonObject, named, type Profile, redact, render, type Verdict, writeYaml } from "kmanifest";
import { cap, clip, titleOf } from "../text";
import { capFindings, isPartlyChecked } from "./findings";
import { prepare, type SchemaSet } from "./schemas";
import { capTrace } from "./trace";

interface RenderRequest {
  xr: string;
  composition: string;
  observed: string;
  xrds: string;
  required: string;
  functions: string;
  schemas: SchemaSet;
  profile: Profile;
  showSecrets: boolean;
}

/** The XR or a composed resource, as the picture shows it. */
export interface TreeNode {
  kind: string;
  name: string;
  key: string | undefined;
  ready: boolean;
  /** Whether it is the XR or was observed. */
  exists: boolean;
  /** The position of the node that composes it. */
  parent: number | undefined;
  /** Where its document starts in the text. */
  line: number;
}

export async function renderJob({ profile, showSecrets, ...texts }: RenderRequest) {
  const rendered = await render(named("XR", texts.xr), named("Composition", texts.composition), {
    observed: named("Observed", texts.observed),
    xrds: named("XRDs", texts.xrds),
    required: named("Required", texts.required),
    functions: named("Functions", texts.functions),
    schemas: prepare(texts.schemas),
    profile,
    showSecrets,
    validate: true,
    trace: true,
  });
  const { composite, ready, resources } = rendered;
  const members = [
    { object: composite, key: undefined, ready, exists: true, parent: undefined },
    ...resources.map(({ observed, parent, ...rest }) => ({
      ...rest,
      exists: observed,
      parent: parent === null ? 0 : parent + 1,
    })),
  ];
  let nextLine = 1;
  const documents: string[] = [];
  const nodes = members.map(({ object, ...member }): TreeNode => {
    const document = writeYaml([showSecrets ? object : redact(object)]);
    const line = nextLine;
    documents.push(document);
    nextLine += document.split("\n").length;
    return { ...member, kind: clip(String(object.kind), 100), name: nameOf(object), line };
  });
  return {
    text: documents.join("---\n"),
    ready,
    readyResources: resources.filter((resource) => resource.ready).length,
    nodes: cap(nodes),
    trace: capTrace(rendered.trace),
    errors: rendered.validation?.summary.errors ?? 0,
    partlyChecked: rendered.validation?.resources.filter(isPartlyChecked).length ?? 0,
    findings: capFindings([
      ...rendered.warnings,
      ...(rendered.validation?.resources ?? []).flatMap(findingsOf),
      ...(rendered.validation?.notes ?? []),
    ]),
  };
}

/** A composed resource is in no input, so its name stands in for the file's. */
function findingsOf(verdict: Verdict) {
  return verdict.diagnostics.map((finding) => ({ ...finding, file: finding.file ?? titleOf(verdict) }));
}

function nameOf(object: JsonObject): string {
  const { name, generateName } = (object.metadata ?? {}) as JsonObject;
  return clip(String(name ?? `${generateName ?? ""}…`), 100);
}
