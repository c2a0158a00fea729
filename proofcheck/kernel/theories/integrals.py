"""Derivatives of real functions, and Lebesgue's integral over an oriented interval or from a point on without end.

Each is 0 where it does not exist. The rules in `calculus` and `integration` say which terms have one.
"""

from collections.abc import Callable, Sequence

from ..axioms import Body, absolute, binder, exp
from ..calculus import near
from ..printing import ATOM, Printer, Text
from ..sorts import BOOL, REAL, Sort, takes
from ..statement import defined
from ..terms import FALSE, PI, TRUE, Operand, Term, all_of, equal, function, implies, make
from ..theory import Theory
from .series import tends_to

theory = Theory("integrals")

has_derivative, Derivative = binder("has_derivative", REAL, "s"), binder("derivative", REAL, "s")
_every, _some = binder("forall", REAL, "s"), binder("exists", REAL, "s")


def is_inside(s: Term, x: Term, y: Term | None = None) -> Term:
    return x < s if y is None else ((x < s) & (s < y)) | ((y < s) & (s < x))


def throughout(formula: Callable[[Term], Term], *ends: Term) -> Term:
    return _every(lambda s: implies(is_inside(s, *ends), formula(s)))


def has_integral(phi: Body, *ends: Operand) -> Term:
    return make("has_integral" if len(ends) == 2 else "has_integral_from", function(REAL, phi, "s"), *ends)


def integral(phi: Body, *ends: Operand) -> Term:
    return make("integral" if len(ends) == 2 else "integral_from", function(REAL, phi, "s"), *ends)


def _declare(
    op: str, word: str, ends: Sequence[str], reach: Callable[..., Term], domain: Callable[..., Term] = lambda *_: TRUE
) -> None:
    """An operation on a real function and a number for each `{}` in `ends`, and the statement that it exists."""

    def declare(own: str, called: str, sort: Sort, needs: Callable[..., Term]) -> None:
        def written(show: Printer, term: Term) -> Text:
            name, inside = show.open(term.args[0])
            return f"{called}({inside}, ({name}, {', '.join(ends).format(*map(show, term.args[1:]))}))", ATOM

        signature = takes((REAL, REAL), *[REAL] * ends.count("{}"), gives=sort)
        theory.operation(own, signature, domain=needs, reach=reach, written=written, called=(called,), is_binder=True)

    declare(f"has_{op}", f"has_{word.lower()}", BOOL, domain)
    declare(op, word, REAL, lambda *args: all_of(domain(*args), make(f"has_{op}", *args)))


def _is_defined_near(phi: Term, x: Term) -> Term:
    return all_of(defined(phi(x)), near(x, lambda s: defined(phi(s))))


_declare("integral", "Integral", ["{}", "{}"], is_inside)
_declare("integral_from", "Integral", ["{}", "oo"], is_inside)
# A derivative looks at its function on some interval around the point, which `reach` cannot name.
_declare("derivative", "derivative", ["{}"], lambda *_: FALSE, _is_defined_near)


def _has_value(phi: Body, value: Term, *ends: Term) -> Term:
    return has_integral(phi, *ends) & equal(integral(phi, *ends), value)


def _linear(phi: Term, psi: Term, c: Term, *ends: Term) -> Term:
    value = c * integral(phi, *ends) + integral(psi, *ends)
    both = has_integral(phi, *ends) & has_integral(psi, *ends)
    return implies(both, _has_value(lambda s: c * phi(s) + psi(s), value, *ends))


def _version(phi: Term, psi: Term, *ends: Term) -> Term:
    same = has_integral(phi, *ends) & throughout(lambda s: equal(phi(s), psi(s)), *ends)
    return implies(same, _has_value(psi, integral(phi, *ends), *ends))


def _sign(phi: Term, *ends: Term) -> Term:
    def keeps(op: str) -> Term:
        is_oriented = [make(op, *ends)] if len(ends) == 2 else []
        premises = all_of(*is_oriented, has_integral(phi, *ends), throughout(lambda s: make(op, 0, phi(s)), *ends))
        return implies(premises, make(op, 0, integral(phi, *ends)))

    return keeps("le") & keeps("lt")


def _size(phi: Term, *ends: Term) -> Term:
    return implies(has_integral(phi, *ends), has_integral(lambda s: absolute(phi(s)), *ends))


def _joined(phi: Term, x: Term, z: Term, *y: Term) -> Term:
    both = has_integral(phi, x, z) & has_integral(phi, z, *y)
    return implies(both, _has_value(phi, integral(phi, x, z) + integral(phi, z, *y), x, *y))


def _parts(phi: Term, x: Term, z: Term, *y: Term) -> Term:
    whole = all_of(has_integral(phi, x, *y), x <= z, *(z <= end for end in y))
    return implies(whole, has_integral(phi, x, z) & has_integral(phi, z, *y))


def _falls(phi: Term, x: Term, y: Term) -> Term:
    return _every(lambda s: _every(lambda z: implies(all_of(x <= s, s <= z, z <= y), phi(z) <= phi(s))))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "integral_linear": lambda phi, psi, c, x, y: _linear(phi, psi, c, x, y),
    "integral_from_linear": lambda phi, psi, c, x: _linear(phi, psi, c, x),
    "integral_version": lambda phi, psi, x, y: _version(phi, psi, x, y),
    "integral_from_version": lambda phi, psi, x: _version(phi, psi, x),
    "integral_sign": lambda phi, x, y: _sign(phi, x, y),
    "integral_from_sign": lambda phi, x: _sign(phi, x),
    "integral_size": lambda phi, x, y: _size(phi, x, y),
    "integral_from_size": lambda phi, x: _size(phi, x),
    "integral_joined": lambda phi, x, z, y: _joined(phi, x, z, y),
    "integral_from_joined": lambda phi, x, z: _joined(phi, x, z),
    "integral_parts": lambda phi, x, z, y: _parts(phi, x, z, y),
    "integral_from_parts": lambda phi, x, z: _parts(phi, x, z),
    "integral_reversed": lambda phi, x, y: implies(
        has_integral(phi, x, y), _has_value(phi, -integral(phi, x, y), y, x)
    ),
    "integral_tail": lambda phi, x: implies(has_integral(phi, x), tends_to(lambda t: integral(phi, t), 0)),
    "integral_monotone": lambda phi, x, y: implies((x <= y) & _falls(phi, x, y), has_integral(phi, x, y)),
    "gaussian": lambda c, x: implies(c > 0, _has_value(lambda s: exp(-c * (s - x) ** 2), make("sqrt", PI / c) / 2, x)),
    "derivative_local": lambda phi, psi, x: implies(
        has_derivative(phi, x) & near(x, lambda s: equal(phi(s), psi(s))),
        has_derivative(psi, x) & equal(Derivative(psi, x), Derivative(phi, x)),
    ),
    "mean_value": lambda phi, x, y: implies(
        (x < y) & _every(lambda s: implies((x <= s) & (s <= y), has_derivative(phi, s))),
        _some(lambda s: all_of(x < s, s < y, equal(phi(y) - phi(x), Derivative(phi, s) * (y - x)))),
    ),
    "fermat": lambda phi, x: implies(near(x, lambda s: phi(x) <= phi(s)), equal(Derivative(phi, x), 0)),
}
theory.axioms(_AXIOMS)
