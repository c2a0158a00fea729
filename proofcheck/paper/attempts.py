"""The search for a proof of one step, from as few premises as will do."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..kernel.normal import normal
from ..kernel.terms import FALSE, TRUE, Term
from .abstraction import has_wholes
from .averaging import prove_by_taking_means
from .matching import Instance
from .proving import prove, prove_by_algebra
from .questions import Question
from .selection import select
from .terms import has_mean
from .testing import Points, is_false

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

    def _needed(self) -> list[Instance]:
        """Few premises that no point shows to be too weak. Each ends the shortest list that will do (QuickXplain)."""
        selection = self.selection
        kept = [x for x in selection.signs if selection.is_light(x)]
        others = [*selection.parameters, *selection.facts[:1], *selection.signs, *selection.everything]
        rest = [x for x in dict.fromkeys(others) if x not in kept]
        while rest and self.is_false(kept, selection.guesses):
            last = bisect(
                range(1, len(rest)), False, key=lambda n: not self.is_false([*kept, *rest[:n]], selection.guesses)
            )
            kept, rest = [*kept, rest[last]], rest[:last]
        return kept

    def _rounds(self) -> Iterator[list[Instance]]:
        """Fewer premises make a faster search and a clearer answer."""
        selection = self.selection
        basic, definitions, facts = selection.basic, selection.definitions, selection.facts
        yield from (
            self._needed(),
            selection.signs,
            basic,
            [*basic, *definitions],
            [*basic, *facts[:1]],
            [*basic, *facts[:3]],
        )
        yield from ([*basic, *definitions, *facts[:2]], selection.everything)

    def derivation(self) -> Derivation | None:
        goal, selection = self.question.goal, self.selection
        if normal(goal) is TRUE and (found := self._attempt([], [])):
            return found
        if self.points.break_(goal):
            return None
        rounds = [*dict.fromkeys(map(tuple, self._rounds()))]
        for premises in dict.fromkeys([rounds[0], rounds[-1]]) if has_mean(goal) else ():
            if found := self._attempt(premises, selection.guesses, prove_by_taking_means):
                return found
        self._spent = 0.0
        for premises in dict.fromkeys([rounds[0], *rounds[-4:]]) if has_wholes(goal) else ():
            if self._spent < 0.3 * self._work and (
                found := self._attempt(premises, selection.guesses, prove_by_algebra)
            ):
                return found
        self._spent = 0.0
        for premises in rounds:
            is_last = len(premises) == len(selection.everything)
            if self.has_contradiction or self._spent > self._work * (1 if is_last else 0.7):
                continue
            if (is_last or not self.is_false(premises, selection.guesses)) and (
                found := self._attempt(premises, selection.guesses)
            ):
                return found
        return None

    def under(self, conditions: Sequence[Term]) -> Derivation | None:
        """From the facts on parameters alone, if also these hold."""
        basic, needs = self.selection.basic, [*self.selection.guesses, *conditions]
        return None if self.is_false(basic, needs) else self._attempt(basic, needs)

    def is_false(self, premises: Sequence[Instance], needs: Sequence[Term]) -> bool:
        return is_false(self.question.goal, [*self.given(premises), *needs])

    def _attempt(
        self, premises: Sequence[Instance], needs: Sequence[Term], method: Method = prove
    ) -> Derivation | None:
        goal, given = self.question.goal, self.given(premises)
        used, work = method(goal, [*given, *needs], (0.3 if self._spent else 0.6) * self._work)
        self._spent += work
        if used is not None and not set(used) <= set(given) and not self.is_false(premises, ()):
            without = method(goal, given, 2 * work + 0.02)[0]
            used = used if without is None else without
        if used is None:
            return None
        sources = dict.fromkeys(self.question.given, -1) | {x.formula: x.source for x in premises}
        needs = [x for x in used if x not in given]
        if any(normal(need) is normal(goal) for need in needs):
            return None
        if any(x in sources or x in needs for x in used) and prove(FALSE, used, work + 0.03)[0] is not None:
            self.has_contradiction = True
            return None
        conventions = [x for x in used if x not in sources and x not in needs]
        return Derivation({x: sources[x] for x in used if x in sources}, conventions, needs)
