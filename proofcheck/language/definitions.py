"""Names that a claim file gives to expressions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..kernel.printing import KINDS
from ..kernel.sorts import INT, OUTCOME, Sort, fits
from ..kernel.terms import OMEGA, Term, substitute, subterms, variable
from .errors import InputError
from .operations import at_outcome, quoted
from .tokens import spelled

_HEAD = re.compile(r"\s*(\w+)\s*(?:\[([\w\s,]+)\])?\s*(?:\(([\w\s,]+)\))?\s*")


@dataclass(frozen=True)
class Head:
    """The left side: `Gamma`, `gap[t]` with integer indices, `huber(y)` with arguments, or `loss[t](y)`."""

    name: str
    indices: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()

    @property
    def parameters(self) -> tuple[str, ...]:
        return *self.indices, *self.arguments

    def __str__(self) -> str:
        indices, arguments = ", ".join(self.indices), ", ".join(self.arguments)
        return self.name + (indices and f"[{indices}]") + (arguments and f"({arguments})")


def read_head(text: str) -> Head:
    if found := _HEAD.fullmatch(text):
        (name,), indices, arguments = (
            tuple(spelled(part.strip()) for part in listed.split(",")) if listed else () for listed in found.groups()
        )
        names = [name, *indices, *arguments]
        if all(map(str.isidentifier, names)) and len(set(names)) == len(names):
            return Head(name, indices, arguments)
    raise InputError('the left side is a name with any parameters, as in Gamma, "gap[t]" or "huber(y)"')


@dataclass(frozen=True)
class Definition:
    head: Head
    parameters: tuple[Term, ...]
    body: Term

    @property
    def names(self) -> set[str]:
        """Of the claim's variables that it mentions."""
        return {part.value[0] for part in self.body.free - {*self.parameters, OMEGA}}

    @property
    def _value_sort(self) -> Sort:
        return (OUTCOME, self.body.sort) if OMEGA in self.body.free else self.body.sort

    @property
    def kind(self) -> str:
        """The declaration under which LaTeX reads the name."""
        sort, indexed = self._value_sort, bool(self.head.indices)
        if self.head.arguments:
            return "map_seq" if indexed else "map"
        wanted = (INT, sort) if indexed else sort
        return next((name for name, known in KINDS.items() if known == wanted), "seq" if indexed else "real")

    def unexpanded(self) -> "Definition":
        """The same name standing for nothing but itself, for printing."""
        sort = self._value_sort
        for parameter in reversed(self.parameters):
            sort = parameter.sort, sort
        return replace(self, body=at_outcome(variable(self.head.name, sort)(*self.parameters)))

    def at(self, indices: Sequence[Term], values: Sequence[Term]) -> Term:
        if (len(indices), len(values)) != (len(self.head.indices), len(self.head.arguments)):
            raise InputError(f"`{self.head.name}` is defined as {self.head}, and is used in that form")
        arguments = [*indices, *values]
        for name, parameter, argument in zip(self.head.parameters, self.parameters, arguments, strict=True):
            if not fits(argument.sort, parameter.sort):
                raise InputError(f"{quoted(argument)} is not of the kind that `{name}` has in {self.head}")
            if OMEGA in argument.free and self._averages(parameter):
                raise InputError(f"{self.head} holds `{name}` fixed in a mean, so it cannot be {quoted(argument)}")
        return substitute(self.body, dict(zip(self.parameters, arguments, strict=True)))

    def _averages(self, parameter: Term) -> bool:
        return any(part.sort[0] == OUTCOME and parameter in part.free for part in subterms(self.body))
