"""The main job, with an installed wheel. Runs from the root of the repository."""

from pathlib import Path

import kmanifest

assert kmanifest.validate(Path("examples/shop")).ok
assert not kmanifest.validate(Path("examples/broken")).ok
