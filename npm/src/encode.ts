// Writes requests. `JSON.stringify` would turn NaN into null, drop functions, empty Maps and refuse bigints.
import { masked } from "./causes.js";
import { fault, invalidArgument, KmanifestError, LimitError } from "./errors.js";
import { MAX_REQUEST_DEPTH } from "./generated.js";
import { hasLoneSurrogate, isRecord, tagOf } from "./values.js";

/** Stays below the longest string that V8 can make. */
const MAX_CHARACTERS = 400_000_000;

// An object that occurs twice is written twice, so a few shared references can stand for billions of values.
const FREE_REPEATED_VALUES = 2_000_000;
const REPEATS_PER_VALUE = 10;

const SMALLEST_INTEGER = -(2n ** 63n);
const LARGEST_INTEGER = 2n ** 64n - 1n;
const PLACE_STEPS_SHOWN = 12;

/** Gives the JSON text of a request, or says where it is not plain data. No error shows a value. */
export function encode(request: object): string {
  return new Encoder().encode(request);
}

class Encoder {
  #text = "";
  #place: (string | number)[] = [];
  #ancestors: object[] = [];
  #seen = new Set<object>();
  #repeatsLeft = FREE_REPEATED_VALUES;

  encode(request: object): string {
    try {
      this.#value(request, false);
      return this.#text;
    } catch (cause) {
      // A getter or a proxy may throw anything.
      throw cause instanceof KmanifestError ? cause : this.#invalid("cannot be read", masked(cause));
    }
  }

  #value(value: unknown, isRepeat: boolean): void {
    this.#repeatsLeft += isRepeat ? -1 : REPEATS_PER_VALUE;
    if (this.#repeatsLeft < 0)
      throw this.#limit(`repeats shared objects past the limit of ${FREE_REPEATED_VALUES} values`);
    if (typeof value === "object" && value !== null) this.#container(value);
    else this.#text += this.#scalar(value);
  }

  #scalar(value: unknown): string {
    switch (typeof value) {
      case "string":
        return this.#string(value, "holds a lone surrogate");
      case "number":
        if (!Number.isFinite(value)) throw this.#invalid("is not a finite number");
        // The digits of such a number are not exact, so it must not arrive as an integer.
        return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
      case "bigint":
        if (value < SMALLEST_INTEGER || value > LARGEST_INTEGER) throw this.#invalid("does not fit 64 bits");
        return String(value);
      case "boolean":
      case "object":
        return String(value);
      default:
        throw this.#invalid(`is of type \`${typeof value}\`, which is not plain data`);
    }
  }

  #string(text: string, complaint: string): string {
    if (this.#text.length + text.length > MAX_CHARACTERS) {
      throw this.#limit(`takes the arguments over ${MAX_CHARACTERS} characters`);
    }
    if (hasLoneSurrogate(text)) throw this.#invalid(complaint);
    return JSON.stringify(text);
  }

  #container(container: object): void {
    const isRepeat = this.#seen.has(container);
    if (isRepeat && this.#ancestors.includes(container)) throw this.#invalid("contains itself");
    if (this.#ancestors.length >= MAX_REQUEST_DEPTH) {
      throw this.#limit(`is nested deeper than the limit of ${MAX_REQUEST_DEPTH} levels`);
    }
    this.#seen.add(container);
    this.#ancestors.push(container);
    if (Array.isArray(container)) this.#list(container, isRepeat);
    else if (isRecord(container)) this.#record(container, isRepeat);
    else throw this.#invalid(`is of type \`${tagOf(container)}\`, which is not plain data`);
    this.#ancestors.pop();
  }

  #list(list: unknown[], isRepeat: boolean): void {
    this.#text += "[";
    for (let index = 0; index < list.length; index++) {
      if (index > 0) this.#text += ",";
      this.#place.push(index);
      this.#value(list[index], isRepeat);
      this.#place.pop();
    }
    this.#text += "]";
  }

  #record(record: Record<string, unknown>, isRepeat: boolean): void {
    let separator = "";
    this.#text += "{";
    for (const key of Object.keys(record)) {
      const quoted = this.#string(key, "has a key with a lone surrogate");
      this.#place.push(key);
      const value = record[key];
      if (value !== undefined) {
        this.#text += `${separator}${quoted}:`;
        this.#value(value, isRepeat);
        separator = ",";
      }
      this.#place.pop();
    }
    this.#text += "}";
  }

  #invalid(complaint: string, cause?: unknown): KmanifestError {
    return invalidArgument(`${this.#where()} ${complaint}`, cause);
  }

  #limit(complaint: string): KmanifestError {
    return fault(LimitError, "limit-exceeded", `${this.#where()} ${complaint}`);
  }

  #where(): string {
    const steps = this.#place
      .slice(0, PLACE_STEPS_SHOWN)
      .map((step) =>
        typeof step === "string" && /^[\w$-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
      );
    const more = this.#place.length > PLACE_STEPS_SHOWN ? "..." : "";
    return steps.length === 0 ? "the request" : `\`${steps.join("").replace(/^\./, "")}${more}\``;
  }
}
