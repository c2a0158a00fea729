"""Sets, convex functions, operators and least points: what holds of all vectors, at the points that are present.

These are the interpolation inequalities of Taylor, Hendrickx and Glineur, "Exact worst-case performance of first-order
methods for composite convex optimization" (2017), and of Ryu, Taylor, Bergeling and Giselsson, "Operator splitting
performance estimation" (2020).
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from ...kernel.axioms import absolute, every_vector, inner, norm, value
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import CONVEX, VECTOR
from ...kernel.terms import ZERO, Term, any_of, implies, make, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.equations import solutions
from ..engine.instances import conjuncts, instance, instances, resolve
from ..engine.monomials import slope
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import fresh, memoised
from ..engine.shapes import (
    atoms,
    comparison,
    constant,
    gap_of,
    is_vector_equation,
    mentions,
    occurrences,
    parts,
    whole_subterms,
)
from ..engine.spelled_out import is_about_all
from ..logic.definitions import opened
from .membership import member, stated_member
from .optimality import as_argmin, first_order
from .segments import curvatures

MAX_POINTS = 8  # of one function, operator or set

STEPS = ("project", "prox", "prox_on")
_CLASSES = ("monotone", "strongly_monotone", "cocoercive", "operator_lipschitz", "convex_lipschitz", "convex_strongly")
_AT_A_POINT = (
    "subgradient",
    "subgradient_on",
    "normal_cone",
    "minimizer_on",
    "convex_minimizer",
    "convex_minimizer_on",
)
PREDICATES = ("member", *_AT_A_POINT, *_CLASSES)


def is_image(term: Term) -> bool:
    """Whether it is an operator at a point."""
    return term.op == "apply" and term.args[1].sort == VECTOR == term.sort


def step_input(step: Term) -> Term:
    """The vector that a projection or a proximal step is taken from."""
    return step.args[1 if step.op == "project" else 2]


def _is_marked(term: Term) -> bool:
    return term.op in (*STEPS, "convex_value", *PREDICATES) or is_image(term)


@memoised()
def _lipschitz(formula: Term) -> tuple[Term, Term] | None:
    """(f, G), if the formula says that a differentiable function is Lipschitz."""
    u, v = fresh("u", VECTOR), fresh("v", VECTOR)
    if not is_about_all(formula) or not is_about_all(inside := normal(formula.args[0](u))):
        return None
    body = normal(inside.args[0](v))
    if body.op != "le":
        return None
    for f in dict.fromkeys(atom.args[0] for atom in occurrences(body, "value")):
        if size := constant(slope(gap_of(body), normal(absolute(value(f, u) - value(f, v)))) or ZERO):
            G = normal((slope(gap_of(body), normal(norm(u - v))) or ZERO) / -size)
            if normal(make("lipschitz", f, G)) is formula:
                return f, G
    return None


@memoised()
def _weak_solution(A: Term, u: Term, K: Term) -> Term:
    return normal(every_vector(lambda v: implies(member(v, K), inner(A(v), v - u) >= 0)))


@memoised(20_000)
def is_statement(formula: Term) -> bool:
    """Whether this module has a use for the formula."""
    if not is_about_all(formula):
        return formula.op in PREDICATES
    return any(map(_is_marked, subterms(formula))) or bool(as_argmin(formula) or _lipschitz(formula))


@memoised(20_000)
def _has_statement(formula: Term) -> bool:
    return any(_is_marked(part) or is_about_all(part) for part in subterms(formula))


def statements(context: Context) -> list[Theorem]:
    """Those that are known with no index to put in, and equations such as that of a fixed point."""
    found = [fact for fact in context.facts(*PREDICATES, "forall") if is_statement(fact.conclusion)]
    equations = (fact for fact in context.facts("eq") if is_vector_equation(fact.conclusion))
    return found + [fact for fact in equations if _has_statement(fact.conclusion)]


def _uses(term: Term) -> Iterator[tuple[Hashable, Term]]:
    """Each function, operator or place in a predicate, with a vector that it is applied to."""
    for part in whole_subterms(term):
        if part.op in ("value", "grad", "convex_value") or is_image(part):
            yield part.args[0], part.args[1]
        elif part.op in STEPS:
            yield (part.op, part.args[0]), step_input(part)
        elif part.op in _AT_A_POINT:
            yield from (((part.op, part.args[0], i), x) for i, x in enumerate(part.args) if x.sort == VECTOR)


@memoised()
def _places(universal: Term) -> tuple[list[Hashable], list[Term]]:
    """What its variable is an argument of, and the sets to which it is confined."""
    v = fresh("v", VECTOR)
    body = normal(universal.args[0](v))
    while is_about_all(body):
        body = normal(body.args[0](fresh("z", VECTOR)))
    guards = (part.args[0] for part in parts("or", body) if part.op == "not")
    sets = [guard.args[1] for guard in guards if guard.op == "member" and guard.args[0] is v]
    return list(dict.fromkeys(place for place, x in _uses(body) if x is v)), sets


class _Laws:
    """Gathers what the statements and the terms imply: facts about the points present, and about all vectors."""

    def __init__(self, context: Context, terms: Iterable[Term], stated: Iterable[Theorem]) -> None:
        self.context, self.stated = context, {fact.conclusion: fact for fact in stated}
        self.facts: dict[Term, Theorem] = {}
        self.universals: dict[Term, Theorem] = {}
        self.points: dict[Hashable, dict[Term, None]] = {}
        self.vectors: dict[Term, None] = {}
        self.sloped: set[Term] = set()  # the values of convex functions at which a subgradient is known
        for term in (*terms, *self.stated):
            self._see(term)

    def _see(self, term: Term) -> None:
        self.vectors |= {x: None for x in whole_subterms(term) if x.sort == VECTOR and x.op not in ("mul", "origin")}
        for place, point in _uses(term):
            self.points.setdefault(place, {})[point] = None

    def _add(self, *theorems: Theorem | None) -> None:
        for theorem in (part for whole in theorems if whole for part in conjuncts(whole)):
            formula = theorem.conclusion
            if is_about_all(formula):
                self.universals.setdefault(formula, theorem)
            elif formula.op in PREDICATES:
                self.stated.setdefault(formula, theorem)
            elif comparison(formula) or is_vector_equation(formula) or formula.op == "or":
                self.facts.setdefault(formula, theorem)
            self._see(formula)

    def _row(self, name: str, values: Sequence[Term], *premises: Theorem) -> None:
        if name in LIBRARY.index:  # a bound on the length holds only where there is no set
            self._add(_applied(name, tuple(values), premises))

    def _about(self, op: str, *first: Term) -> list[Theorem]:
        return [fact for claim, fact in self.stated.items() if claim.op == op and claim.args[: len(first)] == first]

    def _subgradient(self, name: str, values: Sequence[Term], *premises: Theorem) -> None:
        """The inequality of a row about a subgradient of h, for each curvature of h, and the bound on its length."""
        h = values[0]
        for curved in curvatures(self.context, h) or filter(None, [Lemma("convex_without_curvature")(self.context, h)]):
            self._row(f"above_{name}", [*values, curved.conclusion.args[1]], *premises, curved)
        for bounded in self._about("convex_lipschitz", h):
            self._row(f"short_{name}", [*values, bounded.conclusion.args[1]], *premises, bounded)

    def _of_lipschitz_operator(self, fact: Theorem) -> None:
        A, L = fact.conclusion.args
        for strong in self._about("strongly_monotone", A):
            self._row("monotone_below_lipschitz", [A, strong.conclusion.args[1], L], strong, fact)
        for inside in self._about("member"):
            u, K = inside.conclusion.args
            if weak := self.stated.get(_weak_solution(A, u, K)):
                self._row("minty", [A, L, u, K], fact, inside, weak)

    def _of_statement(self, fact: Theorem) -> None:
        formula = fact.conclusion
        match formula.op, formula.args:
            case "subgradient" | "subgradient_on" | "convex_minimizer" | "convex_minimizer_on", (h, u, *_):
                self._subgradient(formula.op, formula.args, fact)
                self.sloped.add(make("convex_value", h, u))
            case "minimizer_on", _:
                self._add(opened(fact))
                self._row("slope_at_minimizer_on", formula.args, fact)
            case "convex_lipschitz", _:
                self._row("meaning_of_convex_lipschitz", formula.args, fact)
            case "operator_lipschitz", _:
                self._row("meaning_of_operator_lipschitz", formula.args, fact)
                self._of_lipschitz_operator(fact)
            case "normal_cone" | "monotone" | "strongly_monotone" | "cocoercive", _:
                self._add(opened(fact))
            case "forall", _ if found := _lipschitz(formula):
                for u in list(self.points.get(found[0], ())):
                    self._row("short_gradient", [*found, u], fact)
                self._add(fact)
            case "forall", _:
                self._add(fact, first_order(self.context, fact))

    def _of_step(self, step: Term) -> None:
        if step.op == "project":
            self._row("obtuse_angle", step.args)
        elif positive := self.context.quick(step.args[1] > 0):
            self._subgradient(step.op, step.args, positive)
            self.sloped.add(make("convex_value", step.args[0], step))

    def _of_values(self, same: dict[Term, Term]) -> None:
        """Some subgradient, at a point that lies between others, or anywhere if something is given of all."""
        sloped = {make("convex_value", h, same.get(u, u)) for h, u in (atom.args for atom in self.sloped)}
        for h in [place for place in self.points if isinstance(place, Term) and place.sort == CONVEX]:
            points = list(self.points[h])[:MAX_POINTS]
            is_described = any(("subgradient", h, 1) in _places(formula)[0] for formula in self.universals)
            for u in points:
                is_between = len(bases := components(same.get(u, u))) > 1 and set(bases) <= {*points}
                is_wanted = is_between or is_described or self._about("convex_lipschitz", h)
                if is_wanted and make("convex_value", h, same.get(u, u)) not in sloped:
                    self._add(some := axiom("least_subgradient", h, u))
                    self._of_statement(some)

    def _members(self, K: Term) -> list[Theorem]:
        stated = (found for found in map(stated_member, self.stated.values()) if found)
        known = {fact.conclusion: fact for fact in stated if fact.conclusion.args[1] is K}
        for point in self.vectors:
            is_candidate = point.op in ("variable", "apply", *STEPS) or any(point in x for x in self.points.values())
            if is_candidate and member(point, K) not in known and (proof := self.context.quick(member(point, K))):
                known[proof.conclusion] = proof
        return list(known.values())

    def _instances(self, universal: Theorem) -> Iterator[Theorem]:
        places, sets = _places(universal.conclusion)
        every = (x for place in places for x in self.points.get(place, ()))
        points = list(dict.fromkeys(every if places else self.vectors))
        guards = self._members(sets[0]) if sets else []
        if sets:
            members = (guard.conclusion.args[0] for guard in guards)
            points = [x for x in members if not places or x in points or x.op in STEPS]
        known = {fact.conclusion: fact for fact in guards} | self.stated
        for point in points[:MAX_POINTS]:
            budget.check(40)
            theorem = instance(universal, point)
            options = parts("or", theorem.conclusion)
            if met := tuple(known[part.args[0]] for part in options if part.op == "not" and part.args[0] in known):
                theorem = _without(theorem, met)
            for part in conjuncts(resolved) if (resolved := resolve(self.context, theorem)) else ():
                if is_about_all(part.conclusion):
                    condition = first_order(self.context, part) if not _is_symmetric(universal.conclusion) else None
                    for each in filter(None, (part, condition)):
                        yield from self._instances(each) if is_about_all(each.conclusion) else [each]
                else:
                    yield part

    def gathered(self, same: dict[Term, Term]) -> list[Theorem]:
        """`same` has the vectors that equations define, with their values."""
        for fact in list(self.stated.values()):
            self._of_statement(fact)
        for step in [vector for vector in self.vectors if vector.op in STEPS]:
            self._of_step(step)
        self._of_values(same)
        formulas = [fact for fact in self.universals.values() if _is_formula(fact.conclusion)]
        for places in (_places(fact.conclusion)[0] for fact in formulas):
            shared = {x: None for place in places for x in self.points.get(place, ())}
            self.points |= {place: dict(shared) for place in places}
        for chosen in ([fact for fact in self.universals.values() if fact not in formulas], formulas):
            self._add(*[found for fact in chosen for found in self._instances(fact)])
        # An instance may have brought in the value of a Lipschitz function at one more point.
        earlier = set(self.universals)
        self._of_values(same)
        later = [fact for formula, fact in self.universals.items() if formula not in earlier]
        self._add(*[found for fact in later for found in self._instances(fact)])
        return list(self.facts.values())


@memoised(20_000)
def _applied(name: str, values: tuple[Term, ...], premises: tuple[Theorem, ...]) -> Theorem:
    return LIBRARY.row(name).applied(values, premises)


@memoised(20_000)
def _without(theorem: Theorem, guards: tuple[Theorem, ...]) -> Theorem:
    met = [~guard.conclusion for guard in guards]
    return conclude(any_of(*(part for part in theorem.conclusion.args if part not in met)), theorem, *guards)


@memoised()
def _is_formula(universal: Term) -> bool:
    """Whether it defines a function or an operator, which then matters at the points of those that it is made of."""
    return parts("and", normal(universal.args[0](fresh("v", VECTOR))))[-1].op == "eq"


@memoised()
def _is_symmetric(universal: Term) -> bool:
    """Whether it is about two points of one function or operator, as the definition of a class is."""
    inside = normal(universal.args[0](fresh("u", VECTOR)))
    return is_about_all(inside) and not set(_places(universal)[0]).isdisjoint(_places(inside)[0])


def laws(context: Context, terms: Sequence[Term], facts: Sequence[Theorem]) -> list[Theorem]:
    """What the statements among the facts, and the projections and proximal steps, say of the points in the terms."""
    stated = [fact for fact in facts if is_statement(fact.conclusion)]
    if not stated and not any(map(_has_statement, terms)):
        return []
    equations = (fact.conclusion for fact in facts if is_vector_equation(fact.conclusion))
    same = {atom: value for equation in equations for atom, value in solutions(equation)[:1]}
    return _Laws(context, terms, stated).gathered(same)


def _indexed(context: Context, terms: Iterable[Term]) -> list[Theorem]:
    """What is given at the indices of the terms, if any of it could be a statement."""
    if not any(_has_statement(fact.conclusion) for fact in context.facts("forall")):
        return []
    return [fact for term in terms for fact in instances(context, term)]


def law_facts(context: Context, present: Sequence[Term], effort: int) -> list[Theorem]:
    if not (vectors := [atom for atom in present if atom.sort == VECTOR]) and not context.facts(*_CLASSES):
        return []

    def is_near(fact: Theorem) -> bool:
        return all(part in vectors for part in occurrences(fact.conclusion, "apply") if part.sort == VECTOR)

    near = filter(is_near, _indexed(context, vectors))
    return laws(context, present, [*statements(context), *context.facts("eq"), *near])


def subgradient_bounds(context: Context, term: Term) -> list[Theorem]:
    """Those on the values of convex functions in the term, by their subgradients, and on the norms of its vectors."""
    stated = [fact for fact in (*statements(context), *_indexed(context, [term])) if is_statement(fact.conclusion)]
    values = [atom for atom in atoms(term) if atom.op == "convex_value"]

    def is_bound(formula: Term) -> bool:
        sizes = [atom for atom in atoms(formula) if any(part.sort == VECTOR for part in atom.args)]
        if len(sizes) == 1 and sizes[0].op == "norm":
            return set(atoms(sizes[0].args[0])) <= set(whole_subterms(term))
        return not set(values).isdisjoint(sizes) and not mentions(formula, "least_subgradient")

    found = context.remember(("laws", term), lambda: laws(context, [term], stated)) if stated else []
    return [fact for fact in found if comparison(fact.conclusion) and is_bound(fact.conclusion)]
