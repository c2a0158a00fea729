"""Performance estimation: a goal as a weighted sum of known inequalities and squared norms, for all parameters."""

from collections.abc import Callable, Sequence
from functools import cached_property

from flint import fmpq_mpoly

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.terms import FALSE, Term, equal
from ..engine.context import Context
from ..engine.derive import antisymmetry, by_cases, by_contradiction, trichotomy
from ..engine.shapes import atoms, comparison, occurrences
from ..engine.splitting import each_case
from .ansatz import WORK, Ansatz, TooLarge, highest
from .classes import as_fact, classes, points_of
from .forms import Row, needed, rows_of, space_for
from .laws import STEPS, statements
from .parameters import Domain, Product, Undecided, is_plain
from .surroundings import LINEAR, Moment, Surroundings, ingredients, squared, surroundings

MAX_VECTORS = 14
MAX_SPLITS = 6
SAMPLES = 4
EXTRA_DEGREES = (2, 4, 6, 8)  # at each effort


class _Problem:
    """That the negation of a goal contradicts the facts around it."""

    def __init__(self, negation: Term, around: Surroundings) -> None:
        self.extra = 0  # degrees, in the next program to solve
        self.seems_empty = False  # the domain, as no point of it was found
        assumed = as_fact(assume(negation))
        goal = around.unfolded(squared(around.context, assumed, is_goal=True) or assumed)
        facts = [goal, *around.facts([goal.formula])]
        self.space = space = space_for(
            (fact.formula for fact in facts), factors=[atom for atom in atoms(goal.formula) if atom.op == "norm"]
        )
        plain, rows = rows_of(around.context, space, facts)
        essential = {space.positions[atom] for atom in ingredients(goal.formula) if atom in space.positions}
        self.domain = Domain(around.context, space, plain, essential)
        self.rows = list(map(self.domain.simplified, needed(rows, space)))
        self.domain.learn_from(self.rows)
        constants = (row for row in (*self.rows, *self.domain.bounds) if row.form.is_constant())
        self.products = next((self.domain.absurdity(row) for row in constants if not is_plain(row)), None)
        self.rows = needed(self.rows, space)

    @cached_property
    def ansatz(self) -> Ansatz | None:
        """Over the rows that matter, if the goal holds at some sample values of the parameters."""
        from .support import points_in, support  # slow to load

        vectors = list(self.space.basis(self.rows, 0))
        if len(vectors) > MAX_VECTORS or not any(row.kind == "lt" for row in self.rows):
            return None
        self.domain.distinguish_ties()
        used: set[Row] = set()
        parameters = self.domain.linked(i for row in self.rows for i in row.parameters)
        points = points_in(self.domain, parameters, SAMPLES if parameters else 1)
        self.seems_empty = not len(points)
        for point in points:
            if (found := support(self.space, self.rows, vectors, point)) is None:
                return None
            used |= found
        parameters = {i for row in used for i in row.parameters}
        reached = set().union(*map(self._ingredients, used))
        rows = [row for row in self.rows if row.parameters <= parameters and self._ingredients(row) <= reached]
        self.domain.distinguish_factors(parameters)
        return Ansatz(self.domain, needed(rows, self.space)) if used else None

    def _ingredients(self, row: Row) -> set[Term]:
        unknowns = [self.space.unknowns[number] for number in row.unknowns]
        return {term for unknown in unknowns for term in unknown.vectors or [unknown.term]}

    def certificate(self, effort: int) -> list[Product] | None:
        if self.products or not (ansatz := self.ansatz):
            return self.products
        own = {row: ansatz.degrees(view) for row, view in ansatz.views.items()}
        top = highest(degrees for row, degrees in own.items() if row.kind == "lt")
        while not self.products and self.extra <= (EXTRA_DEGREES[effort] if ansatz.free else 0):
            if products := ansatz.solve({row: top.less(own[row]) for row in own}, self.extra, WORK[effort]):
                self.products = ansatz.with_units(products)
            self.extra += 1
        return self.products


def by_sign(context: Context, goal: Term, term: Term, then: Callable[[Context], Theorem | None]) -> Theorem | None:
    """The goal, by `then` in each case that is possible for the sign of the term."""
    branches = []
    for case in (normal(term > 0), normal(term < 0), normal(equal(term, 0))):
        if excluded := context.quick(negate(case)):
            branches.append((case, excluded))
        elif absurdity := then(context.assume(case)):
            branches.append((case, absurdity))
        else:
            return None
    return by_cases(goal, branches, trichotomy(term))


def _from_products(
    domain: Domain, products: Sequence[Product], otherwise: Callable[[Context], Theorem | None]
) -> Theorem | None:
    """False from the products. Where none of them is positive, because a bound is attained, `otherwise` proves it."""
    products = [_with_signed_root(domain, p) if _is_strict(p) else p for p in products]
    if not (options := list(filter(_is_strict, products))):
        return None
    best = min(options, key=lambda p: len({factor for factor in p.factors if factor.kind == "le"}))
    if not (weak := next((factor for factor in best.factors if factor.kind == "le"), None)):
        return domain.refutation(products)
    term = domain.space.term(weak.form)
    strict = Row("lt", weak.form, lambda: assume(term > 0))
    stronger = best._replace(factors=[strict if factor is weak else factor for factor in best.factors])
    inside = _from_products(domain, [stronger if p is best else p for p in products], otherwise)
    attained = antisymmetry(term, weak.theorem, assume(~(term > 0)))
    edge = inside and otherwise(domain.context.extend(attained))
    return by_cases(FALSE, [(term > 0, inside), (~(term > 0), edge)]) if inside and edge else None


def _is_strict(product: Product) -> bool:
    """Whether the product is a multiple of a strict row."""
    return bool(product.factors) and product.factors[0].kind == "lt" and not isinstance(product.root, dict)


def _with_signed_root(domain: Domain, product: Product) -> Product:
    weight, factors, root = product
    if not isinstance(root, fmpq_mpoly) or root.is_constant():
        return product
    if signed := domain.sign(root):
        return Product(weight, [*factors, signed, signed])
    return Product(weight, [*factors, domain.derived("le", root**2, lambda: [Product(domain.space.one, [], root)])])


def _refutation(
    context: Context, negation: Term, effort: int, moment: Moment | None, splits: int = MAX_SPLITS
) -> Theorem | None:
    """False, from the context and the assumption of the normal comparison `negation`."""
    settled: dict[Term, Theorem] = context.remember("refuted", dict)  # cases outlast an attempt that runs out of time
    if negation not in settled and (absurdity := _refute(context, negation, effort, moment, splits)):
        settled[negation] = absurdity
    return settled.get(negation)


def _refute(context: Context, negation: Term, effort: int, moment: Moment | None, splits: int) -> Theorem | None:
    def again(narrower: Context) -> Theorem | None:
        return narrower.quick(FALSE) or (
            _refutation(narrower, negation, effort, moment, splits - 1) if splits else None
        )

    def on_edge(narrower: Context) -> Theorem | None:
        return again(narrower) or narrower.assume(negation).prove(FALSE, 0)

    around = context.remember(("surroundings", negation, moment), lambda: surroundings(context, [negation], moment))
    if choice := next(iter(around.choices), None):
        return each_case(FALSE, choice.conclusion.args, lambda case: again(context.assume(case)), choice)
    try:
        problem = context.remember(("estimation", negation, moment), lambda: _Problem(negation, around))
        products = problem.certificate(effort)
    except Undecided as undecided:
        return by_sign(context, FALSE, undecided.term, again)
    except TooLarge:
        return None
    if problem.seems_empty:
        return Context(context.search, None, [bound.theorem for bound in problem.domain.bounds]).prove(FALSE, effort)
    return _from_products(problem.domain, products, on_edge) if products else None


def is_estimable(goal: Term) -> bool:
    """Whether it has a norm, an inner product or the value of a function."""
    return any(atom.op in ("norm", *LINEAR) for atom in ingredients(goal))


def by_estimation(context: Context, goal: Term, effort: int, moment: Moment | None = None) -> Theorem | None:
    shape = comparison(goal)
    if shape is None or shape[0] == "eq":
        return None
    absurdity = _refutation(context, negate(goal), effort, moment)
    return by_contradiction(goal, absurdity) if absurdity else None


def _compares_values(context: Context, goal: Term) -> bool:
    """Whether the goal is about a function of a known class at several points, where linear programming is weak."""
    present = ingredients(goal)
    is_repeated = any(len(points_of(f, present)) > 1 for f in classes(context, present))
    is_repeated |= any(atom.op in (*STEPS, "convex_value") for atom in present) or bool(statements(context))
    return is_repeated and not occurrences(goal, "sum", "expectation")


def at_once(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Before linear programming, if that has had its turn or is unlikely to succeed."""
    return afterwards(context, goal, effort) if effort or _compares_values(context, goal) else None


def afterwards(context: Context, goal: Term, effort: int) -> Theorem | None:
    return by_estimation(context, goal, effort) if is_estimable(goal) else None
