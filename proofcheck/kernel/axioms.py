"""The table of axioms, and the notation in which the theories state them.

A row is a function of terms, and its parameters' names give their sorts. Operations are total, as `terms` describes.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from .errors import KernelError
from .operations import theories_in
from .sorts import BOOL, CONVEX, FIELD, FUNCTION, INT, MATRIX, NORM, OUTCOME, REAL, SET, VECTOR, Sort, fits
from .terms import (
    ORIGIN,
    ZERO,
    ZERO_MATRIX,
    Operand,
    Term,
    all_of,
    bind,
    equal,
    fresh,
    function,
    implies,
    make,
    substitute,
)

AXIOMS: dict[str, Callable[..., Term]] = {}
PARAMETERS: dict[str, tuple[str, ...]] = {}
THEORY: dict[str, str] = {}  # that states each
BOREL: set[str] = set()  # operations

PARAMETER_SORTS: dict[str, tuple[Sort, ...]] = {
    **dict.fromkeys(("x", "y", "z", "c"), (REAL,)),
    **dict.fromkeys(("k", "m", "n"), (INT,)),
    **dict.fromkeys(("u", "v"), (VECTOR,)),
    **dict.fromkeys(("F", "G"), (FIELD,)),
    **dict.fromkeys(("X", "Y"), ((OUTCOME, REAL), (OUTCOME, VECTOR), (OUTCOME, MATRIX))),
    **dict.fromkeys(("A", "B"), ((OUTCOME, BOOL),)),
    **dict.fromkeys(("R", "S"), ((OUTCOME, REAL),)),
    **dict.fromkeys(("U", "V"), ((OUTCOME, VECTOR),)),
    **dict.fromkeys(("M", "M1", "M2"), (MATRIX,)),
    **dict.fromkeys(("phi", "psi"), ((REAL, REAL),)),
    "f": (FUNCTION,),
    "h": (CONVEX,),
    "K": (SET,),
    "N": (NORM,),
    "p": (BOOL,),
    "a": ((INT, REAL), (INT, VECTOR), (INT, MATRIX)),
    "r": ((INT, REAL),),
    "us": ((INT, VECTOR),),
    "P": ((INT, BOOL),),
    "Q": ((INT, (INT, BOOL)),),
    "As": ((INT, (OUTCOME, BOOL)),),
    "Xs": tuple((INT, (OUTCOME, image)) for image in (REAL, VECTOR, MATRIX)),
    "Rs": ((INT, (OUTCOME, REAL)),),
}  # any other parameter may have any sort for which the formula is well sorted

exp, log, sin, cos, floor, absolute = (partial(make, op) for op in ("exp", "log", "sin", "cos", "floor", "abs"))
inner, norm, coordinate, value, grad = (partial(make, op) for op in ("inner", "norm", "coordinate", "value", "grad"))
iterate, subfield, history, convex = (partial(make, op) for op in ("iterate", "subfield", "history", "convex"))
Body = Callable[[Term], Operand]


def binder(op: str, sort: Sort, name: str = "t") -> Callable[..., Term]:
    return lambda body, *rest: make(op, function(sort, body, name), *rest)


Sum, Product, every, some = (binder(op, INT) for op in ("sum", "product", "forall", "exists"))
Min, Max = binder("minimum", INT), binder("maximum", INT)
every_in, every_from = binder("forall_in", INT), binder("forall_from", INT)
every_vector, every_outcome = binder("forall", VECTOR), binder("forall", OUTCOME)
E, sure, integrable = (binder(op, OUTCOME) for op in ("expectation", "almost_surely", "integrable"))
measurable, given, finite_given = (
    binder(op, OUTCOME) for op in ("measurable", "conditional", "conditionally_integrable")
)


def every_pair(formula: Callable[[Term, Term], Term]) -> Term:
    return binder("forall", VECTOR, "u")(lambda u: binder("forall", VECTOR, "v")(lambda v: formula(u, v)))


def zero_like(sample: Term) -> Term:
    return ORIGIN if sample.sort == VECTOR else ZERO_MATRIX if sample.sort == MATRIX else ZERO


def size(x: Term) -> Term:
    return make({VECTOR: "norm", MATRIX: "frobenius"}.get(str(x.sort), "abs"), x)


def dot(x: Term, y: Term) -> Term:
    """A bilinear product whose size is at most that of x times that of y. A matrix is applied to a vector."""
    if {x.sort, y.sort} == {VECTOR, MATRIX}:
        return make("matrix_vector", *((x, y) if x.sort == MATRIX else (y, x)))
    return make(
        {(VECTOR, VECTOR): "inner", (MATRIX, MATRIX): "matrix_inner"}.get((str(x.sort), str(y.sort)), "mul"), x, y
    )


def independent(X: Term, F: Term) -> Term:
    """That F does not change the distribution function of X, or of any linear function of a vector or matrix."""
    if X.sort[1] == MATRIX:
        return binder("forall", MATRIX)(
            lambda M: independent(function(OUTCOME, lambda w: make("trace", make("matrix_matrix", M, X(w)))), F)
        )
    if X.sort[1] == VECTOR:
        return every_vector(lambda u: independent(function(OUTCOME, lambda w: inner(u, X(w))), F))

    def below(c: Term) -> Body:
        return lambda w: make("if", X(w) <= c, 1, 0)

    return binder("forall", REAL)(lambda c: sure(lambda w: equal(given(below(c), F, w), E(below(c)))))


def borel(variable: Term, F: Term) -> Term:
    """The outermost operation of a random variable is Borel, so the variable is measurable if the arguments are."""
    outcome = fresh("w", OUTCOME)
    body = variable(outcome)
    random = [arg for arg in body.args if outcome in arg.free]
    at_random_index = body.op == "apply" and random == [body.args[1]] and body.args[1].sort == INT
    if random and body.op not in BOREL and not at_random_index:
        raise KernelError(f"{body.op} is not known to be measurable")
    return implies(all_of(*(bind("measurable", outcome, arg, F) for arg in random)), measurable(variable, F))


def instance(name: str, terms: tuple[Term, ...]) -> Term:
    if name not in AXIOMS or len(terms) != len(PARAMETERS[name]):
        raise KernelError(f"there is no axiom {name} of {len(terms)} terms")
    for parameter, term in zip(PARAMETERS[name], terms, strict=True):
        if term.loose or not any(fits(term.sort, sort) for sort in PARAMETER_SORTS.get(parameter, [term.sort])):
            raise KernelError(f"axiom {name} cannot take a {term.sort} as {parameter}")
    if AXIOMS[name] is borel:  # the one row that looks inside a term
        return borel(*terms)
    names, formula = _at_variables(name, tuple([term.sort for term in terms]))
    return substitute(formula, dict(zip(names, terms, strict=True)))


@lru_cache(maxsize=1024)
def _at_variables(name: str, sorts: tuple[Sort, ...]) -> tuple[list[Term], Term]:
    """Substituting into a row is much faster than opening and closing its binders around large terms."""
    names = [fresh("v", sort) for sort in sorts]
    return names, AXIOMS[name](*names)


def theories_of_axiom(name: str, terms: Sequence[Term]) -> frozenset[str]:
    """The one that states it, and those of the operations that it brings into an instance."""
    return _theories(name, tuple([term.sort for term in terms]))


@lru_cache(maxsize=1024)
def _theories(name: str, sorts: tuple[Sort, ...]) -> frozenset[str]:
    formulas = [] if AXIOMS[name] is borel else [_at_variables(name, sorts)[1]]
    return theories_in(*formulas) | {THEORY[name]}
