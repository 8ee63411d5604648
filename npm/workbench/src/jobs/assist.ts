import { complete, type Explanation, hover, type Json, writeYaml } from "kmanifest";
import { clip } from "../text";
import { prepare, type SchemaSet } from "./schemas";

const MAX_DESCRIPTION = 2000;

export interface AssistRequest {
  text: string;
  position: { line: number; column: number };
  schemas: SchemaSet;
  /** The text of another pane that defines kinds. */
  definitions: string;
}

export function completeJob({ text, position, schemas, definitions }: AssistRequest) {
  return complete(text, position, { schemas: prepare(schemas, definitions) }).map((completion) => ({
    ...completion,
    description: completion.description && clip(completion.description, MAX_DESCRIPTION),
  }));
}

export function hoverJob({ text, position, schemas, definitions }: AssistRequest) {
  const found = hover(text, position, { schemas: prepare(schemas, definitions) });
  if (found === null) return null;
  const { explanation, ...range } = found;
  const { kind, path, typeName, required, description } = explanation;
  return {
    range,
    title: clip([kind, path].filter(Boolean).join(".")),
    type: clip(required ? `${typeName}, required` : typeName),
    facts: factsOf(explanation),
    description: description && clip(description, MAX_DESCRIPTION),
  };
}

function factsOf({ allowed, constraints, defaultVaries, since, sinceOrEarlier, ...rest }: Explanation) {
  const facts = {
    Default: rest.default === null ? defaultVaries && "depends on other fields" : textOf(rest.default),
    Values: allowed.map(textOf).join(", "),
    Limits: constraints.join("; "),
    Since: since && `Kubernetes ${since}${sinceOrEarlier ? " or earlier" : ""}`,
  };
  return Object.entries(facts).flatMap(([name, text]) => (text ? [{ name, text: clip(text) }] : []));
}

function textOf(value: Json): string {
  return writeYaml([value]).trimEnd();
}
