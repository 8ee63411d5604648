import type { Diagnostic } from "kmanifest";
import { type Capped, cap, clip } from "../text";

const RANK = { error: 0, warning: 1, note: 2 };

/** Errors come first, so that the cap never hides them behind warnings. */
export function capFindings(findings: Diagnostic[]): Capped<Diagnostic> {
  const { items, total } = cap(findings.toSorted((a, b) => RANK[a.severity] - RANK[b.severity]));
  const shorten = ({ message, help, path, ...rest }: Diagnostic) => ({
    ...rest,
    message: clip(message),
    help: help && clip(help),
    path: path && clip(path),
  });
  return { items: items.map(shorten), total };
}
