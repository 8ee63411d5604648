// Reads the `.d.ts` files that tsc writes: each statement starts a line, and each member is indented once.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const DECLARATION =
  /^(export )?(?:declare )?((?:abstract )?(?:class|interface|type|function|const) (\w+).*)/s;
const LINK = /^(import|export) (?:type )?(?:\* as (\w+)|(\*)|\{(.*)\}) from "(\..*)\.js";/s;

const modules = new Map();

/** What a file declares, and where its other names come from. A link with no `name` is to a whole module. */
function read(file) {
  if (modules.has(file)) return modules.get(file);
  const module = { declared: new Map(), imported: new Map(), exported: new Map(), starred: [] };
  modules.set(file, module);
  const text = readFileSync(file, "utf8").replace(/^ *\/\*\*.*?\*\/\r?\n|^\/\/\/[^\n]*\n/gms, "");
  for (const statement of text.trim().split(/\r?\n(?=[a-z])/)) {
    const [, isExported, code, name] = DECLARATION.exec(statement) ?? [];
    const [, direction, namespace, star, list, from] = LINK.exec(statement) ?? [];
    if (name) {
      if (!module.declared.has(name)) module.declared.set(name, { file, name, statements: [] });
      module.declared.get(name).statements.push(code);
      if (isExported) module.exported.set(name, { file, name });
    } else if (from) {
      const source = join(dirname(file), `${from}.d.ts`);
      const links = direction === "import" ? module.imported : module.exported;
      if (star) module.starred.push(source);
      if (namespace) links.set(namespace, { file: source });
      for (const [, original, alias] of (list ?? "").matchAll(/(?:type )?(\w+)(?: as (\w+))?/g)) {
        links.set(alias ?? original, { file: source, name: original });
      }
    } else if (statement !== "export {};") {
      throw new Error(`cannot read this statement of ${file}: ${statement}`);
    }
  }
  return module;
}

/** The declaration behind each name that a file exports. */
export function exportsOf(file) {
  const { declared, exported, starred } = read(file);
  const own = [...exported].map(([alias, link]) => [
    alias,
    link.file === file ? declared.get(link.name) : exportsOf(link.file).get(link.name),
  ]);
  return new Map([...starred.flatMap((source) => [...exportsOf(source)]), ...own]);
}

/** The package's declarations that this one names. */
export function mentionedBy({ file, statements }) {
  const { declared, imported } = read(file);
  const code = statements.join("\n").replace(/"[^"]*"/g, "");
  const found = [...code.matchAll(/\b(\w+)(?:\.(\w+))?/g)].map(([, first, second]) => {
    const link = imported.get(first);
    return link ? exportsOf(link.file).get(link.name ?? second) : declared.get(first);
  });
  return found.filter(Boolean);
}

/** A line for the heading, and one for each member or each choice of a string. */
export function facts({ statements }) {
  const oneLine = (text) => text.replace(/\s+/g, " ").replace(/;$/, "");
  return statements.flatMap((statement) => {
    const [, alias, choices] = /^(type \w+) = ("[^"]*"(?: \| "[^"]*")+);$/.exec(statement) ?? [];
    if (alias) return [alias, ...choices.split(" | ").sort()];
    const [, heading, body] =
      /^((?:abstract class|class|interface) .*?) \{\r?(\n.*|)\n\}$/s.exec(statement) ?? [];
    if (!heading) return [oneLine(statement)];
    const members = body.split(/\r?\n {4}(?=[^ }])/).map(oneLine);
    return [oneLine(heading), ...members.filter((member) => !/^($|#private|private )/.test(member)).sort()];
  });
}
