"""What we write, PyYAML reads back unchanged."""

import random

import pytest
import yaml

import kmanifest

PIECES = [
    "yes", "No", "ON", "off", "y", "n", "null", "~", "true", "0", "1", "7", "010", "0x1F", "0o7", "0b1",
    "1_000", "1e3", ".5", ".inf", ".NaN", "1:30", "2001-12-14", "T21:59:43Z", "<<", "=", "---", "...",
    *"-+.:#,[]{}&*!|>'\"%@`?\\_ \t\n\r\0\x1b\x7f\x85\xa0\u2028\u2029\ufeff\uffffé😀",
    ": ", " #", "- ", "\n\n", "\n ", "word", "long " * 30,
]  # fmt: skip
NUMBERS = [0, -1, 2**63 - 1, -(2**63), 0.5, -1.25e-9, 1e300, 1.5e300, 5e-324]


def text(generator):
    return "".join(generator.choices(PIECES, k=generator.choice([0, 1, 1, 2, 3, 6])))


def value(generator, depth):
    size = range(generator.randrange(5))
    match generator.randrange(7 if depth else 4):
        case 0:
            return generator.choice([None, True, False, generator.random(), *NUMBERS])
        case 4:
            return [value(generator, depth - 1) for _ in size]
        case 5 | 6:
            return {text(generator): value(generator, depth - 1) for _ in size}
        case _:
            return text(generator)


@pytest.mark.parametrize("loader", ["SafeLoader", "CSafeLoader"])
def test_random_values_read_back(loader):
    for seed in range(1500):
        generator = random.Random(seed)
        documents = [{"a": value(generator, 3), text(generator): value(generator, 3)} for _ in range(2)]
        written = kmanifest.write_yaml(documents)
        assert repr(list(yaml.load_all(written, getattr(yaml, loader)))) == repr(documents), f"seed {seed}"
