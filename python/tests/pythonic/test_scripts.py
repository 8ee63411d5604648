"""function-kcl, function-python and function folders, on the real `kcl-lib` and the real SDK."""

import asyncio
import os
import subprocess
import sys

import pytest
from render_support import EXAMPLE, LOGIN, WITH_LOGIN, XR, composition, settings
from support import PASSWORD

import kmanifest

SCRIPTS = EXAMPLE.parent / "scripts"
MAP = 'apiVersion = "v1", kind = "ConfigMap"'
META = 'apiVersion = "meta.krm.kcl.dev/v1alpha1"'
NAMED = 'metadata.annotations = {"krm.kcl.dev/composition-resource-name" = "settings"}'


def kcl(source, spec=None, **keywords):
    """Runs after a step that composes `settings`."""
    steps = composition("first", "function-kcl")
    steps["spec"]["pipeline"][1]["input"] = {"spec": {"source": source, **(spec or {})}}
    return kmanifest.render(XR, steps, callbacks={"first": settings}, allow_kcl=True, **keywords)


def python(script, **keywords):
    steps = composition("function-python", input={"script": script}, credentials=WITH_LOGIN)
    return kmanifest.render(XR, steps, credentials=LOGIN, allow_python=True, **keywords)


def objects(rendered):
    return {resource.key: resource.object for resource in rendered.resources}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def command(*arguments):
    words = [sys.executable, "-m", "kmanifest", "render", EXAMPLE / "xr.yaml", *arguments]
    return subprocess.run(words, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("word", ["kcl", "python"])
def test_the_examples_render_alike_everywhere(word):
    inputs, allowed = (EXAMPLE / "xr.yaml", SCRIPTS / f"{word}.yaml"), {f"allow_{word}": True}
    rendered = kmanifest.render(*inputs, **allowed)
    regions = {key: it["data"]["region"] for key, it in objects(rendered).items()}
    assert regions == {"settings-eu": "EU", "settings-us": "US"}
    assert asyncio.run(kmanifest.async_render(*inputs, **allowed)).text == rendered.text
    assert command(inputs[1], f"--allow-{word}").stdout == rendered.text
    refused = command(inputs[1], "--allow-python" if word == "kcl" else "--allow-kcl")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert f"`--allow-{word}`" in refused.stderr


@pytest.mark.parametrize(
    ("word", "right", "wrong", "message"),
    [
        ("kcl", "place.upper()", "_xr.no.such", "attribute 'such'"),
        ("kcl", '"ConfigMap"', '1 + "a"', "unsupported operand"),
        ("python", 'spec["regions"]', "[1 / 0]", "ZeroDivisionError"),
        ("python", "for region in", "for region on", "SyntaxError"),
    ],
)
def test_an_error_is_at_its_line_in_the_composition(tmp_path, word, right, wrong, message):
    text = (SCRIPTS / f"{word}.yaml").read_text()
    line = text[: text.index(right)].count("\n") + 1
    write(tmp_path, {"broken.yaml": text.replace(right, wrong)})
    run = command(tmp_path / "broken.yaml", f"--allow-{word}")
    assert run.returncode == 1
    assert message in run.stderr
    assert f"broken.yaml:{line}:" in run.stderr


def test_kcl_sees_the_request_and_not_the_environment():
    source = f"""
_p = option("params")
items = [{{**_p.dxr, status.seen = [
    _p.oxr.spec.size, _p.dcds.settings.Ready, _p.dcds.settings.Resource.data.size,
    _p.ocds.settings.Resource.metadata.name, _p.ctx.tier, _p.mine, option("flag"), option("env")
]}}, {{{MAP}, metadata.name = "more", metadata.annotations = {{"krm.kcl.dev/ready" = "True"}}}}, None, {{}}]
"""
    metadata = {"name": "old", "annotations": {"crossplane.io/composition-resource-name": "settings"}}
    observed = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
    spec = {"params": {"mine": "x"}, "config": {"arguments": ["flag=7"]}}
    rendered = kcl(source, spec, observed=observed, context={"tier": "gold"})
    assert rendered.composite["status"]["seen"] == [3, "True", "3", "old", "gold", "x", 7, {}]
    assert {it.key: it.ready for it in rendered.resources} == {"more": True, "settings": True}
    assert "krm.kcl.dev" not in rendered.text


@pytest.mark.parametrize(("kind", "name"), [("Extra", "matchName"), ("Required", "name")])
def test_kcl_gives_instructions(kind, name):
    source = f"""
_found = option("params").{kind.lower()}Resources?.it
items = [
    {{{META}, kind = "{kind}Resources", requirements.it = {{apiVersion = "v1", kind = "Node", {name} = "a"}}}}
    {{{META}, kind = "Context", data.kept.found = _found[0].Resource.metadata.name if _found else ""}}
    {{{META}, kind = "Events", events = [{{event = {{type = "Warning", message = "look out"}}}}]}}
    {{{META}, kind = "CompositeConnectionDetails", data.host = "ZGI="}}
    {{{META}, kind = "Conditions", conditions = [
        {{condition = {{type = "Up", status = "True", reason = why}}}} for why in ["First", "Second"]
    ]}}
]
"""
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}}
    rendered = kcl(source, required=node, context={"kept": {"old": 1}}, include_connection_xr=True)
    assert rendered.context["kept"] == {"old": 1, "found": "a"}
    assert [it["reason"] for it in rendered.composite["status"]["conditions"] if it["type"] == "Up"] == [
        "First"
    ]
    assert any("look out" in warning.message for warning in rendered.warnings)
    assert "host: db" in rendered.text


@pytest.mark.parametrize(
    ("target", "data"),
    [
        ("Default", {"a": "b"}),
        ("Resources", {"a": "b"}),
        ("PatchDesired", {"a": "b", "size": "3"}),
        ("PatchResources", {"a": "b", "base": "c"}),
    ],
)
def test_kcl_targets(target, data):
    bases = [{"name": "settings", "base": {"apiVersion": "v1", "kind": "ConfigMap", "data": {"base": "c"}}}]
    rendered = kcl(f'items = [{{{MAP}, {NAMED}, data.a = "b"}}]', {"target": target, "resources": bases})
    assert objects(rendered)["settings"]["data"] == data


def test_kcl_patches_the_xr():
    assert kcl("status = {ports = [80]}", {"target": "XR"}).composite["status"]["ports"] == [80]


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("", {}, "needs a `spec.source`"),
        ("a = 1", {"parms": {}}, "did you mean `params`"),
        ("a = 1", {"params": []}, "`spec.params`"),
        ("a = 1", {"target": "PatchResources"}, "needs `resources`"),
        ("items = [1]", {}, r"`items\[0\]` must be a map"),
        (f"items = [{{{MAP}, {NAMED}}}] * 2", {}, "two items have the name `settings`"),
        ('metadata = {name = "no"}', {"target": "PatchDesired"}, "no desired resource `no`"),
        (
            'metadata = {name = "a", annotations = {"krm.kcl.dev/ready" = "yes"}}',
            {},
            "must be the string `True`",
        ),
        (f'items = [{{{META}, kind = "Other"}}]', {}, "has no kind `Other`"),
        ("itms = [{}]", {}, "a list named `items`"),
        ("a = 1", {"dependencies": "k8s ="}, "not valid TOML"),
        ("a = 1", {"dependencies": 'k8s = "1.31"'}, "--kcl-source k8s=PATH"),
        (f"oci://me:{PASSWORD}@example.com/app?tag=1", {}, "--kcl-source oci://example.com/app=PATH"),
    ],
)
def test_faulty_kcl(source, spec, message):
    with pytest.raises(kmanifest.RenderError, match=message) as raised:
        kcl(source, spec)
    assert PASSWORD not in str(raised.value)


def test_kcl_from_local_copies(tmp_path):
    files = {
        "app/kcl.mod": '[package]\nname = "app"\n\n[dependencies]\nmodels = { path = "../models" }\n',
        "app/main.k": "import models\nitems = [models.one]\n",
        "models/kcl.mod": '[package]\nname = "models"\n',
        "models/main.k": f'one = {{{MAP}, metadata.name = "one"}}\n',
        "outer/kcl.mod": '[dependencies.middle]\npath = "../middle"\n[profile]\n# entries = ["none.k"]\n',
        "outer/main.k": "import middle\nitems = [middle.one]\n",
        "middle/kcl.mod": '[dependencies]\nmodels = { path = "../models" }\n',
        "middle/main.k": "import models\none = models.one\n",
        "settings.yaml": "kcl_options:\n- {key: name, value: set}\n",
    }
    app = write(tmp_path, files) / "app"
    assert "one" in objects(kcl(str(app)))
    assert "one" in objects(kcl(str(tmp_path / "outer")))
    assert "one" in objects(kcl("oci://example.com/app?tag=1", kcl_sources={"oci://example.com/app": app}))
    copies = {"models": tmp_path / "models"}
    assert "one" in objects(kcl(files["app/main.k"], {"dependencies": 'models = "1.0"'}, kcl_sources=copies))
    spec = {"config": {"settings": [str(tmp_path / "settings.yaml")]}}
    assert "set" in objects(kcl(f'items = [{{{MAP}, metadata.name = option("name")}}]', spec))


def test_kcl_is_downloaded_only_if_that_is_allowed(tmp_path):
    one = f'{{{MAP}, metadata.name = "one"}}'
    files = {
        "kcl.mod": '[package]\nname = "models"\n',
        "main.k": f"one = {one}",
        "app/main.k": f"items = [{one}]",
    }
    git = ["git", "-C", write(tmp_path, files), "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in ("init -q", "add .", "commit -qm first", "tag v1"):
        subprocess.run([*git, *words.split()], check=True)
    dependency = {"dependencies": f'models = {{ git = "{tmp_path.as_uri()}", tag = "v1" }}'}
    for step in (
        (f"git::{tmp_path.as_uri()}//app?ref=v1",),
        ("import models\nitems = [models.one]", dependency),
    ):
        assert "one" in objects(kcl(*step, allow_kcl_fetch=True))
        with pytest.raises(kmanifest.RenderError, match="--allow-kcl-fetch"):
            kcl(*step)
    with pytest.raises(kmanifest.RenderError, match="cannot be downloaded"):
        kcl(f"git::{tmp_path.as_uri()}/absent", allow_kcl_fetch=True)


def test_what_kcl_prints_has_no_secret(capsys):
    secret = {"apiVersion": "v1", "kind": "Secret", "name": "login", "namespace": "default"}
    source = f"""
print("found", option("params").requiredResources)
items = [{{{META}, kind = "RequiredResources", requirements.login = {secret}}}]
"""
    kcl(source, required=LOGIN)
    printed = capsys.readouterr().err
    assert "password" in printed
    assert LOGIN["data"]["password"] not in printed


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("", "needs a `script`"),
        ("a = 1", "must define a function"),
        ("compose = operate = print", "only one of"),
        ("import os; os._exit(7)", "ended with the status 7"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("async def compose(req, rsp): raise KeyError(str(req.credentials))", "KeyError"),
    ],
)
def test_faulty_python(script, message):
    with pytest.raises(kmanifest.RenderError, match=message) as raised:
        python(script)
    assert PASSWORD not in str(raised.value)


def test_a_script_sees_the_time_that_is_given():
    script = (
        "import datetime\n"
        "def compose(req, rsp):\n"
        "    rsp.context['year'] = datetime.datetime.now(datetime.timezone.utc).year\n"
    )
    assert python(script, now=1_000_000_000).context["year"] == 2001
    assert python(script).context["year"] > 2025


def test_a_script_that_hangs_is_stopped(tmp_path):
    script = f"import os, time\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\ntime.sleep(600)"
    with pytest.raises(TimeoutError):
        python(script, timeout=5)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_function_folders(tmp_path):
    add = "rsp.desired.resources[NAME].resource.update({'apiVersion': 'v1', 'kind': 'ConfigMap'})"
    runner = f"""
from crossplane.function import response
from function.names import NAME

class FunctionRunner:
    async def RunFunction(self, req, context):
        rsp = response.to(req)
        {add}
        return rsp
"""
    files = {
        "a/main.k": f'items = [{{{MAP}, metadata.name = "a"}}]\n',
        "b/main.py": f"from .names import NAME\ndef compose(req, rsp):\n    {add}\n",
        "b/names.py": "NAME = 'b'",
    }
    for name in "cd":
        files |= {f"{name}/function/fn.py": runner, f"{name}/function/names.py": f"NAME = '{name}'"}
    folders = {name: write(tmp_path, files) / name for name in "abcd"}
    steps = composition(*(f"acme-project{name}" for name in folders))

    def render(**allowed):
        return kmanifest.render(XR, steps, function_folders=folders, **allowed)

    assert sorted(objects(render(allow_kcl=True, allow_python=True))) == list(folders)
    with pytest.raises(kmanifest.RenderError, match="--allow-python"):
        render(allow_kcl=True)
    with pytest.raises(kmanifest.RenderError, match="--allow-kcl"):
        render(allow_python=True)


def test_an_error_in_a_folder_is_at_its_file(tmp_path):
    text = (SCRIPTS / "kcl.yaml").read_text().replace("function-kcl", "acme-app").split("      input:")[0]
    write(tmp_path, {"composition.yaml": text, "app/main.k": 'a = 1\nassert a == 2, "too small"\n'})
    run = command(tmp_path / "composition.yaml", "--allow-kcl", "--function-folder", tmp_path / "app")
    assert run.returncode == 1
    assert "fatal result: too small\n" in run.stderr
    assert "main.k:2:1" in run.stderr
