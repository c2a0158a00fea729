"""The one elaborator, from the syntax tree to kernel terms. What a name stands for is left to its two users."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from inspect import Signature, signature
from itertools import pairwise

from flint import fmpq, fmpz

from ..kernel.normal import normal
from ..kernel.operations import OPERATIONS
from ..kernel.printing import KINDS
from ..kernel.sorts import INT, MATRIX, NORM, REAL, VECTOR, Sort
from ..kernel.statement import defined
from ..kernel.terms import (
    OMEGA,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    bind,
    equal,
    fresh,
    implies,
    is_natural,
    make,
    number,
    substitute,
    subterms,
)
from . import operations as ops
from .arrays import by_coordinates, matrix_power, matrix_product
from .binders import BINDING
from .errors import InputError, suggestion
from .latex.refusal import Refusal
from .operations import ASYMPTOTICS, BY_NAME, CONSTANTS, FUNCTIONS, RELATIONS, operation
from .syntax import Syntax

_KINDS = KINDS | {"filtration": KINDS["field_seq"]}
_MEMBERS = {"int": (INT,), "real": (INT, REAL), "vector": (VECTOR,), "matrix": (MATRIX,)}
_MAY_BE_INFINITE = ("series", "expectation", "integral", "integral_from", "supremum")
_OF_ALL_OUTCOMES = ("expectation", "conditional", "probability", "integrable", "measurable")
_WRAPPED = ("over", "transpose", "raised_T")  # factors that hold their operand

_signature: Callable[[Callable[..., Term]], Signature] = cache(signature)


def sort_of(kind: object) -> Sort:
    if not isinstance(kind, str) or kind not in _KINDS:
        raise InputError(f"{kind!r} is not a kind" + (suggestion(str(kind), _KINDS) or f"; use {', '.join(_KINDS)}"))
    return _KINDS[kind]


def _called(name: str, function: Callable[..., Term], *args: Term) -> Term:
    try:
        _signature(function).bind(*args)
    except TypeError:
        raise InputError(f"`{name}` cannot take {len(args)} argument(s) in this form") from None
    return function(*args)


def _number(digits: str) -> Term:
    whole, _, decimals = digits.partition(".")
    return number(fmpq(digits) if "/" in digits else fmpq(fmpz(whole + decimals), fmpz(10) ** len(decimals)))


def _times(factors: Sequence[Term]) -> Term:
    return operation("mul", *factors) if len(factors) > 1 else factors[0] if factors else ONE


def _root(radicand: Term, degree: Term) -> Term:
    """An odd root of a negative number is negative."""
    exponent = number(1 / degree.value) if degree.op == "number" and degree.value else operation("div", ONE, degree)
    root = operation("pow", radicand, exponent)
    is_odd = normal(equal(2 * make("floor", degree / 2) + 1, degree))
    if is_odd.op == "false" or normal(radicand >= 0) is TRUE:
        return root
    if is_odd is TRUE:
        return make("if", radicand >= 0, root, -((-radicand) ** exponent))
    return make("if", (radicand < 0) & is_odd, -((-radicand) ** exponent), root)


def least(point: Term, name: Term, value: Term, condition: Term) -> Term:
    """That the point meets the condition, and that the value is least there."""
    in_set = condition.args[1:] if condition.op == "member" and condition.args[0] is name else ()
    is_call = value.op in ("value", "convex_value") and value.args[1] is name and name not in value.args[0].free
    if is_call and (in_set or condition is TRUE):
        return operation("minimizer", value.args[0], point, *in_set)
    bound = implies(condition, operation("le", substitute(value, {name: point}), value))
    return all_of(substitute(condition, {name: point}), bind("forall", name, bound))


class Elaborator(ABC):
    def __init__(self) -> None:
        self.is_typeset = False  # so that a power or a quotient has the meanings that print gives it
        self.bound: dict[str, Term] = {}
        self._done: dict[int, tuple[Syntax, Term]] = {}  # the middle of a chain stands in the tree twice

    @abstractmethod
    def _named(self, node: Syntax) -> Term: ...

    @abstractmethod
    def _call(self, head: Syntax, arguments: Sequence[Syntax]) -> Term: ...

    def _opaque(self, label: str, args: Sequence[Term], sort: Sort, refusal: Exception) -> Term:
        """An operation that has no meaning here. A paper makes an unknown function of it."""
        raise refusal

    def _is_matrix(self, node: Syntax) -> bool:
        return False

    def _mean(self, op: str, args: Sequence[Term]) -> Term:
        return FUNCTIONS[op](*args)

    def _reach_of_mean(self, node: Syntax, random: list[int]) -> int:
        """The last factor that a mean without brackets covers, given which are random."""
        if len(random) > 1:
            raise Refusal(node.at, r"it is unclear where this expectation ends; write \mathbb{E}[...]")
        return random[0]

    @contextmanager
    def binding(self, sorts: Mapping[str, Sort]) -> Iterator[tuple[Term, ...]]:
        """A new variable for each of these names."""
        outer, bound = (self.bound, self._done), {name: fresh(name, sort) for name, sort in sorts.items()}
        self.bound, self._done = self.bound | bound, {}
        try:
            yield tuple(bound.values())
        finally:
            self.bound, self._done = outer

    def elaborate(self, node: Syntax) -> Term:
        if id(node) not in self._done:
            self._done[id(node)] = node, self._term(node)
        return self._done[id(node)][1]

    def _term(self, node: Syntax) -> Term:
        read = self.elaborate
        match node.op, node.args:
            case "name", _:
                return self._named(node)
            case "number", _:
                return _number(node.text)
            case "call", (head, *arguments):
                return self._call(head, arguments)
            case "add", (first, *rest):  # a subtracted number keeps its minus sign
                later = (operation("neg", read(x.args[0])) if x.op == "neg" else read(x) for x in rest)
                return self._added([read(first), *later])
            case "mul" | "@" | "and" | "or" | "not", parts:
                return operation(node.op, *map(read, parts))
            case "neg", (operand,):
                value = read(operand)
                return number(-value.value) if value.op == "number" else operation("neg", value)
            case "div", (top, bottom):
                return self._quotient(read(top), read(bottom))
            case "pow", (Syntax("norm", (_, _, *_)) as base, Syntax("number", _, "2")) if read(base).op == "sqrt":
                return read(base).args[0]  # a quadratic form, whatever its sign
            case "pow", (base, exponent):
                return self._applied("pow", read(base), read(exponent))
            case op, (left, right) if op in RELATIONS:
                return RELATIONS[op](read(left), read(right))
            case "function", args:
                return self._function(node.text, [*map(read, args)])
            case "range", (index, body, *ends):
                low, *high = map(self._limit, ends)
                letter = index.text if node.text in ("sum", "product") else self._counter(index.text)
                with self.binding({letter: INT}) as [name]:  # a sum can run over nothing but integers
                    return ops.over_range(node.text, name, read(body), low, high[0] if high else None)
            case "quantifier", (index, body, kind):
                with self.binding({index.text: sort_of(kind.text)}) as [name]:
                    implied = [ops.is_filtration(name)] if kind.text == "filtration" else []
                    return ops.quantified(node.text, name, read(body), implied)
            case "asymptotic", (index, *parts):
                with self.binding({self._counter(index.text): INT}) as [name]:
                    return _called(node.text, ASYMPTOTICS[node.text], name, *map(read, parts))
            case "binder", (index, kind, scope, *ends):
                limits = [None if (x.op, x.text) == ("name", "oo") else read(x) for x in ends]
                letter = self._counter(index.text) if kind.text == "int" else index.text
                with self.binding({letter: sort_of(kind.text)}) as [name]:
                    return BINDING[node.text](name, [*map(read, scope.args)], limits)
            case "piecewise", parts:
                return ops.piecewise(*zip(map(read, parts[::2]), map(read, parts[1::2]), strict=True))
        return self._typeset(node)

    def _limit(self, node: Syntax) -> Term:
        return self.elaborate(node)

    def _counter(self, name: str) -> str:
        """A name that is about to be bound over the integers."""
        return name

    def _added(self, terms: Sequence[Term]) -> Term:
        return operation("add", *terms)

    def _applied(self, op: str, *args: Term) -> Term:
        """An operation on numbers. In print it may be meant of each coordinate, or of a matrix."""
        if self.is_typeset and op == "pow" and args[0].sort == MATRIX:
            return matrix_power(*args)
        try:
            return operation(op, *args)
        except InputError as error:
            if not any(arg.sort == VECTOR for arg in args):
                raise
            return self._of_vectors(op, args, error)

    def _of_vectors(self, op: str, args: Sequence[Term], error: InputError) -> Term:
        return self._opaque(op, args, VECTOR, error)

    def _quotient(self, top: Term, bottom: Term) -> Term:
        is_fraction = all(part.op == "number" and part.sort == INT for part in (top, bottom)) and bottom.value != 0
        return number(top.value / bottom.value) if is_fraction else self._applied("div", top, bottom)

    def _function(self, name: str, args: list[Term]) -> Term:
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in ("E", "P"):
            return self._mean(name, args)
        if name in ops.NUMERIC and len(args) == 1:
            return self._applied(name, *args)
        return _called(name, BY_NAME.get(name) or FUNCTIONS[name], *args)

    def _typeset(self, node: Syntax) -> Term:
        read = self.elaborate
        match node.op, node.args:
            case "product", factors:
                return self._product(factors)
            case "transpose" | "raised_T" | "open_mean", _:
                return self._product([node])
            case "norm", (operand, *order):
                return self._norm(node, operand, [*map(read, order)])
            case "index", (base, index):
                if (vector := read(base)).sort != VECTOR:
                    raise Refusal(node.at, "a subscript belongs on a name, or on a bracketed vector for a coordinate")
                return FUNCTIONS["coordinate"](vector, read(index))
            case "root", (radicand, degree):
                return self._nth_root(node, read(radicand), read(degree))
            case "cases", parts:
                return self._cases([*map(read, parts[::2])], [ops.statement(read(test)) for test in parts[1::2]])
            case "member", (value, bounds):
                if read(value).sort not in _MEMBERS[node.text]:
                    raise Refusal(node.at, rf"declare the member of this set as `{node.text}`, or bind it with \forall")
                return defined(read(value)) if read(bounds) is TRUE else read(bounds)
            case "arrow", (left, right):
                return self._arrow(node, read(left), read(right))
            case "matrix_order", (smaller, larger):
                low, high = read(smaller), read(larger)
                gap = high if low is ZERO else -low if high is ZERO else operation("add", high, operation("neg", low))
                return operation(node.text, gap)
            case "perpendicular", (left, right):
                return self._perpendicular(node, read(left), read(right))
            case "finite", (value,):
                if (whole := read(value)).op not in _MAY_BE_INFINITE or not (domain := OPERATIONS[whole.op].domain):
                    raise Refusal(node.at, "only a whole series, integral, mean or supremum can fail to be finite")
                return domain(*whole.args)
            case "least", (point, Syntax("argmin", (letter, value, condition), kind)):
                if read(point).sort not in _MEMBERS.get(kind, ()):
                    raise Refusal(
                        node.at, f"this is of kind {kind} below the argmin; declare both names alike in `let`"
                    )
                with self.binding({letter.text: sort_of(kind)}) as [name]:
                    inside = read(value), ops.statement(read(condition))
                return least(read(point), name, *inside)
        raise Refusal(node.at, "this is out of place")

    def _nth_root(self, node: Syntax, radicand: Term, degree: Term) -> Term:
        if {radicand.sort, degree.sort} <= {INT, REAL}:
            return _root(radicand, degree)
        if is_natural(degree) and degree.value.p % 2 == 0:
            return self._applied("pow", radicand, self._quotient(ONE, degree))
        refusal = Refusal(node.at, "only a number has this root; write a power")
        return self._opaque("root", [radicand, degree], radicand.sort, refusal)

    def _perpendicular(self, node: Syntax, left: Term, right: Term) -> Term:
        if not left.sort == right.sort == VECTOR:
            return FUNCTIONS["independent"](left, right)
        if OMEGA in left.free & right.free:
            fix = r"write \langle u, v \rangle = 0, or independent(u, v) in plain notation"
            raise Refusal(node.at, f"random vectors could be orthogonal or independent; {fix}")
        return equal(operation("inner", left, right), 0)

    def _arrow(self, node: Syntax, premise: Term, conclusion: Term) -> Term:
        if node.text == "iff" and OMEGA in premise.free - conclusion.free:
            fix = r"put it first and end it with \text{ a.s.}, or write implies(...) in plain notation"
            raise Refusal(node.at, f"the random side could hold almost surely, or at one outcome; {fix}")
        if OMEGA in premise.free and any(part.op in _OF_ALL_OUTCOMES for part in subterms(conclusion)):
            fix = r"end it with \text{ a.s.}, or write implies(...) in plain notation for each outcome"
            raise Refusal(node.at, f"what is before this arrow could hold almost surely, or at one outcome; {fix}")
        return operation("implies", premise, conclusion)

    def _norm(self, node: Syntax, operand: Syntax, order: Sequence[Term]) -> Term:
        value = operation("norm", self.elaborate(operand)).args[0]
        if order and order[0].sort == MATRIX:
            return make("sqrt", operation("inner", value, operation("@", order[0], value)))
        if order and order[0].sort != NORM and order[0].op == "number" and order[0].value < 1:
            raise Refusal(node.at, "the order of a norm is at least 1")
        if node.text in ("", "2") or (node.text == "op" and value.sort == MATRIX):
            return FUNCTIONS["norm"](value, *order)
        if (value.sort == MATRIX) != (node.text in ("F", "op")):
            raise Refusal(node.at, r"a matrix has \|A\|_2 and \|A\|_F, and a vector \|u\|_1, \|u\|_p and \|u\|_\infty")
        return operation("frobenius" if node.text == "F" else f"norm_{node.text}", value)

    def _cases(self, values: list[Term], tests: list[Term]) -> Term:
        """The first case that applies. Where none does, the value is undefined."""
        *earlier, last = tests
        if last is not TRUE and normal(last) is not normal(~any_of(*earlier)):
            values[-1] = operation("div", values[-1], make("if", last, ONE, ZERO))
        return ops.piecewise(*zip(values, [*earlier, TRUE], strict=True))

    def _product(self, factors: Sequence[Syntax]) -> Term:
        r"""Numbers commute and are set aside. Vectors and matrices keep their order, and u^\top v is a number."""
        if signs := [index for index, factor in enumerate(factors) if factor.op == "by_coordinates"]:
            return self._by_coordinates(factors[: signs[-1]], factors[signs[-1]], factors[signs[-1] + 1 :])
        numbers: list[Term] = []
        arrays: list[tuple[str, Term, Syntax]] = []  # each a "vector", a "row" or a "matrix"
        follows_dot = False
        for factor in factors:
            if factor.op == "dot":
                follows_dot = True
                continue
            if factor.op == "over":
                if (divisor := self.elaborate(factor.args[0])).sort == VECTOR:
                    numbers, arrays = [], [("vector", self._quotient(self._word(numbers, arrays), divisor), factor)]
                else:
                    numbers = [self._quotient(_times(numbers), divisor)]
                continue
            shape, value = self._factor(factor)
            start = next((i for i in reversed(range(len(arrays))) if arrays[i][0] != "matrix"), None)
            if shape == "vector" and start is not None and (arrays[start][0] == "row" or follows_dot):
                right = self._word([], [*arrays[start + 1 :], (shape, value, factor)])
                if arrays[start][0] == "row":
                    left, arrays = arrays[start][1], arrays[:start]
                else:  # a dot takes all that is before it, as in A u \cdot v
                    left, arrays = self._arrays(arrays[: start + 1]), []
                numbers.append(operation("inner", left, right))
            elif shape == "number":
                numbers.append(value)
                continue
            else:
                arrays.append((shape, value, factor))
            follows_dot = False
        return self._word(numbers, arrays)

    def _by_coordinates(self, left: Sequence[Syntax], sign: Syntax, right: Sequence[Syntax]) -> Term:
        operands = (x for x in (*left, *right) if x.op not in ("dot", "over", "by_coordinates"))
        is_unclear = any(self._factor(x)[0] in ("row", "matrix") for x in operands) or any(x.op == "dot" for x in right)
        values = [self._product(left), self._product(right)]
        if is_unclear or (sign.text == "div" and len(right) > 1) or any(x.sort != VECTOR for x in values):
            raise Refusal(sign.at, "this stands between two vectors; put brackets around each")
        return by_coordinates(sign.text, *values)

    def _factor(self, factor: Syntax) -> tuple[str, Term]:
        if factor.op == "open_mean":
            value = self._open_mean(factor)
        else:
            value = self.elaborate(factor.args[0] if factor.op in ("transpose", "raised_T") else factor)
        if value.sort == MATRIX:
            is_transposed = factor.op == "transpose" or (factor.op == "raised_T" and self._is_transpose(factor))
            return "matrix", operation("transpose", value) if is_transposed else value
        if factor.op == "raised_T" and value.sort != VECTOR:
            return "number", operation("pow", value, self._named(factor.args[1]))
        is_transposed = factor.op in ("transpose", "raised_T")
        if is_transposed and (value.sort != VECTOR or self._is_matrix(factor.args[0])):
            refusal = Refusal(factor.at, "only a vector or a matrix can be transposed; declare it in `let`")
            return "matrix", self._opaque("transpose", [value], VECTOR, refusal)
        if value.sort != VECTOR:
            return "number", value
        return "row" if is_transposed else "matrix" if self._is_matrix(factor) else "vector", value

    def _is_transpose(self, raised: Syntax) -> bool:
        """Whether the T above a matrix is no power."""
        return True

    def _word(self, numbers: list[Term], arrays: Sequence[tuple[str, Term, Syntax]]) -> Term:
        return _times([*numbers, self._arrays(arrays)] if arrays else numbers)

    def _arrays(self, arrays: Sequence[tuple[str, Term, Syntax]]) -> Term:
        for (first, *_), (second, _, factor) in pairwise(arrays):
            if first == second == "vector":
                fix = r"write \langle u, v \rangle, u^\top v or u \odot v"
                raise Refusal(factor.at, f"this multiplies two vectors; {fix}")
        return matrix_product([(shape, value) for shape, value, _ in arrays])

    def _open_mean(self, node: Syntax) -> Term:
        """What is not random may stand inside a mean or after it, with the same value."""
        factors, given = node.args[0].args, [*map(self.elaborate, node.args[1:])]
        values = (None if x.op == "dot" else self.elaborate(x.args[0] if x.op in _WRAPPED else x) for x in factors)
        random = [index for index, value in enumerate(values) if value is not None and OMEGA in value.free]
        end = self._reach_of_mean(node, random) + 1 if random else len(factors)
        if any(factor.op in ("dot", "transpose", "raised_T") for factor in factors) or self._has_arrays(factors[end:]):
            end = len(factors)
        mean = self._mean("E", [self._product(factors[:end]), *given])
        for factor in factors[end:]:
            is_divisor = factor.op == "over"
            value = self.elaborate(factor.args[0] if is_divisor else factor)
            mean = self._quotient(mean, value) if is_divisor else operation("mul", mean, value)
        return mean

    def _has_arrays(self, factors: Sequence[Syntax]) -> bool:
        return any(x.op != "over" and self.elaborate(x).sort in (VECTOR, MATRIX) for x in factors)
