// Runs the clean-ups of handles and edits. The engine decides who is due, and in which order.
import { call } from "../call.js";
import type { Occasion } from "../generated.js";
import type { Undos } from "./undos.js";

/** A handle, or one change of an edit. */
export interface Member<Options = never> {
  readonly undos: Undos;
  readonly teardown: boolean;
  cleanUp(options?: Options): Promise<void>;
}

/** Runs a set-up. If it fails, the members that it has included take back what they have done since. */
export async function attempt(setUp: (include: (member: Member) => void) => Promise<void>): Promise<void> {
  const [members, earlier]: [Member[], (readonly unknown[])[]] = [[], []];
  try {
    await setUp((member) => {
      members.push(member);
      earlier.push(member.undos.items);
    });
  } catch (error) {
    await cleanUp(members, "failure", { earlier }).catch((cleanUpError) => {
      if (typeof error === "object" && error !== null) Reflect.set(error, "cleanUpError", cleanUpError);
    });
    throw error;
  }
}

/** Calls the `cleanUp` of each member that is due, since a subclass may have its own. Throws the first failure. */
export async function cleanUp<Options>(
  members: readonly Member<Options>[],
  occasion: Occasion,
  { earlier = [], options }: { earlier?: (readonly unknown[])[]; options?: Options | undefined } = {},
): Promise<void> {
  const states = members.map(({ undos, teardown }, at) => ({
    undos: undos.items,
    earlier: earlier[at] ?? [],
    teardown,
  }));
  const failures: unknown[] = [];
  for (const at of call("planCleanUp", { members: states, occasion })) {
    const member = members[at] as Member<Options>;
    try {
      member.undos.earlier = earlier[at] ?? [];
      await member.cleanUp(options);
    } catch (error) {
      member.undos.logFailure(error);
      failures.push(error);
    } finally {
      member.undos.earlier = [];
    }
  }
  if (failures.length > 0) throw failures[0];
}
