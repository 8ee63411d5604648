/** Says why the compiled files are missing, which npm does not. */
export function explainMissingBuild(cause) {
  if (cause?.code !== "ERR_MODULE_NOT_FOUND") throw cause;
  throw new Error(
    "kmanifest was installed without its build: install the packed tarball, " +
      "or install from git with Rust on PATH and without `--ignore-scripts`",
    { cause },
  );
}
