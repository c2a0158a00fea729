"""The vocabulary of claims as kernel terms. The text reader and the sympy reader both build through this table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import product

from ..kernel.definitions import DEFINITIONS
from ..kernel.errors import SortError
from ..kernel.operations import NAMED
from ..kernel.printing import MAX_SIZE, kind, text
from ..kernel.sorts import (
    BINDERS,
    BOOL,
    CALLED,
    CONVEX,
    FIELD,
    FUNCTION,
    INT,
    MATRIX,
    OUTCOME,
    REAL,
    SIGNATURES,
    VECTOR,
    Sort,
    is_random,
)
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
    ZERO_MATRIX,
    Term,
    abstract,
    all_of,
    bind,
    fresh,
    implies,
    make,
    number,
)
from .errors import InputError, excerpt

MAX_NESTING = 100  # leaves proofs room below the kernel's own limit

_SIGNS = {"add": "+", "mul": "*", "div": "/", "pow": "**", "neg": "-", "le": "<=", "lt": "<", "eq": "=="}
_ZEROS = (ZERO, ORIGIN, ZERO_MATRIX)
_ADVICE = {
    "mul": "multiply two vectors with inner(u, v), and by a matrix with @",
    "pow": "for the square of a vector write norm(u)**2, and for the root of a matrix sqrt(M)",
    "@": "it takes a `matrix` and then a `vector` or a `matrix`; for u'Mv write inner(u, M @ v)",
    "prox": "it takes a `convex_function`, a step and a vector",
    **dict.fromkeys(("member", "project"), "declare the set as `set`, and the point as `vector`"),
    "abs": "the length of a vector is norm(u)",
    **dict.fromkeys(("le", "lt"), "only numbers are ordered; for matrices write psd(N - M)"),
    **dict.fromkeys(
        ("inner", "norm", "value", "grad", "minimizer"),
        "declare each vector as `vector` and each function as `function`",
    ),
    **dict.fromkeys(("convex", "smooth", "strongly_convex"), "declare the function as `function`"),
}


def quoted(term: Term) -> str:
    return f"`{excerpt(text(term), 50)}`"


def _described(term: Term) -> str:
    return f"{quoted(term)} ({'statement' if term.sort == BOOL else kind(term.sort)})"


def operation(op: str, *args: Term) -> Term:
    """The kernel's operation of this name that suits the arguments."""
    namesakes = dict.fromkeys([*[op] * (op in SIGNATURES), *NAMED.get(_SIGNS.get(op, op), ())])
    for arguments in _with_zeros(args):
        for namesake in namesakes:
            with suppress(SortError):
                return make(namesake, *arguments)
    culprits = {arg.sort: arg for arg in args}.values() if len(args) > 3 else args
    found = " and ".join(map(_described, culprits)) or "nothing"
    advice = f"; {_ADVICE[op]}" if op in _ADVICE else ""
    if op in BY_NAME and namesakes.keys() <= DEFINITIONS.keys():
        lists = (", ".join(kind(x.sort) for x in DEFINITIONS[each].parameters) for each in namesakes)
        advice = f"; it takes ({') or ('.join(lists)})"
    raise InputError(f"`{_SIGNS.get(op, op)}` does not apply to {found}{advice}")


def zero_of(sort: Sort) -> Term:
    """What a literal 0 means where a value of this sort belongs."""
    return next((zero for zero in _ZEROS if zero.sort == sort), ZERO)


def _with_zeros(args: tuple[Term, ...]) -> Iterator[Sequence[Term]]:
    """A literal 0 is the zero vector or matrix wherever one belongs."""
    yield args
    if ZERO in args:
        for first, later in product(_ZEROS, repeat=2):
            yield [x if x is not ZERO else later if i > args.index(ZERO) else first for i, x in enumerate(args)]


def applied(function: Term, *args: Term) -> Term:
    """The value of something of a sort in `CALLED`."""
    op = {FUNCTION: "value", CONVEX: "convex_value"}.get(function.sort, "apply")  # type: ignore[arg-type]
    if function.sort not in CALLED:
        raise InputError("an operator such as * is missing before a bracket")
    try:
        return operation(op, function, *args)
    except InputError:
        wanted = "a number" if function.sort[0] == REAL else "a vector; declare it as `vector`"
        found = " and ".join(map(_described, args)) or "nothing"
        raise InputError(f"{quoted(function)} does not apply to {found}; it takes {wanted}") from None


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
        if op == "sum" and body.sort in (INT, REAL):
            return bind("series", name, body, *bounds)
        raise InputError("only a sum of numbers can run to oo; state the claim for every finite upper bound")
    if body.sort not in ((INT, REAL, VECTOR, MATRIX) if op == "sum" else (INT, REAL)):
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


def _variable(value: Term, operator: str) -> Term:
    """A random quantity as a map from the outcomes. An event is its indicator."""
    return abstract(OMEGA, _random(_indicator(value) if value.sort == BOOL else value, operator))


def _independent(value: Term, other: Term) -> Term:
    if OMEGA not in other.free and other.sort != FIELD:
        raise InputError(f"{_described(other)} is neither random nor a sigma-algebra, such as F[t] for a filtration F")
    second = other if other.sort == FIELD else _variable(other, "independent")
    return operation("independent", _variable(value, "independent"), second)


def _uniform_on(index: Term, low: Term, high: Term) -> Term:
    if index.sort != INT or OMEGA not in index.free:
        raise InputError(f"uniform_on is applied to {_described(index)}; declare it as `random_int`")
    if OMEGA in low.free | high.free:
        raise InputError("the range of uniform_on cannot be random")
    return bind("uniform_on", OMEGA, index, _integer(low, "range bound"), _integer(high, "range bound"))


def _norm(value: Term, which: Term | None = None) -> Term:
    """`which` is of kind norm, or an order."""
    if which is None or which is number(2):
        return operation("norm", value)
    return operation("norm_1", value) if which is ONE else operation("norm", value, which)


def is_filtration(fields: Term) -> Term:
    t = fresh("t", INT)
    return bind("forall", t, make("subfield", fields(t - 1), fields(t)))


def _eventually(name: Term, formula: Term) -> Term:
    start = fresh("n", INT)
    return bind("exists", start, bind("forall_from", name, statement(formula), start))


def _size(value: Term) -> Term:
    return operation("norm" if value.sort in (VECTOR, MATRIX) else "abs", value)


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
    **{op: _unary(op) for op in (*NUMERIC, "convex")},
    **{op: _binary(op) for op in ("implies", "inner", "grad", "strongly_convex", "smooth", "subfield")},
    "minimizer": partial(operation, "minimizer"),
    "norm": _norm,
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

# Whatever else the kernel names is called so, unless a claim gives that name a meaning of its own.
BY_NAME: dict[str, Callable[..., Term]] = {
    word: partial(operation, word)
    for word, ops in NAMED.items()
    if word.isidentifier() and word not in FUNCTIONS and ops[0] not in BINDERS
} | {"uniform_on": _uniform_on}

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


def _has_named_witness(formula: Term) -> bool:
    """Unlike the constant of an order of growth, and the index from which on something holds."""
    if formula.op != "exists":
        return False
    body = formula.args[0]
    inside = body(name := fresh(*body.value))
    return bool(body.value[0]) and not (inside.op == "forall_from" and inside.args[1] is name)


def _refuse_supposed_witness(formula: Term) -> None:
    """To suppose that X <= c for some c may say that X is bounded, or may describe an event."""
    if OMEGA in formula.free and _has_named_witness(formula):
        raise InputError(
            f"it is unclear whether `{formula.args[0].value[0]}` may depend on the outcome, in a premise or a denial; "
            "write exists(almost_surely(...)) if not, or else put the whole statement in almost_surely(...)"
        )
    if formula.op in ("and", "or", "not", "implies", "forall", "forall_in", "forall_from"):
        for part in formula.args:
            _refuse_supposed_witness(part(fresh(*part.value)) if part.op == "lambda" else part)


def _with_fixed_witnesses(formula: Term, guard: Term | None = None) -> Term:
    """A name that is said to exist is not random, so "almost surely" goes inside its quantifier.

    The index from which on something holds is an exception, as in a limit. `guard` is a random condition before it.
    """
    if OMEGA not in formula.free:
        return formula
    match formula.op, formula.args:
        case "and" | "or" | "implies", parts:
            if formula.op == "implies":
                _refuse_supposed_witness(parts[0])
            guards = [] if formula.op == "and" else [part for part in parts if OMEGA in part.free]
            fixed = list(parts)
            for index in range(formula.op == "implies", len(parts)):
                other = next((part for part in guards if part is not parts[index]), guard)
                fixed[index] = _with_fixed_witnesses(parts[index], other)
            return make(formula.op, *fixed)
        case "not", (Term(op="forall_in" | "forall_from", args=(body, *ends)) as none,) if body.args[0].op == "not":
            name = fresh(*body.value)
            return ~bind(none.op, name, ~_witnessed(name, body(name).args[0], guard), *ends)
        case "not", (denied,):
            _refuse_supposed_witness(denied)
        case "forall" | "forall_in" | "forall_from", (body, *ends):
            name = fresh(*body.value)
            return bind(formula.op, name, _with_fixed_witnesses(body(name), guard), *ends)
        case "exists", (body,) if _has_named_witness(formula):
            name = fresh(*body.value)
            return bind("exists", name, _witnessed(name, body(name), guard))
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
