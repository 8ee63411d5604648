import {
  type Diagnostic,
  diff,
  fingerprint,
  init,
  KmanifestError,
  type LoadOptions,
  load,
  named,
  Schemas,
  validate,
} from "kmanifest";
import * as lite from "kmanifest/lite";

interface Model {
  kind: string;
}

export async function check(text: string, model: Model): Promise<Diagnostic[]> {
  await init();
  using schemas = new Schemas([text], { kubernetesVersion: "1.33" });
  const options: LoadOptions = { namespace: "shop", limits: { maxDepth: 20 }, schemas };
  const objects = load([text, model, named("a.yaml", new Uint8Array())], options);
  fingerprint(model, { live: objects[0], key: objects[0].metadata.name, format: "terraform" });
  // @ts-expect-error: a number is no input
  load(7);
  // @ts-expect-error: no such option
  diff(text, objects, { ignored: [] });
  // @ts-expect-error: not in this build
  lite.validate(text);
  try {
    return validate(objects, { schemas }).diagnostics;
  } catch (error) {
    if (error instanceof KmanifestError && error.code === "limit-exceeded") return error.diagnostics;
    throw error;
  }
}
