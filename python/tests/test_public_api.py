import os
from difflib import unified_diff

import pytest
from public_api import listing
from support import REPOSITORY

LISTING = "tests/api/python.txt"


def test_the_public_api_is_as_listed():
    file, lines = REPOSITORY / LISTING, listing()
    if "KMANIFEST_RECORD" in os.environ:
        file.write_text("\n".join(lines) + "\n", encoding="utf-8")
    changes = list(unified_diff(file.read_text(encoding="utf-8").splitlines(), lines, n=0))[2:]
    if changes:
        shown = "\n".join(line for line in changes if not line.startswith("@@"))
        pytest.fail(
            f"the public API differs from {LISTING}:\n{shown}\nA line that goes or changes may break users. "
            "If it is meant, run `KMANIFEST_RECORD=1 cargo xtask test python`",
            pytrace=False,
        )
