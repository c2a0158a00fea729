"""The kernel's operations on numbers, in floating point. Only the searches use them, and nothing rests on them."""

import operator
from collections.abc import Callable
from typing import Any

from ..kernel.exact import OPERATIONS

Table = dict[str, Callable[..., Any]]

_PYTHON: Table = {
    **{op: getattr(operator, op) for op in ("add", "mul", "neg", "pow", "abs")},
    "div": operator.truediv,
    "inv": lambda x: 1 / x,
    "min": min,
    "max": max,
}
_SPELLINGS = {"ceiling": "ceil"}


def operations(library: Any, **own: Callable[..., Any]) -> Table:
    """Each operation as `own` has it, else as Python does, else as the library does: math, numpy or mpmath."""
    table = _PYTHON | {"pi": lambda: +library.pi} | own
    return {op: getattr(library, _SPELLINGS.get(op, op)) for op in OPERATIONS - table.keys()} | table
