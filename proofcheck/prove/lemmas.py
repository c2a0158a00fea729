"""Let the search fill in the routine steps of the prover's own lemmas."""

from ..kernel.rules import Theorem
from ..kernel.terms import Term
from .context import Context
from .derive import certainly
from .search import MAX_EFFORT, Search


def follows(goal: Term, *facts: Theorem, effort: int = 1) -> Theorem:
    """A proof of a goal that the search is known to find from these facts. It tries harder if it must."""
    from .toolbox import TOOLS  # the tools are built from lemmas, and prove them

    context = Context(Search(TOOLS), None, facts)
    return certainly(next(filter(None, (context.prove(goal, level) for level in range(effort, MAX_EFFORT + 1))), None))
