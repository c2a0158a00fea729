"""Names that a claim file gives to expressions."""

import re
from dataclasses import dataclass

from ..kernel.printing import KINDS
from ..kernel.sorts import INT, OUTCOME, fits
from ..kernel.terms import OMEGA, Term, substitute, subterms
from .errors import InputError
from .operations import quoted
from .tokens import spelled

_HEAD = re.compile(r"\s*(\w+)\s*(?:\[([\w\s,]+)\]|\(([\w\s,]+)\))?\s*")


@dataclass(frozen=True)
class Head:
    """The left side: `Gamma`, `gap[t]` with integer indices, or `huber(y)`."""

    name: str
    parameters: tuple[str, ...]
    brackets: str

    def __str__(self) -> str:
        return self.name + self.brackets[:1] + ", ".join(self.parameters) + self.brackets[1:]


def read_head(text: str) -> Head:
    if found := _HEAD.fullmatch(text):
        listed = found[2] or found[3]
        name, *parameters = (spelled(part.strip()) for part in (found[1], *(listed.split(",") if listed else ())))
        if all(map(str.isidentifier, (name, *parameters))) and len({name, *parameters}) > len(parameters):
            return Head(name, tuple(parameters), "[]" if found[2] else "()" if found[3] else "")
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
    def kind(self) -> str:
        """The declaration under which LaTeX reads the name."""
        sort = (OUTCOME, self.body.sort) if OMEGA in self.body.free else self.body.sort
        indexed = self.head.brackets == "[]"
        return {found: name for name, found in KINDS.items()}.get((INT, sort) if indexed else sort) or (
            "seq" if indexed else "real"
        )

    def at(self, brackets: str, arguments: list[Term]) -> Term:
        if (brackets, len(arguments)) != (self.head.brackets, len(self.parameters)):
            raise InputError(f"`{self.head.name}` is defined as {self.head}, and is used in that form")
        for name, parameter, argument in zip(self.head.parameters, self.parameters, arguments, strict=True):
            if not fits(argument.sort, parameter.sort):
                raise InputError(f"{quoted(argument)} is not of the kind that `{name}` has in {self.head}")
            if OMEGA in argument.free and self._averages(parameter):
                raise InputError(f"{self.head} holds `{name}` fixed in a mean, so it cannot be {quoted(argument)}")
        return substitute(self.body, dict(zip(self.parameters, arguments, strict=True)))

    def _averages(self, parameter: Term) -> bool:
        return any(part.sort[0] == OUTCOME and parameter in part.free for part in subterms(self.body))
