"""Independent uniform variables on [0, 1], one for each integer. Only this theory asks that the space be rich."""

from collections.abc import Callable

from ..axioms import given, history, measurable, subfield, sure
from ..printing import ATOM, Printer, Text
from ..sorts import FIELD, INT, OUTCOME, REAL, takes
from ..terms import Term, equal, implies, make
from ..theory import Theory

theory = Theory("sampling")


def _draw(show: Printer, term: Term) -> Text | None:
    index, outcome = term.args
    return (f"uniform({show(index)})", ATOM) if show.is_unnamed(outcome) else None


theory.operation("uniform", takes(INT, OUTCOME, gives=REAL), written=_draw)
# The sigma-algebra that the uniform variables generate, up to and including this index.
theory.operation("history", takes(INT, gives=FIELD))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "history": lambda m, n: (
        implies(m <= n, subfield(history(m), history(n))) & measurable(lambda w: make("uniform", n, w), history(n))
    ),
    "uniform": lambda n, R: implies(
        measurable(R, history(n - 1)) & sure(lambda w: (R(w) >= 0) & (R(w) <= 1)),
        sure(lambda w: equal(given(lambda o: make("if", make("uniform", n, o) < R(o), 1, 0), history(n - 1), w), R(w))),
    ),
}
theory.axioms(_AXIOMS)
