"""A goal and the facts around it, in the canonical form that their equations give them."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ...kernel.normal import components, expand, normal
from ...kernel.rules import Theorem, definition
from ...kernel.sorts import MATRIX, VECTOR
from ...kernel.terms import TRUE, Term, equal
from ...kernel.theories.matrices import symmetric
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import conjuncts, instances
from ..engine.rows import Lemma
from ..engine.shapes import atoms, comparison, constant, mentions, whole_subterms
from ..logic.outcomes import W
from ..vectors.optimality import gradient_facts
from .invariants import at_index, indexed
from .laws import LAWS
from .means import mean_facts
from .reading import ARRAYS, has_matrix, is_letter, parts_of
from .rewriting import Reduced, Rewriter, solved_for

MAX_FACTS = 60
GROUND = ("psd", "pd", "eq", "le", "lt", "not")
_PARTIAL = ("matrix_inverse", "matrix_root", "det", "eigenvector")
_TREATED = ("inner", "trace", "det", "eigenvalue", "norm", "frobenius", "spectral_norm", "matrix_vector", "sum")
# The operations of the atoms that an equation may define, ranked.
_NAMES = {"grad": 0, "value": 0, "expectation": 0, "conditional": 0, "variable": 1, "apply": 1}


def _is_about_arrays(formula: Term) -> bool:
    return has_matrix(formula) or any(part.sort == VECTOR for part in whole_subterms(formula))


def _sides(equation: Term) -> list[Term]:
    return atoms(equation) if equation.args[0].sort != MATRIX else [*components(equation.args[0])]


def _stands_alone(atom: Term, equation: Term) -> bool:
    """Whether the atom has a side of the equation to itself, as far as the signs show."""
    p = expand(equation.args[0])
    return sum(c * p[((atom, 1),)] > 0 for c in p.values()) == 1


def _lead(cell: Term, other: Term) -> int | None:
    """How many steps the cell is ahead of another of its sequence."""
    mine, theirs = indexed(cell), indexed(other)
    gap = constant(mine - theirs) if mine and theirs and at_index(cell, theirs) is other else None
    return None if gap is None else int(gap)


class Scene:
    """With `recalls`, a recurrence is also put in for a cell whose predecessor the goal does not mention.

    A brief one, for a side condition, leaves out the facts that would ask further side conditions.
    """

    def __init__(self, context: Context, goal: Term, recalls: bool = False, is_brief: bool = False) -> None:
        self.context, self.goal, self._recalls = context, goal, recalls
        self.rewrite = Rewriter(context, LAWS, is_eager=recalls)
        self.used: set[Term] = set()  # the facts that others now stand for
        self._nearby = [fact for fact in self._facts_around() if not is_brief or self._asks_nothing(fact.conclusion)]
        self._learn()
        self.reduced: Reduced = self.rewrite.reduce(goal)

    def _facts_around(self) -> list[Theorem]:
        context, names = self.context, set(self.goal.free)
        rest = [fact for fact in context.facts(*GROUND) if _is_about_arrays(fact.conclusion)]
        found = {fact.conclusion: fact for fact in instances(context, self.goal)}
        while near := [fact for fact in rest if not fact.conclusion.free.isdisjoint(names)]:
            rest = [fact for fact in rest if fact not in near]
            names.update(*(fact.conclusion.free for fact in near))
            found |= {fact.conclusion: fact for fact in near}
        for slope in parts_of([self.goal, *found], "grad"):
            found |= {fact.conclusion: fact for fact in gradient_facts(context, slope)}
        for cell in parts_of(list(found), "apply", "value", "grad"):
            found |= {fact.conclusion: fact for fact in instances(context, cell) if fact.conclusion not in found}
        for mean in (x for x in parts_of(list(found), "expectation") if x.sort == MATRIX):
            found |= {fact.conclusion: fact for fact in [Lemma("psd_expectation")(context, *mean.args)] if fact}
        budget.check(50 + 10 * len(found))
        kept = [fact for formula, fact in found.items() if formula.op in GROUND and _is_about_arrays(formula)]
        return kept[:MAX_FACTS]

    def _asks_nothing(self, formula: Term) -> bool:
        is_definition = formula.op == "eq" and formula.args[0].sort == MATRIX
        return is_definition or all(part in whole_subterms(self.goal) for part in parts_of([formula], *_PARTIAL))

    def _defined(self, equation: Theorem) -> Term | None:
        """The name that an equation gives to a term: of cells the latest, and rather one that the goal has."""
        formula, present = equation.conclusion, whole_subterms(self.goal)
        cells = parts_of([formula], "apply")
        named = [atom for atom in _sides(formula) if atom.op in _NAMES and solved_for(atom, equation)]
        summed = frozenset().union(*(whole.args[0].free for whole in parts_of([formula], "sum")))
        named = [atom for atom in named if atom.op != "apply" or summed.isdisjoint(atom.args[0].free - {W})]
        if formula.args[0].sort not in ARRAYS:
            named = [atom for atom in named if has_matrix(formula) and atom.op != "apply" and not has_matrix(atom)]
        latest = [atom for atom in named if all((_lead(atom, other) or 0) >= 0 for other in cells)]

        def rank(name: Term) -> tuple[int | bytes, ...]:
            uses = sum(name in whole_subterms(fact.conclusion) for fact in self._nearby)
            is_recursive = any(_lead(name, other) for other in cells)
            is_alone = _stands_alone(name, formula)
            return _NAMES[name.op], not is_recursive, uses, not is_alone, name not in present, name.order

        return min(latest, key=rank, default=None)

    def _is_wanted(self, cell: Term, formula: Term, wanted: list[Term]) -> bool:
        """A recurrence is put in down to the earliest cell at hand."""
        if not any(_lead(cell, other) for other in parts_of([formula], "apply")):
            return True
        leads = [lead for other in wanted if (lead := _lead(cell, other)) is not None]
        if any(lead > 0 for lead in leads) or (self._recalls and leads == [0]):
            return True
        self.rewrite.has_passed_over |= leads == [0]
        return False

    def _learn(self) -> None:
        rewrite, wanted = self.rewrite, parts_of([self.goal], "apply")
        equations = [fact for fact in self._nearby if fact.conclusion.op == "eq"]
        others = []
        for equation in equations:
            if (name := self._defined(equation)) is None:
                others.append(equation)
            elif self._is_wanted(name, equation.conclusion, wanted):
                rewrite.add(equation, name, is_plain=True)
                if name.op not in ("expectation", "conditional"):
                    self.used.add(equation.conclusion)
        formulas = [self.goal, *(fact.conclusion for fact in self._nearby if fact.conclusion not in self.used)]
        plain = [rewrite.plainly(formula) for formula in formulas]
        rewrite.mentioned = {*parts_of(plain[:1]), *parts_of(plain, "det", "matrix_inverse", "matrix_power", "sum")}
        for fact in self._nearby:
            if fact.conclusion.op in ("psd", "pd"):
                M = fact.conclusion.args[0]
                others.insert(0, conclude(symmetric(M), definition(fact.conclusion.op, M), fact))
        for equation in sorted(others, key=lambda fact: (fact.conclusion.args or [TRUE])[0].sort != MATRIX):
            if equation.conclusion.op == "eq" and equation.conclusion.args[0].sort in ARRAYS:
                rewrite.add(equation)
            elif known := _known_product(equation):
                rewrite.add(*known)
        rewrite.complete()

    @cached_property
    def givens(self) -> list[Theorem]:
        """The facts around the goal, but for the equations that were put in."""
        found = []
        for fact in self._nearby:
            if fact.conclusion not in self.used:
                found += conjuncts(new := self.rewrite.theorem(fact))
                is_kept = new.conclusion is TRUE and mentions(fact.conclusion, "expectation")
                if new is not fact and not is_kept and (comparison(fact.conclusion) or not has_matrix(fact.conclusion)):
                    self.used.add(fact.conclusion)
        stated = [self.goal, *(fact.conclusion for fact in self._nearby)]
        means = [mean for mean in parts_of(stated, "expectation") if mean.sort == MATRIX]
        found += self.canonical(mean_facts(self.context, means, [self.goal, self.reduced.term]))
        found += self._sums_as_traces(stated)
        return [self.context.keep(fact) for fact in found if fact.conclusion is not TRUE]

    def _sums_as_traces(self, stated: list[Term]) -> Iterator[Theorem]:
        """A sum of the forms of one matrix is the trace of its product with a sum of matrices."""
        for whole in (x for x in atoms(self.reduced.term) if x.op == "sum" and has_matrix(x)):
            fixed = [M for M in parts_of([whole]) if is_letter(M)][-1:]
            for S in (x for x in parts_of(stated, "sum") if x.sort == MATRIX and x.args[1:] == whole.args[1:]):
                for fact in filter(None, (Lemma("trace_with_sum")(self.context, M, *S.args) for M in fixed)):
                    yield self.rewrite.theorem(fact)

    def canonical(self, facts: Iterable[Theorem | None]) -> list[Theorem]:
        found = (part for fact in facts if fact for part in conjuncts(self.rewrite.theorem(fact)))
        return [fact for fact in found if fact.conclusion is not TRUE]

    def informed(self, facts: list[Theorem]) -> Context:
        """A context in which the givens have their new form, with further facts."""
        new = [*self.givens, *self.rewrite.unsolved, *facts]
        old = self.context
        kept = [fact for formula, fact in old.known.items() if formula not in self.used and formula.op != "and"]
        context = Context(old.search, None, [*kept, *new])
        context.hypotheses, context.witnesses = old.hypotheses, old.witnesses
        context.hide([fact for fact in context.facts("forall") if fact not in old.facts("forall")])
        formulas = (self.reduced.term, *(fact.conclusion for fact in new))
        context.remember("matrix terms", lambda: set(parts_of(formulas)))
        return context


def is_treated(context: Context, goal: Term) -> bool:
    """Whether the context came from a scene that had all the goal's matrix terms."""
    known = context.root.remember("matrix terms", set[Term])
    return bool(known) and all(part in known for part in parts_of([goal]) if part.op in _TREATED and has_matrix(part))


def _known_product(equation: Theorem) -> tuple[Theorem, Term] | None:
    """An equation that gives an inner product, or the square of a norm, as a plain number."""
    formula = equation.conclusion
    sized = [atom for atom in atoms(formula) if _is_about_arrays(atom) and atom.op != "dimension"]
    if formula.op != "eq" or len(sized) != 1 or not (rule := solved_for(sized[0], equation)):
        return None
    if rule.atom.op == "norm" and (square := normal(rule.atom**2)).op == "inner":
        return combine(equal(square, rule.value**2), [equation, rule.atom + rule.value]), square
    return (equation, rule.atom) if rule.atom.op == "inner" else None
