"""What a statement asks of a point beyond numbers, vectors and tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ..kernel.definitions import DEFINITIONS
from ..kernel.families import SORTS
from ..kernel.normal import mentions_binder
from ..kernel.point import layout
from ..kernel.sorts import FUNCTION, INT, OPERATOR, REAL, REAL_FUNCTION, VECTOR
from ..kernel.statement import Statement
from ..kernel.terms import Term, subterms
from .program import as_float

SERIES = ("series", "summable")
ENDLESS = ("integral", "integral_from", "has_integral", "has_integral_from", *SERIES)
OPERATOR_CLASSES = ("monotone", "strongly_monotone", "cocoercive", "operator_lipschitz")
_PROVED = (*OPERATOR_CLASSES, "exists", "convex_minimizer_on", "subgradient_on", "normal_cone", "derivative")
_WITH_FAMILIES = (*SORTS, OPERATOR, REAL_FUNCTION)


def is_independence(op: str) -> bool:
    return op.startswith("independent_") and op in DEFINITIONS


def _is_continuum(term: Term) -> bool:
    """Whether it binds a real or a vector."""
    return bool(term.args) and term.args[0].op == "lambda" and term.args[0].sort[0] in (REAL, VECTOR)


def varies_continuously(term: Term) -> bool:
    """Whether it mentions a real or a vector that is bound outside it."""
    return any(sort in (REAL, VECTOR) for _, sort in term.loose)


def definition_in(quantifier: Term) -> tuple[Term, Term] | None:
    """A map and its value, if that is what the quantifier states. Both are read under its binder."""
    if varies_continuously(quantifier):  # a map has one formula, and not one for each value of another variable
        return None
    body = quantifier.args[0].args[0]
    for call, value in (body.args, body.args[::-1]) if body.op == "eq" else ():
        if call.op in ("value", "convex_value", "apply") and call.args[0].sort[0] != INT:
            head, argument = call.args
            is_at_variable = argument.op == "bound" and argument.reach == 1 and not mentions_binder(head)
            if is_at_variable and head not in subterms(value):
                return head, value
    return None


def _shapes_the_point(given: Term) -> bool:
    """Whether the given says what something is, and so should be read before that is used."""
    return any(
        x.op == "uniform_on" or is_independence(x.op) or (x.op == "forall" and definition_in(x))
        for x in subterms(given)
    )


def _sequences_in(terms: Iterable[Term]) -> frozenset[Term]:
    return frozenset(name for x in terms for name in x.free if name.sort in ((INT, REAL), (INT, VECTOR)))


@dataclass(frozen=True)
class Needs:
    givens: tuple[Term, ...]  # in the order in which to read them
    functions: frozenset[Term]  # that need a formula, since a table says nothing of other vectors
    sequences: frozenset[Term]  # that need one, since their series or limits matter
    companions: frozenset[Term]  # sequences that endless givens relate to those
    shift: int  # that makes every index of those positive
    indices: frozenset[Term]  # random integers that are used as indices
    lipschitz: frozenset[Term]  # convex functions that cannot be curved
    curved: frozenset[Term]  # and those that must be
    in_class: frozenset[Term]  # operators
    scale: float  # the most that a number in it differs from 1, as a factor
    has_series: bool  # whose value matters
    has_uniform: bool
    has_product: bool  # of probability spaces
    has_families: bool  # of sets, norms or maps, from which `candidates` and `sequences` choose
    has_obligations: bool  # that the kernel may want proofs of
    is_wider: bool  # whether it takes a `WiderInstance`


@lru_cache(maxsize=256)
def needs_of(statement: Statement) -> Needs:
    parts = list(subterms(*statement.formulas))
    ops = {x.op for x in parts}

    def heads(*wanted: str) -> frozenset[Term]:
        return frozenset(name for x in parts if x.op in wanted for name in x.args[0].free)

    continua = list(filter(_is_continuum, parts))
    inside = [x for x in subterms(*(binder.args[0] for binder in continua)) if x.args and x.args[0].sort == FUNCTION]
    moving = list(filter(varies_continuously, inside))
    functions = frozenset(name for x in moving for name in x.args[0].free if layout(name)[2] == FUNCTION)
    limits = [x for x in parts if x.op in SERIES or (x.op == "exists" and x.args[0].args[0].op == "forall_from")]
    sequences = _sequences_in(limits)
    companions = _sequences_in(x for x in parts if x.op == "forall_from" and sequences)
    sizes = [abs(as_float(x.value)) for x in parts if x.op == "number" and x.value != 0]
    starts = [x.args[1] for x in parts if x.op in ("forall_from", *SERIES)]
    starts += [x.args[1] for x in parts if x.op == "apply" and x.args[0] in sequences | companions]
    first = min([1, *(int(x.value.p) for x in starts if x.op == "number")])
    used = [x.args[1] for x in parts if x.op in ("apply", "coordinate") and x.args[1].sort == INT]
    indices = frozenset(name for x in used for name in x.free if layout(name)[1:] == (True, INT))
    has_product = "uniform_on" in ops or any(map(is_independence, ops))
    has_families = bool(functions or sequences) or any(layout(x)[2] in _WITH_FAMILIES for x in statement.variables)
    is_wider = has_families or has_product or bool(continua or limits or indices) or "exists" in ops
    return Needs(
        givens=tuple(sorted(statement.given, key=lambda given: not (is_wider and _shapes_the_point(given)))),
        functions=functions,
        sequences=sequences,
        companions=companions,
        shift=1 - first,
        indices=indices,
        lipschitz=heads("convex_lipschitz"),
        curved=heads("convex_strongly"),
        in_class=heads(*OPERATOR_CLASSES),
        scale=float(max([1, *sizes, *(1 / max(size, 1e-300) for size in sizes)])),
        has_series="series" in ops,
        has_uniform="uniform_on" in ops,
        has_product=has_product,
        has_families=has_families,
        has_obligations=bool(continua or limits) or not ops.isdisjoint(_PROVED),
        is_wider=is_wider,
    )
