"""What a fact says beyond its formula, such as what a conditional mean takes as known."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..language.syntax import Syntax, form
from .argument import Fact
from .forms import is_mean
from .kinds import occurrences, symbols


def _known(fact: Fact) -> Iterator[Fact]:
    """If the mean of g given the past is the gradient at x, then x is known."""
    mean, value = fact.syntax.args
    is_stated = fact.standing in ("assumption", "hypothesis", "definition") and is_mean(mean) and len(mean.args) > 1
    for known in occurrences(value) if is_stated and not any(map(is_mean, value.walk())) else ():
        if known.op == "name" and known.args:
            yield replace(fact, syntax=form("function", known, mean.args[1], text="measurable"), defines=None)


def _gradient(value: Syntax, point: Syntax) -> Syntax | None:
    """Of a linear combination of functions at the point."""
    varying = [part for part in value.args if point in part.walk()]
    if value.op == "call":
        return form("gradient", *value.args) if value.args[1:] == (point,) and value.args[0].op == "name" else None
    is_linear = value.op in ("product", "div", "neg", "range") and len(varying) == 1 and value.text in ("", "sum")
    if not (value.op == "add" and len(varying) == len(value.args)) and not is_linear:
        return None
    if value.op == "div" and varying[0] is not value.args[0]:
        return None
    parts = [_gradient(part, point) if part in varying else part for part in value.args]
    return replace(value, args=tuple(filter(None, parts))) if all(parts) else None


def _smoothness(fact: Fact) -> Iterator[Fact]:
    """A Lipschitz gradient, written out for all points."""
    match fact.syntax:
        case Syntax(
            "<=",
            [
                Syntax(
                    "norm", [Syntax("add", [Syntax("gradient", [f, x]), Syntax("neg", [Syntax("gradient", [g, y])])])]
                ),
                Syntax(
                    "product", [Syntax("name") as constant, Syntax("norm", [Syntax("add", [u, Syntax("neg", [v])])])]
                ),
            ],
        ):
            is_general = all(point.op == "name" and not point.args and point.text in fact.general for point in (x, y))
            norms = {node.text for node in fact.syntax.walk() if node.op == "norm"}
            if f == g and x != y and {x, y} == {u, v} and is_general and norms <= {"", "2"}:
                yield replace(fact, syntax=form("class", form("call", f), constant, text="smooth"))


def _lower_bound(fact: Fact) -> Iterator[Fact]:
    """The infimum over the whole space bounds every value."""
    least, value = fact.syntax.args
    is_infimum = value.op == "unknown" and re.fullmatch(r"(?:inf|min)_⟦□(?: \S+ R\S*)?⟧ □ \(□\)", value.text)
    if is_infimum and value.args[0] == value.args[-1] and not value.args[0].args:
        bound = form(">=", form("call", *value.args[-2:]), least)
        yield replace(fact, syntax=bound, defines=None, general=fact.general | {value.args[0].text})


def _optimality(fact: Fact) -> Iterator[Fact]:
    """An argmin is in its set, and no point of the set does better."""
    point, optimum = fact.syntax.args[0], fact.syntax.args[1].meaning
    if optimum is not None and optimum.op == "argmin" and point.op == "name":
        letter, _, condition = optimum.args
        yield replace(fact, syntax=form("least", point, optimum), defines=None, general=fact.general | {letter.text})
        if condition.op == "in_set" and condition.args[0] == letter:
            yield replace(fact, syntax=form("in_set", point, condition.args[1]), defines=None)


def consequences(fact: Fact) -> Iterator[Fact]:
    yield from _smoothness(fact)
    if (fact.syntax.op, fact.syntax.text, len(fact.syntax.args)) == ("class", "minimizer", 3):
        yield replace(fact, syntax=form("in_set", *fact.syntax.args[1:]))
    if fact.syntax.op != "==":
        return
    yield from (*_known(fact), *_lower_bound(fact), *_optimality(fact))
    left, right = fact.syntax.args
    is_function = fact.defines and left.op == "call" and len(left.args) == 2 and left.args[1].text in fact.general
    if is_function and (gradient := _gradient(right, left.args[1])) and symbols(gradient):
        yield replace(fact, syntax=form("==", form("gradient", *left.args), gradient))
