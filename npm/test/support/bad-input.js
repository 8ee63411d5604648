import assert from "node:assert/strict";
import { test } from "node:test";
import { configMap } from "./objects.js";

const nest = (levels, wrap) => Array.from({ length: levels }).reduce(wrap, {});

const cyclic = {};
cyclic.self = cyclic;

const NOT_DATA = {
  NaN: Number.NaN,
  Infinity: Number.POSITIVE_INFINITY,
  "a Map": new Map([["hunter2", "hunter2"]]),
  "a Date": new Date(0),
  "a function": () => "hunter2",
  "a symbol": Symbol("hunter2"),
  bytes: Buffer.from("hunter2"),
  "a huge integer": 2n ** 64n,
  "a lone surrogate": "hunter2\ud800",
  "a lone surrogate in a key": { "hunter2\udc00": 1 },
  "a sparse array": new Array(1e9),
  "a cycle": cyclic,
  "a getter that throws": {
    get field() {
      throw new Error("hunter2");
    },
  },
};

export function badInputTests(k) {
  const assertAlive = () => assert.deepEqual(k.load(configMap()), [configMap()]);

  for (const [name, value] of Object.entries(NOT_DATA)) {
    test(`${name} is refused by its place`, () => {
      assert.throws(
        () => k.load(configMap({ bad: value })),
        (error) => {
          assert.ok(error instanceof k.ArgumentError);
          assert.match(error.message, /^`inputs\[0\]\.object\.data\.bad/);
          assert.doesNotMatch(error.message, /hunter2/);
          return true;
        },
      );
      assertAlive();
    });
  }

  test("no function throws anything but a typed error for wrong arguments", async () => {
    const functions = Object.entries(k).filter(([name]) => /^[a-z]/.test(name) && name !== "init");
    const values = [undefined, null, 7, "x", [], [null], {}, configMap(), new Map(), Symbol("s")];
    for (const [name, call] of functions) {
      for (const args of values.flatMap((a) =>
        values.flatMap((b) => [
          [a, b],
          [a, a, b],
        ]),
      )) {
        try {
          await call(...args);
        } catch (error) {
          assert.ok(
            error instanceof k.KmanifestError && error.code !== "internal",
            `${name}: ${error.stack}`,
          );
        }
      }
    }
    assert.throws(() => k.load(7), { name: "ArgumentError", message: /^`inputs` must be/ });
    assert.throws(() => k.load("a: \ud800"), k.ArgumentError);
  });

  test("deep objects and shared-reference bombs reach a limit", () => {
    for (const value of [nest(100_000, (a) => ({ a })), nest(60, (a) => [a, a])]) {
      assert.throws(() => k.writeYaml([value]), k.LimitError);
    }
    const deepest = nest(125, (a) => ({ a }));
    assert.equal(k.flatten(deepest).length, 1);
    assert.equal(k.load(Array(1000).fill(configMap())).length, 1000);
  });

  test("the deepest permitted text fits the stack", () => {
    const options = { limits: { maxDepth: 500 } };
    const deep = (levels, leaf) =>
      `apiVersion: a.b/v1\nkind: A\nmetadata: {name: a}\nspec:\n${Array.from({ length: levels - 1 }, (_, i) => `${" ".repeat(i + 1)}a:`).join("\n")} ${leaf}`;
    const [before, after] = [deep(500, "9007199254740993"), deep(500, "2")];
    assert.equal(k.load(before, options).length, 1);
    assert.equal(k.diff(before, after, options).ok, false);
    // Patches have a lower limit of their own.
    assert.throws(() => k.merge(before, after, options), k.LimitError);
    assert.deepEqual(k.merge(deep(250, "1"), deep(250, "2"), options), k.load(deep(250, "2"), options));
    assert.equal(k.fingerprints(before, options).resources.length, 1);
    if (k.validate) assert.equal(k.validate(before, options).resources.length, 1);
    assert.throws(() => k.load(deep(501, "1"), options), k.LimitError);
    assert.throws(() => k.readYaml("[".repeat(100_000), options), k.KmanifestError);
    assertAlive();
  });

  test("`__proto__` stays plain data", () => {
    const [read] = k.readYaml("__proto__: {polluted: 9007199254740993}");
    const patched = k.applyPatch({}, JSON.parse('{"__proto__": {"polluted": 1}}'), { patchType: "merge" });
    for (const value of [read, patched]) {
      assert.deepEqual(Object.keys(value), ["__proto__"]);
      assert.equal(value.polluted, undefined);
    }
    assert.throws(() => k.load("", JSON.parse('{"__proto__": {"namespace": "n"}}')), k.ArgumentError);
    assert.equal({}.polluted, undefined);
  });
}
