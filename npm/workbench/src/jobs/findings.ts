import type { Code, Diagnostic, Verdict } from "kmanifest";
import { type Capped, cap, clip } from "../text";
import { inPageTerms } from "./wording";

const RANK = { error: 0, warning: 1, note: 2 };
/** These say that a rule was not run, or that a value could not be seen. */
const GAPS: Code[] = ["not-checked", "unresolved-variable", "encrypted-value"];

/** Errors come first, so that the cap never hides them behind warnings. */
export function capFindings(findings: Diagnostic[]): Capped<Diagnostic> {
  const { items, total } = cap(findings.toSorted((a, b) => RANK[a.severity] - RANK[b.severity]));
  const shorten = ({ message, help, path, ...rest }: Diagnostic) => ({
    ...rest,
    message: clip(message),
    help: help && clip(help),
    path: path && clip(path),
  });
  return { items: items.map(inPageTerms).map(shorten), total };
}

/** Whether no fault was found in an object, but the server may find one in what was not checked. */
export function isPartlyChecked({ status, diagnostics }: Verdict): boolean {
  return status === "valid" && diagnostics.some(({ code }) => GAPS.includes(code));
}
