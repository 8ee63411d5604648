"""Gives one front end each input of cases.py under a cap of 512 MiB, and expects the limit to be named.

A probe is a program that makes the calls in a JSON file. After each it prints the findings, and then `---`
and the seconds that the call took.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from cases import CASES, SMALL_REPLY
from server import Server, repeat

CAP_KIB = 512 << 10
# V8 reserves more address space than the cap, so Node is judged by its peak. This only stops a runaway.
NODE_GUARD = f"ulimit -d {4 * CAP_KIB}"
CAP = f"ulimit -v {CAP_KIB}"
# glibc reserves 64 MiB for each thread. Ruby, and Python with a transport of its own, run many.
THREADED_CAP = f"export MALLOC_ARENA_MAX=1 && {CAP}"
PATIENCE_SECONDS = 300

# The calls that each front end lacks, and the transports that it has.
FRONT_ENDS = {
    "command": ({"open", "text", "bytes", "logs", "follow_logs"}, ["native"]),
    "python": (set(), ["native", "own"]),
    "addon": ({"open"}, ["native", "own"]),
    "wasm": ({"url", "kubeconfig"}, ["own"]),
    "ruby": ({"open", "text", "bytes"}, ["native"]),
}


def plan(front_end, folder, url, at_defaults):
    """Gives each case with what a probe needs to know of it."""
    lacking, transports = FRONT_ENDS[front_end]
    for number, case in enumerate(CASES):
        # wasm reads a file whole, which the case of the open file covers.
        is_beyond_wasm = case.needs_host or (case.endless and case.call != "open")
        if case.call in lacking or (front_end == "wasm" and is_beyond_wasm):
            continue
        paths = [folder / f"{number}-{at}.yaml" for at in range(len(case.inputs) or bool(case.endless))]
        for path, text in zip(paths, case.inputs, strict=False):
            path.write_text(text)
        for transport in transports if case.route and case.call != "url" else [None]:
            options = {} if at_defaults else case.quick or (SMALL_REPLY if transport == "own" else {})
            name = f"{case.name}, {transport} transport" if transport else case.name
            call = {"call": case.call, "paths": list(map(str, paths)), "options": options}
            yield case._replace(name=name), call | {"url": f"{url}/{case.route}", "transport": transport}


def feed(pipe, piece):
    def write():
        with open(pipe, "wb", buffering=0) as out:
            repeat(piece, out)

    os.mkfifo(pipe)
    threading.Thread(target=write, daemon=True).start()


def arguments_of(call, folder):
    """The call as the command takes it."""
    paths, kubeconfig = call["paths"], folder / "kubeconfig"
    contexts = [{"name": "a", "context": {"cluster": "a"}}]
    clusters = [{"name": "a", "cluster": {"server": call["url"]}}]
    kubeconfig.write_text(json.dumps({"current-context": "a", "contexts": contexts, "clusters": clusters}))
    words = {
        "validate": ["validate", "-"],
        "url": ["validate", call["url"]],
        "template": ["template", *paths[:1], "--values", *paths[1:]],
        "render": ["render", *paths],
        "kubeconfig": ["get", "pods", "--kubeconfig", *paths],
        "list": ["get", "pods", "--kubeconfig", kubeconfig],
        "watch": ["wait", "pod/a", "--for", "exists", "--kubeconfig", kubeconfig],
        "pull_schemas": ["schemas", "pull", "--kubeconfig", kubeconfig],
    }[call["call"]]
    return words + [f"--{name.replace('_', '-')}={value}" for name, value in call["options"].items()]


def run_capped(program, cap, stdin):
    """Gives the exit status, all that it printed, and its peak of resident memory in KiB."""
    capped = ["sh", "-c", f'{cap} && exec "$@"', "-", *program]
    with open(stdin, "rb") as source:
        process = subprocess.Popen(capped, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    timer = threading.Timer(PATIENCE_SECONDS, process.kill)
    timer.daemon = True
    timer.start()
    output = process.stdout.read().decode(errors="replace")
    _, status, usage = os.wait4(process.pid, 0)
    timer.cancel()
    return os.waitstatus_to_exitcode(status), output, usage.ru_maxrss


def run_batch(front_end, program, batch, folder):
    """Runs cases in one process, and says whether all passed."""
    calls, stdin, is_command = [call for _, call in batch], os.devnull, front_end == "command"
    for case, call in batch:
        if case.endless:
            feed(call["paths"][0], case.endless)
    if is_command:
        arguments = arguments_of(calls[0], folder)
        stdin = calls[0]["paths"][0] if "-" in arguments else stdin
    else:
        arguments = [folder / "calls.json"]
        arguments[0].write_text(json.dumps(calls))
    cap = THREADED_CAP if front_end == "ruby" or calls[0]["transport"] == "own" else CAP
    cap, start = NODE_GUARD if front_end in ("addon", "wasm") else cap, time.monotonic()
    status, output, peak = run_capped([*program, *arguments], cap, stdin)
    if is_command:
        output += f"\n--- {time.monotonic() - start}\n"
    for case, _ in batch:
        findings, _, output = output.partition("\n--- ")
        seconds, _, output = output.partition("\n")
        if not any("[limit-exceeded]" in line and case.words in line for line in findings.splitlines()):
            print(f"FAILED {case.name}: status {status}, {peak >> 10} MiB\n{findings[-1000:]}", flush=True)
            return False
        print(f"{case.name:44} {float(seconds):6.2f} s {peak >> 10:4} MiB", flush=True)
    if status not in ((1, 2) if is_command else (0,)) or peak >= CAP_KIB:
        print(f"FAILED: the process above ended with status {status}, and took {peak >> 10} MiB", flush=True)
        return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true", help="default limits, and a process for each case")
    parser.add_argument("--only", default="", help="the cases with this in their name")
    parser.add_argument("front_end", choices=FRONT_ENDS)
    parser.add_argument("program", nargs=argparse.REMAINDER, help="the command, or a probe")
    given, server = parser.parse_args(), Server()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        planned = plan(given.front_end, folder, server.url, given.measure)
        chosen = [(case, call) for case, call in planned if given.only in case.name]
        batches = [[one] for one in chosen]
        if not (given.measure or given.front_end == "command"):
            # Those that fill much of the cap get a process each, since a process keeps what it has freed.
            heavy = [one for one in chosen if not (one[0].inputs or one[1]["options"])]
            own = [one for one in chosen if one[1]["transport"] == "own"]
            batches = [[one for one in chosen if one not in heavy + own], own, *([one] for one in heavy)]
        outcomes = [run_batch(given.front_end, given.program, batch, folder) for batch in batches if batch]
    sys.exit(0 if outcomes and all(outcomes) else 1)


if __name__ == "__main__":
    main()
