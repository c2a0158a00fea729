"""Lebesgue's integral over an oriented interval, or from a point on without end. It is 0 if it does not exist."""

from ..printing import ATOM, Printer, Text
from ..sorts import BOOL, REAL, takes
from ..terms import Term, make
from ..theory import Row, Theory

theory = Theory("integrals")


def _is_inside(s: Term, x: Term, y: Term | None = None) -> Term:
    return x < s if y is None else ((x < s) & (s < y)) | ((y < s) & (s < x))


def _over_an_interval(word: str) -> Row:
    def written(show: Printer, term: Term) -> Text:
        body, low, *high = term.args
        name, inside = show.open(body)
        return f"{word}({inside}, ({name}, {show(low)}, {show.listed(high) or 'oo'}))", ATOM

    return Row(reach=_is_inside, written=written, called=(word,), is_binder=True)


theory.operation("has_integral", takes((REAL, REAL), REAL, REAL, gives=BOOL), **_over_an_interval("has_integral"))
theory.operation("has_integral_from", takes((REAL, REAL), REAL, gives=BOOL), **_over_an_interval("has_integral"))
theory.operation(
    "integral",
    takes((REAL, REAL), REAL, REAL, gives=REAL),
    **(_over_an_interval("Integral") | Row(domain=lambda phi, x, y: make("has_integral", phi, x, y))),
)
theory.operation(
    "integral_from",
    takes((REAL, REAL), REAL, gives=REAL),
    **(_over_an_interval("Integral") | Row(domain=lambda phi, x: make("has_integral_from", phi, x))),
)
