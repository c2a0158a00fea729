"""An event as some conditions that hold at once, perhaps at some time in a range; and events that cover it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import EXTREMA, INT
from ...kernel.terms import ZERO, Term, all_of, any_of, bind, equal, substitute
from ..engine.context import Context
from ..engine.derive import conclude, replace, under, with_witness, without_witness
from ..engine.instances import range_ends
from ..engine.monomials import slope
from ..engine.shapes import atoms, is_existential, parts
from ..logic.outcomes import almost_surely, is_random, pointwise
from ..logic.ranges import series, within
from ..sums.extrema import direction, from_each_term
from .means import PLAIN
from .reading import indicator


def chance(event: Term) -> Term:
    return PLAIN.of(indicator(event))


def is_random_inequality(formula: Term) -> bool:
    return formula.op in ("le", "lt") and is_random(formula)


class Event(NamedTuple):
    """That the conditions hold, or with a `time`, that they do at some value of it from `low` to `high` or onward."""

    conditions: tuple[Term, ...]
    time: Term | None = None
    low: Term = ZERO
    high: Term | None = None

    @property
    def guards(self) -> list[Term]:
        if self.time is None:
            return []
        return [self.time >= self.low, *([] if self.high is None else [self.time <= self.high])]

    @property
    def formula(self) -> Term:
        body = all_of(*self.guards, *self.conditions)
        return normal(body if self.time is None else bind("exists", self.time, body))

    def changed(self, old: Term, new: Term) -> "Event":
        return self._replace(conditions=tuple(normal(new) if each is old else each for each in self.conditions))


def read(context: Context, formula: Term) -> Event:
    if is_existential(formula, INT):
        lows, highs = range_ends(negate(formula))
        if len(lows) == 1 and len(highs) <= 1 and not any(map(is_random, (*lows, *highs))):
            t = context.root.variable(("time", formula), INT)
            event = Event((), t, lows[0], next(iter(highs), None))
            guards = set(map(normal, event.guards))
            conditions = (part for part in parts("and", normal(formula.args[0](t))) if part not in guards)
            return event._replace(conditions=tuple(conditions))
    return Event(parts("and", formula))


def implication(context: Context, formula: Term, then: Callable[[Context], Theorem | None]) -> Theorem | None:
    """That the event almost surely implies what `then` proves at an outcome, and a time, at which it happens."""
    inner, time = pointwise(context).assume(formula), read(context, formula).time
    if time is None:
        proof = then(inner)
    elif proof := then(inner.naming(formula, time)):
        proof = without_witness(assume(formula), time, proof)
    return proof and almost_surely(context, under(proof, formula))


def happens(context: Context, event: Event, time: Term, proof: Theorem) -> Theorem | None:
    """That the event happens, from a proof of its conditions at this time."""
    if event.time is None:
        return proof
    inside = context.quick(substitute(all_of(*event.guards), {event.time: time}))
    return inside and with_witness(event.formula, time, conclude(event.formula.args[0](time), inside, proof))


class Cover(NamedTuple):
    """Events of which one happens whenever a given one does, and a way to prove that."""

    events: Sequence[Term]
    proof: Callable[[], Theorem | None]


def _helping(context: Context, condition: Term, *ops: str) -> Iterator[tuple[Term, int]]:
    """The random atoms in which an inequality is evidently monotone: 1 if larger is easier, else -1."""
    for atom in atoms(condition) if condition.op in ("le", "lt") else ():
        if atom.op in ops and is_random(atom) and (rate := slope(condition.args[1], atom)) is not None:
            yield from islice(((atom, side) for side in (1, -1) if context.quick(side * rate >= 0)), 1)


def _by_cases(context: Context, formula: Term, condition: Term, cases: Sequence[Term]) -> Cover:
    """Where the condition implies one of the cases."""
    event = read(context, formula)
    events = [event.changed(condition, case) for case in cases]

    def then(inner: Context) -> Theorem | None:
        if not (some := inner.prove(any_of(*cases), 0)):
            return None
        time, here = event.time or ZERO, [inner.known[each] for each in event.conditions]
        each = []
        for case, other in zip(cases, events, strict=True):
            if not (proof := happens(inner, other, time, conclude(all_of(*other.conditions), assume(case), *here))):
                return None
            each.append(under(proof, case))
        return conclude(any_of(*(other.formula for other in events)), some, *each)

    return Cover([other.formula for other in events], lambda: implication(context, formula, then))


def _at_some_term(context: Context, formula: Term, condition: Term, atom: Term) -> Cover:
    """An extremum is one of its terms."""
    whole, event = series(atom), read(context, formula)
    time = context.variable(("place", formula), INT)
    other = event.changed(condition, substitute(condition, {atom: whole.body(time)}))
    other = other._replace(time=time, low=whole.low, high=whole.high)

    def then(inner: Context) -> Theorem | None:
        def there(inside: Context, _: Term) -> Theorem | None:
            t = within(inner, whole.low, whole.high)[0]
            same = inside.known[normal(equal(atom, whole.body(t)))]
            moved = replace(inside.known[condition], atom, whole.at(t), same)
            proof = inside.extend(moved).quick(substitute(all_of(*other.conditions), {time: t}))
            return proof and happens(inside, other, t, proof)

        return from_each_term(inner, whole, lambda _: other.formula, there, is_known_equal=True)

    return Cover([other.formula], lambda: implication(context, formula, then))


def as_existence(context: Context, formula: Term) -> Cover | None:
    """That a maximum is large, or a minimum small, as that some term is."""
    event = read(context, formula)
    for condition in event.conditions if event.time is None else ():
        for atom, side in _helping(context, condition, *EXTREMA):
            if side == direction(series(atom)) and not any(map(is_random, atom.args[1:])):
                return _at_some_term(context, formula, condition, atom)
    return None


def alternatives(context: Context, formula: Term) -> Cover | None:
    """The cases of a disjunction, or the two signs of a large absolute value."""
    for condition in read(context, formula).conditions:
        if condition.op == "or":
            return _by_cases(context, formula, condition, condition.args)
        for atom, side in _helping(context, condition, "abs", "max"):
            values = (atom.args[0], -atom.args[0]) if atom.op == "abs" else atom.args
            if side == 1:
                cases = [normal(substitute(condition, {atom: x})) for x in values]
                return _by_cases(context, formula, condition, cases)
    return None
