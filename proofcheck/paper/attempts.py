"""The search for a proof of one step, from as few premises as will do."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from ..kernel.normal import normal
from ..kernel.terms import FALSE, TRUE, Term, subterms
from .abstraction import has_wholes
from .averaging import prove_by_taking_means
from .in_numbers import is_false_in_numbers, prove_in_numbers
from .matching import Instance
from .parts import application, has_mean, is_parameter, is_restated
from .proving import prove, prove_by_algebra
from .questions import Question
from .selection import select
from .testing import Points, is_false

Test = Callable[[Term, Sequence[Term]], bool]  # whether a point shows the givens to be too weak
Method = Callable[[Term, Sequence[Term], float], tuple[list[Term] | None, float]]


@dataclass(frozen=True)
class Derivation:
    uses: dict[Term, int]  # each with the position of its premise, or -1
    conventions: list[Term]
    needs: list[Term]


class Attempts:
    def __init__(self, question: Question, work: float) -> None:
        self.question, self.selection, self._work = question, select(question), work
        self.has_contradiction = False  # among the facts from which it would follow
        self._spent = 0.0

    def given(self, premises: Sequence[Instance]) -> list[Term]:
        formulas = [x.formula for x in premises]
        names = self.question.goal.free.union(*(x.free for x in (*self.question.given, *formulas)))
        return [*self.question.given, *(x for x in self.selection.conventions if x.free <= names), *formulas]

    @cached_property
    def points(self) -> Points:
        """Those that meet all that was found to bear on the step."""
        return Points([*self.given(self.selection.everything), *self.selection.guesses])

    def _needed(self, test: Test) -> list[Instance]:
        """Few premises that no point shows to be too weak. Each ends the shortest list that will do (QuickXplain)."""
        selection = self.selection
        kept = [x for x in selection.signs if selection.is_light(x)]
        others = [*selection.parameters, *selection.facts[:1], *selection.signs, *selection.everything]
        rest = [x for x in dict.fromkeys(others) if x not in kept]

        def is_enough(premises: Sequence[Instance]) -> bool:
            return not test(self.question.goal, [*self.given(premises), *selection.guesses])

        while rest and not is_enough(kept):
            last = bisect(range(1, len(rest)), False, key=lambda n: is_enough([*kept, *rest[:n]]))
            kept, rest = [*kept, rest[last]], rest[:last]
        guards = {*subterms(*(x.formula for x in kept))}
        return [*dict.fromkeys([*kept, *(x for x in selection.signs if x.formula in guards)])]

    @cached_property
    def _rounds(self) -> list[tuple[Instance, ...]]:
        """Fewer premises make a faster search and a clearer answer."""
        selection = self.selection
        basic, definitions, facts = selection.basic, selection.definitions, selection.facts
        beyond = (facts[:0], definitions, facts[:1], facts[:3], [*definitions, *facts[:2]], [*definitions, *facts])
        rounds = (self._needed(is_false), selection.signs, *([*basic, *more] for more in beyond))
        return [*dict.fromkeys(map(tuple, rounds))]

    def derivation(self) -> Derivation | None:
        goal = self.question.goal
        if normal(goal) is TRUE and (found := self._attempt([], [])):
            return found
        if self.points.break_(goal):
            return None
        return self._in_numbers() or self._by_parts() or self._as_it_stands()

    def _in_numbers(self) -> Derivation | None:
        if is_false_in_numbers(self.question.goal, self.points.given):
            return None
        return self._attempt(self._needed(is_false_in_numbers), self.selection.guesses, prove_in_numbers, 0.3)

    def _by_parts(self) -> Derivation | None:
        """With the means taken last, or with a letter for each sum and mean."""
        goal, guesses, rounds = self.question.goal, self.selection.guesses, self._rounds
        for premises in dict.fromkeys([rounds[0], rounds[-1]]) if has_mean(goal) else ():
            if found := self._attempt(premises, guesses, prove_by_taking_means):
                return found
        self._spent = 0.0
        for premises in dict.fromkeys([rounds[0], *rounds[-4:]]) if has_wholes(goal) else ():
            if self._spent < 0.3 * self._work and (found := self._attempt(premises, guesses, prove_by_algebra)):
                return found
        return None

    def _as_it_stands(self) -> Derivation | None:
        """The fewest premises and all of them get the most work. Between them comes a longer search for a point."""
        self._spent, guesses, is_first = 0.0, self.selection.guesses, True
        for premises in self._rounds:
            is_last = len(premises) == len(self.selection.everything)
            if self.has_contradiction or self._spent > self._work * (1 if is_last else 0.5):
                continue
            share = 0.5 if is_last or is_first else 0.25
            if is_last or not self.is_false(premises, guesses):
                if found := self._attempt(premises, guesses, prove, share):
                    return found
                if is_first and self.points.break_thoroughly(self.question.goal):
                    return None
                is_first = False
        return None

    def narrowed(self) -> Points | None:
        """Where the sampler cannot meet all the facts: points that break the step, and meet as many as it can."""
        rounds = dict.fromkeys(tuple(x for x in premises if not x.is_argmin) for premises in self._rounds[::-1])
        lists = (Points([*self.given(premises), *self.selection.guesses]) for premises in rounds)
        return next((points for points in lists if points.break_(self.question.goal)), None)

    def under(self, conditions: Sequence[Term]) -> Derivation | None:
        """From the facts on parameters alone, if also these hold."""
        basic, needs = self.selection.basic, [*self.selection.guesses, *conditions]
        return None if self.is_false(basic, needs) else self._attempt(basic, needs)

    def is_false(self, premises: Sequence[Instance], needs: Sequence[Term]) -> bool:
        return is_false(self.question.goal, [*self.given(premises), *needs])

    def _gives_two_values(self, used: Sequence[Instance]) -> bool:
        """To one cell: by two definitions, or to a parameter by a hypothesis and a line. They do not hold at once."""
        equations = [x for x in used if x.body.op == "eq" and x.source >= 0 and application(x.body.args[0])]
        for first, other in permutations(equations, 2):
            stated, cell = self.question.premises[first.source], normal(first.body.args[0])
            is_redefined = stated.is_definition and self.question.premises[other.source].is_definition
            is_rival = cell is normal(other.body.args[0]) and normal(first.body) is not normal(other.body)
            if is_rival and (is_redefined or (stated.is_hypothesis and is_parameter(cell))):
                return True
        return False

    def _attempt(
        self, premises: Sequence[Instance], needs: Sequence[Term], method: Method = prove, share: float = 0.3
    ) -> Derivation | None:
        goal, given = self.question.goal, self.given(premises)
        used, work = method(goal, [*given, *needs], share * self._work)
        self._spent += work
        if used is not None and not set(used) <= set(given) and not self.is_false(premises, ()):
            without = method(goal, given, 2 * work + 0.02)[0]
            used = used if without is None else without
        if used is None:
            return None
        sources = dict.fromkeys(self.question.given, -1) | {x.formula: x.source for x in premises}
        needs = [x for x in used if x not in given]
        if any(is_restated(goal, need) for need in needs):
            return None
        names = frozenset().union(*(x.free for x in used))
        signs = [x for x in self.selection.conventions if x.op == "lt" and x.free <= names]
        if self._gives_two_values([x for x in premises if x.formula in used]):
            return None
        if used and prove(FALSE, [*dict.fromkeys([*used, *signs])], work + 0.03)[0] is not None:
            self.has_contradiction = True
            return None
        conventions = [x for x in used if x not in sources and x not in needs]
        return Derivation({x: sources[x] for x in used if x in sources}, conventions, needs)
