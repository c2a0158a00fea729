"""Gather the facts that bear on a goal: givens, instances, and what the operations in them mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import FALSE, OMEGA, Term, equal
from ..engine import budget
from ..engine.context import Context
from ..engine.equations import congruences, definitions, inner_products, solutions
from ..engine.instances import conjuncts, guesses, instances, instances_of, resolve
from ..engine.shapes import atoms, comparison, is_vector_equation
from ..engine.signs import sign

GENERATIONS = (1, 2, 2, 3)  # of instances triggered by other instances, at each effort
MAX_ATOMS = 400


@dataclass(eq=False)
class Gathered:
    goal: Term | None = None  # the negated goal, among the comparisons
    comparisons: dict[Term, Theorem] = field(default_factory=dict)  # those nearest to the goal come first
    choices: dict[Term, Theorem] = field(default_factory=dict)  # disjunctions
    vector_equations: dict[Term, Theorem] = field(default_factory=dict)
    solves: dict[Term, Term] = field(default_factory=dict)  # for an equation, the atom that it is meant to determine
    generation: dict[Term, int] = field(default_factory=dict)  # of each atom
    absurdity: Theorem | None = None
    left_out: list[Theorem] = field(default_factory=list)  # by a narrow gathering, as they bring in further atoms


class _Gatherer:
    def __init__(self, context: Context, effort: int, narrow: bool) -> None:
        self.context, self.effort, self.narrow, self.found = context, effort, narrow, Gathered()
        self.pending: list[Term] = []
        self.seen: set[Term] = set()

    def add(self, theorems: Iterable[Theorem], generation: int) -> None:
        for whole in theorems:
            for theorem in conjuncts(whole):
                if theorem.conclusion not in self.seen:
                    self.seen.add(theorem.conclusion)
                    self._file(theorem, generation)

    def offer(self, theorems: Iterable[Theorem], generation: int) -> None:
        """Add givens or instances. A narrow gathering takes only those that stay among the atoms present."""
        for theorem in theorems:
            if not self.narrow or self._is_near(theorem.conclusion):
                self.add([theorem], generation)
            elif atoms(theorem.conclusion):
                self.found.left_out.append(theorem)

    def _is_near(self, formula: Term) -> bool:
        def is_present(atom: Term) -> bool:
            if atom in self.found.generation or atom.op in ("variable", "dimension"):
                return True
            inside = (inner for arg in atom.args for inner in atoms(arg))
            return atom.op in ("inner", "norm", "abs", "inv") and all(map(is_present, inside))

        defined = [atom for atom, _ in solutions(formula)[:1]] if formula.op == "eq" else []
        return any(self.found.generation.get(atom) == 0 for atom in defined) or all(map(is_present, atoms(formula)))

    def reconsider(self) -> None:
        left_out, self.found.left_out = self.found.left_out, []
        self.offer(dict.fromkeys(left_out), GENERATIONS[self.effort])
        self.describe_atoms()

    def _file(self, theorem: Theorem, generation: int) -> None:
        formula, found = theorem.conclusion, self.found
        if formula is FALSE:
            found.absurdity = theorem
        elif formula.op == "or":
            resolved = resolve(self.context, theorem)
            if resolved is not theorem:
                self.add([resolved] if resolved else [], generation)
            elif not any(part in self.context.known for part in formula.args):
                found.choices[formula] = theorem
            return
        elif comparison(formula):
            found.comparisons[formula] = theorem
        elif is_vector_equation(formula):
            found.vector_equations[formula] = theorem
        self.meet(atoms(formula), generation)

    def meet(self, present: Iterable[Term], generation: int) -> None:
        for atom in present:
            if atom not in self.found.generation and len(self.found.generation) < MAX_ATOMS:
                self.found.generation[atom] = generation
                self.pending.append(atom)

    def describe_atoms(self) -> None:
        context = self.context
        while self.pending:
            budget.check(10)
            atom = self.pending.pop(0)
            generation = self.found.generation[atom]
            self.add(context.search.atom_facts(context, atom), generation)
            if atom.op == "inv":
                self.found.solves[normal(equal(atom * atom.args[0], 1))] = atom
            if generation < GENERATIONS[self.effort]:
                self.offer(instances(context, atom), generation + 1)
            if atom.op in ("inner", "coordinate"):
                self.meet([arg for arg in atom.args if arg.sort == VECTOR], generation)
            elif atom.sort != VECTOR and (known := sign(context, atom)):
                self.add([known.theorem], generation)
            if atom.op not in ("sum", "product", "expectation", "conditional", "apply"):
                arguments = (arg for arg in atom.args if arg.sort in (INT, REAL, VECTOR))
                self.meet([inner for arg in arguments for inner in atoms(arg)], generation)

    def add_givens(self, names: set[Term] | None) -> None:
        """The ground facts that share variables with these, and so on; all of them for None."""
        rest = list(self.context.facts("le", "lt", "eq", "not", "or"))
        while near := [fact for fact in rest if names is None or not fact.conclusion.free.isdisjoint(names)]:
            taken = set(near)
            rest = [fact for fact in rest if fact not in taken]
            self.offer(near, 0)
            self.describe_atoms()
            if names is not None:
                names = names.union(*(atom.free for atom in self.found.generation)) - {OMEGA}

    def add_equalities(self) -> None:
        found = self.found
        named = [
            theorem
            for formula, theorem in found.comparisons.items()
            if formula.op == "eq" and any(atom.op in ("variable", "apply") for atom in atoms(formula))
        ]
        named.sort(key=lambda theorem: any(atom.args for atom in atoms(theorem.conclusion)))  # m == k goes first
        if named or found.vector_equations:
            known = definitions([*named, *found.vector_equations.values()])
            known = [entry for entry in known if entry.atom.op in ("variable", "apply") or entry.atom.sort == VECTOR]
            self.add(list(congruences(list(found.generation), known)), 0)
            self.describe_atoms()
        count = 0
        while found.vector_equations and count < len(found.generation):
            count = len(found.generation)
            for atom, theorem in inner_products(list(found.generation), list(found.vector_equations.values())):
                self.add([theorem], GENERATIONS[self.effort])
                if atom:
                    found.solves[theorem.conclusion] = atom
            self.describe_atoms()


def gather(
    context: Context, focus: Sequence[Theorem], effort: int, also: Iterable[Term] = (), narrow: bool = False
) -> Gathered:
    """The facts around those in focus (the first is the negated goal) and `also`. Without a focus, all givens count."""
    gatherer, formulas = _Gatherer(context, effort, narrow), [theorem.conclusion for theorem in focus]
    gatherer.found.goal = formulas[0] if formulas else None
    gatherer.add(focus, 0)
    gatherer.meet(also, 0)
    gatherer.describe_atoms()
    free = {name for formula in formulas for name in formula.free}
    names = free - {OMEGA}
    gatherer.add_givens(names if free else None)
    if effort:
        related = [fact for fact in context.facts("forall") if not fact.conclusion.free.isdisjoint(names)]
        for universal, formula in product(related, formulas):
            found = instances_of(context, universal, guesses(universal.conclusion, formula), formula)
            gatherer.offer(list(found), GENERATIONS[effort])
        gatherer.describe_atoms()
    gatherer.reconsider()
    for source in context.search.tools.joint_facts:
        gatherer.add(list(source(context, list(gatherer.found.generation), effort)), GENERATIONS[effort])
        gatherer.describe_atoms()
    gatherer.reconsider()
    gatherer.add_equalities()
    return gatherer.found
