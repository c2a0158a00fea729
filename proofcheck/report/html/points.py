"""A counterexample as equations: numbers, vectors and matrices, and the formulas of its functions, sets and norms."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from markupsafe import Markup

from ...kernel.point import BEYOND
from ...kernel.writing import ARGUMENT, INDEX
from ...language.errors import excerpt
from ..paper import legible
from ..safe import printable
from ..terminal import assignments
from . import mathml as m
from .mathml import Box, element, fenced, leaf, listed, operator, row, words
from .syntax import UnknownFormError
from .typesetting import GRADIENT, Typesetter

_MAX_SHOWN, _MAX_LENGTH = 12, 600  # equations for one name, and characters in one


def equations(point: Mapping[str, Any], kinds: Mapping[str, str], typeset: Typesetter) -> Iterator[Markup]:
    """`kinds` are those of `let`. A name that has none is shown with its value as it is written."""
    for name, value in point.items():
        try:
            head = typeset.name(printable(legible(name)))
            found = list(islice(_Value(typeset, kinds.get(name, "")).equations(head, value), _MAX_SHOWN + 1))
        except (UnknownFormError, RecursionError):
            yield Markup("<code>{}</code>").format(printable(excerpt(assignments({name: value}), _MAX_LENGTH)))
            continue
        yield from (box.markup() for box in found[:_MAX_SHOWN])
        yield from [Markup("…")] * (len(found) > _MAX_SHOWN)


def _equal(left: Box, right: Box) -> Box:
    return m.infix(left, operator("="), right, m.RELATION)


def _at(function: Box, argument: Box) -> Box:
    return row(function, fenced("(", argument, ")"))


class _Value:
    def __init__(self, typeset: Typesetter, kind: str) -> None:
        self._typeset, self._is_sequence = typeset, kind.endswith("seq")
        self._kind = kind.removesuffix("_seq")

    def equations(self, head: Box, value: Any) -> Iterator[Box]:
        if not isinstance(value, dict):
            yield from self._cell(element("msub", head, leaf("mi", INDEX)) if self._is_sequence else head, value)
            return
        for index, cell in value.items():
            if index == BEYOND:
                yield row(
                    words("then "), head, words(" stays constant" if cell == "constant" else f" follows its {cell}")
                )
            else:
                yield from self._cell(element("msub", head, listed(map(self._box, index.split(",")))), cell)
        if not value and self._kind not in ("function", "field"):
            yield _equal(element("msub", head, leaf("mi", INDEX)), leaf("mn", "0"))

    def _cell(self, head: Box, value: Any) -> Iterator[Box]:
        argument = leaf("mi", ARGUMENT)
        if isinstance(value, list) and all(isinstance(part, dict) for part in value):
            for known in value:
                if known.keys() != {"x", "value", "grad"}:
                    raise UnknownFormError("row")
                yield _equal(_at(head, self._box(known["x"])), self._box(known["value"]))
                yield _equal(_at(row(GRADIENT, head), self._box(known["x"])), self._box(known["grad"]))
        elif self._kind == "set":
            yield _equal(head, fenced("{", row(argument, words(" : "), self._box(value)), "}"))
        elif self._kind == "norm":
            yield _equal(element("msub", fenced("‖", argument, "‖"), head), self._box(value))
        elif self._kind.endswith(("function", "operator")):
            yield _equal(_at(head, argument), self._box(value))
        elif self._kind.startswith(("random", "field")) and isinstance(value, list):
            yield row(_equal(head, fenced("(", listed(map(self._box, value)), ")")), words(" by outcome"))
        else:
            yield _equal(head, self._box(value))

    def _box(self, value: Any) -> Box:
        if len(str(value)) > _MAX_LENGTH or isinstance(value, dict):
            raise UnknownFormError("value")
        if not isinstance(value, list):
            return self._typeset.box(legible(str(value)))
        if self._kind.endswith("matrix") and all(isinstance(part, list) for part in value):
            rows = (element("mtr", *(element("mtd", self._box(entry)) for entry in part)) for part in value)
            return fenced("(", element("mtable", *rows), ")")
        return self._box(value[0]) if len(value) == 1 else fenced("(", listed(map(self._box, value)), ")")
