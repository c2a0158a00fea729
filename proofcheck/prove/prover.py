"""One statement's search, at growing effort."""

from contextlib import suppress
from functools import cached_property

from ..kernel.errors import LimitError
from ..kernel.normal import normal
from ..kernel.rules import Theorem
from ..kernel.statement import Statement, holds
from ..kernel.terms import Term
from . import budget
from .context import Context
from .hints import Hints
from .logic import settled, unpacked
from .search import MAX_EFFORT, Search
from .toolbox import TOOLS


class Prover:
    """A search for a proof of one statement. Each call to `search` goes on where the last one stopped."""

    def __init__(self, statement: Statement, hints: Hints) -> None:
        self._statement, self._hints = statement, hints
        self._search, self._effort = Search(TOOLS), 0

    @property
    def remaining(self) -> Term:
        """What is still to show, after a search that failed."""
        return self._statement.show if self._search.stuck is None else self._search.stuck

    @property
    def exhausted(self) -> bool:
        """Whether more time would not help."""
        return self._effort > MAX_EFFORT

    def search(self, seconds: float) -> Theorem | None:
        """A theorem that concludes the statement's goal from its hypotheses, the earlier steps and the citations."""
        with suppress(LimitError):
            return budget.within(seconds, self._deepen)
        self._effort = MAX_EFFORT + 1
        return None

    @cached_property
    def _context(self) -> Context:
        return Context(self._search).assume(*self._statement.hypotheses, *map(holds, self._hints.steps))

    def _deepen(self) -> Theorem | None:
        goal = normal(self._statement.goal)
        while not self.exhausted:
            if theorem := unpacked(settled(self._context), lambda context: context.prove(goal, self._effort)):
                return theorem
            self._effort += 1
        return None
