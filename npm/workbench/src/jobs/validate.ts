import { named, type PodSecurityLevel, validate } from "kmanifest";
import { cap, titleOf } from "../text";
import { capFindings, isPartlyChecked } from "./findings";
import { prepare, type SchemaSet } from "./schemas";
import { storedForms } from "./stored";

interface ValidateRequest {
  manifests: string;
  existing: string;
  schemas: SchemaSet;
  podSecurity: PodSecurityLevel | undefined;
  /** It takes a second pass, so it is made only while it is in sight. */
  withStored: boolean;
  showSecrets: boolean;
}

export function validateJob({ podSecurity, withStored, showSecrets, ...request }: ValidateRequest) {
  const manifests = named("Manifests", request.manifests);
  const cluster = { schemas: prepare(request.schemas), existing: named("Existing", request.existing) };
  const options = { ...cluster, podSecurity, showSecrets, allowEmpty: true };
  const { summary, diagnostics, resources } = validate(manifests, options);
  const stored = withStored ? storedForms(manifests, cluster, resources, showSecrets) : undefined;
  const objects = resources.map((row, index) => ({
    title: titleOf(row),
    status: isPartlyChecked(row) ? ("partly checked" as const) : row.status,
    line: row.line,
    storedLine: stored?.lines[index] ?? null,
  }));
  const partly = resources.filter(isPartlyChecked).length;
  return {
    summary: { ...summary, valid: summary.valid - partly, partly },
    kubernetesVersion: request.schemas.kubernetesVersion,
    findings: capFindings(diagnostics),
    objects: cap(objects),
    stored: stored?.text,
  };
}
