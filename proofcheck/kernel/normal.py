"""The normal form in which theorems are kept. It has the same value as the original, with no side condition.

Numbers, vectors and matrices become expanded polynomials over atoms whose own arguments are normal. Inner products,
coordinates, finite sums and the products in `words` are expanded by linearity. Formulas have negation only on atoms,
compare with zero, and say "almost surely" as far inside as they can. Abbreviations are written out.
"""

from functools import partial, reduce
from itertools import product
from math import comb, prod

from flint import fmpq

from . import polynomial as poly
from . import words
from .definitions import ABBREVIATIONS
from .errors import LimitError
from .polynomial import Monomial, Polynomial, as_term, atom, constant, constant_value, monomial_term
from .sorts import BOOL, EXTREMA, FOLDS, INT, MATRIX, OUTCOME, REAL, VECTOR, Sort
from .terms import FALSE, ONE, TRUE, ZERO, Term, all_of, any_of, equal, make, ordered, rebuild, shift

MAX_UNROLLED = 12  # a range of known length up to this is written out
MAX_EXPANDED = 500  # monomials in a power; a larger one stays an atom
MAX_WORDS = 20_000  # in one product of matrices
MAX_FACTORED = 200  # monomials in a denominator

_DUAL = {"and": "or", "or": "and", "forall": "exists", "exists": "forall"}
_LINEAR = (INT, REAL, VECTOR, MATRIX)
_SQUARE = {"abs": "mul", "norm": "inner", "frobenius": "matrix_inner"}
_AT_ZERO = {"exp": 1, "cos": 1, "sin": 0, "log": 0}


def normal(term: Term) -> Term:
    result = term.normalised
    if result is None:
        if term.sort not in _LINEAR:
            result = _formula(term) if term.sort == BOOL else _inside(term)
        else:
            result = _number(expand(term), term.sort)
        term.normalised = result.normalised = result
    return result


def _number(p: Polynomial, sort: Sort = REAL) -> Term:
    """The normal term for a polynomial that `expand` could have given."""
    term = as_term(p, sort)
    if term.expanded is None:
        term.expanded = poly.Frozen(poly.in_order(p))  # as `expand` would have it, whichever is asked first
    return term


def expand(term: Term) -> Polynomial:
    """A number, a vector or a matrix as a polynomial."""
    result: Polynomial | None = term.expanded
    if result is None:
        result = term.expanded = poly.Frozen(without_squared_sizes(_expand(term)))
    return result


def difference(left: Term, right: Term) -> Polynomial:
    return expand(left) if right is ZERO else poly.add([expand(left), poly.scale(expand(right), -1)])


def without_squared_sizes(p: Polynomial) -> Polynomial:
    """Write the square of an absolute value or of a norm as a product of its argument."""
    if not [base for monomial in p for base, count in monomial if count > 1 and base.op in _SQUARE]:
        return p

    def power(base: Term, count: int) -> Polynomial:
        if base.op not in _SQUARE:
            return {((base, count),): poly.UNIT}
        square = expand(make(_SQUARE[base.op], *base.args, *base.args))
        return poly.multiply(poly.power(square, count // 2), poly.power(atom(base), count % 2))

    return without_squared_sizes(
        poly.add(poly.scale(poly.product(power(*factor) for factor in monomial), c) for monomial, c in p.items())
    )


def negate(formula: Term) -> Term:
    """The normal form of the negation of a normal formula."""
    result = formula.negated
    if result is None:
        result = formula.negated = _negate(formula)
    return result


def _inside(term: Term) -> Term:
    """The term with normal arguments, and with the names of its binders erased."""
    args = tuple(map(normal, term.args))
    if term.op == "lambda":
        return Term("lambda", args, ("", term.value[1]))
    if term.op == "if" and (args[0] in (TRUE, FALSE) or args[1] is args[2]):
        return args[2] if args[0] is FALSE else args[1]
    if term.op == "apply" and args[0].op == "lambda":
        return normal(args[0](args[1]))
    return rebuild(term, args)


def _expand(term: Term) -> Polynomial:
    if term.op == "add":
        return poly.sum_of_products([[*map(expand, arg.args if arg.op == "mul" else [arg])] for arg in term.args])
    if term.op == "mul":
        return poly.sum_of_products([[*map(expand, term.args)]])
    match term.op, term.args:
        case "apply" | "variable" | "bound", _:
            pass
        case "number", _:
            return constant(term.value)
        case "origin" | "zero_matrix", _:
            return {}
        case "neg", (x,):
            return poly.scale(expand(x), -1)
        case "div", (x, y):
            return poly.multiply(expand(x), _inverse(expand(y)))
        case "inv", (x,):
            return _inverse(expand(x))
        case "pow", (x, y):
            return _power(x, y)
        case op, args if op in ABBREVIATIONS:
            return expand(ABBREVIATIONS[op](*args))
        case "floor", (x,) if (value := constant_value(expand(x))) is not None:
            return constant(value.floor())
        case "floor", (x,) if normal(x).sort == INT:
            return expand(x)
        case op, (x,) if op in _AT_ZERO and normal(x) is (ONE if op == "log" else ZERO):
            return constant(_AT_ZERO[op])
        case "abs" | "norm" | "frobenius" | "spectral_norm", (x,):
            factor, rest = poly.primitive(expand(x))
            is_own_size = not any(rest) or as_term(rest).op in _SQUARE
            return poly.scale(rest if is_own_size else atom(make(term.op, as_term(rest))), abs(factor))
        case "min" | "max", (x, y):
            gap = constant_value(difference(x, y))
            if gap is None:
                return atom(make(term.op, *ordered({normal(x), normal(y)})))
            return expand(x if (gap >= 0) == (term.op == "max") else y)
        case "inner", (u, v):
            return poly.add(
                poly.product([a, b, atom(make("inner", *sorted((x, y), key=lambda vector: vector.order)))])
                for x, a in components(u).items()
                for y, b in components(v).items()
            )
        case "coordinate", (u, i):
            return poly.add(poly.multiply(a, atom(make("coordinate", x, normal(i)))) for x, a in components(u).items())
        case op, args if op in words.MULTILINEAR:
            return _multilinear(op, [list(components(arg).items()) for arg in args])
        case "matrix_inverse" | "matrix_root" | "det", (M,) if normal(M).op == "identity":
            return constant(1) if term.op == "det" else expand(M)
        case "matrix_power", (M, k) if (count := normal(k)).op == "number" and 0 <= count.value <= MAX_UNROLLED:
            if len(expand(M)) ** int(count.value) <= MAX_EXPANDED:
                return expand(words.product([normal(M)] * int(count.value)))
        case op, (body, low, high) if op in FOLDS:
            return _range(term.op, normal(body), normal(low), normal(high))
    inside = _inside(term)
    return atom(term) if inside is term else expand(inside)


def _multilinear(op: str, arguments: list[list[tuple[Term, Polynomial]]]) -> Polynomial:
    def one_term(*chosen: tuple[Term, Polynomial]) -> Polynomial:
        term = make(op, *[base for base, _ in chosen])
        simpler = words.by_law(term, normal)
        return poly.product([*[factor for _, factor in chosen], atom(term) if simpler is term else expand(simpler)])

    if prod(map(len, arguments)) > MAX_WORDS:
        raise LimitError("a product of matrices is too large to expand")
    return poly.add(one_term(*chosen) for chosen in product(*arguments))


def components(array: Term) -> dict[Term, Polynomial]:
    """The coefficient of each vector atom, or of each matrix atom."""
    found: dict[Term, Polynomial] = {}
    for monomial, coefficient in expand(array).items():
        [base] = [base for base, _ in monomial if base.sort in (VECTOR, MATRIX)]
        found.setdefault(base, {})[tuple(factor for factor in monomial if factor[0] is not base)] = coefficient
    return found


def _inverse(p: Polynomial) -> Polynomial:
    """With 1/0 = 0, inversion distributes over products and undoes itself."""
    if not p:
        return {}
    if len(p) > MAX_FACTORED:
        lead, rest = poly.primitive(p)
        parts = [(rest, 1)]
    else:
        lead, parts = poly.factors(p)
    result = constant(1 / lead)
    for part, count in parts:
        base = as_term(part)
        inverse = expand(base.args[0]) if base.op == "inv" else atom(make("inv", base))
        result = poly.multiply(result, poly.power(inverse, count))
    return result


def _power(base: Term, exponent: Term) -> Polynomial:
    value = constant_value(expand(exponent))
    size = 0 if value is None else abs(int(value.p))
    if value is None or (size > 64 and (value.q > 1 or poly.is_huge_power(expand(base), size))):
        return constant(1) if normal(base) is ONE else atom(normal(base) ** normal(exponent))
    if value.q == 1 and value > 2 and comb(size + len(expand(base)) - 1, size) > MAX_EXPANDED:
        return atom(normal(base) ** normal(exponent))
    root = _root(normal(base), int(value.q)) if value.q > 1 else expand(base)
    return poly.power(_inverse(root) if value < 0 else root, size)


def _root(base: Term, degree: int) -> Polynomial:
    if base.op == "number" and base.value >= 0 and degree <= 64:
        guess = fmpq(base.value.p.root(degree), base.value.q.root(degree))
        if guess**degree == base.value:
            return constant(guess)
    return atom(base ** fmpq(1, degree))


def mentions_binder(term: Term) -> bool:
    """Whether the body of a lambda uses that lambda's variable."""
    return any(index == 0 for index, _ in term.loose)


def _range(op: str, body: Term, low: Term, high: Term) -> Polynomial:
    length = constant_value(expand(high - low + 1))
    if length is not None and length <= MAX_UNROLLED:
        cells = [body(low + i) for i in range(max(0, int(length.p)))]
        if op in EXTREMA:
            return expand(reduce(partial(make, EXTREMA[op]), cells)) if cells else {}
        return (poly.add if op == "sum" else poly.product)([*map(expand, cells)])
    if op != "sum":
        return atom(make(op, body, low, high))

    def one_sum(monomial: Monomial, coefficient: fmpq) -> Polynomial:
        varying = tuple(factor for factor in monomial if mentions_binder(factor[0]))
        fixed = tuple(factor for factor in monomial if factor not in varying)
        summand = Term("lambda", (monomial_term(varying),), body.value)
        return poly.multiply(expand(shift(monomial_term(fixed, coefficient), -1)), atom(make(op, summand, low, high)))

    return poly.add(one_sum(*entry) for entry in expand(body.args[0]).items())


def _compare(op: str, p: Polynomial) -> Term:
    """0 < p or 0 <= p. Over the integers the constant is rounded, and the comparison is never strict."""
    value = constant_value(p)
    if value is not None:
        return TRUE if value > 0 or (value == 0 and op == "le") else FALSE
    if any(base.sort != INT for monomial in p for base, _ in monomial):
        return make(op, ZERO, _number(poly.scale(p, 1 / poly.content(p))))
    varying = {monomial: coefficient for monomial, coefficient in p.items() if monomial}
    step = poly.content(varying)
    offset = p.get((), fmpq(0)) / step
    rounded = offset.floor() if op == "le" else offset.ceil() - 1
    return make("le", ZERO, _number(poly.add([poly.scale(varying, 1 / step), constant(rounded)])))


def _connect(op: str, formulas: list[Term]) -> Term:
    parts = {part: None for formula in formulas for part in (formula.args if formula.op == op else [formula])}
    decisive = FALSE if op == "and" else TRUE
    return decisive if decisive in parts else (all_of if op == "and" else any_of)(*parts)


def _almost_surely(event: Term) -> Term:
    """Move "almost surely" inside `and`, inside a quantifier over the integers, and past what is not random."""

    def sure(formula: Term) -> Term:
        return make("almost_surely", Term("lambda", (formula,), event.value))

    [body] = event.args
    if body.op == "and":
        return normal(all_of(*map(sure, body.args)))
    if body.op == "or" and not all(map(mentions_binder, body.args)):
        random = sure(any_of(*filter(mentions_binder, body.args)))
        return normal(any_of(*(random if mentions_binder(part) else shift(part, -1) for part in body.args)))
    if body.op == "forall" and body.args[0].value[1] == INT:
        outcome, index = Term("bound", (), (0, OUTCOME)), Term("bound", (), (1, INT))
        swapped = shift(event, 2)(outcome).args[0](index)
        return normal(make("forall", Term("lambda", (sure(swapped),), ("", INT))))
    return sure(body)


def _formula(formula: Term) -> Term:
    match formula.op, formula.args:
        case "not", (p,):
            return negate(normal(p))
        case "implies", (p, q):
            return _connect("or", [negate(normal(p)), normal(q)])
        case "and" | "or", parts:
            return _connect(formula.op, [normal(part) for part in parts])
        case "le" | "lt", (x, y):
            return _compare(formula.op, difference(y, x))
        case "eq", (x, y) if x.sort in _LINEAR:
            gap = poly.primitive(difference(x, y))[1]
            if not any(gap):
                return FALSE if gap else TRUE
            return equal(_number(gap), as_term({}, x.sort))
        case "eq", (x, y) if normal(x) is normal(y):
            return TRUE
        case "forall_in" | "forall_from", (body, low, *high):
            index = Term("bound", (), (0, INT))
            outside = [index < shift(low, 1), *(index > shift(end, 1) for end in high)]
            return normal(make("forall", Term("lambda", (any_of(*outside, body.args[0]),), body.value)))
        case "forall" | "exists" | "almost_surely", (body,) if not mentions_binder(inner := normal(body.args[0])):
            return normal(shift(inner, -1))  # no sort is empty, and no sure event is null
        case "almost_surely", (event,):
            return _almost_surely(normal(event))
        case op, args if op in ABBREVIATIONS:
            return normal(ABBREVIATIONS[op](*args))
    inside = _inside(formula)
    return inside if inside.op == formula.op else normal(inside)


def _negate(formula: Term) -> Term:
    match formula.op, formula.args:
        case "true" | "false", _:
            return FALSE if formula is TRUE else TRUE
        case "not", (p,):
            return p
        case "and" | "or", parts:
            return _connect(_DUAL[formula.op], [negate(part) for part in parts])
        case "forall" | "exists", (body,):
            return make(_DUAL[formula.op], Term("lambda", (negate(body.args[0]),), body.value))
        case "le" | "lt", (x, y):
            return _compare("lt" if formula.op == "le" else "le", difference(x, y))
    return ~formula
