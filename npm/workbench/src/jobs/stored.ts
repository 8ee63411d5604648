import {
  type Inputs,
  type LoadOptions,
  loadReport,
  type ObjectId,
  redactReport,
  type Verdict,
  writeYaml,
} from "kmanifest";
import { titleOf } from "../text";

/** What a create would store of each object, and the line at which that starts, by the position of its verdict. */
export function storedForms(input: Inputs, cluster: LoadOptions, verdicts: Verdict[], showSecrets: boolean) {
  const { objects, resources } = loadReport(input, { ...cluster, asStored: true });
  // An object may repeat the value of a Secret that is invalid, or among the existing ones.
  const given = () => [input, cluster.existing ?? []].flatMap((source) => loadReport(source).objects);
  const shown = showSecrets ? objects : redactReport([...objects, ...given()]).objects;
  const byPlace = new Map(resources.map((id, index) => [placeOf(id), shown[index]]));
  const documents = verdicts.map((verdict) => {
    const object = byPlace.get(placeOf(verdict));
    const title = titleOf(verdict).replace(/[\s\p{Cc}]/gu, " ");
    if (verdict.status === "invalid" || !object) return `# ${title} is invalid, so it has no stored form.\n`;
    const remark = verdict.status === "skipped" ? `# ${title} has no schema, so it is as written.\n` : "";
    return remark + writeYaml([object]);
  });
  let nextLine = 1;
  const lines = documents.map((document) => {
    const line = nextLine;
    nextLine += document.split("\n").length;
    return line;
  });
  return { text: documents.join("---\n"), lines };
}

/** The items of a List may share a line. The namespace is left out, since storing may change it. */
function placeOf({ line, kind, name }: ObjectId): string {
  return JSON.stringify([line, kind, name]);
}
