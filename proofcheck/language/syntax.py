"""The one syntax tree. Plain notation and LaTeX are read into it, for claim files and papers alike. It has no kinds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

RELATIONS = ("<=", "<", ">=", ">", "==", "!=")
_STATEMENTS = frozenset(
    {*RELATIONS, "event", "and", "or", "not", "arrow", "member", "quantifier", "asymptotic"}
    | {"matrix_order", "perpendicular", "least", "finite", "in_set"}
)
_PREDICATES = (
    *("implies", "measurable", "independent", "almost_surely", "forall", "exists", "summable"),
    *("member", "subgradient", "uniform_on", "simplex"),
)


@dataclass(frozen=True, slots=True)
class Syntax:
    """`op` is one of these, with its `text` and `args`:

    number (digits); name (the name; indices); call (a name, arguments); function (a built-in one; arguments)
    add, neg, mul, div, pow, @, and, or, not, and each of `RELATIONS`; index (a vector, a coordinate)
    range (a fold or a quantifier; name, body, low, high if any); quantifier (which; name, body, kind)
    asymptotic (which; name, parts); binder (one of `binders.BINDING`; name, kind, `all` in its scope, limits)
    piecewise (value, condition, ...)

    These are typeset forms, whose meaning depends on kinds:

    product (factors, with `dot`, `over`, `by_coordinates`); transpose; raised_T; open_mean (product, field if any)
    norm (the order; vector, ...); root (radicand, degree); cases; member (the kind; value, bounds); arrow
    matrix_order (psd or pd; smaller, larger); perpendicular; finite; least (a point, argmin (name, body, condition))

    Only papers have these:

    unknown, and event, array and matrix if their kind is known (a shape, with a box for each name; the names)
    gradient (a name, arguments); entry (an array, its place); set_sum (name, body, the set); field (its shape, names)
    in_set (a value, a set); space (the sizes in R^{m x n}); class (which; a function or a set, its constants)
    """

    op: str
    args: tuple[Syntax, ...] = ()
    text: str = ""
    at: int | None = field(default=None, compare=False)  # its place in the LaTeX
    hidden: frozenset[str] = field(default=frozenset(), compare=False)  # names that it depends on and does not show
    is_bold: bool = field(default=False, compare=False)
    meaning: Syntax | None = field(default=None, compare=False)  # of a call or an unknown, if the paper says enough
    _hash: int = field(default=0, init=False, repr=False, compare=False)

    def __hash__(self) -> int:
        """Worked out once, since a paper looks up each of its formulas at each of its steps."""
        if not self._hash:
            object.__setattr__(self, "_hash", hash((self.op, self.args, self.text)))
        return self._hash

    def walk(self) -> Iterator[Syntax]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.args)

    def with_meanings(self) -> Iterator[Syntax]:
        """As `walk`, and through what its parts may mean."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.args)
            if (meaning := node.meaning) is not None:
                yield meaning
                pending += (part for part in meaning.args if not any(part is shared for shared in node.args))

    @property
    def is_statement(self) -> bool:
        return self.op in _STATEMENTS or (self.op in ("function", "range", "binder") and self.text in _PREDICATES)


def form(op: str, *args: Syntax, text: str = "", at: int | None = None) -> Syntax:
    return Syntax(op, args, text, at)


def name(text: str, *indices: Syntax) -> Syntax:
    return Syntax("name", indices, text)


def number(digits: str | int) -> Syntax:
    return Syntax("number", (), str(digits))


def function(text: str, *args: Syntax) -> Syntax:
    return Syntax("function", args, text)


def joined(op: str, parts: list[Syntax]) -> Syntax:
    return parts[0] if len(parts) == 1 else Syntax(op, tuple(parts))


TRUE = function("True")
