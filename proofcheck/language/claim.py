"""Claims written in Python, alone or within a shared setting."""

from __future__ import annotations

from dataclasses import replace
from types import ModuleType
from typing import Any

import sympy

from ..kernel.printing import text
from ..kernel.sorts import INT
from ..kernel.statement import Statement
from ..kernel.terms import FALSE, Term, variable
from .errors import InputError, caller, located, suggestion, users_frames
from .example import Example, exhibit, share
from .finiteness import assumed_finite
from .nodes import Expression, expression
from .problem import CLAIMS_OF_MODULE, VERDICTS, Problem, Step, Use, declaring, existentials, lines_by_name
from .steps import By, Instance, Line, Link, chain, listed, step
from .translate import Translator

ORIGINS = ("stated", "reconstructed")


class Claim:
    """For all values of its variables: if every `given` is defined and true, then so is `show`.

    `steps` are proved on the way. `using` cites claims for all of them, and `by` says how the conclusion follows.
    `source` says where in a paper it belongs, and `origin` whether it is "stated" there or "reconstructed".
    Expectations in `show` are assumed to be finite, unless `show` claims that or `assume_finite` is false.
    `example` shows that the givens can be met.
    """

    def __init__(
        self,
        name: str,
        *,
        given: Any = (),
        show: Expression,
        steps: Any = (),
        using: Any = (),
        by: By = (),
        expect: str = "proved",
        witness: dict[str, Any] | None = None,
        example: Example | None = None,
        constant: Expression = None,
        source: str | None = None,
        origin: str | None = None,
        note: str | None = None,
        assume_finite: bool = True,
    ) -> None:
        location = caller()
        with located(location, f"in claim {name}: "):
            if not isinstance(name, str) or not name:
                raise InputError("the first argument is the claim's name")
            if expect not in VERDICTS or origin not in (None, *ORIGINS):
                raise InputError(f"`expect` is one of {', '.join(VERDICTS)}, and `origin` one of {', '.join(ORIGINS)}")
            *lines, last = (_as_line(line) for line in (*listed(steps), show))
            shared = step(last.statement, using=using, by=by)
            lines = [replace(x, using=x.using + shared.using) for x in (*lines, replace(last, by=last.by + shared.by))]
            self.name, self.source, self.note, self.origin = name, source, note, origin
            self.given = tuple(map(expression, listed(given)))
            self.steps, self.show = tuple(line.statement for line in lines[:-1]), last.statement
            statement, read, written = _translated(self.given, lines, assume_finite)
            exhibited = exhibit(example)
        self.problem = Problem(
            name,
            statement,
            read[-1],
            tuple(read[:-1]),
            location,
            expect=expect,
            witness=witness,
            constant=None if constant is None else str(constant),
            source=source,
            note=note,
            origin=origin,
            written=written,
            example=exhibited,
        )
        share(self.problem, example)
        module = next((frame for frame in users_frames() if frame.f_code.co_name == "<module>"), None)
        if module is not None:
            module.f_globals.setdefault(CLAIMS_OF_MODULE, []).append(self)

    def at(self, **values: Expression) -> Instance:
        """This claim with values for some of its variables, to cite in `using`. The search finds the others."""
        names = [name.value[0] for name in self.problem.statement.variables]
        for name in sorted(values.keys() - set(names)):
            raise InputError(f"{self.name} has no variable `{name}`{suggestion(name, names)}")
        return Instance(self.problem, values)

    @property
    def lines(self) -> tuple[str, ...]:
        """The statement as it was understood."""
        return tuple(self.problem.lines)

    def __repr__(self) -> str:
        return f"<Claim {self.name}>"

    def _repr_html_(self) -> str:
        from ..report.html import statement_fragment

        return statement_fragment(self.problem)

    def __str__(self) -> str:
        return "\n".join([self.name, *(f"    {line}" for line in self.lines)])


class Setting:
    """Givens that several claims share. Its claims prove that their expectations are finite; they do not assume it.

    `defaults` are further arguments, such as `source` or `origin`, for each of its claims.
    """

    def __init__(self, given: Any = (), **defaults: Any) -> None:
        self.given, self._defaults = listed(given), defaults
        defaults.setdefault("assume_finite", False)
        with located(caller(), "in a given: "):
            translator = Translator()
            for statement in self.given:
                translator.given(statement)

    def extend(self, given: Any = (), **defaults: Any) -> Setting:
        """This setting with further givens."""
        return Setting([*self.given, *listed(given)], **(self._defaults | defaults))

    def claim(self, name: str, *, given: Any = (), **details: Any) -> Claim:
        """A `Claim` under the setting's givens and its own."""
        return Claim(name, given=[*self.given, *listed(given)], **(self._defaults | details))

    def derive(self, name: str, start: Expression, *links: Link | Line, steps: Any = (), **details: Any) -> Claim:
        """The claim that a chain of equalities and inequalities makes from end to end, with the links as its steps."""
        *lines, conclusion = chain(start, *links)
        return self.claim(name, steps=[*listed(steps), *lines], show=conclusion, **details)


def claims_of(module: ModuleType) -> list[Claim]:
    """Every claim that the module made when it was imported, whether or not a variable names it."""
    return list(getattr(module, CLAIMS_OF_MODULE, ()))


def _as_line(item: Any) -> Line:
    if isinstance(item, Link):
        raise InputError("a link such as at_most(...) belongs in chain(...) or derive(...)")
    return item if isinstance(item, Line) else step(item)


def _translated(
    given: tuple[Expression, ...], lines: list[Line], assume_finite: bool
) -> tuple[Statement, list[Step], tuple[str, ...]]:
    translator = Translator()
    givens, shows = [translator.given(statement) for statement in given], []
    for line in lines:
        with located(line.location):
            if line.statement is sympy.true:
                raise InputError("sympy has already decided this statement, which is no proof; state it unsimplified")
            shows.append(translator.statement(line.statement))
    implied = tuple(translator.implied)  # symbols that only hints mention add no givens
    finite = assumed_finite(shows[-1]) if assume_finite or shows[-1] is FALSE else ()  # replay looks for False there
    statement = declaring(Statement((*implied, *givens), shows[-1], finite), shows)
    named = translator.has_definitions
    steps = [_with_hints(translator, line, show) for line, show in zip(lines, shows, strict=True)]
    if not named:
        return statement, steps, ()
    by_name = Translator(keep_names=True)
    shown = Statement((*implied, *map(by_name.term, given)), by_name.term(lines[-1].statement))
    steps = [replace(done, written=text(by_name.term(line.statement))) for done, line in zip(steps, lines, strict=True)]
    return statement, steps, lines_by_name(statement, shown, by_name.definitions)


def _with_hints(translator: Translator, line: Line, show: Term) -> Step:
    def arguments(method: str) -> list[Expression]:
        return [argument for by in line.by if by.name == method for argument in by.arguments]

    with located(line.location):
        indices, witnesses, sorts = arguments("induction"), arguments("choose"), list(existentials(show))
        if len(indices) > 1:
            raise InputError("a step can be by induction on one integer only")
        if len(witnesses) > len(sorts):
            raise InputError(f"{len(witnesses)} witnesses are chosen for {len(sorts)} existential quantifier(s)")
        return Step(
            show,
            line.location,
            using=tuple(_use(translator, cited) for cited in line.using),
            induction=variable(indices[0].name, INT) if indices else None,
            cases=tuple(translator.statement(case) for case in arguments("cases")),
            witnesses=tuple(map(translator.value_of_sort, sorts, witnesses)),
        )


def _use(translator: Translator, cited: object) -> Use:
    if isinstance(cited, Claim):
        return Use(cited.problem)
    if not isinstance(cited, Instance):
        raise InputError(f"`using` takes claims, not {cited}; a statement to prove on the way goes in `steps`")
    names = [name for name in cited.problem.statement.variables if name.value[0] in cited.values]
    values = [translator.value_of_sort(name.sort, cited.values[name.value[0]]) for name in names]
    return Use(cited.problem, tuple(zip(names, values, strict=True)))
