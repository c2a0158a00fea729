"""What a claim means: if every given is defined and true, then what it shows is defined and true."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from .definitions import DEFINITIONS
from .errors import SortError
from .operations import OPERATIONS
from .sorts import BINDERS, BOOL, FOLDS, INT, MATRIX, OUTCOME, REAL, VECTOR, is_random
from .terms import (
    EVENTS,
    OMEGA,
    TRUE,
    Term,
    all_of,
    bind,
    for_all_values,
    fresh,
    function,
    implies,
    make,
    ordered,
    substitute,
)

CONDITIONALLY = "with_conditional_means"

_SCOPES = dict.fromkeys([*FOLDS, "forall_in"], "forall_in") | {"forall_from": "forall_from"}


def _domain(term: Term) -> Term:
    """Where the outermost operation is defined, given that its arguments are."""
    if domain := term.op in OPERATIONS and OPERATIONS[term.op].domain:
        return domain(*term.args)
    if term.op in DEFINITIONS:
        return substitute(
            _domain_of_meaning(term.op), dict(zip(DEFINITIONS[term.op].parameters, term.args, strict=True))
        )
    return TRUE


@cache
def _domain_of_meaning(op: str) -> Term:
    return defined(DEFINITIONS[op].body)


def _says_eventually(formula: Term, start: Term) -> bool:
    """Whether `formula` says of each index from `start` on something that does not mention `start`."""
    return formula.op == "forall_from" and formula.args[1] is start and start not in formula.args[0].free


def _wherever_evaluated(term: Term, condition: Callable[[Term], Term], *, stop_at_witness: bool = False) -> Term:
    """That `condition` holds of each subterm that evaluating `term` reaches, from left to right."""
    done: dict[Term, Term] = {}

    def inside(binder: Term, body: Term) -> Term:
        name = fresh(*body.value)
        needed = visit(body(name))
        if needed is TRUE:
            return TRUE
        if binder.op in _SCOPES:
            return bind(_SCOPES[binder.op], name, needed, *binder.args[1:])
        if reach := binder.op != "lambda" and OPERATIONS[binder.op].reach:
            return bind("forall", name, implies(reach(name, *binder.args[1:]), needed))
        if binder.op == "exists" and stop_at_witness:
            if _says_eventually(body(name), name):  # true or false, whatever happens at the early indices
                return bind("exists", name, needed)
            return bind("exists", name, needed & body(name)) | bind("forall", name, needed)
        random = name.sort == OUTCOME and binder.op not in ("lambda", "forall", "exists")
        return bind("almost_surely" if random else "forall", name, needed)

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = all_of(*dict.fromkeys(arguments(part)), condition(part))
        return done[part]

    def arguments(part: Term) -> list[Term]:
        match part.op, part.args:
            case "and" | "implies", args:
                return [implies(all_of(*args[:i]), visit(arg)) for i, arg in enumerate(args)]
            case "or", args:
                return [implies(all_of(*(~left for left in args[:i])), visit(arg)) for i, arg in enumerate(args)]
            case "if", (test, yes, no):
                return [visit(test), implies(test, visit(yes)), implies(~test, visit(no))]
            case "iterate", (start, step, count):
                k, state = fresh("k", INT), fresh("state", part.sort)
                each = substitute(visit(step(k, state)), {state: make("iterate", start, step, k)})
                return [visit(start), visit(count), TRUE if each is TRUE else bind("forall_in", k, each, 0, count - 1)]
            case "lambda", _:
                return [inside(part, part)]
            case op, (body, *rest) if op in BINDERS:
                others = [inside(part, x) if x.op == "lambda" and is_random(x.sort) else visit(x) for x in rest]
                return [*others, inside(part, body)]
        return [visit(arg) for arg in part.args]

    return visit(term)


def defined(term: Term) -> Term:
    """That no operation in `term` is used outside its domain, and that its expectations are finite."""
    return _wherever_evaluated(term, _domain, stop_at_witness=True)


def surely(formula: Term) -> Term:
    """The formula, almost surely if it is random."""
    return bind("almost_surely", OMEGA, formula) if OMEGA in formula.free else formula


def _defined_and_true(formula: Term) -> Term:
    """Goes inside connectives and quantifiers, so that an `exists` need only be defined at its witness."""
    match formula.op, formula.args:
        case "and", parts:
            return all_of(*map(_defined_and_true, parts))
        case "implies", (premise, conclusion):
            return all_of(defined(premise), implies(premise, _defined_and_true(conclusion)))
        case "forall" | "forall_in" | "forall_from" | "exists" | "almost_surely", (body, *ends):
            name = fresh(*body.value)
            return all_of(*map(defined, ends), bind(formula.op, name, _defined_and_true(body(name)), *ends))
    return all_of(defined(formula), formula)


@lru_cache(maxsize=10_000)  # claims share their givens, and steps the steps before them
def holds(formula: Term) -> Term:
    """That a given, a step or a conclusion is defined and true."""
    return surely(_defined_and_true(formula))


@lru_cache(maxsize=10_000)
def finiteness(formula: Term) -> Term:
    """That each expectation in `formula` is finite, if its integrand is defined.

    Not one of a quantified random variable: that all random variables have a mean is false. In a formula that is
    marked `CONDITIONALLY`, it is said of the conditional expectations, and of those alone.
    """
    op = "conditional" if formula.op == CONDITIONALLY else "expectation"

    def condition(part: Term) -> Term:
        if part.op != op or any(is_random(name.sort) for name in part.free - formula.free):
            return TRUE
        return implies(surely(defined(part.args[0](OMEGA))), _domain(part))

    return surely(_wherever_evaluated(formula, condition))


@lru_cache(maxsize=10_000)
def is_random_variable(term: Term) -> Term:
    """Declaring a name random says that it is measurable, at every index."""
    match term.sort:
        case ("outcome", image) if image in (BOOL, INT, REAL, VECTOR, MATRIX):
            return make("measurable", function(OUTCOME, term), EVENTS)
        case ("int", _):
            index = fresh("t", INT)
            each = is_random_variable(term(index))
            return TRUE if each is TRUE else bind("forall", index, each)
    return TRUE


@dataclass(frozen=True)
class Statement:
    """A claim as the user wrote it. Random quantities are applied to `OMEGA`."""

    given: tuple[Term, ...]
    show: Term
    finite: tuple[Term, ...] = ()  # formulas whose expectations are assumed to be finite

    def __post_init__(self) -> None:
        if any(formula.sort != BOOL or formula.loose for formula in self.formulas):
            raise SortError("a given or a conclusion must be a statement")

    @property
    def formulas(self) -> tuple[Term, ...]:
        return (*self.given, *self.finite, self.show)

    @cached_property
    def variables(self) -> list[Term]:
        return ordered(frozenset().union(*(formula.free for formula in self.formulas)) - {OMEGA})

    @cached_property
    def hypotheses(self) -> tuple[Term, ...]:
        """All that a proof may assume."""
        found = [*map(is_random_variable, self.variables), *map(holds, self.given), *map(finiteness, self.finite)]
        return tuple(formula for formula in found if formula is not TRUE)

    @cached_property
    def goal(self) -> Term:
        return holds(self.show)

    @cached_property
    def closure(self) -> Term:
        """The whole claim as one formula without free variables: what citing it gives."""
        return for_all_values(self.variables, implies(all_of(*self.hypotheses), self.goal))
