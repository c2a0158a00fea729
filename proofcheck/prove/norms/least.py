"""What a given about all vectors says at the steepest direction, which a norm's dual measures."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import inner
from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import VECTOR
from ...kernel.terms import ORIGIN, Term, substitute, total
from ..engine.context import Context
from ..engine.derive import at, conclude
from ..engine.instances import instances, resolve
from ..engine.monomials import slope
from ..engine.scope import fresh, memoised
from ..engine.shapes import atoms, constant, parts
from ..engine.spelled_out import is_about_all
from .gauges import Size, as_size


def _linear_part(gap: Term, v: Term) -> Term:
    """The vector g of the terms inner(g, v)."""
    found = []
    for monomial, coefficient in expand(gap).items():
        for atom, count in monomial:
            if atom.op == "inner" and count == 1 and atom.args.count(v) == 1:
                weight = monomial_term(tuple(x for x in monomial if x[0] is not atom), coefficient)
                found.append(weight * atom.args[atom.args[0] is v])
    return normal(total(ORIGIN, *found))


def _centred(fact: Theorem, v: Term) -> tuple[Theorem, Size] | None:
    """The fact at the vector whose distance it measures by a norm of v."""
    for atom in atoms(at(fact, v).conclusion):
        if v in atom.free and (size := as_size(atom)):
            offset = normal(substitute(size.vector, {v: ORIGIN}))
            for side in (1, -1):
                if normal(size.vector - offset - side * v) is ORIGIN:
                    return at(fact, side * (v - offset)), size._replace(vector=v)
    return None


@memoised(1_000)
def _on_a_ball(fact: Theorem) -> Theorem | None:
    """From a bound on a linear function throughout a ball."""
    v = fresh("v", VECTOR)
    if not (found := _centred(fact, v)) or found[1].gauge.name == "dual":
        return None
    body, (gauge, _) = found
    match parts("or", body.conclusion):
        case guard, claim if guard.op == "lt" and claim.op == "le" and (rate := slope(guard.args[1], gauge(v))):
            radius, g = normal(gauge(v) - guard.args[1] / rate), _linear_part(claim.args[1], v)
            floor = normal(inner(g, v) - claim.args[1])
            if (constant(rate) or 0) > 0 and v not in radius.free | g.free | floor.free:
                law = gauge.row("least_on_ball", g, radius, floor)
                return conclude((radius < 0) | (floor + radius * gauge.dual(g) <= 0), law, generalise(body, v))
    return None


def least_values(context: Context, sizes: Sequence[Size], present: Sequence[Term]) -> Iterator[Theorem]:
    if not context.facts("forall"):
        return
    stated = [*context.facts("forall"), *(fact for atom in present for fact in instances(context, atom))]
    for fact in dict.fromkeys(fact for fact in stated if is_about_all(fact.conclusion)):
        if found := _on_a_ball(fact):
            yield from filter(None, [resolve(context, found)])
