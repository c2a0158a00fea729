"""The move "take expectations": a step that holds at each outcome once its means are left out."""

from collections.abc import Sequence

from ..kernel.errors import KernelError
from ..kernel.terms import OMEGA, Term, bind, subterms
from .letters import as_cell, rewritten
from .parts import MEANS, has_mean, pointwise
from .proving import prove
from .testing import FINITENESS, is_false


def _at_an_outcome(term: Term) -> Term | None:
    return rewritten(term.args[0](OMEGA), _at_an_outcome) if term.op == "almost_surely" else None


def _with_a_letter(term: Term) -> Term | None:
    if term.op not in (*MEANS, *FINITENESS):
        return None
    return bind(term.op, OMEGA, as_cell(term.args[0](OMEGA)), *term.args[1:])


def _is_about_means(formula: Term) -> bool:
    return any(part.op in (*FINITENESS, "measurable") for part in subterms(formula)) or has_mean(formula)


def prove_by_taking_means(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    """As `prove`. The second half has a letter for each integrand, so it need not look inside them."""
    means = [part for part in subterms(goal) if part.op in MEANS]
    if len({mean.args[1:2] for mean in means}) != 1 or any(has_mean(mean.args[0]) for mean in means):
        return None, 0.0
    try:
        plain = {rewritten(x, _at_an_outcome): x for x in given if not _is_about_means(x)}
        lettered = {rewritten(x, _with_a_letter): x for x in given if not has_mean(x)}
        general = rewritten(goal, _with_a_letter)
    except KernelError:
        return None, 0.0
    if is_false(pointwise(goal), [*plain]):
        return None, 0.0
    first, spent = prove(pointwise(goal), [*plain], work)
    if first is None:
        return None, spent
    needed = [x for x in lettered if x.free <= general.free]
    second, more = prove(general, [*needed, pointwise(general)], work)
    if second is None:
        return None, spent + more
    used = [*(plain[x] for x in first), *(lettered[x] for x in second if x in needed)]
    return [*dict.fromkeys(used)], spent + more
