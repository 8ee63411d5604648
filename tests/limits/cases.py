"""Inputs that every front end must refuse, and the words that name each limit."""

import json
from typing import NamedTuple

DEEP = 100_000
SMALL_REPLY = {"max_reply_bytes": 1 << 20}
SMALL_DOCUMENT = {"max_document_bytes": 1 << 20}


class Case(NamedTuple):
    """`call` is `validate`, `template`, `render`, a way to pass content, or a method of a client.

    `inputs` has the text of each file. In place of them, `endless` is what a pipe repeats, and `route` is one
    of server.py. `quick` has lower limits for builds that are not optimised. wasm has no host.
    """

    name: str
    words: str
    call: str
    inputs: tuple[str, ...] = ()
    endless: bytes = b""
    route: str = ""
    quick: dict[str, int] | None = None
    needs_host: bool = False


def doubling(levels, wrap="{}", first="x"):
    lines = (f"a{n}: &a{n} " + wrap.format(f"[*a{n - 1}, *a{n - 1}]") for n in range(1, levels))
    return f"a0: &a0 {first}\n" + "\n".join(lines) + "\n"


def manifest(api_version, kind, name="a", **fields):
    return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields})


def crd(rule):
    schema = {"type": "object", "x-kubernetes-validations": [{"rule": rule}]}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {
        "group": "a.io",
        "scope": "Cluster",
        "names": {"kind": "W", "plural": "ws"},
        "versions": [version],
    }
    return manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "ws.a.io", spec=spec)


def policy(expression):
    spec = {"validations": [{"expression": expression}]}
    return manifest("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", spec=spec)


def composed(function, group, kind, **fields):
    given = {"apiVersion": f"{group}.fn.crossplane.io/v1beta1", "kind": kind, **fields}
    step = {"step": "a", "functionRef": {"name": f"function-{function}"}, "input": given}
    spec = {
        "compositeTypeRef": {"apiVersion": "a.io/v1", "kind": "W"},
        "mode": "Pipeline",
        "pipeline": [step],
    }
    return manifest("a.io/v1", "W"), manifest("apiextensions.crossplane.io/v1", "Composition", spec=spec)


def go(template):
    return composed(
        "go-templating", "gotemplating", "GoTemplate", source="Inline", inline={"template": template}
    )


def sequenced(condition):
    return composed(
        "sequencer", "sequencer", "Input", rules=[{"sequence": ["a", "b"], "condition": condition}]
    )


def nested(opening, middle, closing, levels=10_000):
    return opening * levels + middle + closing * levels


BOMB, CEL = doubling(60), nested("(", "true", ")")

DOCUMENTS = {
    "alias bomb": ("max_alias_nodes", BOMB),
    "merge key bomb": ("max_alias_nodes", doubling(60, "{{<<: {}}}", "{}")),
    "bomb of long texts": ("max_alias_bytes", doubling(60, first="x" * 100_000)),
    "stream of small bombs": ("max_alias_nodes", ("---\n" + doubling(15)) * 3),
    "deep block YAML": ("max_depth", "- " * DEEP),
    "deep flow YAML": ("max_depth", "a: " + "{a: " * DEEP),
    "deep JSON": ("max_depth", '{"a":' * DEEP),
    "deep CEL in a CRD": ("limit of 250 levels", crd(CEL)),
    "deep CEL in a policy": ("limit of 250 levels", policy(CEL)),
    "long CEL": ("limit of 100000 characters", policy("!" * DEEP + "true")),
    "duplicate keys": ("limit of 1000", "{apiVersion: v1, kind: ConfigMap, " + "a: 1, " * 1100 + "}"),
    "faulty items": ("limit of 1000", "- a\n" * 1100),
    "faulty fields": ("limit of 1000", manifest("v1", "ConfigMap", data={f"k{n}": n for n in range(1100)})),
}

TEMPLATES = {
    "alias bomb in values": ("max_alias_nodes", "a", BOMB),
    "deep Jinja brackets": ("limit of 100 levels", "{{ " + nested("(", "1", ")") + " }}", "{}"),
    "deep Jinja blocks": ("limit of 100 levels", nested("{% if 1 %}", "", "{% endif %}"), "{}"),
    "Jinja recursion": ("limit of 200 levels", "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "{}"),
}

RENDERS = {
    "alias bomb from a Go template": ("max_alias_nodes", go(BOMB)),
    "alias bomb in fromYaml": ("max_alias_nodes", go("{{ fromYaml `" + BOMB + "` }}")),
    "deep fromJson": ("limit of 127 levels", go('{{ fromJson (repeat 10000 "[") }}')),
    "deep Go parentheses": ("limit of 100 levels", go("{{ " + nested("(", "1", ")") + " }}")),
    "deep Go actions": ("limit of 100 levels", go(nested("{{ if 1 }}", "", "{{ end }}"))),
    "Go recursion": ("limit of 1500", go('{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}')),
    "deep CEL in a sequence": ("limit of 250 levels", sequenced(CEL)),
}

CASES = [
    *(Case(name, words, "validate", (text,)) for name, (words, text) in DOCUMENTS.items()),
    *(Case(name, words, "template", (text, values)) for name, (words, text, values) in TEMPLATES.items()),
    *(Case(name, words, "render", inputs) for name, (words, inputs) in RENDERS.items()),
    Case("huge document", "memory limit of", "validate", ("a: [" + "0," * 5_000_000 + "]",), needs_host=True),
    Case("endless line", "max_document_bytes", "validate", endless=b"x", quick=SMALL_DOCUMENT),
    Case(
        "endless lines", "max_document_bytes", "validate", endless=b"# " * 500 + b"\n", quick=SMALL_DOCUMENT
    ),
    Case("endless open file", "limit of 256 MiB", "open", endless=b"x"),
    Case("huge text", "limit of 256 MiB", "text"),
    Case("huge bytes", "limit of 256 MiB", "bytes"),
    Case("endless kubeconfig", "limit of 16 MiB", "kubeconfig", endless=b"x"),
    Case("endless URL", "max_url_bytes", "url", route="documents"),
    Case("endless reply", "max_reply_bytes", "list", route="reply"),
    Case("deep reply", "limit of 127 levels", "list", route="deep"),
    Case("endless pages", "max_reply_bytes", "list", route="pages", quick=SMALL_REPLY),
    Case("endless empty pages", "max_reply_bytes", "list", route="empty-pages", quick=SMALL_REPLY),
    Case("endless watch event", "max_reply_bytes", "watch", route="watch", quick=SMALL_REPLY),
    Case("endless log", "max_reply_bytes", "logs", route="reply", quick=SMALL_REPLY),
    Case("endless log line", "max_reply_bytes", "follow_logs", route="reply", quick=SMALL_REPLY),
    Case("endless discovery", "max_reply_bytes", "pull_schemas", route="discovery"),
    Case("endless OpenAPI", "max_reply_bytes", "pull_schemas", route="openapi", quick=SMALL_REPLY),
]
