"""Makes the calls of run.py through the Python package."""

import json
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import kmanifest as k

HUGE = (256 << 20) + 1
OPENER = build_opener(ProxyHandler({}))


def make(call, paths, options, url, transport):
    paths = list(map(Path, paths))

    def send(request):
        response = OPENER.open(url + request.path)
        return response.status, {}, iter(lambda: response.read1(1 << 16), b"")

    def client():
        return k.Client(**({"transport": send} if transport == "own" else {"server": url}), **options)

    return {
        "validate": lambda: k.validate(paths, limits=options),
        "url": lambda: k.validate(k.Url(url), **options),
        "open": lambda: k.validate(paths[0].open("rb")),
        "text": lambda: k.validate("x" * HUGE),
        "bytes": lambda: k.validate(bytes(HUGE)),
        "template": lambda: k.template(*paths),
        "render": lambda: k.render(*paths),
        "kubeconfig": lambda: k.Client(paths[0]).version(),
        "list": lambda: client().list("pods"),
        "watch": lambda: next(client().watch("pods")),
        "logs": lambda: client().logs("a"),
        "follow_logs": lambda: next(client().follow_logs("a")),
        "pull_schemas": lambda: client().pull_schemas(),
    }[call]()


for call in json.loads(Path(sys.argv[1]).read_text()):
    start = time.monotonic()
    try:
        findings = getattr(make(**call), "diagnostics", [])
    except k.Error as error:
        findings = error.diagnostics
    seconds = time.monotonic() - start
    print(*(f"[{it.code}] {it.message}" for it in findings), f"\n--- {seconds}", sep="\n", flush=True)
