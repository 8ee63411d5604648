import { call } from "../call.js";
import type * as wire from "../generated.js";
import { type Inputs, toInputs } from "../inputs.js";
import { checkOptions } from "../request.js";
import type { SchemaChoice } from "../schemas.js";
import { type Bytes, encodeKey } from "../values.js";

/** What is left out, added and hidden, and how inputs are read. */
export interface DiffOptions extends wire.DiffOptions, wire.Reading, SchemaChoice {}

interface Hashing extends Omit<wire.FingerprintOptions, "key">, SchemaChoice {
  /** Keys the hash, so that a fingerprint cannot be used to guess a secret. A Secret needs it, or `unkeyed`. */
  key?: string | Bytes | undefined;
}

/** What to hash, and how. */
export interface FingerprintOptions extends Hashing {
  /** The live object; the manifest itself by default. */
  live?: object | undefined;
}

/** What to hash, and how inputs are read. */
export interface FingerprintsOptions extends Hashing, wire.Reading {
  /** The live objects; the manifests themselves by default. */
  live?: Inputs | undefined;
}

/** Finds where live objects depart from their manifests. */
export function diff(desired: Inputs, live: Inputs, options?: DiffOptions): wire.DiffReport {
  return call("diff", { desired: toInputs(desired, "desired"), live: toInputs(live, "live") }, options);
}

/** Compares new manifests with old ones, removed fields and objects included. */
export function diffManifests(desired: Inputs, old: Inputs, options?: DiffOptions): wire.DiffReport {
  return call("diffManifests", { desired: toInputs(desired, "desired"), old: toInputs(old, "old") }, options);
}

/** Gives the text of every value of an object, by its path. */
export function flatten(object: unknown): wire.FlatField[] {
  return call("flatten", { object });
}

/** Hashes a live object's values at the paths that its manifest sets. */
export function fingerprint(desired: object, options: FingerprintOptions = {}): string {
  const { live, key, ...rest } = checkOptions(options);
  return call("fingerprint", { desired, live }, { ...rest, key: encodeKey(key) });
}

/** Gives the fingerprint of each of many manifests. */
export function fingerprints(desired: Inputs, options: FingerprintsOptions = {}): wire.FingerprintReport {
  const { live, key, ...rest } = checkOptions(options);
  const inputs = {
    desired: toInputs(desired, "desired"),
    live: live === undefined ? undefined : toInputs(live, "live"),
  };
  return call("fingerprints", inputs, { ...rest, key: encodeKey(key) });
}
