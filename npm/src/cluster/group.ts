/// <reference lib="esnext.disposable" preserve="true" />
import { invalidArgument } from "../errors.js";
import { ASYNC_DISPOSE } from "../values.js";
import { attempt, cleanUp } from "./clean-up.js";
import type { Abortable } from "./options.js";
import { Resource } from "./resource.js";

/** Handles that are deployed in order, and cleaned up in reverse. */
export class ResourceGroup<T extends Resource = Resource> implements Iterable<T> {
  readonly members: readonly T[];

  /** As {@link cleanUp}, but leaves members whose `teardown` is `false`. */
  declare [Symbol.asyncDispose]: () => Promise<void>;

  static {
    Object.defineProperty(ResourceGroup.prototype, ASYNC_DISPOSE, {
      value(this: ResourceGroup) {
        return cleanUp(
          this.members.map((handle) => handle.cleanUpMember),
          "exit",
        );
      },
    });
  }

  constructor(members: readonly T[]) {
    if (!Array.isArray(members) || !members.every((member): boolean => member instanceof Resource)) {
      throw invalidArgument("`members` must be a list of handles");
    }
    this.members = [...members];
  }

  /** The handles that `make` gives for the names `name-1` to `name-N`. */
  static copies<T extends Resource>(
    name: string,
    count: number,
    make: (name: string) => T,
  ): ResourceGroup<T> {
    if (!Number.isInteger(count) || count < 0) throw invalidArgument("`count` must be a whole number");
    return new ResourceGroup(Array.from({ length: count }, (_, index) => make(`${name}-${index + 1}`)));
  }

  /** The handle that `make` gives for each namespace. */
  static perNamespace<T extends Resource>(
    namespaces: Iterable<string | Resource>,
    make: (namespace: string) => T,
  ): ResourceGroup<T> {
    if (typeof namespaces === "string") throw invalidArgument("`namespaces` must be a list");
    const members = Array.from(namespaces, (namespace) => {
      const name = namespace instanceof Resource ? namespace.name : namespace;
      if (!name) throw invalidArgument("a namespace has no name yet: deploy it first");
      return make(name);
    });
    return new ResourceGroup(members);
  }

  [Symbol.iterator](): Iterator<T> {
    return this.members[Symbol.iterator]();
  }

  /** Deploys each member. If one fails or the call is aborted, what this call has created is cleaned up. */
  async deploy(options?: Abortable): Promise<this> {
    await attempt(async (include) => {
      for (const handle of this.members) {
        include(handle.cleanUpMember);
        await handle.deploy(options);
      }
    });
    return this;
  }

  /** Cleans up every member, and then throws the first failure. Each failure is logged. */
  async cleanUp(options?: Parameters<Resource["cleanUp"]>[0]): Promise<void> {
    await cleanUp(
      this.members.map((handle) => handle.cleanUpMember),
      "call",
      { options },
    );
  }
}
