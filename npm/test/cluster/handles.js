import assert from "node:assert/strict";
import { inspect } from "node:util";
import * as k from "kmanifest";
import { ConfigMap, Namespace, Route, Secret } from "kmanifest/kinds";
import { SECRET, settings, snapshot } from "./objects.js";

class Login extends ConfigMap {
  static sensitive = ["data.password"];
  #password;

  constructor(client, { password, ...options }) {
    super(client, options);
    this.#password = password;
  }

  toDict() {
    return Object.assign(super.toDict(), { data: { password: this.#password } });
  }
}

export function handleTests(it) {
  it("a handle adopts its generated name, and watches from its creation", async ({ client, namespace }) => {
    const handle = await new ConfigMap(client, {
      generateName: "a-",
      labels: { app: "shop" },
      wait: true,
    }).deploy();
    assert.match(`${handle}`, new RegExp(`^ConfigMap ${namespace}/a-\\w+$`));
    assert.deepEqual(await handle.labels(), { app: "shop" });
    await handle.update({ data: { a: "1" } });
    assert.deepEqual((await handle.replace({ data: { b: "2" } })).data, { b: "2" });
    assert.deepEqual((await ConfigMap.list(client, { name: handle.name })).map(String), [`${handle}`]);
    await handle.cleanUp();
    const types = [];
    for await (const { type } of handle.watch({ timeout: 10 })) if (types.push(type) === 3) break;
    assert.deepEqual(types, ["MODIFIED", "MODIFIED", "DELETED"]);
    assert.equal(await handle.exists(), null);
    assert.equal(await new Namespace(client, { name: namespace }).status(), "Active");
  });

  it("a handle deletes only what it has created", async ({ client }) => {
    await client.create(settings("theirs"));
    await assert.rejects(new ConfigMap(client, { name: "theirs" }).deploy(), k.AlreadyExistsError);
    const theirs = new k.Resource(client, { manifest: k.writeYaml([settings("theirs")]) });
    const [ours, swapped] = [
      new ConfigMap(client, { name: "ours" }),
      new ConfigMap(client, { name: "swapped" }),
    ];
    await theirs.apply();
    assert.equal(await ours.apply({ wait: true }), "created");
    await swapped.create();
    await swapped.delete({ wait: true });
    await client.create(settings("swapped"));
    const found = await new ConfigMap(client, { name: "theirs", ensureExists: true }).deploy();
    await new k.ResourceGroup([theirs, ours, swapped, found]).cleanUp();
    assert.deepEqual(Object.keys(await snapshot(client)), ["swapped", "theirs"]);
  });

  it("the options and switches of handles count", async ({ client, t }) => {
    const deploy = (options) => new ConfigMap(client, options).deploy();
    await deploy({ name: "dry", dryRun: true, wait: true });
    await (await deploy({ name: "kept", teardown: false }))[Symbol.asyncDispose]();
    await assert.rejects(deploy({ name: "absent", ensureExists: true }), k.NotFoundError);
    await assert.rejects(
      deploy({ manifest: { ...settings("bad"), date: {} }, validate: true }),
      k.InvalidObjectError,
    );
    await assert.rejects(deploy({}), k.MissingNameError);
    await assert.rejects(new Route(client, { name: "a" }).deploy(), k.UnknownKindError);
    assert.throws(() => new ConfigMap(client, { nmae: "a" }), k.ArgumentError);
    t.after(() => delete process.env.KMANIFEST_REUSE_EXISTING && delete process.env.SKIP_RESOURCE_TEARDOWN);
    process.env.KMANIFEST_REUSE_EXISTING = "{ConfigMap: {kept:}}";
    process.env.SKIP_RESOURCE_TEARDOWN = "{ConfigMap: {skipped:}}";
    for (const name of ["kept", "skipped", "gone"]) await (await deploy({ name })).cleanUp();
    assert.deepEqual(Object.keys(await snapshot(client)), ["kept", "skipped"]);
  });

  it("logs, errors and inspection show no secret", async ({ client, lines }) => {
    const manifest = { metadata: { name: "s" }, stringData: { password: SECRET } };
    const secret = await new Secret(client, { manifest }).deploy();
    const login = await new Login(client, { name: "login", password: SECRET }).deploy();
    const edit = await new k.TemporaryEdit(client, [
      { target: secret, patch: { stringData: { other: SECRET } } },
      { target: login, patch: { data: { password: `${SECRET}2` } } },
    ]).update();
    const error = await secret.update({ data: { password: SECRET } }).then(assert.fail, (error) => error);
    const shown = [
      client,
      secret,
      login,
      edit,
      error,
      secret.toDict(),
      login.toDict(),
      await client.list("secrets"),
    ];
    shown.push(await secret.instance(), await login.instance());
    const inspected = inspect(shown, { depth: 9 });
    await edit.restore();
    assert.equal((await login.instance()).data.password, SECRET);
    assert.ok(lines.some((line) => line.includes("password")));
    for (const form of [SECRET, btoa(SECRET)])
      assert.ok(!`${inspected}${lines}`.includes(form), `${inspected}${lines}`);
    await new k.ResourceGroup([secret, login]).cleanUp();
  });
}
