// The library advises users of the command and of the API. This says the same in the page's terms.
import type { Diagnostic } from "kmanifest";

const ADD_CRD = "add its CRD or XRD with “Add CRDs…”";
const USE_COMMAND = "render it with the kmanifest command";

/** The first that matches replaces the advice. */
const ADVICE: [RegExp, string][] = [
  [/^give the kind's schema /, `${ADD_CRD}, or choose “JSON merge patch” to replace whole lists`],
  [/^.*`--schema\b/, ADD_CRD],
  [/^(if (?:it is|they are) made elsewhere), .*`--existing`/, "$1, paste that into Existing"],
  [/^(state the kind.* patch), .*`--all`/, "$1, or tick “All objects that fit”"],
  [/^give a key with /, "enter a fingerprint key"],
  [/^give it with `--var /, "write the value in its place"],
  [/^run it and give its gRPC address.*; built in are (.*)/, `this page runs only $1, so ${USE_COMMAND}`],
  [/^.* its gRPC address/, `this page runs only the built-in functions, so ${USE_COMMAND}`],
  [/^give it among the function credentials/, `this page has no credentials, so ${USE_COMMAND}`],
  [/^the folder is in the function's container/, `write the template inline, or ${USE_COMMAND}`],
  [/^give one, or a cluster in which /, "paste one into Composition"],
];

/** Advice that is not in the table and names an option is of no use here. `--cascade` is kubectl's. */
const NAMES_AN_OPTION = /`--(?!cascade)[a-z]|\b(?:the|a) librar(?:y|ies)\b/;

/** The fields of the page, by the options that they fill. */
const FIELDS: Record<string, string> = { paths: "Also mask", visible: "Leave visible", ignore: "Ignore" };

function advice(help: string): string | null {
  for (const [pattern, wording] of ADVICE) {
    const start = pattern.exec(help)?.[0];
    if (start !== undefined) return start.replace(pattern, wording);
  }
  return NAMES_AN_OPTION.test(help) ? null : help;
}

export function pageMessage(message: string): string {
  const option = /^`(?:options\.)?(\w+)\[\d+\]` is wrong:/;
  const limits = / \(`max_\w+`(?:, `max_\w+`)*\)/;
  return message
    .replace(option, (whole, name) => (FIELDS[name] ? `${FIELDS[name]}:` : whole))
    .replace(limits, "");
}

export function inPageTerms(finding: Diagnostic): Diagnostic {
  return { ...finding, message: pageMessage(finding.message), help: finding.help && advice(finding.help) };
}
