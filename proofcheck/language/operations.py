"""The vocabulary of claims as kernel terms. The text reader and the sympy reader both build through this table."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from ..kernel.definitions import DEFINITIONS
from ..kernel.errors import SortError
from ..kernel.printing import MAX_SIZE, kind, text
from ..kernel.sorts import BINDERS, BOOL, FIELD, INT, OUTCOME, REAL, VECTOR, Sort, is_random
from ..kernel.statement import surely
from ..kernel.terms import (
    DIMENSION,
    FALSE,
    OMEGA,
    ONE,
    ORIGIN,
    PI,
    TRUE,
    ZERO,
    Term,
    all_of,
    bind,
    fresh,
    implies,
    make,
)
from .errors import InputError, excerpt

MAX_NESTING = 100  # leaves proofs room below the kernel's own limit

_SIGNS = {"add": "+", "mul": "*", "div": "/", "pow": "**", "neg": "-", "le": "<=", "lt": "<", "eq": "=="}
_TAKE_VECTORS = frozenset({"inner", "norm", "value", "grad", "minimizer"})
_ADVICE = {
    "mul": "multiply two vectors with inner(u, v)",
    "pow": "for the square of a vector write norm(u)**2",
    "abs": "the length of a vector is norm(u)",
    **dict.fromkeys(("le", "lt"), "only numbers are ordered"),
    **dict.fromkeys(_TAKE_VECTORS, "declare each vector as `vector` and each function as `function`"),
    **dict.fromkeys(("convex", "smooth", "strongly_convex"), "declare the function as `function`"),
}


def quoted(term: Term) -> str:
    return f"`{excerpt(text(term), 50)}`"


def _described(term: Term) -> str:
    return f"{quoted(term)} ({'statement' if term.sort == BOOL else kind(term.sort)})"


def operation(op: str, *args: Term) -> Term:
    """A kernel operation, in which a literal 0 is the zero vector wherever a vector belongs."""
    if op in _TAKE_VECTORS or (op in ("add", "eq", "if") and any(arg.sort == VECTOR for arg in args)):
        args = tuple(ORIGIN if arg is ZERO else arg for arg in args)
    elif op in DEFINITIONS:
        vectors = [i for i, parameter in enumerate(DEFINITIONS[op].parameters) if parameter.sort == VECTOR]
        args = tuple(ORIGIN if arg is ZERO and i in vectors else arg for i, arg in enumerate(args))
    try:
        return make(op, *args)
    except SortError:
        culprits = {arg.sort: arg for arg in args}.values() if len(args) > 3 else args
        found = " and ".join(map(_described, culprits)) or "nothing"
        advice = f"; {_ADVICE[op]}" if op in _ADVICE else ""
        if op in DEFINED:
            advice = f"; it takes ({', '.join(kind(parameter.sort) for parameter in DEFINITIONS[op].parameters)})"
        raise InputError(f"`{_SIGNS.get(op, op)}` does not apply to {found}{advice}") from None


def _integer(term: Term, role: str) -> Term:
    if term.sort != INT:
        raise InputError(
            f"the {role} {quoted(term)} is not known to be an integer; declare its names as `int`, or use floor(...)"
        )
    return term


def statement(term: Term) -> Term:
    if term.sort != BOOL:
        raise InputError(f"{_described(term)} is not a statement; compare it with <=, <, == or the like")
    return term


def at_outcome(term: Term) -> Term:
    """A random quantity stands for its value at the outcome."""
    return term(OMEGA) if term.sort[0] == OUTCOME else term


def is_sequence(sort: Sort) -> bool:
    return sort[0] == INT


def with_indices(sort: Sort, count: int) -> Sort:
    """The sort of a sequence that takes `count` indices."""
    return sort if count == 1 else (INT, with_indices(sort, count - 1))


def cell(sequence: Term, *indices: Term) -> Term:
    return at_outcome(sequence(*(_integer(index, "index") for index in indices)))


def over_range(op: str, name: Term, body: Term, low: Term, high: Term | None) -> Term:
    """One of the kernel's `FOLDS`, `forall` or `exists`, over the integers from `low` to `high`, or without end."""
    bounds = [_integer(bound, "range bound") for bound in ([low] if high is None else [low, high])]
    if op == "exists":
        return ~over_range("forall", name, ~statement(body), low, high)
    if op == "forall":
        return bind("forall_from" if high is None else "forall_in", name, statement(body), *bounds)
    if high is None:
        raise InputError(f"a {op} cannot run to oo; state the claim for every finite upper bound")
    if body.sort not in ((INT, REAL, VECTOR) if op == "sum" else (INT, REAL)):
        raise InputError(f"there is no {op} of {_described(body)}")
    return bind(op, name, body, *bounds)


def quantified(op: str, name: Term, body: Term, declared: Sequence[Term] = ()) -> Term:
    """`forall` or `exists`, over all values that are as declared. One random variable serves every outcome."""
    body = (implies if op == "forall" else all_of)(all_of(*declared), statement(body))
    return bind(op, name, surely(body) if is_random(name.sort) else body)


def _over_outcomes(op: str, body: Term, *rest: Term) -> Term:
    if rest and rest[0].sort != FIELD:
        raise InputError(f"{_described(rest[0])} is not a sigma-algebra, such as F[t] for a filtration F")
    try:
        return bind(op, OMEGA, body, *rest)
    except SortError:
        raise InputError(f"{op} does not apply to {_described(body)}") from None


def _random(term: Term, operator: str) -> Term:
    if OMEGA not in term.free:
        raise InputError(
            f"{operator} is applied to {quoted(term)}, which is not random; "
            "declare its random names as `random` or `random_vector`"
        )
    return term


def _mean(value: Term, given: Term | None = None) -> Term:
    if value.sort == BOOL:
        raise InputError(f"E is applied to the statement {quoted(value)}; its probability is P(...)")
    return _over_outcomes("expectation", value) if given is None else _over_outcomes("conditional", value, given, OMEGA)


def _indicator(event: Term) -> Term:
    return make("if", statement(event), ONE, ZERO)


def _probability(event: Term, given: Term | None = None) -> Term:
    return _over_outcomes("probability", statement(event)) if given is None else _mean(_indicator(event), given)


def _independent(value: Term, field: Term) -> Term:
    if value.sort == VECTOR:
        direction = fresh("u", VECTOR)
        return bind(
            "forall", direction, _independent(operation("inner", direction, _random(value, "independent")), field)
        )
    level = fresh("c", REAL)
    below = operation("le", _random(value, "independent"), level)
    return bind(
        "forall", level, bind("almost_surely", OMEGA, make("eq", _probability(below, field), _probability(below)))
    )


def is_filtration(fields: Term) -> Term:
    t = fresh("t", INT)
    return bind("forall", t, make("subfield", fields(t - 1), fields(t)))


def _eventually(name: Term, formula: Term) -> Term:
    start = fresh("n", INT)
    return bind("exists", start, bind("forall_from", name, statement(formula), start))


def _size(value: Term) -> Term:
    return operation("norm" if value.sort == VECTOR else "abs", value)


def _tends_to(name: Term, value: Term, limit: Term) -> Term:
    if name in limit.free:
        raise InputError(f"the limit {quoted(limit)} depends on {quoted(name)}")
    margin = fresh("c", REAL)
    distance = _size(value if limit is ZERO else operation("add", value, operation("neg", limit)))
    return bind("forall", margin, make("implies", margin > 0, _eventually(name, distance <= margin)))


def _up_to_a_constant(name: Term, compare: Callable[[Term], Term]) -> Term:
    factor = fresh("" if OMEGA in compare(ONE).free else "c", REAL)  # one without a name may depend on the outcome
    return bind("exists", factor, (factor > 0) & _eventually(name, compare(factor)))


def _big_o(name: Term, value: Term, rate: Term) -> Term:
    return _up_to_a_constant(name, lambda factor: operation("le", _size(value), operation("mul", factor, rate)))


def _big_omega(name: Term, value: Term, rate: Term) -> Term:
    return _up_to_a_constant(name, lambda factor: operation("le", operation("mul", factor, rate), value))


def piecewise(*branches: tuple[Term, Term]) -> Term:
    """The value of the first branch whose condition holds."""
    if not branches or branches[-1][1] is not TRUE:
        raise InputError("the last branch of a Piecewise must be (value, True)")
    result = branches[-1][0]
    for value, condition in reversed(branches[:-1]):
        result = operation("if", statement(condition), value, result)
    return result


def _nested(op: str, first: Term, second: Term, *rest: Term) -> Term:
    return reduce(partial(operation, op), [second, *rest], first)


def _unary(op: str) -> Callable[[Term], Term]:
    return lambda x: operation(op, x)


def _binary(op: str) -> Callable[[Term, Term], Term]:
    return lambda x, y: operation(op, x, y)


RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "<=": _binary("le"),
    "<": _binary("lt"),
    ">=": lambda x, y: operation("le", y, x),
    ">": lambda x, y: operation("lt", y, x),
    "==": _binary("eq"),
    "!=": lambda x, y: ~operation("eq", x, y),
}

CONSTANTS = {"pi": PI, "True": TRUE, "False": FALSE}
NUMERIC = ("sqrt", "exp", "log", "abs", "floor", "ceiling", "sin", "cos", "tanh", "cosh", "sinh")

FUNCTIONS: dict[str, Callable[..., Term]] = {
    **{op: _unary(op) for op in (*NUMERIC, "norm", "convex")},
    **{op: _binary(op) for op in ("implies", "inner", "grad", "strongly_convex", "smooth", "minimizer", "subfield")},
    **{op: partial(_nested, op) for op in ("min", "max")},
    "E": lambda value, given=None: _mean(_random(value, "E"), given),
    "P": lambda event, given=None: _probability(_random(event, "P"), given),
    "indicator": _indicator,
    "independent": _independent,
    "almost_surely": lambda event: _over_outcomes("almost_surely", statement(event)),
    "integrable": lambda value: _over_outcomes("integrable", value),
    "measurable": lambda value, field: _over_outcomes("measurable", value, field),
    "coordinate": lambda vector, index: operation("coordinate", vector, _integer(index, "index")),
    "dimension": lambda: DIMENSION,
    "uniform": lambda index: make("uniform", _integer(index, "index"), OMEGA),
    "history": lambda index: make("history", _integer(index, "index")),
}

# Whatever else the kernel defines is called by its name, unless a claim gives that name a meaning of its own.
DEFINED = {op: partial(operation, op) for op in DEFINITIONS if op not in FUNCTIONS and op not in BINDERS}

# Written `tends_to(a[t], t, 0)`: the second argument is an integer that runs to infinity, and is passed first here.
ASYMPTOTICS: dict[str, Callable[..., Term]] = {
    "eventually": _eventually,
    "tends_to": _tends_to,
    "big_o": _big_o,
    "big_omega": _big_omega,
}


def _is_name(term: Term) -> bool:
    return term.op == "variable" or (term.op == "apply" and _is_name(term.args[0]))


def _refuse_fixed_equal_to_random(formula: Term, alternative: bool = False) -> None:
    if formula.op in ("and", "or", "implies", "forall", "forall_in", "forall_from", "lambda"):
        for part in formula.args[formula.op == "implies" :]:
            _refuse_fixed_equal_to_random(part, alternative or formula.op == "or")
    elif formula.op == "eq":
        for fixed, random in (formula.args, formula.args[::-1]):
            # These say that something is constant: X == a or X == b; b[0] == b0; E(X, given=F[t]) == m.
            is_cell = _is_name(random) and random.op == "apply" and random.args[0].op == "apply"
            meant = (alternative and _is_name(random)) or is_cell or random.op == "conditional"
            if _is_name(fixed) and OMEGA not in fixed.free and OMEGA in random.free and not meant:
                raise InputError(
                    f"{quoted(fixed)} is not random but is equated to the random {quoted(random)}; "
                    "declare it as random, or say that the difference is 0 if it really is constant"
                )


def _with_fixed_witnesses(formula: Term, guard: Term | None = None) -> Term:
    """A name that is said to exist is not random, so "almost surely" goes inside its quantifier.

    The index from which on something holds is an exception, as in a limit. `guard` is a random condition before it.
    """
    if OMEGA not in formula.free:
        return formula
    match formula.op, formula.args:
        case "and" | "or" | "implies", parts:
            guards = [] if formula.op == "and" else [part for part in parts if OMEGA in part.free]
            fixed = list(parts)
            for index in range(formula.op == "implies", len(parts)):
                other = next((part for part in guards if part is not parts[index]), guard)
                fixed[index] = _with_fixed_witnesses(parts[index], other)
            return make(formula.op, *fixed)
        case "not", (Term(op="forall_in" | "forall_from", args=(body, *ends)) as none,) if body.args[0].op == "not":
            name = fresh(*body.value)
            return ~bind(none.op, name, ~_witnessed(name, body(name).args[0], guard), *ends)
        case "forall" | "forall_in" | "forall_from" | "exists", (body, *ends):
            inside = body(name := fresh(*body.value))
            if formula.op != "exists":
                return bind(formula.op, name, _with_fixed_witnesses(inside, guard), *ends)
            if body.value[0] and not (inside.op == "forall_from" and inside.args[1] is name):
                return bind("exists", name, _witnessed(name, inside, guard))
    return formula


def _witnessed(name: Term, formula: Term, guard: Term | None) -> Term:
    if guard is not None:
        raise InputError(
            f"it is unclear whether {quoted(name)} may depend on the outcome, beside the random {quoted(guard)}; "
            "put `exists` first if not, or else put the whole statement in almost_surely(...)"
        )
    return surely(_with_fixed_witnesses(formula))


def within_limits(term: Term) -> Term:
    if term.depth > MAX_NESTING:
        raise InputError(f"this is nested more than {MAX_NESTING} deep")
    if term.size > MAX_SIZE:
        raise InputError(f"written out, this has more than {MAX_SIZE:,} operations")
    return term


def whole_statement(term: Term, *, check_declarations: bool = True) -> Term:
    """A given, a step or a conclusion."""
    within_limits(term)
    if check_declarations:
        _refuse_fixed_equal_to_random(term)
    return _with_fixed_witnesses(statement(term))
