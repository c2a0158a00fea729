"""Instances of a paper's general facts at the terms of a step, also under its sums."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from ..kernel.normal import expand, normal
from ..kernel.sorts import FOLDS, FUNCTION, INT, OUTCOME, fits
from ..kernel.terms import OMEGA, ZERO, Term, all_of, bind, implies, number, rebuild, substitute, variable
from .questions import Premise
from .terms import has_mean

MAX_CHOICES = 200  # of values for one premise

Ranges = dict[Term, tuple[Term, Term]]  # of the variables that stand for bound ones, outermost first


@dataclass(frozen=True)
class Instance:
    formula: Term
    source: int  # the position of its premise
    body: Term  # the formula without its conditions, at the variables that stand for bound ones
    cells: frozenset[Term]
    usual: tuple[Term, ...] = ()  # that a free index is in the range that the paper gives it


def _parts(term: Term) -> tuple[Term, list[Term]] | None:
    """The name that is applied, and its indices and arguments."""
    args: list[Term] = []
    if term.op in ("value", "grad"):
        term, args = term.args[0], [term.args[1]]
    while term.op == "apply":
        term, args = term.args[0], [term.args[1], *args]
    return (term, [arg for arg in args if arg.sort != OUTCOME]) if term.op == "variable" else None


def cells(term: Term, ranges: Ranges) -> frozenset[Term]:
    """Its variables, cells and applications in normal form. Sums over one range have the same variable."""
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def visit(part: Term, enclosing: tuple[Term, ...]) -> None:
        if part in seen or part is OMEGA:
            return
        seen.add(part)
        if applied := _parts(part):
            found[normal(part)] = None
            for arg in applied[1]:
                visit(arg, enclosing)
        elif part.args and part.args[0].op == "lambda":
            body, *rest = part.args
            name = OMEGA
            if body.sort[0] != OUTCOME:
                ends = tuple(map(normal, rest))
                label = "".join(end.order.hex()[:6] for end in ends)
                name = variable(f"i#{label}{'+' * sum(ranges.get(x) == ends for x in enclosing)}", body.sort[0])
                if len(ends) == 2:
                    ranges.setdefault(name, (ends[0], ends[1]))
            for inner in rest:
                visit(inner, enclosing)
            visit(body(name), enclosing if name is OMEGA else (*enclosing, name))
        else:
            for arg in part.args:
                visit(arg, enclosing)

    visit(term, ())
    return frozenset(cell for cell in found if cell.sort != INT or cell.args)


@lru_cache(maxsize=20_000)
def pointwise(term: Term) -> Term:
    """With each mean replaced by what it averages. Means are linear, so this shows what cancels."""
    if not term.args:
        return term
    if term.op in ("expectation", "conditional") and not term.args[0].args[0].loose - {(0, OUTCOME)}:
        return pointwise(term.args[0](OMEGA))
    if term.op in FOLDS:
        name = variable(f"{term.args[0].value[0]}#{term.depth}", INT)
        return bind(term.op, name, pointwise(term.args[0](name)), *term.args[1:])
    return term if term.args[0].op == "lambda" else rebuild(term, tuple(map(pointwise, term.args)))


def _solutions(pattern: Term, cell: Term, general: tuple[Term, ...]) -> dict[Term, Term] | None:
    """Values of some general variables that bring the pattern towards the cell."""
    left, right = _parts(pattern), _parts(cell)
    if left is None or right is None or left[0] is not right[0]:
        return None
    found: dict[Term, Term] = {}
    for wanted, value in zip(left[1], right[1], strict=False):
        names = [name for name in general if name in wanted.free]
        if wanted in general and fits(value.sort, wanted.sort):
            name = wanted
        elif len(names) == 1 and wanted.sort == value.sort == INT and (name := names[0]) not in normal(wanted - name).free:
            value = normal(value - (wanted - name))
        else:
            continue
        if found.setdefault(name, value) is not value:
            return None
    return found


def _choices(partial: list[dict[Term, Term]], general: tuple[Term, ...], chosen: dict[Term, Term]) -> Iterator[dict[Term, Term]]:
    name = next((name for name in general if name not in chosen), None)
    if name is None:
        yield chosen
        return
    for value in dict.fromkeys(found[name] for found in partial if name in found) or [name]:
        yield from _choices(partial, general, chosen | {name: value})


def _is_usual(guard: Term) -> bool:
    """Whether it is like t >= 0, t >= 1, t <= T or t < T."""
    if guard.op not in ("le", "lt"):
        return False
    low, high = guard.args
    ends = (high, high + 1, high + 2) if low.op == "variable" else ()
    return (high.op == "variable" and low in (ZERO, number(1)) and (guard.op == "le" or low is ZERO)) or any(normal(end).op == "variable" and normal(end).value[0][0].isupper() or normal(end).op == "variable" and normal(end).value[0] in "nmd" for end in ends)


def _is_allowed(premise: Premise, values: Mapping[Term, Term]) -> bool:
    for name, value in values.items():
        if value.op == "number" and value.value < 0:
            return False
        if OMEGA in value.free and has_mean(premise.formula):  # the mean was taken with this held fixed
            return False
        # Of a set we know only that the paper's own points lie in it, and that it holds those where a function is used.
        if name in premise.confined and name.sort != INT and value is not name and _parts(value) is None:
            return False
        if name in premise.confined and name.sort == INT and value is not name:
            return False
    return len({*values.values()}) == len(values) or any(name.sort == INT for name in values)


def instances(premise: Premise, source: int, present: frozenset[Term], ranges: Ranges) -> Iterator[Instance]:
    patterns = sorted(cells(premise.formula, {}), key=lambda term: term.order)
    if premise.is_definition:  # which is unfolded, or folded where all of its right side is there
        patterns.sort(key=lambda term: term not in cells(premise.formula.args[0], {}))
    partial = [
        found
        for pattern in (patterns if premise.general else ())
        for cell in sorted(present, key=lambda term: term.order)
        if (found := _solutions(pattern, cell, premise.general))
    ]
    for values in islice(_choices(partial, premise.general, {}), MAX_CHOICES):
        if not _is_allowed(premise, values):
            continue
        body = substitute(premise.formula, values)
        guards = [substitute(guard, values) for guard in (*premise.guards, premise.hypothesis)]
        letters = {name for value in values.values() for name in value.free if name.sort == INT and name not in ranges}
        usual = [
            substitute(guard, {name: letter})
            for name in premise.general
            for letter in letters & values[name].free
            for guard in premise.guards
            if name.sort == INT and _is_usual(guard) and name in guard.free and letter.value[0][0].islower()
        ]
        formula = implies(all_of(*guards), body)
        for name, (low, high) in reversed(ranges.items()):
            formula = bind("forall_in", name, formula, low, high) if name in formula.free else formula
        yield Instance(formula, source, body, cells(body, dict(ranges)), tuple(usual))
