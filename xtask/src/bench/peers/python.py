"""Prints the median seconds of kmanifest and of its peer, for loading and for validation."""

import json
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


def main(rounds: int, text: str, deployment: dict[str, object]) -> None:
    def load_with_peer() -> list[object]:
        return list(yaml.load_all(text, Loader=yaml.CSafeLoader))

    if len(kmanifest.load(text)) != len(load_with_peer()) or not kmanifest.validate(deployment).ok:
        sys.exit("the two do not do the same work")
    load = race(rounds, lambda: kmanifest.load(text), load_with_peer)
    validate = [
        *race(rounds * 100, lambda: kmanifest.validate(deployment)),
        *race(rounds * 4, lambda: kubernetes_validate.validate(deployment, "1.34", strict=True)),
    ]
    print(json.dumps({"load": load, "validate": validate}))


main(int(sys.argv[1]), Path(sys.argv[2]).read_text("utf-8"), kmanifest.load(Path(sys.argv[3]))[0])
