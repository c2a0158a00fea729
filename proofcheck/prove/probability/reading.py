"""Reading terms that are written at the outcome `W`."""

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, ZERO, Term, make
from ..engine.context import Context
from ..engine.equations import solutions
from ..engine.shapes import mentions, occurrences
from ..logic.outcomes import W, is_random, outside

MEANS = ("expectation", "conditional")


def cells(term: Term) -> list[Term]:
    """The values of random variables at the outcome."""
    return [cell for cell in occurrences(term, "apply") if cell.args[1] is W]


def random_indices(term: Term) -> list[Term]:
    """The random integers in the term."""
    return [cell for cell in cells(term) if cell.sort == INT]


def has_mean(term: Term) -> bool:
    return any(mentions(term, op) for op in MEANS)


def outer_means(*terms: Term) -> list[Term]:
    """The expectations that lie under no binder."""
    found = ([term] if term.op == "expectation" else outer_means(*term.args) for term in terms if term.op != "lambda")
    return list(dict.fromkeys(mean for means in found for mean in means))


def indicator(event: Term) -> Term:
    return normal(make("if", event, ONE, ZERO))


def is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def random_monomials(*terms: Term) -> set[Term]:
    keys = (key for term in terms for key in expand(term))
    return {monomial_term(tuple(factor for factor in key if is_random(factor[0]))) for key in keys}


def addends(term: Term) -> list[Term]:
    """Its monomials, each with its coefficient."""
    return [monomial_term(*entry) for entry in expand(term).items()]


def value_in(formula: Term, atom: Term) -> Term | None:
    """What the formula says that the atom is, if it is an equation that can be solved for it."""
    return dict(solutions(formula)).get(atom) if formula.op == "eq" else None


def values_in(choice: Term, atom: Term) -> list[Term]:
    """The atom's value in each case of a disjunction, or nothing unless every case gives one."""
    values = [value_in(case, atom) for case in choice.args]
    return [*filter(None, values)] if all(values) else []


def kind_of(term: Term) -> str:
    """As the names of rows have it."""
    return "vectors" if term.sort == VECTOR else "numbers"


def at_w(goal: Term) -> Term:
    """What an almost sure goal says at the outcome. Any other goal stays as it is."""
    return normal(goal.args[0](W)) if goal.op == "almost_surely" else goal


def is_outside(context: Context, goal: Term) -> bool:
    """Whether neither the goal nor an assumption speaks of the outcome."""
    return not is_random(goal) and context is outside(context)
