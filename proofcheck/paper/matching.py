"""Instances of a paper's general facts at the terms of a step, also under its sums."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from ..kernel.normal import normal
from ..kernel.sorts import INT, fits
from ..kernel.terms import OMEGA, ONE, ZERO, Term, all_of, bind, implies, rebuild, substitute, subterms
from .parts import Parts, Ranges, application, cells, closed, has_mean, head, name_in, offset
from .questions import Premise

MAX_CHOICES = 100  # of values for one premise

_COUNTING = ("add", "neg", "number", "variable")

Values = dict[Term, Term]


@dataclass(frozen=True)
class Instance:
    formula: Term
    source: int  # the position of its premise; -1 for a law
    body: Term  # the formula without its conditions, at the variables that stand for bound ones
    usual: tuple[Term, ...] = ()  # that a free index is in the range that the paper gives it
    subject: Term | None = None
    is_unrolled: bool = False  # a recurrence at every index up to the step's horizon

    @cached_property
    def cells(self) -> frozenset[Term]:
        return cells(self.body)

    @property
    def is_argmin(self) -> bool:
        return self.subject is not None and self.body.op == "forall"


def _unify(pattern: Term, term: Term, general: tuple[Term, ...], found: Values) -> bool:
    """Whether the two have one form. An index is solved for."""
    names = [name for name in general if name in pattern.free]
    if pattern in general:
        return fits(term.sort, pattern.sort) and found.setdefault(pattern, term) is term
    if len(names) == 1 and pattern.sort == term.sort == INT and names[0] not in normal(pattern - names[0]).free:
        return _unify(names[0], normal(term - (pattern - names[0])), general, found)
    if not names or pattern.op == "lambda":
        return pattern.sort == INT or normal(pattern) is normal(term)
    pairs = zip(pattern.args, term.args, strict=False)
    return (pattern.op, len(pattern.args)) == (term.op, len(term.args)) and all(
        _unify(*x, general, found) for x in pairs
    )


def _at_arguments(pattern: Term, cell: Term, general: tuple[Term, ...]) -> Values:
    """What two applications of one name tell, even if some of their arguments differ."""
    left, right, found = application(pattern), application(cell), Values()
    for wanted, value in zip(left[1], right[1], strict=False) if left and right and left[0] is right[0] else ():
        if _unify(wanted, value, general, attempt := dict(found)):
            found = attempt
    return found


def _suggestions(premise: Premise, step: Parts) -> list[Values]:
    own, general = Parts().add(premise.formula), premise.general
    found = [_at_arguments(pattern, cell, general) for pattern in own.cells for cell in step.cells]
    for pattern in (part for part in own.written if part.op in ("norm", "inner") or head(part).startswith("norm_")):
        for term in (term for term in step.written if term.op == pattern.op):
            found += [values] if _unify(pattern, term, general, values := Values()) else []
    return sorted(filter(None, found), key=len, reverse=True)


def _choices(suggested: list[Values], general: tuple[Term, ...], chosen: Values) -> Iterator[Values]:
    name = next((name for name in general if name not in chosen), None)
    if name is None:
        yield chosen
        return
    for value in dict.fromkeys(found[name] for found in suggested if name in found) or [name]:
        yield from _choices(suggested, general, chosen | {name: value})


def _is_usual(guard: Term) -> bool:
    """Whether it is like t >= 0, t >= 1, t <= T or t < T."""
    if guard.op not in ("le", "lt"):
        return False
    low, high = guard.args
    if high.op == "variable" and low.op == "number":
        return low is ZERO or (low is ONE and guard.op == "le")
    ends = [end.value[0] for end in map(normal, (high, high + 1)) if end.op == "variable" and low.op == "variable"]
    return any(end[0].isupper() or end in ("n", "m", "d") for end in ends)


def _is_allowed(premise: Premise, values: Mapping[Term, Term]) -> bool:
    for name, value in values.items():
        if value.op == "number" and value.sort == name.sort == INT and value.value < 0:
            return False
        if OMEGA in value.free and has_mean(premise.formula):  # the mean was taken with this held fixed
            return False
        # Of a set we know only that it holds the paper's own points of that kind, and no combination of them.
        is_named = name.sort != INT and application(value) is not None and value.op != "grad"
        if name in premise.confined and value is not name and not (is_named and _is_point(head(value), head(name))):
            return False
    return len({*values.values()}) == len(values) or any(name.sort == INT for name in values)


def _is_point(name: str, like: str) -> bool:
    return name[0] in "uvwxyz" or name[:3] == like[:3]


def _up_to_horizon(premise: Premise, source: int, suggested: list[Values]) -> Iterator[Instance]:
    """A recurrence at every index from a number on, where the step compares its first term with a late one."""
    if len(premise.general) != 1 or (index := premise.general[0]).sort != INT or premise.is_definition:
        return
    values = [*dict.fromkeys(found[index] for found in suggested)]
    starts = [value for value in values if value.op == "number" and value.value >= 0]
    ends = [value for value in values if value.free and not any("#" in name.value[0] for name in value.free)]
    heads = [name_in(cell) for cell in cells(premise.formula) if index in cell.free]
    if starts and ends and len({*heads}) < len(heads):
        first, last = max(starts, key=lambda x: x.value), min(ends, key=lambda x: normal(x).size == 1)
        stated = implies(all_of(*premise.guards, premise.hypothesis), premise.formula)
        body = substitute(premise.formula, {index: last})
        yield Instance(bind("forall_in", index, stated, first, last), source, body, is_unrolled=True)


def _idle_ranges(premise: Premise, values: Values, step: Parts) -> Ranges:
    """Those of the indices that the step has no value for. The fact stays one about all of these."""
    bounds = [guard.args for guard in premise.guards if guard.op == "le"]
    idle = (x for x in premise.general if x.sort == INT and values[x] is x and x not in step.written)
    return {
        name: (substitute(low, values), substitute(high, values))
        for name in idle
        for low, above in bounds
        for below, high in bounds
        if above is below is name and low.sort == high.sort == INT
    }


@lru_cache(maxsize=20_000)
def _tidied(term: Term) -> Term:
    """With x[t] for x[(t - 1) + 1]."""
    if term.op == "add" and term.sort == INT and not term.loose and all(x.op in _COUNTING for x in subterms(term)):
        shift = offset(term)
        rest = normal(term - shift)
        return normal(term) if rest is ZERO or not shift else rest + shift if shift > 0 else rest - -shift
    return rebuild(term, tuple(map(_tidied, term.args)))


def instances(premise: Premise, source: int, step: Parts) -> Iterator[Instance]:
    suggested = _suggestions(premise, step) if premise.general else []
    yield from _up_to_horizon(premise, source, suggested)
    for values in islice(_choices(suggested, premise.general, {}), MAX_CHOICES):
        if not _is_allowed(premise, values):
            continue
        body, ranges = substitute(premise.formula, values), step.ranges | _idle_ranges(premise, values, step)
        guards = [substitute(guard, values) for guard in (*premise.guards, premise.hypothesis)]
        usual = [
            substitute(guard, {name: letter})
            for name, value in values.items()
            for letter in value.free - ranges.keys()
            for guard in (x for each in premise.guards for x in (each.args if each.op == "and" else [each]))
            if name.sort == letter.sort == INT and name in guard.free and _is_usual(guard) and letter.value[0].islower()
        ]
        subject = None if premise.subject is None else substitute(premise.subject, values)
        yield Instance(_tidied(closed(implies(all_of(*guards), body), ranges)), source, body, tuple(usual), subject)
