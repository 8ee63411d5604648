"""Manifest templates."""

from __future__ import annotations

from ._call import call
from ._inputs import as_inputs, as_list, as_reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._inputs import Inputs, Strings
    from .types import Reading


def template(
    templates: Inputs,
    values: Inputs = (),
    *,
    defaults: Inputs = (),
    set: Strings = (),
    variable_delimiters: str | None = None,
    block_delimiters: str | None = None,
    comment_delimiters: str | None = None,
    trim_blocks: bool = False,
    lstrip_blocks: bool = False,
    max_steps: int | None = None,
    **reading: Unpack[Reading],
) -> str:
    """Renders Jinja templates to text, which `load` and `validate` take.

    `values` are dicts, text or files. They override `defaults`, and each `PATH=VALUE` of `set` overrides
    them. A pair of delimiters is written like `"[[ ]]"`.

    Raises `InputError`, with the template's name and line, if a variable is undefined.
    """
    options = {
        "variableDelimiters": variable_delimiters,
        "blockDelimiters": block_delimiters,
        "commentDelimiters": comment_delimiters,
        "trimBlocks": trim_blocks,
        "lstripBlocks": lstrip_blocks,
        "maxSteps": max_steps,
    }
    request = {
        "templates": as_inputs(templates, "templates"),
        "defaults": as_inputs(defaults, "defaults"),
        "values": as_inputs(values, "values"),
        "assignments": as_list(set),
        "options": {name: value for name, value in options.items() if value is not None},
        "reading": as_reading(reading),
    }
    text: str = call("template", request)
    return text
