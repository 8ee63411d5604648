import { type AnswerOf, JobError, type JobName, type Order, type Reply, type RequestOf } from "./protocol";
import InlineWorker from "./worker?worker&inline";

const TIME_LIMIT_SECONDS = 30;
/** Most unwanted jobs end sooner than a new worker could decode its schemas again. */
const GRACE_MS = 1000;

/** Runs jobs in a worker, one at a time. The worker's code and module are in memory, so a restart needs no request. */
export class Engine {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly module: WebAssembly.Module) {}

  /** `signal` tells that the answer is no longer wanted. */
  run<Name extends JobName>(name: Name, request: RequestOf<Name>, signal?: AbortSignal) {
    const answer = this.#queue.then(async () => {
      signal?.throwIfAborted();
      const reply = await this.#send({ module: this.module, name, request }, signal);
      if ("fault" in reply) throw new JobError(reply.fault);
      return reply.answer as AnswerOf<Name>;
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  #send(order: Order, signal?: AbortSignal): Promise<Reply> {
    this.#worker ??= new InlineWorker();
    const worker = this.#worker;
    return new Promise((resolve) => {
      const timers: ReturnType<typeof setTimeout>[] = [];
      const finish = (reply: Reply) => {
        for (const timer of timers) clearTimeout(timer);
        signal?.removeEventListener("abort", abandon);
        resolve(reply);
      };
      const stop = (message: string) => {
        worker.onmessage = worker.onerror = null;
        worker.terminate();
        this.#worker = undefined;
        finish({ fault: { message } });
      };
      const abandon = () => timers.push(setTimeout(stop, GRACE_MS, "Stopped for a newer job."));
      const tooSlow = `Stopped after ${TIME_LIMIT_SECONDS} seconds. Try less input, or look for a template that loops.`;
      timers.push(setTimeout(stop, TIME_LIMIT_SECONDS * 1000, tooSlow));
      signal?.addEventListener("abort", abandon);
      worker.onmessage = ({ data }) => finish(data);
      worker.onerror = () =>
        stop("The worker failed, perhaps for lack of memory. Edit the text to try again.");
      worker.postMessage(order);
    });
  }
}
