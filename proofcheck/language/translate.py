"""Sympy expressions as kernel terms. This is the only door between the two."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial

import sympy
from flint import fmpq
from sympy.core.relational import Relational
from sympy.logic import boolalg

from ..kernel import terms
from ..kernel.printing import KINDS, kind
from ..kernel.sorts import INT, OUTCOME, REAL, VECTOR, Sort, fits
from ..kernel.statement import defined
from ..kernel.terms import (
    FALSE,
    OMEGA,
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    abstract,
    fresh,
    number,
    variable,
)
from . import operations as ops
from .assumptions import assumed
from .binders import BINDING, Binding
from .errors import InputError, excerpt
from .nodes import Declared, Expression, Family, Node, expression, variable_class
from .operations import ASYMPTOTICS, BY_NAME, FUNCTIONS, RELATIONS, operation
from .verbatim.building import InOrder, has_ours

MAX_FLOAT_DIGITS = 12  # more than anyone types, so the float is the rounded result of some arithmetic

_CONSTANTS = {sympy.true: TRUE, sympy.false: FALSE, sympy.pi: PI, sympy.E: operation("exp", ONE)}
_SYMPY_FUNCTIONS: dict[type, Callable[..., Term]] = {
    **{getattr(sympy, name): FUNCTIONS[name.lower()] for name in ("Abs", "Min", "Max", "Implies", "floor", "ceiling")},
    **{getattr(sympy, name): FUNCTIONS[name] for name in ("exp", "log", "sin", "cos", "tanh", "cosh", "sinh")},
    sympy.Not: partial(operation, "not"),
    sympy.Nand: lambda *ps: ~terms.all_of(*map(ops.statement, ps)),
    sympy.Nor: lambda *ps: ~terms.any_of(*map(ops.statement, ps)),
    sympy.ITE: lambda test, yes, no: operation("implies", test, yes) & operation("or", test, no),
    sympy.Equivalent: lambda *ps: terms.all_of(*(operation("implies", ps[i - 1], p) for i, p in enumerate(ps))),
    **{getattr(sympy, name): BY_NAME[name] for name in ("sign", "factorial", "binomial")},
    sympy.Mod: lambda x, y: x - y * operation("floor", operation("div", x, y)),
    # Sympy writes these itself, about symbols that it does not know to be real.
    **dict.fromkeys((sympy.re, sympy.conjugate, sympy.UnevaluatedExpr), lambda x: x),
    sympy.im: lambda x: ZERO * x,
}


def _sort_of(name: Expression) -> Sort:
    if isinstance(name, Declared):
        return name.sort
    if isinstance(name, sympy.IndexedBase):
        return INT, INT if name.is_integer else REAL
    return INT if name.is_integer else REAL


def _label(name: Expression) -> str:
    return f"{name.name}#d{name.dummy_index}" if isinstance(name, sympy.Dummy) else str(name.name)


def _is_namesake(name: Expression, bound: Expression) -> bool:
    """In text, the binder would bind both. A name of another kind, such as a sequence, cannot be taken for it."""
    return (
        _label(name) == _label(bound)
        and {_sort_of(name), _sort_of(bound)} <= {INT, REAL}
        and not (isinstance(name, Declared) and isinstance(bound, Declared))
    )


def _in_reading_order(x: Expression) -> Sequence[Expression]:
    """The terms of a sum or the factors of a product: as typed, or else with those that are subtracted last."""
    if isinstance(x, sympy.Pow):
        return [x]
    if has_ours(x):
        return list(x.args)
    is_subtracted = (lambda part: part.could_extract_minus_sign()) if x.is_Add else (lambda part: False)
    return sorted(x.args, key=lambda part: (is_subtracted(part), x.is_Add and part.is_number, part.sort_key()))


def _power(base: Term, exponent: Term) -> Term:
    if exponent is ONE:
        return base
    return operation("sqrt", base) if exponent is number(fmpq(1, 2)) else operation("pow", base, exponent)


class Translator:
    """Translates the statements of one claim, and collects the givens that their symbols' declarations make."""

    def __init__(self, *, keep_names: bool = False) -> None:
        self.implied: list[Term] = []
        self.definitions: dict[Term, Term] = {}  # each name, at its parameters, with its body
        self.has_definitions = False
        self._keep_names = keep_names  # for printing: definitions are not expanded
        self._free: dict[str, tuple[Term, list[Term]]] = {}
        self._met: dict[tuple[Expression, int], Term] = {}
        self._bound: dict[Expression, Term] = {}
        self._defined: dict[Expression, tuple[list[Term], Term]] = {}
        self._versions: dict[str, dict[Expression, int]] = {}

    def given(self, value: object) -> Term:
        return ops.whole_statement(self.term(value))

    def statement(self, value: object) -> Term:
        return ops.whole_statement(self.term(value), check_declarations=False)

    def term(self, value: object) -> Term:
        return self._term(expression(value))

    def value_of_sort(self, sort: Sort, value: Expression) -> Term:
        """A value for a variable. A sequence may also be a definition with parameters, or a Python function."""
        if ops.is_sequence(sort):
            indices: list[Expression] = []
            cell = sort
            while ops.is_sequence(cell):
                indices, cell = [*indices, variable_class(INT)(fresh("t", INT).value[0])], cell[1]
            if isinstance(value, Declared | sympy.IndexedBase | Family):
                value = value[tuple(indices)]
            elif callable(value):
                value = value(*indices)
            else:
                raise InputError(f"{value} cannot stand for a sequence; write lambda t: ...")
            result = self.value_of_sort(cell, value)
            for index in reversed(indices):
                result = abstract(self._term(index), result)
            return result
        if sort[0] in (REAL, VECTOR) and callable(value) and not isinstance(value, sympy.Basic):
            argument = variable_class(sort[0])(fresh("x", sort[0]).value[0])
            return abstract(self._term(argument), self.value_of_sort(sort[1], value(argument)))
        if sort[0] == OUTCOME:
            return abstract(OMEGA, self.value_of_sort(sort[1], value))
        result = self.term(value)
        result = ops.zero_of(sort) if result is ZERO else result
        if not fits(result.sort, sort):
            raise InputError(
                f"{ops.quoted(result)} ({kind(result.sort)}) cannot stand for a variable of kind {kind(sort)}"
            )
        return result

    def _term(self, x: Expression) -> Term:
        if isinstance(x, Node):
            return self._binder(x) if x.binds else self._node(x.op, x.args)
        if isinstance(x, sympy.Symbol | sympy.Idx | sympy.IndexedBase):
            if ops.is_sequence(_sort_of(x)):
                raise InputError(f"`{x}` is a sequence and needs an index, as in {x}[t]")
            return ops.at_outcome(self._variable(x))
        if isinstance(x, sympy.Rational):
            return number(fmpq(int(x.p), int(x.q)))
        if isinstance(x, sympy.Float):
            return _typed_decimal(x)
        if x in _CONSTANTS:
            return _CONSTANTS[x]
        if isinstance(x, sympy.Add):
            return operation("add", *map(self._term, _in_reading_order(x)))
        if isinstance(x, sympy.Mul | sympy.Pow):
            return self._fraction(x)
        if isinstance(x, sympy.Indexed):
            return self._node("index", x.args)
        if isinstance(x, Relational):
            return RELATIONS[x.rel_op](self._term(x.lhs), self._term(x.rhs))
        if isinstance(x, boolalg.And | boolalg.Or):
            parts = list(map(self._term, x.args))
            if not isinstance(x, InOrder):  # those that are always defined go first, where they guard the others
                parts.sort(key=lambda part: defined(part) is not TRUE)
            return (terms.all_of if isinstance(x, boolalg.And) else terms.any_of)(*map(ops.statement, parts))
        if isinstance(x, sympy.Sum | sympy.Product):
            return self._ranges("sum" if isinstance(x, sympy.Sum) else "product", x.function, x.limits)
        if isinstance(x, sympy.Integral):
            return self._integral(x.function, x.limits)
        if isinstance(x, sympy.Derivative):
            return self._derivative(x.expr, x.variables)
        if isinstance(x, sympy.Piecewise):
            _refuse_escaped_index(x)
            return self._node("piecewise", [part for pair in x.args for part in pair])
        if type(x) in _SYMPY_FUNCTIONS:
            return _SYMPY_FUNCTIONS[type(x)](*map(self._term, x.args))
        if x in (sympy.zoo, sympy.nan, sympy.I, sympy.oo, -sympy.oo):
            raise InputError(f"{x} is not a real number; sympy may have made it from 1/0, log(0) or the like")
        raise InputError(
            f"`{excerpt(str(x))}` is not in the vocabulary; declare functions and sequences with proofcheck"
        )

    def _fraction(self, x: Expression) -> Term:
        """Sympy has no division, subtraction or square root, and a reader expects them."""
        above: list[Term] = []
        below: list[Term] = []
        negative = False
        for factor in _in_reading_order(x):
            if isinstance(factor, sympy.Rational):
                negative ^= factor.p < 0
                above.append(number(abs(int(factor.p))))
                below.append(number(int(factor.q)))
            elif isinstance(factor, sympy.Pow):
                inverted = factor.exp.is_Rational and factor.exp.p < 0
                base, exponent = self._term(factor.base), self._term(-factor.exp if inverted else factor.exp)
                (below if inverted else above).append(_power(base, exponent))
            else:
                above.append(self._term(factor))
        top, bottom = ([part for part in side if part is not ONE] or [ONE] for side in (above, below))
        result, divisor = (operation("mul", *side) if len(side) > 1 else side[0] for side in (top, bottom))
        result = result if divisor is ONE else operation("div", result, divisor)
        return operation("neg", result) if negative else result

    def _variable(self, name: Expression, indices: int = 1) -> Term:
        if name in self._bound:
            return self._bound[name]
        if any(_is_namesake(name, other) for other in self._bound):
            raise InputError(f"`{name}` is used in two ways: as two symbols with one name, of which one is bound")
        if (name, indices) in self._met:
            return self._met[name, indices]
        found = variable(_label(name), ops.with_indices(_sort_of(name), indices))
        facts = self._declared(name, found)
        if self._free.setdefault(found.value[0], (found, facts)) != (found, facts):
            raise InputError(
                f"`{name}` is used in two ways: as two symbols with one name, or with different numbers of indices "
                "(a coordinate of a vector is x[t][i])"
            )
        self.implied += [fact for fact in facts if fact not in self.implied]
        if not isinstance(name, sympy.Idx):  # whose range may mention what is bound
            self._met[name, indices] = found
        return found

    def _declared(self, name: Expression, term: Term) -> list[Term]:
        """What the declaration of `name` says about `term`."""
        if isinstance(name, Declared):
            return [ops.is_filtration(term)] if name.sort == KINDS["field_seq"] else []
        if isinstance(name, sympy.Idx):
            ends = [(name.lower, ">="), (name.upper, "<=")]
            return [
                RELATIONS[sign](term, self.term(end)) for end, sign in ends if end not in (None, sympy.oo, -sympy.oo)
            ]
        if ops.is_sequence(term.sort):
            index = fresh("t", INT)
            return [terms.bind("forall", index, fact) for fact in self._declared(name, term(index))]
        return assumed(term, name.assumptions0, str(name))

    def _node(self, op: str, args: Sequence[Expression]) -> Term:
        if op == "index":
            base, indices = args[0], [self._term(index) for index in args[1:]]
            if not isinstance(base, Declared | sympy.IndexedBase) or not ops.is_sequence(_sort_of(base)):
                return operation("coordinate", self._term(base), *indices)
            return ops.cell(self._variable(base, len(indices)), *indices)
        parts = [self._term(arg) for arg in args]
        if op == "piecewise":
            return ops.piecewise(*zip(parts[::2], parts[1::2], strict=True))
        if op in ("and", "or"):
            return (terms.all_of if op == "and" else terms.any_of)(*map(ops.statement, parts))
        if op == "value":
            return ops.applied(*parts)
        return (FUNCTIONS.get(op) or BY_NAME.get(op) or partial(operation, op))(*parts)

    def _within(self, name: Expression, sort: Sort, inside: Callable[[], list[Term]]) -> tuple[Term, list[Term]]:
        """A new variable for `name`, and what `inside` translates while it is bound."""
        if _sort_of(name) not in (sort, REAL if sort == INT else sort):
            raise InputError(f"`{name}` must be an integer here")
        outer = self._bound, self._defined
        bound = fresh(str(name.name), sort)
        self._bound, self._defined = self._bound | {name: bound}, {}
        try:
            return bound, inside()
        finally:
            self._bound, self._defined = outer

    def _ranges(self, op: str, body: Expression, limits: Sequence[Sequence[Expression]]) -> Term:
        if not limits:
            return self._term(body)
        *inner, (name, low, high) = limits
        _refuse_index_outside_its_declaration(name, low, high)
        index, [inside] = self._within(name, INT, lambda: [self._ranges(op, body, inner)])
        return ops.over_range(op, index, inside, self._term(low), None if high == sympy.oo else self._term(high))

    def _integral(self, body: Expression, limits: Sequence[Sequence[Expression]]) -> Term:
        if not limits:
            return self._term(body)
        *inner, (name, *ends) = limits
        _refuse_all_but_real(name)
        bound, inside = self._within(name, REAL, lambda: [self._integral(body, inner)])
        return BINDING["Integral"](bound, inside, self._limits(ends))

    def _derivative(self, body: Expression, names: Sequence[Expression]) -> Term:
        if not names:
            return self._term(body)
        *inner, name = names
        _refuse_all_but_real(name)
        bound, inside = self._within(name, REAL, lambda: [self._derivative(body, inner)])
        return BINDING["derivative"](bound, inside, [self._term(name)])

    def _limits(self, ends: Sequence[Expression]) -> list[Term | None]:
        return [None if end == sympy.oo else self._term(end) for end in ends]

    def _scope(self, names: Sequence[Expression], body: Expression) -> list[Term]:
        """New variables of the names' own sorts, followed by the body."""
        if not names:
            return [self._term(body)]
        bound, rest = self._within(names[0], _sort_of(names[0]), lambda: self._scope(names[1:], body))
        return [bound, *rest]

    def _binder(self, x: Node) -> Term:
        names, scope, *rest = x.args
        if x.op in ASYMPTOTICS:
            _refuse_index_outside_its_declaration(names[0], sympy.S.One, sympy.oo)
            index, parts = self._within(names[0], INT, lambda: [*map(self._term, scope)])
            return ASYMPTOTICS[x.op](index, *parts)
        if x.op in BINDING:
            return self._over_a_scope(BINDING[x.op], names[0], scope, rest)
        if x.op == "definition":
            return self._definition(rest[0].name, names, scope[0], rest[1:])
        if x.op != "iterate" and rest:
            return self._ranges(x.op, scope[0], [(names[0], *rest)])
        *bound, body = self._scope(names, scope[0])
        if x.op == "iterate":
            _refuse_index_outside_its_declaration(names[0], sympy.S.Zero, sympy.oo)
            if self._declared(names[1], bound[1]):
                raise InputError(f"the state `{names[1]}` may leave what its symbol declares; use proofcheck.real(...)")
            start, count = self.value_of_sort(bound[1].sort, rest[0]), self._term(rest[1])
            return operation("iterate", start, abstract(bound[0], abstract(bound[1], body)), count)
        return ops.quantified(x.op, bound[0], body, self._declared(names[0], bound[0]))

    def _over_a_scope(self, binding: Binding, name: Expression, scope: Expression, ends: Sequence[Expression]) -> Term:
        """Sympy has used what the symbol declares, so the name must keep to that."""
        if binding.kind == "real":
            _refuse_all_but_real(name)
        elif binding.kind == "int":
            _refuse_index_outside_its_declaration(name, ends[0] if ends else sympy.S.One, sympy.oo)
        sort = INT if binding.kind == "int" else _sort_of(name)
        bound, inside = self._within(name, sort, lambda: [*map(self._term, scope)])
        declared = self._declared(name, bound) if binding.takes_kind else []
        return binding(bound, [inside[0], *declared, *inside[1:]], self._limits(ends))

    def _definition(self, name: str, names: Expression, body: Expression, arguments: Sequence[Expression]) -> Term:
        self.has_definitions = True
        if (names, body) not in self._defined:
            *parameters, meaning = self._scope(names, body)
            self._defined[names, body] = parameters, meaning
        parameters, meaning = self._defined[names, body]
        values = [self.value_of_sort(parameter.sort, x) for parameter, x in zip(parameters, arguments, strict=True)]
        if not self._keep_names:
            return terms.substitute(meaning, dict(zip(parameters, values, strict=True)))
        sort: Sort = (OUTCOME, meaning.sort) if OMEGA in meaning.free else meaning.sort
        for parameter in reversed(parameters):
            sort = parameter.sort, sort
        versions = self._versions.setdefault(name, {})  # two definitions may have been given one name
        version = versions.setdefault((names, body), len(versions) + 1)
        opaque = variable(name if version == 1 else f"{name}_{version}", sort)
        if not any(opaque in head.free for head in self.definitions):
            self.definitions[ops.at_outcome(opaque(*parameters))] = meaning
        return ops.at_outcome(opaque(*values))


def _refuse_index_outside_its_declaration(name: Expression, low: Expression, high: Expression) -> None:
    """Sympy has used what the symbol declares: Max(t, 1) is t if t is a positive integer, even in a sum from 0."""
    if isinstance(name, Declared):
        return
    if isinstance(name, sympy.Idx):
        is_within = name.lower is None or all(
            bool((x >= 0) == sympy.true) for x in (low - name.lower, name.upper - high)
        )
    else:
        step = sympy.Dummy(integer=True, nonnegative=True)
        values = [low + step, *([high - step] if high != sympy.oo else []), sympy.Dummy(integer=True)]
        facts = [(f"is_{fact}", holds) for fact, holds in name.assumptions0.items()]
        is_within = all(any(getattr(value, fact) is holds for value in values) for fact, holds in facts)
    if not is_within:
        raise InputError(f"the range of `{name}` may leave what its symbol declares; use proofcheck.integer('{name}')")


def _refuse_all_but_real(name: Expression) -> None:
    """Sympy would use anything more that the symbol declares, though the variable of calculus may leave it."""
    is_plain = isinstance(name, Declared) or name.assumptions0.keys() <= sympy.Dummy(real=True).assumptions0.keys()
    if not isinstance(name, sympy.Symbol) or not is_plain or _sort_of(name) != REAL:
        raise InputError(f"`{name}` must be a real variable that declares nothing more; use proofcheck.real(...)")


def _refuse_escaped_index(cases: Expression) -> None:
    """Sympy's Sum lifts a Piecewise out of an inner Sum even if it tests the inner index, which changes its meaning."""
    for value, test in cases.args:
        for inner in value.atoms(sympy.Sum, sympy.Product):
            if test.free_symbols & set(inner.variables):
                raise InputError("sympy has moved a Piecewise out of an inner Sum; use proofcheck's piecewise instead")


def _typed_decimal(value: Expression) -> Term:
    """The decimal that the author typed."""
    decimal = Decimal(repr(float(value))).normalize()
    if len(decimal.as_tuple().digits) > MAX_FLOAT_DIGITS or sympy.Float(float(value)) != value:
        raise InputError(f"the float {value} has been rounded; write an exact number, such as Rational(1, 3)")
    return number(fmpq(*decimal.as_integer_ratio()))
