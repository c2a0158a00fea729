"""The state of one search: which techniques there are, and the order and budget in which they are tried."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from ...kernel.errors import KernelError, LimitError
from ...kernel.rules import Theorem
from ...kernel.sorts import BINDERS, Sort
from ...kernel.terms import Term, variable
from . import budget
from .context import OTHER_FORMULAS, Context, Failure
from .instances import approach
from .rows import Row
from .scope import fresh
from .shapes import comparison, whole_subterms
from .signs import evident

SECONDS = (0.25, 0.8, 2.5, 8.0)  # that a technique may spend on one goal, at each effort
MAX_EFFORT = len(SECONDS) - 1
QUICK = -1  # the effort of `Context.quick`
FULL_REACH = 2
# A step that the kernel refuses, say for a power too large to expand, costs only the attempt that took it.
REFUSAL = LimitError if os.environ.get("PROOFCHECK_DEBUG") else KernelError
MAX_QUICK_DEPTH = 40

Method = Callable[[Context, Term, int], Theorem | None]  # (context, normal goal, effort); None if it does not apply
AtomFacts = Callable[[Context, Term], Iterable[Theorem]]  # cheap facts about one atom, for every prover
JointFacts = Callable[[Context, Sequence[Term], int], Iterable[Theorem]]  # about all atoms present, at an effort
SideCondition = Callable[[Context, Term], Theorem | None]  # a cheap prover for one kind of formula


def for_main_goal(method: Method) -> Method:
    """The method, but not for the goals that other techniques set."""
    return lambda context, goal, effort: method(context, goal, effort) if context.search.depth == 1 else None


@dataclass(frozen=True, eq=False)
class Technique:
    method: Method
    efforts: Sequence[int] = range(MAX_EFFORT + 1)  # at which it is worth a try
    nesting: int = 1  # how many uses of it may be open at once
    share: float = 1.0  # of `SECONDS`
    is_first: bool = False  # tried even before a goal is taken apart by its logic
    is_certified: bool = True  # False if it takes a solver's word


@dataclass(frozen=True)
class Toolbox:
    """What the search can do. The mappings are by outermost operation."""

    structure: Mapping[str, Method] = field(default_factory=dict)  # steps that lose nothing, and have no time limit
    techniques: Sequence[Technique] = ()  # in the order in which they are tried at each effort
    atom_facts: Mapping[str, Sequence[AtomFacts]] = field(default_factory=dict)
    joint_facts: Sequence[JointFacts] = ()
    side_conditions: Mapping[str, Sequence[SideCondition]] = field(default_factory=dict)


@dataclass
class Search:
    tools: Toolbox
    proved: dict[Term, list[Theorem]] = field(default_factory=dict)  # by conclusion, in any context
    witnesses: Sequence[Term] = ()  # that the author chose
    rows: Sequence[Row] = ()  # the claims that the author cites
    cases: Sequence[Term] = ()  # that the author distinguishes, outcome by outcome
    names: dict[Term, Term] = field(default_factory=dict)  # the author's, for what an existential fact provides
    distance: dict[Term, int] = field(default_factory=dict)  # of an index from a goal, in instances
    learnt: list[Theorem] = field(default_factory=list)  # see `instances.learn`
    urgent: Collection[Term] | None = None  # the only sequences whose invariants are sought; None for all
    has_put_off: bool = False  # whether those of a sequence that is not urgent were wanted
    numbering: Counter[str] | None = None  # of the variables that it has named
    is_index: dict[Term, bool] = field(default_factory=dict)  # of each of those: whether it runs over a range
    stuck: Term | None = None  # the last part of the main goal on which every technique failed
    reach: int = FULL_REACH  # how many facts away from its goal `quick` may now look
    consulted: set[Term] = field(default_factory=set)  # by the innermost open `quick`: see `Failure`
    _open: Counter[Technique] = field(default_factory=Counter)
    _asking: dict[tuple[Context, Term], bool] = field(default_factory=dict)  # True once asked again from within

    def new_variable(self, name: str, sort: Sort) -> Term:
        """Numbered within the search if it is a claim's, so that steps share the terms that mention it."""
        if self.numbering is None:
            return fresh(name, sort)
        self.numbering[name] += 1
        return variable(f"{name}#s{self.numbering[name]}", sort)

    def atom_facts(self, context: Context, atom: Term) -> list[Theorem]:
        if atom.op in BINDERS and not self.has_full_reach:  # looking under a binder is costly
            return []
        return [fact for source in self.tools.atom_facts.get(atom.op, ()) for fact in source(context, atom)]

    def side_condition(self, context: Context, goal: Term) -> Theorem | None:
        with self.with_reach(self.reach if goal.op in ("le", "lt") else FULL_REACH):
            found = (method(context, goal) for method in self.tools.side_conditions.get(goal.op, ()))
            return next(filter(None, found), None)

    @property
    def depth(self) -> int:
        """How many techniques are open."""
        return self._open.total()

    @property
    def has_full_reach(self) -> bool:
        return self.reach == FULL_REACH

    @contextmanager
    def with_reach(self, reach: int) -> Iterator[None]:
        before, self.reach = self.reach, reach
        try:
            yield
        finally:
            self.reach = before

    def quick(self, context: Context, goal: Term) -> Theorem | None:
        if found := context.lookup(goal):
            return found
        if (failure := context.failure(goal)) and failure.reach >= self.reach:
            self.consulted |= failure.consulted
            return None
        if len(self._asking) > MAX_QUICK_DEPTH:
            return None
        if (context, goal) in self._asking:
            self._asking[context, goal] = True
            return None
        self._asking[context, goal] = False
        failures = len(context.not_evident)
        outer, self.consulted = self.consulted, set(whole_subterms(goal))
        if not comparison(goal):
            self.consulted.add(OTHER_FORMULAS)
        try:
            found = evident(context, goal)
        except REFUSAL:
            found = None
        finally:
            others_missed_it = self._asking.pop((context, goal))
            consulted, self.consulted = self.consulted, outer
        if not found:
            context.not_evident.pop(goal, None)
            context.not_evident[goal] = Failure(self.reach, consulted)
            outer |= consulted
            return None
        if others_missed_it:
            context.forget_quick_failures(failures)
        return context.keep(found)

    def prove(self, context: Context, goal: Term, effort: int) -> Theorem | None:
        if found := context.lookup(goal):
            return found
        for technique in takewhile(lambda technique: technique.is_first, self.tools.techniques):
            if found := context.remember((technique, goal), partial(self._run, technique, context, goal, 0)):
                return context.keep(found)
        approach(context, goal)
        if structural := self.tools.structure.get(goal.op):
            found = structural(context, goal, effort)
        else:
            found = self.attempt(context, goal, effort)
        return context.keep(found) if found else None

    def attempt(self, context: Context, goal: Term, effort: int) -> Theorem | None:
        """Try the techniques on the goal as it stands, at each effort up to this one that is yet untried."""
        if found := budget.within(SECONDS[effort], lambda: self.quick(context, goal)):
            return found
        for level in range(context.failed.get(goal, QUICK) + 1, effort + 1):
            # A search that was interrupted goes on with the technique that it had reached.
            tried = set() if self.depth else context.remember(("tried", goal, level), set[Technique])
            for technique in self.tools.techniques:
                if level in technique.efforts and technique not in tried:
                    if found := self._run(technique, context, goal, level):
                        return found
                    tried.add(technique)
            context.failed[goal] = level
        if not self.depth and not self._asking:
            self.stuck = goal
        return None

    def _run(self, technique: Technique, context: Context, goal: Term, effort: int) -> Theorem | None:
        budget.check(16 + min(goal.size, 300) / 4)
        if self._open[technique] >= technique.nesting:
            return None
        self._open[technique] += 1
        try:
            with suppress(REFUSAL), self.with_reach(FULL_REACH):
                return budget.within(technique.share * SECONDS[effort], lambda: technique.method(context, goal, effort))
            return None
        finally:
            self._open[technique] -= 1
