import { load, loadReport, named, redactReport, writeYaml } from "kmanifest";
import { cap, clip, titleOf } from "../text";
import { capFindings } from "./findings";

export interface RedactJobRequest {
  manifests: string;
  paths: string[];
  visible: string[];
  key: Uint8Array | undefined;
}

export function redactJob({ manifests, ...options }: RedactJobRequest) {
  const input = named("Manifests", manifests);
  const { ok, objects, resources, diagnostics } = loadReport(input);
  // Half a copy is worse than none, and `load` throws what is wrong.
  if (!ok) load(input);
  const report = redactReport(objects, options);
  const titles = resources.map(titleOf);
  const masked = report.masked.map(({ index, path, message }) => ({
    title: titles[index] ?? "",
    path: clip(path),
    reason: message,
  }));
  return {
    text: writeYaml(report.objects),
    objects: objects.length,
    masked: cap(masked),
    findings: capFindings([...diagnostics, ...report.notes]),
  };
}
