"""Which expectations a claim may take to be finite: those in `show`, unless finiteness is part of what it claims."""

from functools import cache

from ..kernel.statement import CONDITIONALLY
from ..kernel.terms import Term, make, subterms

_KEEP_POLARITY = ("and", "or", "lambda", "forall", "forall_in", "forall_from", "exists", "almost_surely")
_CHOOSE = ("exists", "summable", "has_integral", "has_integral_from")  # the last three say that there is a bound


def assumed_finite(show: Term) -> tuple[Term, ...]:
    """The `finite` of a statement with this conclusion.

    It is all or nothing, since one finite mean makes others finite: E(X**2) >= 0 beside a bound on E(X**2 + 1).
    """
    ops = {part.op for part in subterms(show)}
    if "expectation" in ops and ("integrable" in ops or _chooses_a_bound(show, "expectation")):
        return ()
    if "conditional" in ops and not ("integrable" in ops or _chooses_a_bound(show, "conditional")):
        return show, make(CONDITIONALLY, show)
    return (show,)


def _chooses_a_bound(show: Term, mean: str) -> bool:
    """Whether a mean stands under an asserted "there is" with infinitely many candidates, as limits and rates do."""

    @cache
    def search(part: Term, asserted: bool) -> bool:
        if part.op in (_CHOOSE if asserted else ("forall", "forall_from")):
            return any(inner.op == mean for inner in subterms(part))
        if part.op in ("not", "implies"):
            return search(part.args[0], not asserted) or any(search(arg, asserted) for arg in part.args[1:])
        polarities = (asserted,) if part.op in _KEEP_POLARITY else (True, False)
        return any(search(arg, polarity) for arg in part.args for polarity in polarities)

    return search(show, True)
