// Node runs the CommonJS build for `import` too, so a program that also uses `require` has one set of classes.

/** Says why the compiled files are missing, which npm does not. */
function explained(load) {
  try {
    return load();
  } catch (cause) {
    if (cause?.code !== "MODULE_NOT_FOUND") throw cause;
    throw new Error(
      "kmanifest was installed without its build: install the packed tarball, " +
        "or install from git with Rust on PATH and without `--ignore-scripts`",
      { cause },
    );
  }
}

exports.full = () => explained(() => require("../dist/cjs/node.js"));
exports.lite = () => explained(() => require("../dist/cjs/node-lite.js"));
exports.kinds = () => explained(() => require("../dist/cjs/kinds.js"));
