import { type Change, type Diagnostic, diff, fingerprints, type Json, named, writeYaml } from "kmanifest";
import { cap, clip, MAX_ROWS, titleOf } from "../text";
import { capFindings } from "./findings";

interface DiffRequest {
  desired: string;
  live: string;
  ignore: string[];
  key: string;
  showSecrets: boolean;
}

export function diffJob({ ignore, key, showSecrets, ...texts }: DiffRequest) {
  const [desired, live] = [named("Desired", texts.desired), named("Live", texts.live)];
  const { resources, notes, summary, unified } = diff(desired, live, {
    ignore,
    showSecrets,
    allowEmpty: true,
  });
  const hashing = { ignore, key: key || undefined };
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
  const findings: Diagnostic[] = [...resources.flatMap(({ diagnostics }) => diagnostics), ...notes];
  return {
    summary,
    unified,
    resources: { items: rows, total: resources.length },
    findings: capFindings(findings),
  };
}

function describe({ path, desired, live, manager, line, column }: Change) {
  return {
    path: clip(path),
    desired: textOf(desired),
    live: textOf(live),
    manager: manager && clip(manager),
    line,
    column,
  };
}

function textOf(value: Json): string | undefined {
  return value === null ? undefined : clip(writeYaml([value]).trimEnd());
}
