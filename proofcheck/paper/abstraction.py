"""A step with a letter for each of its sums and means. Many steps only rearrange those, and are then plain algebra."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from ..kernel.normal import normal
from ..kernel.sorts import FOLDS, INT, OUTCOME, REAL, VECTOR
from ..kernel.terms import OMEGA, Term, bind, equal, fresh, rebuild, subterms, variable
from .parts import MEANS, is_linear


def _is_whole(term: Term) -> bool:
    return term.op in (*FOLDS, *MEANS) and term.sort in (REAL, VECTOR)


@lru_cache(maxsize=20_000)
def _wholes(term: Term) -> tuple[Term, ...]:
    """Its outermost sums and means."""
    if _is_whole(term) or term.op == "lambda":
        return (term,) if _is_whole(term) else ()
    return tuple(dict.fromkeys(whole for part in term.args for whole in _wholes(part)))


@lru_cache(maxsize=20_000)
def _lettered(term: Term) -> Term:
    if _is_whole(term):
        name = f"whole#{term.order.hex()}"
        return variable(name, (OUTCOME, term.sort))(OMEGA) if OMEGA in term.free else variable(name, term.sort)
    return term if term.op == "lambda" or not term.args else rebuild(term, tuple(map(_lettered, term.args)))


def abstracted(formula: Term) -> Term | None:
    """A formula of which this one is an instance, if there is one without bound variables."""
    general = _lettered(normal(formula)) if _wholes(formula) else formula
    return None if any(part.op == "lambda" for part in subterms(general)) else general


def _mean_of(mean: Term, term: Term) -> Term:
    """With the mean moved inside sums and past the factors that are not random."""
    if OMEGA not in term.free:
        return term
    if not is_linear(term):
        return bind(mean.op, OMEGA, term, *mean.args[1:])
    if term.op == "sum":
        index = fresh(*term.args[0].value)
        return bind("sum", index, _mean_of(mean, term.args[0](index)), *term.args[1:])
    return rebuild(term, tuple(_mean_of(mean, part) for part in term.args))


def _spread(term: Term) -> Term:
    if term.op in MEANS:
        return _mean_of(term, term.args[0](OMEGA))
    if term.op == "sum":
        index = fresh(*term.args[0].value)
        return bind("sum", index, _spread(term.args[0](index)), *term.args[1:])
    return term if not term.args or term.args[0].op == "lambda" else rebuild(term, tuple(map(_spread, term.args)))


def may_keep_its_sign(term: Term) -> bool:
    """Whether it has no inner product or difference that could make it negative."""
    if term.op in ("sum", *MEANS):
        return may_keep_its_sign(term.args[0].args[0])
    if term.op in ("add", "mul", "div"):
        return all(map(may_keep_its_sign, term.args))
    return term.op not in ("neg", "inner", "value") or (term.op == "inner" and term.args[0] is term.args[1])


def _lemmas(whole: Term) -> Iterator[Term]:
    spread = _spread(whole)
    if normal(spread) is not normal(whole):
        yield equal(whole, spread)
    yield from (part >= 0 for part in _wholes(spread) if part.sort == REAL and may_keep_its_sign(part))


def _are_shifted(one: Term, other: Term) -> bool:
    by, index = normal(other.args[1] - one.args[1]), fresh("t", INT)
    is_as_long = normal(other.args[2] - one.args[2]) is by
    return is_as_long and normal(one.args[0](index)) is normal(other.args[0](index + by))


def lemmas(formulas: Sequence[Term]) -> list[Term]:
    """What may be worth knowing of their sums and means. A proof that uses one must prove it."""
    found = [lemma for formula in formulas for whole in _wholes(formula) for lemma in _lemmas(whole)]
    sums = dict.fromkeys(whole for formula in formulas for whole in _wholes(normal(formula)) if whole.op == "sum")
    found += [equal(*pair) for pair in combinations(sums, 2) if _are_shifted(*pair)]
    return [*{normal(lemma): lemma for lemma in found}.values()]


def has_wholes(formula: Term) -> bool:
    return bool(_wholes(formula))
