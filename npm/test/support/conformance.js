// Runs conformance cases on whichever engine is loaded, in Node or a browser.

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
const NOT_IN_LITE = [
  "validate",
  "edit",
  "explain",
  "complete",
  "hover",
  "manifestOf",
  "render",
  "queryAll",
  "queryFirst",
  "queryOnly",
  "template",
];

/** Keeps large integers exact. */
export function parseCases(files, { isLite = false } = {}) {
  const isLarge = (token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  const mark = (token) => (isLarge(token) ? `{"$bigint":"${token}"}` : token);
  const revive = (_, value) => (value?.$bigint ? BigInt(value.$bigint) : value);
  const cases = files.flatMap((text) => JSON.parse(text.replace(STRING_OR_NUMBER, mark), revive));
  return cases.filter(({ operation }) => !(isLite && NOT_IN_LITE.includes(operation)));
}

/** As text, because Playwright drops a `__proto__` key on the way out of the page. */
export function stringifyResults(results) {
  return JSON.stringify(results, (_, value) => (typeof value === "bigint" ? { $bigint: `${value}` } : value));
}

export function expected({ answer, utf16, failure }) {
  return failure ? { failure } : { answer: utf16 ?? answer };
}

/** Gives the function that runs a case. Node and browsers load different files, so the session comes from `library`. */
export function runnerOf(library) {
  const PreparedSession = new library.Schemas().session.constructor;
  return (one) => actual(PreparedSession, one);
}

function actual(PreparedSession, { operation, request, schemas = {} }) {
  try {
    return { answer: new PreparedSession(schemas).call(operation, request) };
  } catch (thrown) {
    const { name, code, help, path, file, source, line, column, endLine, endColumn, diagnostics } = thrown;
    if (!diagnostics) throw thrown;
    const { severity, message, fix } = diagnostics.find((found) => thrown.message.endsWith(found.message));
    const error = {
      severity,
      code,
      message,
      help,
      path,
      file,
      source,
      line,
      column,
      endLine,
      endColumn,
      fix,
    };
    return { failure: { class: name.replace(/Error$/, "").toLowerCase(), error, diagnostics } };
  }
}
