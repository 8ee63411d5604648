"""An API server on loopback whose replies do not end. The first step of a path says which ones."""

import itertools
import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

GROUPS = [f"g{number}.io" for number in range(40)]
POD = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "labels": dict.fromkeys("abcdef", "x")}}
ITEMS = {"pages": json.dumps([POD] * 500), "deep": "[" * 10_000 + "]" * 10_000}
TOKENS = itertools.count()


def resources(kind):
    return {"resources": [{"name": f"{kind.lower()}s", "kind": kind, "namespaced": True, "verbs": ["list"]}]}


def reply(route, path, query):
    """A whole body, or the piece that an endless one repeats."""
    if route == "documents":
        return f"---\n{json.dumps(POD)}\n".encode()
    if path == "version":
        return json.dumps({"gitVersion": "v1.34.3"})
    if path == "api/v1":
        return json.dumps(resources("Pod"))
    if path == "apis":
        return json.dumps({"groups": [{"versions": [{"groupVersion": f"{it}/v1"}]} for it in GROUPS]})
    if path.startswith("apis/") and route != "discovery":
        return json.dumps(resources("Widget"))
    if route in ("pages", "empty-pages", "deep") or (route == "watch" and "watch=" not in query):
        metadata = {"resourceVersion": "1", "continue": str(next(TOKENS)) if "pages" in route else ""}
        return f'{{"metadata": {json.dumps(metadata)}, "items": {ITEMS.get(route, "[]")}}}'
    return b"x"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        place, _, query = self.path.partition("?")
        route, _, path = place[1:].partition("/")
        body = reply(route, path, query)
        self.send_response(200)
        if isinstance(body, str):
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())
        else:
            self.send_header("Connection", "close")
            self.end_headers()
            repeat(body, self.wfile)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"


def repeat(piece, out):
    """Until the reader leaves."""
    block = piece * ((1 << 16) // len(piece))
    with suppress(ConnectionError):
        while True:
            out.write(block)
