"""Forms that bind a name, other than folds and quantifiers: Vector, summable, Integral, Derivative, Sup and Inf."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ..kernel.errors import SortError
from ..kernel.sorts import INT, SET, VECTOR
from ..kernel.terms import ONE, Term, abstract, all_of, bind, make
from .errors import InputError
from .operations import quoted, statement

Limits = Sequence[Term | None]  # None is oo


@dataclass(frozen=True)
class Binding:
    usage: str
    kind: str  # of the bound name
    build: Callable[[Term, Sequence[Term], Limits], Term | None]  # None if it cannot take these
    takes_kind: bool = False  # another kind may stand in place of the limits

    def __call__(self, name: Term, inside: Sequence[Term], limits: Limits) -> Term:
        """`inside` is the body, and whatever else is in the scope of the name."""
        try:
            if (term := self.build(name, inside, limits)) is not None:
                return term
        except SortError:
            raise InputError(f"write {self.usage}, where e is a number") from None
        raise InputError(f"write {self.usage}")


def _vector(name: Term, inside: Sequence[Term], limits: Limits) -> Term | None:
    return bind("vector", name, inside[0]) if len(inside) == 1 and not limits else None


def _summable(name: Term, inside: Sequence[Term], limits: Limits) -> Term | None:
    match inside, limits or [ONE, None]:
        case [body], [Term() as low, None] if low.sort == INT:
            return bind("summable", name, body, low)
    return None


def _integral(op: str, name: Term, inside: Sequence[Term], limits: Limits) -> Term | None:
    match inside, limits:
        case [body], [Term() as low, high]:
            return bind(f"{op}_from", name, body, low) if high is None else bind(op, name, body, low, high)
    return None


def _derivative(op: str, name: Term, inside: Sequence[Term], limits: Limits) -> Term | None:
    match inside, limits:
        case [body], [Term() as point]:
            return bind(op, name, body, point)
    return None


def _sympys_derivative(name: Term, inside: Sequence[Term], limits: Limits) -> Term | None:
    if any(limit is not None and limit.sort == INT for limit in limits):
        fix = "nest Derivative(e, s) for the first, or write derivative(e, (s, a)) for the second"
        raise InputError(f"an integer could be the order of this derivative, or the point where it is taken; {fix}")
    if name not in inside[0].free:
        fix = "make the dependence explicit, with `define` or a `real_function`"
        raise InputError(f"{quoted(inside[0])} does not mention {quoted(name)}, so its derivative would be 0; {fix}")
    return _derivative("derivative", name, inside, limits)


def _supremum(name: Term, inside: Sequence[Term], limits: Limits) -> Term | None:
    sets = [limit for limit in limits if limit is not None and (name.sort, limit.sort) == (VECTOR, SET)]
    if len(sets) < len(limits) or len(sets) > 1:
        return None
    where = all_of(*(make("member", name, K) for K in sets), *map(statement, inside[1:]))
    return bind("supremum", name, inside[0], abstract(name, where))


def _infimum(name: Term, inside: Sequence[Term], limits: Limits) -> Term | None:
    greatest = _supremum(name, [-inside[0], *inside[1:]], limits)
    return None if greatest is None else -greatest


BINDING = {
    "Vector": Binding("Vector(e, i)", "int", _vector),
    "summable": Binding("summable(e, t) or summable(e, (t, m, oo))", "int", _summable),
    "Integral": Binding("Integral(e, (s, a, b))", "real", partial(_integral, "integral")),
    "has_integral": Binding("has_integral(e, (s, a, b))", "real", partial(_integral, "has_integral")),
    "Derivative": Binding("Derivative(e, s) or derivative(e, (s, a))", "real", _sympys_derivative),
    "derivative": Binding("derivative(e, (s, a))", "real", partial(_derivative, "derivative")),
    "has_derivative": Binding(
        "has_derivative(e, s) or has_derivative(e, (s, a))", "real", partial(_derivative, "has_derivative")
    ),
    "Sup": Binding("Sup(e, (v, K)) over a set, or Sup(e, (x, real), condition)", "vector", _supremum, True),
    "Inf": Binding("Inf(e, (v, K)) over a set, or Inf(e, (x, real), condition)", "vector", _infimum, True),
}
