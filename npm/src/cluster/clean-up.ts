/** Undoes a half-finished set-up, and throws its failure. One of the clean-up is attached as `cleanUpError`. */
export async function rollBack(error: unknown, cleanUp: () => Promise<void>): Promise<never> {
  try {
    await cleanUp();
  } catch (cleanUpError) {
    if (typeof error === "object" && error !== null) Reflect.set(error, "cleanUpError", cleanUpError);
  }
  throw error;
}

/** Runs one piece of work after another, so that each sees what the last has recorded. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }
}
