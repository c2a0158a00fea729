"""`sin`, `cos` and `pi`."""

from collections.abc import Callable
from functools import partial

from flint import arb

from .. import exact
from ..axioms import cos, sin
from ..printing import spelled
from ..sorts import REAL, takes
from ..terms import PI, Term, equal, implies
from ..theory import Theory

theory = Theory("trigonometry")


theory.constant(PI, exact=exact.pi, ball=arb.pi, written=spelled("pi"))
theory.operation("sin", takes(REAL, gives=REAL), exact=partial(exact.wave, "sin"), ball=arb.sin, is_borel=True)
theory.operation("cos", takes(REAL, gives=REAL), exact=partial(exact.wave, "cos"), ball=arb.cos, is_borel=True)


_AXIOMS: dict[str, Callable[..., Term]] = {
    "sin_sum": lambda x, y: equal(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y)),
    "cos_difference": lambda x, y: equal(cos(x - y), cos(x) * cos(y) + sin(x) * sin(y)),
    "sin_sign": lambda x: implies((x > 0) & (x < PI), sin(x) > 0) & equal(sin(PI / 2), 1),
}
theory.axioms(_AXIOMS)
