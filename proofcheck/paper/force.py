"""What is in force at a step, beyond its own passage: definitions, assumptions, and other results."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from .argument import Argument, Fact, Part, Step
from .forms import STEP_LETTERS, counters
from .kinds import Key, key, symbols


@dataclass(frozen=True)
class Offer:
    """A fact that a step may use, if it can show the hypotheses."""

    fact: Fact
    hypotheses: tuple[Fact, ...] = ()
    is_cited: bool = False
    result: Part | None = None  # that it comes from


class Force:
    def __init__(self, argument: Argument) -> None:
        self._argument = argument
        self._results = [part for part in argument.parts if part.is_result]
        self._invoked = {label for part in self._results for label in part.invokes}
        self._assumption_labels = {label for part in argument.parts if part.is_assumption for label in part.labels}
        self._assumption_labels.update(*(fact.labels for fact in argument.assumptions))
        self._understood = self._assumption_labels.union(*(fact.labels for fact in argument.definitions))
        self._rivals: defaultdict[object, list[Fact]] = defaultdict(list)  # the definitions of one thing
        for fact in argument.definitions:
            if fact.defines:
                left = fact.syntax.args[0]
                starts = tuple(x.text if x.op == "number" else "" for x in left.args)  # x_i^0 is no rival of x_i^{t+1}
                self._rivals[fact.defines, starts if fact.general else left].append(fact)
        self.assumptions = cache(self._find_assumptions)
        self._definitions = cache(self._find_definitions)
        self._rests_on = cache(self._find_results)

    def _named(self, labels: set[str]) -> list[Part]:
        return [part for part in self._results if part.labels & labels]

    def _invoked_by(self, part: Part) -> set[str]:
        return part.invokes.union(*(other.invokes for other in self._named(part.invokes)))

    def _invokes_any(self, part: Part) -> bool:
        return not self._assumption_labels.isdisjoint(self._invoked_by(part))

    def _find_assumptions(self, part: Part) -> list[Fact]:
        """Those that it invokes. If none: those that its proof cites, and those that no result singles out."""
        everything = self._argument.assumptions
        if part.sets_assumptions_aside:
            return []
        if self._invokes_any(part):
            return [fact for fact in everything if fact.labels & self._invoked_by(part)]
        sections = (part.section, everything[0].section if everything else 0)
        is_standing = (
            x.position < part.position
            and x.section in ((part.section,) if x.is_local else sections)
            and not x.labels & self._invoked
            for x in everything
        )
        return [
            fact for fact, stands in zip(everything, is_standing, strict=True) if stands or fact.labels & part.cites
        ]

    def _find_definitions(self, part: Part) -> list[Fact]:
        """Of several for one symbol, that which it refers to, or else the last in its own section."""
        found: list[Fact] = []
        for rivals in self._rivals.values():
            earlier = [
                x
                for x in rivals
                if x.position < max(part.position, part.proof_position) or x.labels & (part.invokes | part.cites)
            ]
            choices = (
                [fact for fact in earlier if fact.labels & part.invokes],
                [fact for fact in earlier if fact.labels & part.cites],
                [fact for fact in earlier if fact.section == part.section and fact.position < part.position][-1:],
                [x for x in earlier if not (part.names_method and x.general)],
            )
            chosen = next((choice for choice in choices if choice), [])
            chosen = [fact for fact in chosen if not self._is_replaced(fact, part)]
            found += chosen[-1:] if len({fact.syntax for fact in chosen}) == 1 else ()
        return [*found, *(x for x in self._argument.instructions if self._is_followed(x, found))]

    def _is_replaced(self, rule: Fact, part: Part) -> bool:
        """Whether the method that the part is about gives the sequence in another way, which we may not have read."""
        if not rule.general or rule.labels & (part.invokes | part.cites):
            return False
        return any(
            other.labels & part.invokes or (rule.is_preview and rule.section < other.section <= part.section)
            for other in self._argument.parts
            if rule.defines in other.advances and other.is_usable
        )

    def _is_followed(self, instruction: Fact, definitions: list[Fact]) -> bool:
        """Whether the rules in force that use what it speaks of are all from its own algorithm."""
        syntax = instruction.syntax
        subject = key(syntax.args[-1 if syntax.text == "subgradient" else 0])
        users = [fact for fact in definitions if subject in fact.symbols]
        return bool(users) and all(fact.labels & instruction.labels for fact in users)

    def _find_results(self, part: Part) -> set[Part]:
        """All that its proof cites, directly or not."""
        found, pending = {part}, [part]
        while pending:
            labels = pending.pop().cites
            cited = {
                *self._named(labels),
                *(other for label in labels for _, other in self._argument.cited.get(label, ())),
            }
            pending += cited - found
            found |= cited
        return found

    def offers(self, step: Step) -> list[Offer]:
        """From the farthest to the nearest."""
        part = step.part
        own = [*step.facts, *(part.established if step.is_conclusion else ())]
        hidden = step.redefined | _defined(own)
        withheld = part.partly_invokes - step.cites
        assumptions = (
            x for x in self.assumptions(part) if not (x.labels & withheld and x.labels & part.invokes <= withheld)
        )
        shared = [*self._definitions(part), *assumptions]
        shared = [fact for fact in shared if not fact.symbols & step.redefined and fact.defines not in hidden]
        cited = [*self._cited(step, {fact.syntax for fact in (*shared, *own)}, _defined(shared) | hidden)]
        claimed = {fact.syntax for fact, _ in part.conclusions}
        elsewhere = [*(Offer(fact, (), bool(fact.labels & step.cites)) for fact in shared), *cited]
        here = (
            Offer(fact, (), bool(fact.labels & step.cites))
            for fact in own
            if not (fact.standing == "supposition" and fact.syntax == step.link.syntax)
        )
        return [*(offer for offer in elsewhere if offer.fact.syntax not in claimed), *here]

    def _cited(self, step: Step, known: set[object], defined: frozenset[Key]) -> Iterator[Offer]:
        part, wanted = step.part, symbols(step.link.syntax) if step.link.syntax else frozenset()
        named = self._named(step.cites | part.cites)
        settled = [
            x
            for x in self._results
            if max(x.position, x.proof_position) < min(part.position, step.position)
            and (x.has_proof or x.is_quoted)
            and x.section == part.section
            and not (x.is_special or x.names_method)
            and x.invokes - self._understood <= part.invokes | part.labels
        ]
        facts = [(fact, own, other) for other in (*settled, *named) for fact, own in other.conclusions]
        facts += (
            (fact, (), other)
            for other in self._argument.parts
            if other.position < part.position
            for fact in other.remarks
        )
        for fact, other in (entry for label in sorted(step.cites) for entry in self._argument.cited.get(label, ())):
            facts.append((fact, next((own for conclusion, own in other.conclusions if conclusion is fact), ()), other))
        for fact, own, other in (entry for entry in dict.fromkeys(facts) if entry[0].symbols & wanted):
            is_same = any(f"proves {label}" in part.labels for label in other.labels | fact.labels)
            is_circular = (
                part in self._rests_on(other) if other.is_result else other is part or fact.position > step.position
            )
            differing = {
                x.defines
                for x in other.definitions
                for y in part.definitions
                if x.defines == y.defines and x.syntax != y.syntax
            }
            if is_same or is_circular or other.has_unread_hypothesis or fact.symbols & (step.redefined | differing):
                continue
            is_implied = bool((fact.labels | other.labels) & part.cites) and not self._invokes_any(part)
            if not is_implied and not {*self.assumptions(other)} <= {*self.assumptions(part)}:
                continue
            inherited = (x for source in self._named(other.invokes) for x in source.hypotheses if not x.defines)
            asked = [
                x
                for x in (*other.context, *other.hypotheses, *own, *inherited)
                if (x.syntax not in known or counters(x.syntax) & other.particular) and not x.is_range
            ]
            notation = [
                x
                for x in asked
                if x.defines
                and x.defines[0] not in STEP_LETTERS
                and x.defines not in defined
                and not any(x.defines in y.symbols for y in part.hypotheses)
            ]
            asked = [x for x in asked if x not in notation and not (x in other.context and x.standing == "definition")]
            yield Offer(fact, tuple(asked), bool((fact.labels | other.labels) & step.cites), other)


def _defined(facts: list[Fact]) -> frozenset[Key]:
    return frozenset(fact.defines for fact in facts if fact.defines and not fact.is_one_term)
