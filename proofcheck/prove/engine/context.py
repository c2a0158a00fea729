"""What is known at one point of a proof."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Set
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, final

from ...kernel.normal import negate, normal
from ...kernel.polynomial import as_term, scale
from ...kernel.rules import Theorem, assume, deduce
from ...kernel.sorts import Sort
from ...kernel.terms import FALSE, TRUE, Term, any_of
from . import budget
from .derive import TRIVIAL, antisymmetry
from .shapes import atoms, comparison, literals

if TYPE_CHECKING:
    from .search import Search

T = TypeVar("T")

OTHER_FORMULAS = TRUE  # stands among atoms for all formulas that are not comparisons


class Failure(NamedTuple):
    """That `quick` gave up on a goal."""

    reach: int
    consulted: Set[Term]  # the terms about which it looked for facts


@final
class Context:
    """An unchanging set of theorems, split into conjuncts, with a memory of what was proved or tried from them."""

    def __init__(self, search: Search, parent: Context | None = None, theorems: Iterable[Theorem] = ()) -> None:
        self.search, self.parent, self.added = search, parent, tuple(theorems)
        inherited = parent.hypotheses if parent else frozenset()
        self.hypotheses: frozenset[Term] = inherited.union(*(theorem.hypotheses for theorem in self.added))
        self.known: dict[Term, Theorem] = dict(parent.known) if parent else {TRUE: TRIVIAL}
        self.by_op: dict[str, tuple[Theorem, ...]] = dict(parent.by_op) if parent else {}
        self.by_atom: dict[Term, tuple[Theorem, ...]] = dict(parent.by_atom) if parent else {}
        self.witnesses: dict[Term, Term] = parent.witnesses if parent else {}  # for the known existential formulas
        self.not_evident: dict[Term, Failure] = {}  # latest last
        self._news: set[Term] | None = set()  # the atoms of which more is known than in the parent; None for any
        self.failed: dict[Term, int] = {}  # the greatest effort spent in vain
        self._memory: dict[Hashable, Any] = {}
        budget.charge(70 + len(self.known))
        self._learn(list(self.added)[::-1])

    def _learn(self, pending: list[Theorem]) -> None:
        while pending:
            while pending:
                pending += self._record(pending.pop())
            still_open = []
            for choice in self.facts("or"):
                if any(part in self.known for part in choice.conclusion.args):
                    continue
                excluded = [self.known[no] for part in choice.conclusion.args if (no := negate(part)) in self.known]
                if excluded:
                    rest = [part for part in choice.conclusion.args if negate(part) not in self.known]
                    pending.append(deduce(any_of(*rest), [choice, *excluded]))
                else:
                    still_open.append(choice)
            self.by_op["or"] = tuple(still_open)

    def _record(self, theorem: Theorem) -> list[Theorem]:
        """File one theorem, and return its immediate consequences."""
        formula = theorem.conclusion
        if formula in self.known:
            return []
        self.known[formula] = theorem
        if negate(formula) in self.known and formula is not FALSE:
            return [deduce(FALSE, [theorem, self.known[negate(formula)]])]
        if formula.op == "and":
            return [deduce(part, [theorem]) for part in reversed(formula.args)]
        self.by_op[formula.op] = (*self.facts(formula.op), theorem)
        if any(literal.op in ("forall", "almost_surely") for literal in literals(formula)):
            self._news = None
        elif self._news is not None:
            self._news.update(atoms(formula), [] if comparison(formula) else [OTHER_FORMULAS])
        if shape := comparison(formula):
            for atom in atoms(formula):
                self.by_atom[atom] = (*self.by_atom.get(atom, ()), theorem)
            if shape[0] == "le" and (other := self.known.get(normal(as_term(scale(shape[1], -1)) >= 0))):
                return [antisymmetry(as_term(shape[1]), theorem, other)]
        return []

    @property
    def root(self) -> Context:
        """The first ancestor, which remembers what serves a whole search."""
        return self.parent.root if self.parent else self

    def facts(self, *ops: str) -> tuple[Theorem, ...]:
        """The known theorems whose outermost operation is one of these."""
        if len(ops) == 1:
            return self.by_op.get(ops[0], ())
        return tuple(theorem for op in ops for theorem in self.by_op.get(op, ()))

    def lookup(self, goal: Term) -> Theorem | None:
        """A normal formula that is known, or was already proved from what is assumed here."""
        if goal in self.known:
            return self.known[goal]
        if FALSE in self.known:
            return deduce(goal, [self.known[FALSE]])
        for theorem in self.search.proved.get(goal, ()):
            if theorem.hypotheses <= self.hypotheses:
                return theorem
        return None

    def keep(self, theorem: Theorem) -> Theorem:
        """Let `lookup` find the theorem wherever its hypotheses hold."""
        self.search.proved.setdefault(theorem.conclusion, []).append(theorem)
        return theorem

    def failure(self, goal: Term) -> Failure | None:
        """The last attempt of `quick`, here or in an ancestor since which nothing was learnt that bears on it."""
        if (found := self.not_evident.get(goal)) or not self.parent or self._news is None:
            return found
        found = self.parent.failure(goal)
        return found if found and self._news.isdisjoint(found.consulted) else None

    def forget_quick_failures(self, since: int) -> None:
        """Drop the latest answers, which were given while a fact that they needed was still being proved."""
        while len(self.not_evident) > since:
            self.not_evident.popitem()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something about this context once."""
        if key not in self._memory:
            self._memory[key] = compute()
        result: T = self._memory[key]
        return result

    def extend(self, *theorems: Theorem) -> Context:
        new = [theorem for theorem in theorems if theorem.conclusion not in self.known]
        key = ("extend", *((theorem.conclusion, theorem.hypotheses) for theorem in new))
        return self.remember(key, lambda: Context(self.search, self, new)) if new else self

    def assume(self, *formulas: Term) -> Context:
        """This context and more. What is proved there may have the formulas as hypotheses, to be discharged."""
        return self.extend(*map(assume, formulas))

    def hide(self, facts: Collection[Theorem]) -> None:
        """Stop offering these quantified facts and disjunctions to the search, in a context that was just made."""
        for op in ("forall", "or"):
            self.by_op[op] = tuple(fact for fact in self.facts(op) if fact not in facts)

    def naming(self, existence: Term, name: Term) -> Context:
        """This context, assuming that the new variable `name` is a witness for the existential formula."""
        named = self.assume(existence.args[0](name))
        named.witnesses = {**self.witnesses, existence: name}
        return named

    def variable(self, purpose: Hashable, sort: Sort, name: str = "t", is_index: bool = True) -> Term:
        """A variable that is new to this context, and the same on a second attempt so that its results are kept.

        An index stands for any value in a range. A witness does not, nor does the variable of an induction.
        """
        new = self.remember(("variable", purpose, sort), lambda: self.search.new_variable(name, sort))
        self.search.is_index[new] = is_index
        return new

    def quick(self, goal: Term) -> Theorem | None:
        """Prove a side condition by cheap means only."""
        budget.charge(1 + min(goal.size, 300) / 4)
        return self.search.quick(self, normal(goal))

    def prove(self, goal: Term, effort: int) -> Theorem | None:
        """Prove a goal with every technique that is worth this effort, from 0 to `search.MAX_EFFORT`."""
        return self.search.prove(self, normal(goal), effort)
