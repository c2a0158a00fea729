"""Keeps a search independent of what its process did before.

The names of variables decide the order of terms, and so the order in which things are tried. Each search therefore
numbers its own, and so does each function whose results outlive a search.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial, wraps
from hashlib import blake2b
from typing import Any, TypeVar, cast

from ...kernel.rules import Theorem
from ...kernel.sorts import Sort
from ...kernel.terms import Operand, Term, abstract, number, variable
from . import budget

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class Scope:
    """Scopes whose variables may meet must have different labels, made of terms, theorems, text and numbers."""

    __slots__ = ("_label", "_numbering", "_tag", "memory")

    def __init__(self, *label: object) -> None:
        self._label, self._tag = label, ""
        self._numbering: dict[str, int] = {}
        self.memory: dict[Hashable, Any] = {}

    def run(self, work: Callable[[], T]) -> T:
        _open.append(self)
        try:
            return work()
        finally:
            _open.pop()

    def name(self, stem: str) -> str:
        self._tag = self._tag or blake2b(_spelling(self._label), digest_size=6).hexdigest()
        count = self._numbering[stem] = self._numbering.get(stem, 0) + 1
        return f"{stem}#{self._tag}.{count}"


def _spelling(value: object) -> bytes:
    match value:
        case Term():
            return value.order
        case Theorem():
            return value.conclusion.order
        case tuple():
            return b",".join(map(_spelling, value))
    return b"" if callable(value) else str(value).encode()


_open = [Scope("import")]


def current() -> Scope:
    return _open[-1]


def fresh(name: str, sort: Sort) -> Term:
    """A variable that is new to the search. Should it not be, the kernel would refuse the proof."""
    return variable(current().name(name), sort)


def function(sort: Sort, body: Callable[[Term], Operand], name: str = "t") -> Term:
    """The lambda that a Python function describes."""
    budget.charge(120)
    result = body(argument := fresh(name, sort))
    return abstract(argument, result if isinstance(result, Term) else number(result))


def memoised(size: int | None = 5_000) -> Callable[[F], F]:
    """`lru_cache`, for all of the search: no search can tell whether the result was there.

    The work is not counted, and has a scope of its own, so it goes the same way whichever search is first to need it.
    """

    def decorate(compute: F) -> F:
        @lru_cache(maxsize=size)
        @wraps(compute)
        def kept(*arguments: object) -> object:
            return Scope(compute.__qualname__, arguments).run(partial(budget.free, partial(compute, *arguments)))

        return cast(F, kept)

    return decorate
