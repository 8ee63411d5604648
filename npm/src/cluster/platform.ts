/** What only Node has. Its entry point fills this in. */
export const platform: { process?: NodeJS.Process; debug?: (format: string, message: string) => void } = {};

/** The key of the method that Node's `console.log` and `util.inspect` call. */
export const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** The text of the switches, as it is now. */
export function switches() {
  const env = (platform.process ?? globalThis.process)?.env ?? {};
  return {
    reuseExisting: env.KMANIFEST_REUSE_EXISTING || env.REUSE_IF_RESOURCE_EXISTS,
    skipTeardown: env.KMANIFEST_SKIP_TEARDOWN || env.SKIP_RESOURCE_TEARDOWN,
  };
}
