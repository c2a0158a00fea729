"""One statement's search: follow the author's hints, at growing effort."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from ...kernel.errors import LimitError
from ...kernel.normal import normal
from ...kernel.rules import Theorem, generalise
from ...kernel.statement import Statement, holds
from ...kernel.terms import OMEGA, Term, all_of, variable
from ..engine import budget
from ..engine.context import Context
from ..engine.scope import Scope
from ..engine.search import MAX_EFFORT, SECONDS, Search, Toolbox
from ..logic.connectives import assuming, distinguish, name_witnesses, settled, unpacked
from ..logic.induction import by_induction
from ..logic.outcomes import is_random
from ..matching.citing import as_rows, at_outcome, cite, witness_names
from ..matching.hints import Citation, Hints
from ..probability.independence import with_draws
from ..sums.invariants import needing_signs
from ..sums.recurrences import recurrences
from .recursion import construct, measurability, with_witnesses
from .toolbox import TOOLS

WITHOUT_LEMMA = 3  # times a technique's seconds, for a proof that does without a cited claim


def _opened(show: Term) -> tuple[Term, Term, Term] | None:
    """A universal statement as its variable, the condition on that, and what is said of it."""
    if show.op not in ("forall", "forall_in", "forall_from"):
        return None
    body, *ends = show.args
    name = variable(*body.value)
    guards, claim = [*(name >= low for low in ends[:1]), *(name <= high for high in ends[1:])], body(name)
    if claim.op == "implies" and OMEGA not in claim.args[0].free:
        guards, claim = [*guards, claim.args[0]], claim.args[1]
    return name, all_of(*guards), claim


class Prover:
    """A search for a proof of one statement. Each call to `search` goes on where the last one stopped.

    Seconds are nominal: they count work (see `budget`), so the same calls give the same results in any process.
    """

    def __init__(self, statement: Statement, hints: Hints, tools: Toolbox = TOOLS) -> None:
        self._statement, self._hints, self._tools, self._effort = statement, hints, tools, 0
        self._scope = Scope("search")
        self._search = self._scope.run(self._new_search)
        self.work = 0.0  # nominal seconds so far

    def _new_search(self) -> Search:
        cases = [case for case in map(at_outcome, self._hints.cases) if is_random(case)]
        witnesses = [at_outcome(term) for term in self._hints.witnesses]
        rows = as_rows(self._hints.citations)
        return Search(self._tools, rows=rows, witnesses=witnesses, cases=cases, numbering=Counter())

    @property
    def remaining(self) -> Term:
        """What is still to show, after a search that failed."""
        return self._statement.show if self._search.stuck is None else self._search.stuck

    @property
    def exhausted(self) -> bool:
        """Whether more work would not help."""
        return self._effort > MAX_EFFORT

    def search(self, seconds: float, up_to: int = MAX_EFFORT) -> Theorem | None:
        """A theorem that concludes the statement's goal from its hypotheses, the earlier steps and the citations."""
        with suppress(LimitError):
            return self._within(seconds, lambda: self._deepen(up_to))
        self._effort = MAX_EFFORT + 1
        return None

    def _within(self, seconds: float, attempt: Callable[[], Theorem | None]) -> Theorem | None:
        before = budget.spent()
        try:
            return self._scope.run(partial(budget.within, seconds, attempt))
        finally:
            self.work += (budget.spent() - before) / budget.SECOND

    @cached_property
    def _context(self) -> Context:
        """Where there are many sequences, most invariants are of no use, so a first pass seeks few of them."""
        context = self._assumptions()
        if len(recurrences(context)) != 1 or self._hints != Hints():
            formulas = (*context.hypotheses, normal(self._statement.goal))
            self._search.urgent = frozenset().union(*map(needing_signs, formulas))
        return context

    def _assumptions(self) -> Context:
        context = Context(self._search).assume(*self._statement.hypotheses, *map(holds, self._hints.steps))
        return with_draws(context, normal(self._statement.goal))

    @cached_property
    def _hinted(self) -> set[Term]:
        """The variables that the hints mention."""
        hints = self._hints
        values = [value for citation in hints.citations for _, value in citation.values]
        terms = [*hints.cases, *hints.witnesses, *values, *filter(None, [hints.induction])]
        return set().union(*(term.free for term in terms))

    def _deepen(self, up_to: int) -> Theorem | None:
        while self._effort <= up_to:
            if theorem := self._attempt(self._context):
                return theorem
            if self._search.has_put_off:
                self._search = replace(self._new_search(), proved=self._search.proved)
                self._context = self._assumptions()
            else:
                self._search.urgent, self._effort = None, self._effort + 1
        return None

    def _attempt(self, context: Context) -> Theorem | None:
        own = set(self._statement.variables).union(*(step.free for step in self._hints.steps))
        for cited in (citation.statement for citation in self._hints.citations if not citation.values):
            if cited.show.op == "exists":  # it may be given too, and is then unpacked before it is cited
                name_witnesses(context, normal(cited.goal), witness_names(cited.show, own)[0])
        return unpacked(settled(context), lambda known: self._open(known, self._statement.show, own))

    def _open(self, context: Context, show: Term, own: set[Term]) -> Theorem | None:
        """Give the leading quantified variables their names, as far as the hints use them."""
        opened, goal = _opened(show), normal(holds(show))
        if show.op == "exists" and not self._hints.witnesses and (built := self._build(context, show, own)):
            return built
        if not opened or opened[0] in own or not self._hinted - own - {OMEGA}:
            return self._cite(context, show, own, self._hints.citations)
        name, guard, claim = opened
        proof = assuming(context, [guard], lambda inner: self._open(inner, claim, own | {name}))
        return context.extend(generalise(proof, name)).prove(goal, self._effort) if proof else None

    def _build(self, context: Context, show: Term, own: set[Term]) -> Theorem | None:
        """Sequences that the conclusion defines by recurrences are constructed, and keep their names."""
        names, show = witness_names(show, own)
        if not (existence := context.remember(("construct", show), lambda: construct(names, show))):
            return None
        name_witnesses(context, existence.conclusion, names)
        if self._search.urgent is not None:
            self._search.urgent = {*self._search.urgent, *needing_signs(normal(holds(show)))}

        def prove(inner: Context) -> Theorem | None:
            random = measurability(inner, names, show, self._effort)
            proof = self._open(inner.extend(*random), show, own | set(names))
            return with_witnesses(names, holds(show), {name: name for name in names}, proof) if proof else None

        return unpacked(context.extend(existence), prove)

    def _cite(self, context: Context, show: Term, own: set[Term], citations: Sequence[Citation]) -> Theorem | None:
        if not citations:
            return self._conclude(context, normal(holds(show)))
        cited = context.remember(("citation", citations[0]), list[Theorem])  # filled once, and kept for later efforts
        using = partial(cite, context, citations[0], own, show)
        cited[:] = cited or using(self._effort)
        if not cited and not self._effort:  # a little more on its hypotheses is cheaper than doing without it
            cited[:] = budget.within(SECONDS[0], partial(using, 1)) or []

        def go_on(inner: Context) -> Theorem | None:
            return self._cite(inner, show, own | set(inner.witnesses.values()), citations[1:])

        if cited:
            return unpacked(context.extend(*cited), go_on)
        # The lemma's hypothesis is the likelier gap, so the search without it must not hold up the next effort.
        stuck, seconds = self._search.stuck, WITHOUT_LEMMA * SECONDS[self._effort]
        proof = budget.within(seconds, lambda: unpacked(context, go_on))
        self._search.stuck = stuck
        return proof

    def _conclude(self, context: Context, goal: Term) -> Theorem | None:
        name, effort = self._hints.induction, self._effort

        def prove(inner: Context) -> Theorem | None:
            return inner.prove(goal, effort) if name is None else by_induction(inner, goal, name, effort)

        cases = [case for case in self._hints.cases if OMEGA not in case.free]
        return distinguish(context, goal, cases, prove) if cases else prove(context)
