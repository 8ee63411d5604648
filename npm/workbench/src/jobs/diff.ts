import {
  type Change,
  type Diagnostic,
  diff,
  fingerprints,
  type Json,
  type JsonObject,
  loadReport,
  named,
  writeYaml,
} from "kmanifest";
import { cap, clip, MAX_ROWS, titleOf } from "../text";
import { excerpts } from "./excerpt";
import { capFindings } from "./findings";
import { prepare, type SchemaSet } from "./schemas";

interface DiffRequest {
  desired: string;
  live: string;
  schemas: SchemaSet;
  ignore: string[];
  additions: boolean;
  key: string;
  showSecrets: boolean;
}

export function diffJob({ ignore, additions, key, showSecrets, ...texts }: DiffRequest) {
  const [desired, live] = [named("Desired", texts.desired), named("Live", texts.live)];
  const schemas = prepare(texts.schemas);
  const { resources, notes, summary, unified } = diff(desired, live, {
    schemas,
    ignore,
    additions,
    showSecrets,
    allowEmpty: true,
  });
  const hashing = { schemas, ignore, key: key || undefined };
  const ofDesired = fingerprints(desired, hashing).resources;
  const ofLive = fingerprints(desired, { ...hashing, live }).resources;

  const differingFirst = [...resources.entries()].sort(
    ([, a], [, b]) => Number(a.status === "unchanged") - Number(b.status === "unchanged"),
  );
  let room = MAX_ROWS;
  const rows = cap(differingFirst).items.map(([index, resource]) => {
    const { items, total } = cap(resource.changes, room);
    room -= items.length;
    return {
      title: titleOf(resource),
      status: resource.status,
      changes: { items: items.map(describe), total },
      fingerprints: {
        desired: ofDesired[index]?.fingerprint,
        live: ofLive[index]?.fingerprint,
        needsKey: ofLive[index]?.diagnostics.some(({ code }) => code === "unkeyed-secret"),
      },
    };
  });
  const [loadedDesired, loadedLive] = [loadReport(desired), loadReport(live)];
  const reports = [...resources, { diagnostics: notes }, loadedDesired, loadedLive];
  const findings = distinct(reports.flatMap(({ diagnostics }) => diagnostics));
  return {
    summary,
    unified,
    lacksManagers: additions && loadedLive.objects.some(lacksManagers),
    resources: { items: rows, total: resources.length },
    findings: capFindings(findings),
  };
}

/** A diff passes on only some of the loader's warnings. */
function distinct(findings: Diagnostic[]): Diagnostic[] {
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}

/** Without its field managers, what others added to an object cannot be told from defaults. */
function lacksManagers({ metadata }: JsonObject): boolean {
  return !(metadata as JsonObject | undefined)?.managedFields;
}

function describe({ path, kind, masked, manager, line, column, ...values }: Change) {
  const texts = [textOf(values.desired), textOf(values.live)] as const;
  const [desired, live] = excerpts(...texts);
  return {
    path: clip(path),
    kind,
    desired,
    live,
    isHidden: masked && texts[0] === texts[1],
    manager: manager && clip(manager),
    line,
    column,
  };
}

function textOf(value: Json): string | undefined {
  return value === null ? undefined : writeYaml([value]).trimEnd();
}
