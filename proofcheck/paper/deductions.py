"""What several facts say together: that a draw is independent of what is known, or that all iterates are in a set."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..language.syntax import Syntax, form, function, name, number
from .argument import Fact
from .forms import counters, is_mean
from .formulas import Bound
from .kinds import key, occurrences

HINTS = ("conditions_on", "fresh", "unbiased", "renamed")  # facts that say nothing but through these
_AVERAGED = ("convex", "strongly_convex", "smooth", "lipschitz")
_MEMBERS = ("i", "j", "m")  # letters that count workers or samples, and not time


def _moments(cell: Syntax) -> list[Syntax]:
    return [index for index in cell.args if index.text not in _MEMBERS and index.op != "number"]


def _time(cell: Syntax) -> tuple[str, int] | None:
    """The letter that gives its time, and the number that is added to it."""
    match _moments(cell):
        case [Syntax("name", (), letter)]:
            return letter, 0
        case [Syntax("add", (Syntax("name", (), letter), Syntax("number", _, digits)))] if digits.isdigit():
            return letter, int(digits)
        case [Syntax("add", (Syntax("name", (), letter), Syntax("neg", (Syntax("number", _, digits),))))]:
            return (letter, -int(digits)) if digits.isdigit() else None
    return None


def _lead(rule: Syntax) -> int:
    """By how many steps what it defines is later than all that this is computed from. Negative if that is unclear."""
    left, right = rule.args
    times = [_time(cell) for cell in occurrences(right) if cell.op == "name" and _moments(cell)]
    if (own := _time(left)) is None:
        return -bool(times)
    return min((own[1] - time[1] if time and time[0] == own[0] else -1 for time in times), default=0)


def _is_before(known: Syntax, drawn: Syntax, facts: Sequence[Fact]) -> bool:
    """Whether the update rules compute it from earlier draws alone."""
    rules = [fact for fact in facts if fact.defines and fact.syntax.args[0].op == "name"]
    leads = [_lead(rule.syntax) for rule in rules if rule.defines == key(known) and rule.general]
    if key(known) == key(drawn) or any(_lead(rule.syntax) < 0 for rule in rules if rule.defines and rule.defines[1]):
        return False
    if not known.args:
        return all(_lead(rule.syntax) == 0 for rule in rules if rule.defines == key(known))
    now, then = _time(known), _time(drawn)
    return bool(leads) and now is not None and then is not None and now[0] == then[0] and now[1] - min(leads) < then[1]


def _put(node: Syntax, values: dict[Syntax, Syntax]) -> Syntax:
    return values.get(node) or replace(
        node, args=tuple(_put(part, values) for part in node.args), meaning=node.meaning and _put(node.meaning, values)
    )


def _at_draw(fact: Fact, drawn: Syntax, field: Syntax, known: Sequence[Syntax]) -> Iterator[Fact]:
    """What holds of the mean over xi at every point holds of that over a fresh copy of it, at a point that is known."""
    letter, means = name(drawn.text), [node for node in fact.syntax.walk() if is_mean(node)]
    points = [name(x) for x in fact.general if (x, 0, False) in fact.symbols and x not in (*_MEMBERS, drawn.text)]
    is_own = all(
        letter in mean.args[0].walk() and all({*x.args[0].args} >= {letter} for x in mean.args[1:]) for mean in means
    )
    is_plain = all(not x.args for x in occurrences(fact.syntax) if x.op == "name")
    inside = sum(x == letter for mean in means for x in mean.walk())
    if not (means and is_own and is_plain and len(points) == 1 and inside == [*fact.syntax.walk()].count(letter)):
        return
    for point in known:
        values = {letter: drawn, points[0]: point}
        values |= {mean: replace(mean, args=(_put(mean.args[0], values), field)) for mean in means}
        time = frozenset(x[0] for x in [_time(drawn)] if x)
        yield replace(
            fact, syntax=_put(fact.syntax, values), general=fact.general - {points[0].text} | time, defines=None
        )


def _sampling(facts: Sequence[Fact]) -> Iterator[Fact]:
    draws, estimates = ([fact for fact in facts if fact.syntax.op == op] for op in ("fresh", "unbiased"))
    for description in (fact for fact in facts if fact.syntax.op == "conditions_on"):
        field, *known = description.syntax.args
        for fact in estimates:
            estimate, target = fact.syntax.args
            cells = [x for x in occurrences(target) if x.op == "name" and x.args]
            if cells and {*cells} <= {*known} and estimate not in known:
                yield replace(fact, syntax=form("==", function("E", estimate, field), target))
        for draw in draws:
            if all(_is_before(x, draw.syntax.args[0], facts) for x in known):
                yield replace(draw, syntax=function("independent", draw.syntax.args[0], field))
                for fact in (x for x in facts if x.standing in ("assumption", "hypothesis", "definition")):
                    yield from _at_draw(fact, draw.syntax.args[0], field, known)


def _target(rule: Syntax) -> Syntax | None:
    """The set that a projection or an argmin lands in."""
    match rule.args[1].meaning:
        case Syntax("function", (among, _), "project"):
            return among
        case Syntax("argmin", (letter, _, Syntax("in_set", (member, among)))) if letter == member:
            return among
    return None


def _feasibility(facts: Sequence[Fact]) -> Iterator[Fact]:
    """A sequence that starts in a set, and whose every step lands in it, stays there."""
    for rule in (fact for fact in facts if fact.defines and fact.defines[1:] == (1, False)):
        later, among = rule.syntax.args[0], _target(rule.syntax)
        if among is None or (time := _time(later)) is None or time[1] != 1 or time[0] not in rule.general:
            continue
        for start in (number(0), number(1)) if not among.args[0].args else ():
            if any(fact.syntax == form("in_set", replace(later, args=(start,)), among) for fact in facts):
                index = name(time[0])
                bound = Bound(time[0], (form("<=", start, index),))
                yield replace(
                    rule,
                    syntax=form("in_set", replace(later, args=(index,)), among),
                    defines=None,
                    bounds=(bound, *rule.bounds),
                )


def _averages(facts: Sequence[Fact]) -> Iterator[Fact]:
    """The average of functions that are all convex, or all smooth with one constant, is so too."""
    for rule in (fact for fact in facts if fact.defines and fact.defines[2]):
        match rule.syntax.args:
            case Syntax("call", (whole, point)), Syntax(
                "product",
                (
                    Syntax("div", (Syntax("number", _, "1"), count)),
                    Syntax(
                        "range", (index, Syntax("call", (Syntax("name", (place,), part), same)), first, last), "sum"
                    ),
                ),
            ) if (index, point, first, last) == (place, same, number(1), count) and point.text in rule.general:
                for fact in (x for x in facts if x.syntax.op == "class" and x.syntax.text in _AVERAGED):
                    subject, *constants = fact.syntax.args
                    letters = {x for x in fact.general if subject == form("call", name(part, name(x)))}
                    ranges = {(x.letter, x.guards) for x in fact.bounds if x.guards}
                    is_for_all = ranges <= {
                        (x, (form("<=", first, name(x)), form("<=", name(x), last))) for x in letters
                    }
                    if letters and is_for_all and not any(counters(x) for x in constants):
                        syntax = replace(fact.syntax, args=(form("call", whole), *constants))
                        yield replace(fact, syntax=syntax, general=frozenset(), bounds=())


def deductions(facts: Sequence[Fact]) -> list[Fact]:
    """`facts` are those that are in force with no condition."""
    return [*_sampling(facts), *_feasibility(facts), *_averages(facts)]
