"""The domain of the parameters: equations that eliminate some, and bounds on the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from ...kernel.rules import Theorem
from ...kernel.terms import FALSE, ONE, Term
from ..algebra.ring import common_factor
from ..algebra.system import Exponents, terms_of
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import Summand, antisymmetry, by_identity
from ..engine.linear import farkas
from ..engine.shapes import opposite, relation
from .forms import Form, Row, Space, Vector, parameters_in

MAX_UNKNOWNS = 6  # in a row from which a bound is sought


class Undecided(Exception):
    """The cases must be distinguished in which this number is positive, zero and negative."""

    def __init__(self, term: Term) -> None:
        self.term = term


class Product(NamedTuple):
    """weight * |root|**2 * the factors. The weight is a positive number, unless a factor is an equation."""

    weight: Form
    factors: Sequence[Row]
    root: fmpq_mpoly | Vector | None = None


class Rule(NamedTuple):
    """An equation lead * x**degree + lower powers of the parameter x == 0, in which `lead` is positive."""

    parameter: int
    degree: int
    lead: Row
    equation: Row


def _direction(p: fmpq_mpoly) -> fmpq_mpoly:
    """The same for all positive multiples."""
    return p / abs(p.coefficient(0)) if len(p) else p


def is_plain(constant: Row) -> bool:
    """Whether a row without parameters and unknowns is true."""
    if constant.form.is_zero():
        return constant.kind != "lt"
    return constant.kind != "eq" and constant.form.coefficient(0) > 0


class Domain:
    def __init__(self, context: Context, space: Space, rows: Sequence[Row], essential: set[int]) -> None:
        """`rows` compare parameters only. Inverses among the `essential` ones are worth distinguishing cases."""
        self.context, self.space = context, space
        self.rules: list[Rule] = []
        self.bounds = [row for row in rows if row.kind != "eq" and not self._is_enclosure(row)]
        self.unit = Row("lt", space.one)
        equations = [row for row in rows if row.kind == "eq"]
        self._solve_for_inverses(equations, essential)
        self._solve(equations)
        # With L == 1/gamma put in, L > 0 says nothing, and the sign of gamma would be lost.
        self.bounds += [rule.lead for rule in self.rules if rule.lead.form.total_degree() == len(rule.lead.form) == 1]
        self._simplify_bounds()

    def _is_enclosure(self, bound: Row) -> bool:
        """Many digits of a constant such as sqrt(2) would only spoil the certificate."""
        is_closed = not any(self.space.parameters[i].free for i in bound.parameters)
        return is_closed and any(coefficient.height_bits() > 10 for coefficient in bound.form.coeffs())

    def sign(self, p: fmpq_mpoly) -> Row | None:
        """That p or -p is positive, or else nonnegative."""
        if p.is_constant():
            return Row("lt", p if p.coefficient(0) > 0 else -p)
        found = (self._evident(kind, q) for kind in ("lt", "le") for q in (p, -p))
        return next(filter(None, found), None)

    def _evident(self, kind: str, p: fmpq_mpoly) -> Row | None:
        alike = (b for b in self.bounds if b.kind == kind and len(b.form) and _direction(b.form) == _direction(p))
        if bound := next(alike, None):
            return Row(kind, p, lambda: bound.theorem)
        theorem = self.context.quick(relation(kind, self.space.term(p)))
        return Row(kind, p, lambda: theorem) if theorem else None

    def _positive_factors(self, p: fmpq_mpoly) -> list[Row]:
        """Those whose strict sign is known, each turned to be positive, and as often as it occurs."""
        signs = [(self.sign(factor), int(count)) for factor, count in p.factor()[1]]
        return [known for known, count in signs if known and known.kind == "lt" for _ in range(count)]

    def _strict_sign(self, p: fmpq_mpoly) -> Row | None:
        if (known := self.sign(p)) and known.kind == "lt":
            return known
        factors = self._positive_factors(p)
        ratio = p / (q := prod((factor.form for factor in factors), start=self.space.one))
        if not ratio.is_constant():
            return None
        size = abs(ratio.coefficient(0))
        return self.derived("lt", q * size, lambda: [Product(self.space.one * size, factors)])

    def _rule(self, equation: Row, i: int) -> Rule | None:
        degree = int(equation.form.degrees()[i])
        lead = equation.form // self.space.ring.gen(i) ** degree
        if (degree > 1 and not lead.is_constant()) or not (known := self._strict_sign(lead)):
            return None
        factor = (known.form / lead).coefficient(0) / (abs(lead.coefficient(0)) if lead.is_constant() else 1)
        oriented = Row("eq", equation.form * factor, lambda: equation.theorem)
        return Rule(i, degree, self.unit if lead.is_constant() else known, oriented)

    def _radical(self, equation: Row) -> Row:
        """p == 0, from a power of p."""
        [(p, count), *others] = equation.form.factor()[1]
        if others or count == 1:
            return equation

        def recipe() -> Theorem:
            root, power = self.space.term(p), self.space.term(p**count)
            summands = [(ONE, ONE, [0] * int(count)), (-power, ONE, [1])]
            return by_identity(
                relation("eq", root), [relation("ne", root), relation("eq", power)], summands, [equation.theorem]
            )

        return Row("eq", p, recipe)

    def _solve_for_inverses(self, equations: list[Row], essential: set[int]) -> None:
        """Take out the equations x * (1/x) == 1, as rules, where the sign of x is known."""
        space = self.space
        inverses = [(i, atom) for i, atom in enumerate(space.parameters) if atom.op == "inv"]
        for i, atom in sorted(inverses, key=lambda entry: -entry[1].depth):
            for equation in equations:
                slope, rest = divmod(equation.form, space.ring.gen(i))
                if rest.is_constant() and not rest.is_zero() and len(slope) and i not in parameters_in(slope):
                    if rule := self._rule(equation, i):
                        self.rules.append(rule)
                        equations.remove(equation)
                        break
                    if i in essential:
                        raise Undecided(atom.args[0])

    def _solve(self, equations: list[Row]) -> None:
        def cost(option: tuple[Row, int]) -> tuple[object, ...]:
            form, i = option[0].form, option[1]
            slope, atom = form.derivative(i), self.space.parameters[i]
            degree = int(form.degrees()[i])
            tower = len(option[0].parameters) if degree > 1 else 0  # a root comes before the roots that depend on it
            return degree, tower, len(slope) > 1, slope.total_degree(), -atom.depth, len(form), atom.order

        while equations := [self._radical(row) for row in map(self.simplified, equations) if row.parameters]:
            budget.check(1000)
            taken = {rule.parameter for rule in self.rules}
            options = sorted(((row, i) for row in equations for i in row.parameters - taken), key=cost)
            if not (found := next(((row, rule) for row, i in options if (rule := self._rule(row, i))), None)):
                return
            equations.remove(found[0])
            self.rules.append(found[1])
            self._note_square(found[1])

    def _note_square(self, rule: Rule) -> None:
        """What equals a square is nonnegative."""
        x, one = self.space.ring.gen(rule.parameter), self.space.one
        square = x**2 - rule.equation.form
        if rule.degree == 2 and rule.parameter not in parameters_in(square):
            self.bounds.append(
                self.derived("le", square, lambda: [Product(one, [], x), Product(-one, [rule.equation])])
            )

    def _simplify_bounds(self) -> None:
        self.bounds = [row for row in map(self.reduced, self.bounds) if row.parameters or not is_plain(row)]
        products = (factors for bound in self.bounds if len(factors := bound.form.factor()[1]) > 1)
        self.bounds += [known for factors in list(products) for p, _ in factors if (known := self.sign(p))]
        for _ in range(2):
            for place, bound in enumerate(self.bounds):
                if len(bound.form) > 1 or bound.form.total_degree() > 1:
                    self.bounds[place] = self.simplified(bound)
        ranked = sorted(self.bounds, key=lambda bound: (bound.kind != "lt", len(bound.form)))
        unique = {str(_direction(bound.form)): bound for bound in reversed(ranked)}
        self.bounds = [bound for bound in reversed(unique.values()) if bound.parameters or not is_plain(bound)]

    def absurdity(self, constant: Row) -> list[Product]:
        """The refutation of a row that is a false comparison of numbers."""
        value = constant.form.coefficient(0) if len(constant.form) else fmpq(0)
        products = [Product(self.space.one * (-1 if value > 0 else 1), [constant])]
        return [*products, Product(self.space.one * abs(value), [self.unit])] if value else products

    def division(self, form: Form) -> tuple[list[Row], list[Product], Form]:
        """Positive factors, multiples of equations, and the remainder, which is their sum with `form` scaled."""
        scale: list[Row] = []
        multiples: list[Product] = []
        algebraic = [rule for rule in self.rules if rule.degree > 1]
        for i, degree, lead, equation in (*self.rules, *algebraic[-2::-1]):
            x, quotient = self.space.ring.gen(i), self.space.zero
            while (top := int(form.degrees()[i])) >= degree:
                budget.check(70)
                step = form // x**top * x ** (top - degree)
                form, quotient = form * lead.form - step * equation.form, quotient * lead.form - step
                if lead is not self.unit:
                    scale.append(lead)
                    multiples = [Product(weight * lead.form, factors) for weight, factors, _ in multiples]
            if not quotient.is_zero():
                multiples.append(Product(quotient, [equation]))
        return scale, multiples, form

    def reduced(self, row: Row) -> Row:
        """The row without the eliminated parameters."""
        scale, multiples, remainder = self.division(row.form)
        if not multiples:
            return row
        return self.derived(row.kind, remainder, lambda: [Product(self.space.one, [row, *scale]), *multiples], like=row)

    def simplified(self, row: Row) -> Row:
        """The reduced row, without positive factors."""
        row = self.reduced(row)
        if row.form.is_zero():
            return row
        divisors = self._positive_factors(common_factor(self.space.coefficients(row.form).values()))
        quotient = row.form / prod((divisor.form for divisor in divisors), start=self.space.one)
        if not divisors or (quotient.is_constant() and len(divisors) == 1):
            return row
        return self.derived(row.kind, quotient, lambda: [Product(self.space.one, [row])], divisors, row)

    def derived(
        self,
        kind: str,
        form: Form,
        products: Callable[[], Iterable[Product]],
        divisors: Sequence[Row] = (),
        like: Row | None = None,
    ) -> Row:
        """The row whose form, times the positive divisors, is the sum of the products."""

        def side(direction: int) -> Theorem:
            negated = Row("le" if kind == "lt" else "lt", -direction * form)
            signed = [Product(direction * weight, factors, root) for weight, factors, root in products()]
            return self.refutation([Product(self.space.one, [negated, *divisors]), *signed], negated)

        def recipe() -> Theorem:
            return antisymmetry(self.space.term(form), side(1), side(-1)) if kind == "eq" else side(1)

        return Row(kind, form, recipe, bool(like and like.is_basic))

    def value(self, product: Product) -> Form:
        weight, factors, root = product
        if root is not None:
            weight = weight * (root**2 if isinstance(root, fmpq_mpoly) else self.space.square(root))
        return prod((factor.form for factor in factors), start=weight)

    def refutation(self, products: Sequence[Product], negated: Row | None = None) -> Theorem:
        """False, from products that add up to zero by the equations while one is positive; or `negated`'s opposite."""
        space = self.space
        scale, multiples, _ = self.division(sum(map(self.value, products), space.zero))
        positions: dict[Row, int] = {}
        summands: list[Summand] = []
        for weight, factors, root in (*(p._replace(factors=[*p.factors, *scale]) for p in products), *multiples):
            term = (
                space.term(root) if isinstance(root, fmpq_mpoly) else ONE if root is None else space.vector_term(root)
            )
            summands.append((space.term(weight), term, [positions.setdefault(f, len(positions)) for f in factors]))
        relations = [relation(row.kind, space.term(row.form)) for row in positions]
        goal = opposite(negated.kind, space.term(negated.form)) if negated else FALSE
        return by_identity(goal, relations, summands, [row.theorem for row in positions if row is not negated])

    def _without(self, bounds: Sequence[Row], i: int) -> Iterator[Row]:
        """What the bounds that are linear in parameter i say about the others."""
        sides: dict[bool, list[tuple[Row, Row]]] = {True: [], False: []}
        for bound in bounds:
            if i not in bound.parameters:
                yield bound
            elif bound.form.degrees()[i] == 1 and (slope := self._strict_sign(bound.form.derivative(i))):
                sides[slope.form == bound.form.derivative(i)].append((bound, slope))
        for low, a in sides[True]:
            for high, b in sides[False]:
                products = [Product(self.space.one, [low, b]), Product(self.space.one, [high, a])]
                kind = "lt" if "lt" in (low.kind, high.kind) else "le"
                yield self.simplified(self.derived(kind, low.form * b.form + high.form * a.form, products.copy))

    def linked(self, parameters: Iterable[int]) -> set[int]:
        """The parameters, with the algebraic ones among them or in their bounds, and those that these depend on."""
        found = set(parameters)
        bounded = {i for bound in self.bounds if not found.isdisjoint(bound.parameters) for i in bound.parameters}
        for rule in self.rules:
            if rule.degree > 1 and rule.parameter in found | bounded:
                found |= rule.equation.parameters
        return found

    def learn_from(self, rows: Sequence[Row]) -> None:
        """Add the bounds that the rows give when their equations eliminate all unknowns, as for adaptive step sizes."""
        rows = list(rows)
        while equation := next((row for row in rows if row.kind == "eq"), None):
            budget.check(500)
            rows.remove(equation)
            entries = sorted(self.space.coefficients(equation.form).items(), key=lambda entry: len(entry[1]))
            pivots = ((n, known) for n, p in entries if n and (known := self._strict_sign(p)))
            number, lead = next(pivots, (0, self.unit))
            rows = [
                self._eliminated(row, equation, number, lead) if number and number in row.unknowns else row
                for row in rows
                if len(row.unknowns) <= MAX_UNKNOWNS
            ]
        found = [self.simplified(row) for row in rows if row.kind != "eq" and row.unknowns == {0}]
        if found := [row for row in found if row.parameters and len(row.form) <= MAX_UNKNOWNS]:
            self.bounds += found
            self._simplify_bounds()

    def _eliminated(self, row: Row, equation: Row, number: int, lead: Row) -> Row:
        own, other = (self.space.coefficients(each.form)[number] for each in (row, equation))
        weight = -own * lead.form / other
        products = [Product(self.space.one, [row, lead]), Product(weight, [equation])]
        return self.derived(row.kind, row.form * lead.form + weight * equation.form, products.copy)

    def distinguish_ties(self) -> None:
        """Opposite bounds leave no room, and are better taken as an equation."""
        weak = {str(_direction(bound.form)): bound for bound in self.bounds if bound.kind == "le"}
        for bound in weak.values():
            if str(_direction(-bound.form)) in weak:
                raise Undecided(self.space.term(bound.form))

    def distinguish_factors(self, parameters: set[int]) -> None:
        """A bound a * b >= 0 with a >= 0 says that b >= 0, but only where a is not zero."""
        for bound in self.bounds_on(parameters):
            signs = [self.sign(factor) for factor, _ in bound.form.factor()[1]]
            if signs.count(None) == 1 and (weak := next((s for s in signs if s and s.kind == "le"), None)):
                raise Undecided(self.space.term(weak.form))

    def bounds_on(self, parameters: set[int]) -> list[Row]:
        """Bounds on these parameters alone."""
        bounds = self.bounds
        for i in sorted({i for bound in bounds for i in bound.parameters} - parameters):
            bounds = [bound for bound in self._without(bounds, i) if bound.parameters][:20]
        return bounds


def independent(bounds: Sequence[Row], view: Callable[[Form], Form]) -> list[Row]:
    """Drop the bounds that are sums of others and of their products, when looked at through `view`."""

    def cells(p: Form) -> dict[Exponents, fmpq]:
        return {row if any(row) else (): coefficient for row, coefficient in terms_of(p)}

    kept = {bound: p for bound in bounds if not (p := view(bound.form)).is_constant()}
    for bound in sorted(kept, key=lambda bound: (-kept[bound].total_degree(), bound.kind == "lt")):
        p = kept.pop(bound)
        others = [q for q in kept.values() if parameters_in(q) <= parameters_in(p) or p.total_degree() == 1]
        others += [
            a * b for a, b in combinations_with_replacement(others, 2) if (a * b).total_degree() <= p.total_degree()
        ]
        if not farkas([("lt", cells(-p)), *(("le", cells(q)) for q in others)]):
            kept[bound] = p
    return list(kept)
