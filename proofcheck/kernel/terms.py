"""Immutable, well-sorted terms with nameless binders. Equal terms are one object, so `is` compares them.

Every operation is total here: 1/0, log(0), a root of a negative number, an extremum of nothing and the mean of a
variable that has none are all 0. What a user's statement must avoid is spelled out separately, in `statement.defined`.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Literal
from weakref import WeakValueDictionary

from flint import fmpq

from .errors import LimitError, SortError
from .sorts import (
    BINDERS,
    BOOL,
    FIELD,
    INT,
    MATRIX,
    OUTCOME,
    REAL,
    VECTOR,
    Sort,
    declare,
    fits,
    is_sort,
    result_sort,
    takes,
)

MAX_DEPTH = 200
_MAX_RECENT = 600_000

_NOTHING: frozenset[Any] = frozenset()
_recent: dict[tuple[Any, ...], Term] = {}  # kept alive, since their memos are often wanted again
_older: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_rewritten: dict[tuple[Any, ...], dict[tuple[Term, int], Term]] = {}  # what each rewriting has made of subterms
_serial = itertools.count()


class Term:
    """`op` applied to `args`. Four ops carry a `value`:

    `number` a rational, `variable` (name, sort), `bound` (binders to skip, sort), `lambda` (name to print, sort).
    """

    __slots__ = (
        *("__weakref__", "args", "depth", "free", "loose", "op", "order", "reach", "size", "sort", "value"),
        *("expanded", "memo", "negated", "normalised"),
    )
    op: str
    args: tuple[Term, ...]
    value: Any
    sort: Sort
    depth: int
    size: int  # written out, which shared subterms can make exponentially larger than the term in memory
    free: frozenset[Term]
    loose: frozenset[tuple[int, Sort]]  # bound variables whose binder is outside this term
    reach: int  # how many binders it takes to bind them all
    order: bytes  # a sort key that is the same in every process, so that normal forms are too
    # The results of pure functions of this term: those of `normal.py`, and any others.
    normalised: Term | None
    expanded: Any
    negated: Term | None
    memo: dict[str, Any]

    def __new__(cls, op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
        # Hashing an fmpq is slow, and its parts are not.
        key = (op, args, (int(value.p), int(value.q)) if isinstance(value, fmpq) else value)
        term = _recent.get(key)
        return _intern(key, value) if term is None else term

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.value)

    def __bool__(self) -> Literal[True]:
        if self.sort == "bool":
            raise TypeError("a formula has no Python truth value; use & and |")
        return True

    def __call__(self, *arguments: Operand) -> Term:
        result = self
        for argument in arguments:
            result = make("apply", result, argument)
        return result

    def __add__(self, other: Operand) -> Term:
        return make("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return make("add", other, self)

    def __neg__(self) -> Term:
        return make("neg", self)

    def __sub__(self, other: Operand) -> Term:
        return self + make("neg", other)

    def __rsub__(self, other: Operand) -> Term:
        return make("add", other, -self)

    def __mul__(self, other: Operand) -> Term:
        return make("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return make("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return make("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return make("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return make("pow", self, other)

    def __le__(self, other: Operand) -> Term:
        return make("le", self, other)

    def __lt__(self, other: Operand) -> Term:
        return make("lt", self, other)

    def __ge__(self, other: Operand) -> Term:
        return make("le", other, self)

    def __gt__(self, other: Operand) -> Term:
        return make("lt", other, self)

    def __and__(self, other: Term) -> Term:
        return make("and", self, other)

    def __or__(self, other: Term) -> Term:
        return make("or", self, other)

    def __invert__(self) -> Term:
        return make("not", self)


Operand = Term | int | fmpq


def _intern(key: tuple[Any, ...], value: Any) -> Term:
    if len(_recent) > _MAX_RECENT:
        _older.update(_recent)
        _recent.clear()
        _rewritten.clear()
    term = _older.get(key) if _older else None
    if term is None:
        term = _create(key[0], key[1], value)
    return _recent.setdefault(key, term)  # another thread may have been faster


def _create(op: str, args: tuple[Term, ...], value: Any) -> Term:
    depth, size, reach, free, loose = 0, 1, 0, _NOTHING, _NOTHING
    sorts, orders = [], [f"{op} {value}".encode()]
    for arg in args:
        sorts.append(arg.sort)
        orders.append(arg.order)
        size += arg.size
        if arg.depth > depth:
            depth = arg.depth
        if not arg.free <= free:
            free = arg.free if free <= arg.free else free | arg.free
        if arg.reach and not arg.loose <= loose:
            loose, reach = loose | arg.loose if loose else arg.loose, arg.reach if arg.reach > reach else reach
    if depth >= MAX_DEPTH:
        raise LimitError(f"a term is nested more than {MAX_DEPTH} deep")
    term = object.__new__(Term)
    if value is None:
        sort = result_sort(op, tuple(sorts))
        if op in BINDERS and args[0].op != "lambda":
            raise SortError(f"{op} needs a lambda")
        if op == "pow" and sorts[0] == INT and is_natural(args[1]):
            sort = INT
    else:
        match op, args, value:
            case "lambda", (body,), (str(), domain) if is_sort(domain):
                if any(index == 0 and used != domain for index, used in loose):
                    raise SortError("a bound variable differs in sort from its binder")
                sort, reach = (domain, body.sort), max(reach - 1, 0)
                loose = frozenset((index - 1, used) for index, used in loose if index) if reach else _NOTHING
            case "number", (), fmpq():
                sort = INT if value.q == 1 else REAL
            case "variable", (), (str(), sort) if is_sort(sort):
                free = frozenset([term])
            case "bound", (), (int(index), sort) if index >= 0 and is_sort(sort):
                loose, reach = frozenset([value]), index + 1
            case _:
                raise SortError(f"malformed {op} term")
    term.op, term.args, term.value = op, args, value
    term.sort, term.depth, term.size = sort, depth + 1, size
    term.free, term.loose, term.reach = free, loose, reach
    term.order, term.memo = blake2b(b"".join(orders), digest_size=8).digest(), {}
    term.normalised = term.expanded = term.negated = None
    return term


@lru_cache(maxsize=64)
def _integer(value: int) -> Term:
    return Term("number", (), fmpq(value))


def number(value: int | fmpq) -> Term:
    return _integer(value) if isinstance(value, int) else Term("number", (), fmpq(value))


def variable(name: str, sort: Sort = REAL) -> Term:
    return Term("variable", (), (name, sort))


def fresh(name: str, sort: Sort) -> Term:
    """A variable that no existing term mentions."""
    while (key := ("variable", (), (f"{name}#{next(_serial)}", sort))) in _recent or key in _older:
        pass
    return Term(*key)


def is_natural(term: Term) -> bool:
    return term.op == "number" and term.sort == INT and term.value >= 0


def make(op: str, *operands: Operand) -> Term:
    """`op` applied to the operands. Nothing is simplified, except that a lambda is applied at once."""
    return node(op, tuple([operand if isinstance(operand, Term) else number(operand) for operand in operands]))


def node(op: str, args: tuple[Term, ...]) -> Term:
    """`make`, for operands that are all terms."""
    term = _recent.get(key := (op, args, None))
    if term is not None and op != "apply":
        return term
    if op == "apply" and len(args) == 2 and args[0].op == "lambda":
        result_sort(op, (args[0].sort, args[1].sort))
        return _plug(args[0].args[0], args[1])
    return _intern(key, None) if term is None else term


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """`term` with other arguments."""
    if args == term.args:
        return term
    return Term("lambda", args, term.value) if term.op == "lambda" else node(term.op, args)


def _rewrite(term: Term, change: Callable[[Term, int], Term | None], *identity: object) -> Term:
    """Replace the outermost subterms for which `change(subterm, binders above it)` has an answer.

    Calls with the same identity must make the same change, and share their work.
    """
    return _visit(term, 0, change, _rewritten.setdefault(identity, {}) if identity else {})


def _visit(
    part: Term, binders: int, change: Callable[[Term, int], Term | None], done: dict[tuple[Term, int], Term]
) -> Term:
    result = change(part, binders)
    if result is None and (result := done.get((part, binders))) is None:
        below, args = binders + (part.op == "lambda"), []
        for arg in part.args:
            args.append(_visit(arg, below, change, done))
        result = done[part, binders] = rebuild(part, tuple(args))
    return result


def shift(term: Term, by: int) -> Term:
    """The same term, read `by` binders further in."""
    if not by or not term.reach:
        return term

    def change(part: Term, binders: int) -> Term | None:
        if part.reach <= binders:
            return part
        return None if part.args else Term("bound", (), (part.value[0] + by, part.sort))

    return _rewrite(term, change, "shift", by)


def _plug(body: Term, *arguments: Term) -> Term:
    """The body of as many lambdas as there are arguments, at these. The last is for the innermost."""
    count, last = len(arguments), arguments[-1]
    if count == 1 and last.op == "bound" and last.reach == 1 and body.loose <= last.loose:
        return body

    def change(part: Term, binders: int) -> Term | None:
        if part.reach <= binders:
            return part
        if part.args:
            return None
        index = part.value[0]
        if index - binders < count:
            return shift(arguments[count - 1 - index + binders], binders)
        return Term("bound", (), (index - count, part.sort))

    return _rewrite(body, change, "plug", *arguments)


def specialise(formula: Term, values: Sequence[Term]) -> Term:
    """The formula with whole terms for its outermost universal quantifiers."""
    for value in values:
        if formula.op != "forall" or value.loose or not fits(value.sort, formula.args[0].value[1]):
            raise SortError("only a universal statement can be instantiated, and only at a whole term of its sort")
        formula = formula.args[0].args[0]
    return _plug(formula, *values) if values else formula


def _with_bound(names: Sequence[Term], body: Term) -> Term:
    """The body as it reads under a binder for each of the variables. The last is for the innermost."""
    if body.loose or any(name.op != "variable" for name in names):
        raise SortError("only a variable can be bound, and only in a whole term")
    indices = {name: len(names) - 1 - position for position, name in enumerate(names)}
    bound = frozenset(names)

    def change(part: Term, binders: int) -> Term | None:
        if bound.isdisjoint(part.free):
            return part
        return None if part.args else Term("bound", (), (binders + indices[part], part.sort))

    return _rewrite(body, change, "bind", *names)


def _lambda(name: Term, body: Term) -> Term:
    return Term("lambda", (body,), (name.value[0].partition("#")[0], name.sort))


def abstract(name: Term, body: Term) -> Term:
    """The lambda that takes the variable `name` to `body`."""
    return _lambda(name, _with_bound([name], body))


def for_all_values(names: Sequence[Term], formula: Term) -> Term:
    """The formula under a universal quantifier for each of the variables."""
    formula = _with_bound(names, formula)
    for name in reversed(names):
        formula = make("forall", _lambda(name, formula))
    return formula


def function(sort: Sort, body: Callable[[Term], Operand], name: str = "t") -> Term:
    """The lambda that a Python function describes."""
    argument = fresh(name, sort)
    result = body(argument)
    return abstract(argument, result if isinstance(result, Term) else number(result))


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace variables, or any other whole subterms, all at once. No binder can capture what is put in."""
    for old, new in replacements.items():
        if old.loose or new.loose or not fits(new.sort, old.sort):
            raise SortError(f"a {new.sort} cannot stand for a {old.sort}")

    def change(part: Term, _: int) -> Term | None:
        if part in replacements:
            return replacements[part]
        for old in replacements:
            if old.free <= part.free:
                return None
        return part

    return _rewrite(term, change)


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, arguments first. Those under a binder may have loose variables."""
    found: dict[Term, None] = {}
    _collect(terms, found)
    return iter(found)


def _collect(terms: tuple[Term, ...], found: dict[Term, None]) -> None:
    for term in terms:
        if term not in found:
            if term.args:
                _collect(term.args, found)
            found[term] = None


def ordered(terms: frozenset[Term] | set[Term]) -> list[Term]:
    """A set of terms in an order that does not depend on memory addresses."""
    return sorted(terms, key=lambda term: term.order)


def _constant(op: str, sort: Sort) -> Term:
    declare(op, takes(gives=sort))
    return Term(op)


TRUE, FALSE = _constant("true", BOOL), _constant("false", BOOL)
ZERO, ONE, PI = number(0), number(1), _constant("pi", REAL)
ORIGIN, DIMENSION, EVENTS = _constant("origin", VECTOR), _constant("dimension", INT), _constant("events", FIELD)
ZERO_MATRIX = _constant("zero_matrix", MATRIX)

# A statement about random quantities mentions this outcome; E, P and "almost surely" bind it.
OMEGA = variable("#outcome", OUTCOME)


def _fold(op: str, parts: tuple[Term, ...], unit: Term) -> Term:
    kept = [part for part in parts if part is not unit]
    return node(op, tuple(kept)) if len(kept) > 1 else kept[0] if kept else unit


def all_of(*formulas: Term) -> Term:
    return _fold("and", formulas, TRUE)


def any_of(*formulas: Term) -> Term:
    return _fold("or", formulas, FALSE)


def total(*terms: Term) -> Term:
    return _fold("add", terms, ZERO)


def times(*terms: Term) -> Term:
    return _fold("mul", terms, ONE)


def equal(left: Operand, right: Operand) -> Term:
    return make("eq", left, right)


def implies(premise: Term, conclusion: Term) -> Term:
    return conclusion if conclusion is TRUE or premise is TRUE else make("implies", premise, conclusion)


def bind(op: str, name: Term, body: Term, *rest: Operand) -> Term:
    """A binder over a variable: `bind("sum", t, a(t), 1, T)`, `bind("expectation", OMEGA, X(OMEGA))`."""
    return make(op, abstract(name, body), *rest)
