import { invalidArgument } from "./errors.js";
import { GROUPS, type Operations } from "./generated.js";
import { checkOptions, toRequest } from "./request.js";
import { type SchemaChoice, Schemas } from "./schemas.js";

let defaultSchemas: Schemas | undefined;

/** Runs an operation with the positional arguments and the flat options of a public function. */
export function call<Name extends keyof Operations>(
  operation: Name,
  positional: Partial<Operations[Name]["request"]>,
  options: object = {},
): Operations[Name]["answer"] {
  const { schemas, kubernetesVersion, ...rest } = checkOptions(options) as SchemaChoice;
  const request = toRequest(GROUPS[operation], positional, rest);
  const answer = withSchemas({ schemas, kubernetesVersion }, (chosen) =>
    chosen.session.call(operation, request),
  );
  return answer as Operations[Name]["answer"];
}

/** Schemas that were prepared for `work` alone are freed after it. */
export function withSchemas<T>(choice: SchemaChoice, work: (schemas: Schemas) => T, descriptions?: true): T {
  const chosen = chooseSchemas(choice, descriptions);
  try {
    return work(chosen);
  } finally {
    if (chosen !== choice.schemas && chosen !== defaultSchemas) chosen.dispose();
  }
}

/** The caller's prepared schemas, the default ones, or new ones. */
export function chooseSchemas({ schemas, kubernetesVersion }: SchemaChoice, descriptions?: true): Schemas {
  if (schemas instanceof Schemas) {
    if (kubernetesVersion === undefined) return schemas;
    throw invalidArgument("prepared `schemas` have their own `kubernetesVersion`: pass it to `new Schemas`");
  }
  if (schemas !== undefined || kubernetesVersion !== undefined)
    return new Schemas(schemas, { kubernetesVersion, descriptions });
  defaultSchemas ??= new Schemas();
  return defaultSchemas;
}
