"""The facts that are in force at one place of a passage, as cases open and close and letters are defined again."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from ..language.syntax import RELATIONS, Syntax
from .argument import Fact
from .forms import counters, free_counters
from .formulas import Bound
from .kinds import Key, key, occurrences
from .lexicon import Lexicon


@dataclass(eq=False)
class _Case:
    """A stretch of a proof that rests on a supposition, or on a choice of parameters."""

    start: int
    is_choice: bool
    is_understood: bool = True  # whether its suppositions say all that it rests on
    suppositions: list[Fact] = field(default_factory=list)
    is_announced: bool = False  # by a word such as "case" or "suppose", so that it lasts until another begins
    is_in_words: bool = False


def is_rival(first: Syntax, second: Syntax) -> bool:
    """As a <= 1 and a > 1 are."""
    return {first.op, second.op} <= {*RELATIONS} and first.op != second.op and {*first.args} == {*second.args}


def _is_at_an_iterate(formula: Syntax) -> bool:
    r"""As in g_t = \nabla f(x), where x is loosely written for the point that g_t belongs to."""
    sides = formula.args if formula.op == "==" else ()
    measured = (x for node in formula.walk() if node.op == "norm" for x in occurrences(node.args[0]))
    return any(x.op == "name" and x.args and x.args[0].text not in ("i", "j") for x in (*sides, *measured))


def _compared_times(formula: Syntax) -> set[str]:
    """The letters at which it has one sequence, if several. a_s <= a_t is meant for some order of s and t."""
    places: defaultdict[tuple[Key | None, int], set[str]] = defaultdict(set)
    free = free_counters(formula)
    for cell in (node for node in formula.walk() if node.op == "name"):
        for position, index in enumerate(cell.args):
            places[key(cell), position] |= {x.text for x in index.walk() if x.op == "name"} & free
    return set().union(*(letters for letters in places.values() if len(letters) > 1))


class Scope:
    def __init__(self, lexicon: Lexicon, facts: Sequence[Fact]) -> None:
        self._lexicon = lexicon
        self.facts = list(facts)
        self.redefined: frozenset[Key] = frozenset()  # of which the rest of the paper says nothing here
        self.ranges: dict[str, Bound] = {}  # within all that were given for each letter
        self.pinned: set[str] = set()  # the letters that stand for one particular value
        self.drawn: set[str] = set()  # the indices that an algorithm chooses, so that it updates one cell
        self._cases: list[_Case] = []
        self._left: list[_Case] = []  # that seemed to end, although what follows may still be in them

    @property
    def case_start(self) -> int | None:
        return next((case.start for case in self._cases if not case.is_choice), None)

    def open_case(self, position: int, *, is_in_words: bool = False) -> None:
        """One whose supposition we do not have."""
        self._cases.append(_Case(position, False, is_understood=False, is_in_words=is_in_words))

    def announce_cases(self, since: int) -> None:
        for case in self._cases:
            case.is_announced |= case.start >= since and not case.is_choice

    def end_cases(self, *, is_joined: bool = False) -> None:
        """For certain. What follows "in both cases" may still be in an outer case, whose rival will show that."""
        self.close_cases(with_choices=not is_joined)
        for case in [case for case in self._left if case.is_announced]:
            self._end(case)
            if is_joined:
                start = max((fact.position + 1 for fact in self.facts), default=0)
                self._left.append(replace(case, start=max(start, case.start), is_announced=False))

    def end_rivals_of(self, formula: Syntax) -> None:
        for case in [*self._cases, *self._left]:
            if any(is_rival(fact.syntax, formula) for fact in case.suppositions):
                self.close_cases(since=case.start, with_choices=True)
                self._end(case)

    def end_cases_about(self, subject: frozenset[Key]) -> None:
        """A new "suppose" about the same symbols, or in words again, starts the next case."""
        for case in [case for case in self._left if case.is_announced]:
            if subject == frozenset().union(*(fact.symbols for fact in case.suppositions)):
                self._end(case)

    def _end(self, case: _Case) -> None:
        self._left = [other for other in self._left if other is not case]
        self._confine(case, keeps_definitions=True)

    def suppose(self, fact: Fact, *, is_choice: bool) -> None:
        self._cases.append(_Case(fact.position, is_choice, suppositions=[fact]))
        self.facts.append(fact)

    def close_cases(self, *, since: int = 0, with_choices: bool = False) -> None:
        """What was derived in a case holds from now on only if the case's suppositions are shown."""
        ending = [case for case in self._cases if case.start >= since and (with_choices or not case.is_choice)]
        ending += [case for case in self._cases if case.is_choice and ending and case.start > ending[0].start]
        for case in ending:
            if case in self._cases:
                self._close(case)

    def close_choice_of(self, symbol: Key) -> None:
        for case in [case for case in self._cases if any(fact.defines == symbol for fact in case.suppositions)]:
            self._close(case)

    def _close(self, case: _Case) -> None:
        self._cases.remove(case)
        self._left.append(case)
        self._confine(case, keeps_definitions=case.is_choice)

    def _confine(self, case: _Case, *, keeps_definitions: bool) -> None:
        kept = []
        for fact in self.facts:
            if fact.position < case.start or (fact.standing == "definition" and keeps_definitions):
                kept.append(fact)
            elif fact.standing == "supposition":
                kept += [fact] * (fact not in case.suppositions)
            elif case.is_understood and case.suppositions and fact.standing != "definition":
                kept.append(replace(fact, conditions=tuple(dict.fromkeys((*fact.conditions, *case.suppositions)))))
        self.facts = kept

    def forget(self, symbols: Collection[Key], *, keeping: Collection[Fact] = ()) -> None:
        """A letter that is defined again is a new letter."""
        self.facts = [
            fact
            for fact in self.facts
            if fact in keeping or all(part.symbols.isdisjoint(symbols) for part in (fact, *fact.conditions))
        ]
        self.redefined |= {*symbols}

    def narrow(self, bounds: Sequence[Bound]) -> None:
        """A later line may rest on an earlier one, and so hold only in its range."""
        for bound in bounds:
            earlier = self.ranges.get(bound.letter, bound)
            guards = tuple(dict.fromkeys((*earlier.guards, *bound.guards)))
            self.ranges[bound.letter] = replace(
                bound, guards=guards, is_confined=earlier.is_confined or bound.is_confined
            )

    def pin(self, fact: Fact) -> None:
        """A hypothesis on t itself makes it special."""
        if fact.syntax.op in RELATIONS:
            self.pinned |= {
                side.text for side in fact.syntax.args if side.op == "name" and not side.args
            } - fact.general

    def generalise(self, fact: Fact, bounds: Sequence[Bound]) -> None:
        """A fact about t is about all t, unless the text has made t special."""
        lexicon, syntax = self._lexicon, fact.syntax
        confined: list[Bound] = []
        if fact.defines:
            left = syntax.args[0]
            general = {letter for letter in counters(left) if letter in lexicon.index_letters} - self.drawn
            general |= {
                x.text for x in left.args[1:] if left.op == "call" and not x.args and x in syntax.args[1].walk()
            }
        elif fact.standing == "supposition":
            general = set()
        else:
            general = {letter for letter in counters(syntax) if lexicon.is_running(letter)} - self.pinned
            if len(general) > 1 and len(compared := _compared_times(syntax) & general) > 1:
                general -= compared
            supposed = (other for other in self.facts if other.standing == "supposition")
            general -= {symbol[0] for other in supposed for symbol in other.symbols if symbol[0] not in other.general}
        if fact.standing == "assumption" and not fact.defines and not _is_at_an_iterate(syntax):
            points = {symbol[0] for symbol in fact.symbols if symbol[1:] == (0, False) and lexicon.is_point(symbol[0])}
            general |= points - self.pinned
            confined = [Bound(letter, is_confined=True) for letter in points]
        general |= {bound.letter for bound in bounds if (bound.letter, 0, False) in fact.symbols}
        # x_i may be a coordinate of x, and would not move with it.
        general -= {x.text for x in syntax.walk() if x.op == "name" and [y.text for y in x.args] in (["i"], ["j"])}
        stated = {bound.letter: bound for bound in (*confined, *self.ranges.values(), *bounds)}
        if fact.is_hedged or (fact.standing in ("step", "remark") and any(case.is_in_words for case in self._cases)):
            general = set()
        fact.general = frozenset(general)
        fact.bounds = tuple(bound for letter, bound in stated.items() if letter in general)
