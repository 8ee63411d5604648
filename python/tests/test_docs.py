"""Each Python example in the README and the docs runs on its own, from the root of the repository."""

import re

import pytest
from support import REPOSITORY


def examples():
    readmes = [REPOSITORY / "README.md", REPOSITORY / "python/README.md"]
    for page in [*readmes, *sorted(REPOSITORY.glob("docs/**/*.md"))]:
        text = page.read_text("utf-8")
        for block in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start(1))
            yield pytest.param(page, "\n" * line + block[1], id=f"{page.name}:{line}")


@pytest.mark.parametrize(("page", "code"), list(examples()))
def test_example(page, code, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    exec(compile(code, page, "exec"), {"__name__": "__main__"})
