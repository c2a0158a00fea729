"""The definitions of one claim: reading them, and showing the claim with their names."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ..kernel.printing import text
from ..kernel.statement import Statement
from ..kernel.terms import Term
from .definitions import Definition
from .entries import Entry, Paper
from .errors import Errors, InputError, Location, excerpt, located
from .notation import Reader
from .problem import Problem, lines_by_name
from .tables import Table


def equations(table: Table, paper: Paper, errors: Errors) -> Iterator[tuple[str | None, Entry]]:
    """Each left side with its body. A definition in LaTeX is still whole, and has no left side."""
    if isinstance(table.keys.get("define"), dict):
        for left, body, location in table.pairs("define", errors):
            with errors.noting():
                yield left, paper.expression(Entry("define", body, location))
        return
    for item in table.entries("define"):
        with errors.noting():
            yield from (_equation(entry, paper) for entry in paper.statements(item))


def _equation(entry: Entry, paper: Paper) -> tuple[str | None, Entry]:
    left, sign, body = entry.text.partition(":=")
    if not (sign or entry.is_latex):
        raise InputError(f'{entry.context}write a definition as in "gap[t] := f(x[t]) - fs"', entry.location)
    return (None, entry) if entry.is_latex else (left, paper.expression(replace(entry, text=body)))


class Glossary:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._definitions: list[tuple[Definition, str]] = []

    def sides(self, left: str | None, entry: Entry) -> tuple[str, str]:
        with located(entry.location, entry.context):
            return self._reader.latex.definition(entry.text) if left is None else (left, entry.text)

    def define(self, left: str, body: str, location: Location) -> None:
        with located(location, f"in the definition of {excerpt(left.strip(), 40)}: "):
            self._definitions.append((self._reader.define(left, body), body))

    def by_name(self, problem: Problem, given: Sequence[Entry], lines: Sequence[Entry]) -> Problem:
        """The problem, with texts for its reports in which definitions are not written out."""
        if self._definitions:
            with suppress(InputError):  # a name is not its body everywhere: a defined 0 is no zero vector
                return self._by_name(problem, given, lines)
        return problem

    def _by_name(self, problem: Problem, given: Sequence[Entry], lines: Sequence[Entry]) -> Problem:
        reader = self._reader.by_name()
        givens, shows = ([reader.term(entry.text) for entry in entries] for entries in (given, lines))
        used = {name.value[0] for term in (*givens, *shows) for name in term.free}
        where: dict[Term, Term] = {}
        for definition, body in reversed(self._definitions):
            if (head := definition.head).name in used:
                sorts = {name: found.sort for name, found in zip(head.parameters, definition.parameters, strict=True)}
                parameters, meaning = reader.scoped(body, sorts)
                count = len(head.indices)
                where = {definition.unexpanded().at(parameters[:count], parameters[count:]): meaning} | where
                used |= {name.value[0] for name in meaning.free - set(parameters)}
        *steps, conclusion = (
            replace(step, written=text(show))
            for step, show in zip((*problem.steps, problem.conclusion), shows, strict=True)
        )
        implied = [fact for fact in reader.implied if fact in problem.statement.given]
        written = lines_by_name(problem.statement, Statement((*implied, *givens), shows[-1]), where)
        return replace(problem, steps=tuple(steps), conclusion=conclusion, written=written) if where else problem
