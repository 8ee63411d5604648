"""Prints the median seconds of kmanifest and of its peer, for loading and for validation."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

import kubernetes_validate
import yaml

import kmanifest


def race(rounds: int, *jobs: Callable[[], object]) -> list[float]:
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = perf_counter()
            result = job()
            taken.append(perf_counter() - start)
            # Freeing the objects is no part of loading them.
            del result
    return [median(taken) for taken in times]


def main(command: list[str], status: int, rounds: int, text: str, deployment: dict[str, object]) -> None:
    def load_with_peer() -> list[object]:
        return list(yaml.load_all(text, Loader=yaml.CSafeLoader))

    def run_command() -> None:
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode != status:
            sys.exit("the command has failed")

    if len(kmanifest.load(text)) != len(load_with_peer()) or not kmanifest.validate(deployment).ok:
        sys.exit("the two do not do the same work")
    whole_process, load, peer = race(rounds, run_command, lambda: kmanifest.load(text), load_with_peer)
    validate = [
        *race(rounds * 100, lambda: kmanifest.validate(deployment)),
        *race(rounds * 4, lambda: kubernetes_validate.validate(deployment, "1.34", strict=True)),
    ]
    print(json.dumps({"command": [whole_process, peer], "load": [load, peer], "validate": validate}))


words, status, rounds, workload, one = sys.argv[1:]
deployment = kmanifest.load(Path(one))[0]
main(json.loads(words), int(status), int(rounds), Path(workload).read_text("utf-8"), deployment)
