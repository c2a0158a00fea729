"""What a claim file says about how a step follows: the claims that it cites, induction, cases and witnesses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from ..kernel.printing import kind
from ..kernel.sorts import INT, OUTCOME, Sort, fits
from ..kernel.terms import OMEGA, ZERO, Term, abstract, subterms, variable
from .definitions import Head, read_head
from .entries import Entry, Paper
from .errors import Errors, InputError, Location, located, suggestion
from .notation import Reader
from .operations import is_sequence, quoted, zero_of
from .problem import Problem, Step, Use, existentials
from .tables import Table
from .tokens import spelled

_CITATION = 'cite a claim by its name, or as in { claim = "library.young", at = { c = "2" } }'


@dataclass(frozen=True)
class Hints:
    """Reads the hints of one claim."""

    reader: Reader
    paper: Paper
    earlier: Mapping[str, Problem | InputError]
    errors: Errors

    def citations(self, table: Table) -> tuple[Use, ...]:
        uses = []
        for item, location in table.items("using"):
            with self.errors.noting():
                uses.append(self._use(item, location))
        return tuple(uses)

    def with_methods(self, step: Step, table: Table) -> Step:
        """The step with the table's `induction`, `cases` and `choose`."""
        if "induction" in table.keys:
            with self.errors.noting(table.section.find("induction"), "in `induction`: "):
                step = replace(step, induction=_index(step.show, spelled(table.keys["induction"].strip())))
        for entry in table.entries("cases"):
            with self.errors.noting(entry.location, entry.context):
                step = replace(step, cases=(*step.cases, self.reader.statement(self.paper.expression(entry).text)))
        sorts = existentials(step.show)
        for entry in table.entries("choose"):
            with self.errors.noting(entry.location, entry.context):
                step = replace(step, witnesses=(*step.witnesses, self._witness(next(sorts, None), entry)))
        return step

    def _witness(self, sort: Sort | None, entry: Entry) -> Term:
        if sort is None:
            raise InputError("the statement has no `exists` left for this witness")
        left, sign, right = entry.text.partition(":=")
        return self._value(sort, read_head(left) if sign else Head("a"), right if sign else left, entry.location)

    def _use(self, entry: str | dict[str, Any], location: Location) -> Use:
        with located(location):
            table: dict[str, Any] = {"claim": entry} if isinstance(entry, str) else entry
            name, values = table.get("claim"), table.get("at", {})
            if table.keys() - {"claim", "at"} or not isinstance(name, str) or not isinstance(values, dict):
                raise InputError(_CITATION)
            problem = self._cited(name)
        variables = {found.value[0]: found for found in problem.statement.variables}
        pairs: dict[Term, Term] = {}
        for left, text in values.items():
            with located(location, f"in the value of {left}: "):
                if (head := read_head(left)).name not in variables:
                    raise InputError(f"{name} has no variable `{head.name}`{suggestion(head.name, variables)}")
                if not isinstance(text, str) or variables[head.name] in pairs:
                    raise InputError("give one value, in quotes")
                pairs[variables[head.name]] = self._value(variables[head.name].sort, head, text, location)
        return Use(problem, tuple(pairs.items()))

    def _cited(self, name: str) -> Problem:
        if name in self.earlier:
            if isinstance(cited := self.earlier[name], InputError):
                raise cited.with_traceback(None)  # the mistake is there, not here
            return cited
        library = import_module("proofcheck.library")
        stock: dict[str, Problem] = {f"library.{lemma}": getattr(library, lemma).problem for lemma in library.__all__}
        if name not in stock:
            bare = suggestion(name.removeprefix("library."), library.__all__)  # the prefix alone makes names close
            close = suggestion(name, self.earlier) or bare.replace("`", "`library.", 1)
            raise InputError(f"`{name}` is neither an earlier claim of this file nor a stock lemma{close}")
        return stock[name]

    def _value(self, sort: Sort, head: Head, text: str, location: Location) -> Term:
        """A sequence is given by another's name, or by its value at the indices of the head."""
        cell, count = sort, 0
        while is_sequence(cell):
            cell, count = cell[1], count + 1
        indices = head.indices
        if count and not indices and text.strip().isidentifier():
            indices = tuple(f"{text.strip()}_{number}" for number in range(count))
            text = f"{text}[{', '.join(indices)}]"
        if len(indices) != count or head.arguments:
            example = f", as in {Head(head.name, tuple('tijk'[:count]))}"
            raise InputError(f"the left side must have as many indices as a {kind(sort)}{example}")
        text = self.paper.expression(Entry("the value", text, location)).text
        parameters, value = self.reader.scoped(text, dict.fromkeys(indices, INT))
        wanted = cell[1] if cell[0] == OUTCOME else cell
        value = zero_of(wanted) if value is ZERO else value
        if not fits(value.sort, wanted):
            raise InputError(f"{quoted(value)} ({kind(value.sort)}) cannot stand for a variable of kind {kind(sort)}")
        for parameter in reversed([*parameters, *[OMEGA] * (cell[0] == OUTCOME)]):
            value = abstract(parameter, value)
        return value


def _index(show: Term, name: str) -> Term:
    index = variable(name, INT)
    bound = {part.value[0] for part in subterms(show) if part.op == "lambda" and part.value[1] == INT}
    if index not in show.free and name not in bound:
        raise InputError(f"the statement has no integer `{name}`")
    return index
