// `jest.test.js` runs this in a project with no settings.
const { pathToFileURL } = require("node:url");
const { ArgumentError, about, Client, load, NotFoundError, serve, validate } = require("kmanifest");
const { ConfigMap } = require("kmanifest/kinds");
const lite = require("kmanifest/lite");

const manifest = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "shop" }, data: { a: "1" } };

test("answers are values of the test's realm", () => {
  expect(about().engine).toBe(process.env.KMANIFEST_ENGINE);
  expect(lite.load(Buffer.from(JSON.stringify(manifest)))).toStrictEqual([manifest]);
  expect(validate(manifest).ok).toBe(true);
});

test("errors have their classes", async () => {
  await expect(Client.inMemory().get("cm", "a", { required: true })).rejects.toThrow(NotFoundError);
  expect(() => load(new URL("a%2Fb", pathToFileURL(__filename)))).toThrow(ArgumentError);
});

test("a handle cleans up", async () => {
  const handle = await new ConfigMap(Client.inMemory(), { manifest }).deploy();
  expect(await handle.exists()).toMatchObject(manifest);
  await handle[Symbol.asyncDispose]();
  expect(await handle.exists()).toBeNull();
});

if (process.env.KMANIFEST_ENGINE === "addon") {
  test("a served cluster answers", async () => {
    const cluster = await serve({ manifests: manifest });
    const found = await new Client({ kubeconfig: cluster.kubeconfig }).get("cm", "shop");
    cluster.close();
    expect(found).toMatchObject(manifest);
  });
}
