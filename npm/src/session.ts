import { encode } from "./encode.js";
import { ask, currentEngine, type Engine, type Session } from "./engine.js";

/** Schemas in the current engine. They are prepared again if the engine has been replaced or reset. */
export class PreparedSession {
  readonly #request: string;
  #engine: Engine;
  #session: Session;

  constructor(request: object) {
    this.#request = encode(request);
    this.#engine = currentEngine();
    this.#session = prepare(this.#engine, this.#request);
  }

  call(operation: string, request: object): unknown {
    const text = encode(request);
    const [engine, session] = this.current();
    return ask(engine, () => session.call(operation, text));
  }

  current(): [Engine, Session] {
    const engine = currentEngine();
    if (engine !== this.#engine) {
      this.#session = prepare(engine, this.#request);
      this.#engine = engine;
    }
    return [engine, this.#session];
  }

  free(): void {
    if (this.#engine === currentEngine()) this.#session.free();
  }
}

function prepare(engine: Engine, request: string): Session {
  const session = new engine.Session();
  ask(engine, () => session.prepare(request));
  return session;
}
