"""The order in which facts are tried for a step. Each next one should explain what those before it left open."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import fsum

from ..kernel.sorts import FIELD, FOLDS, REAL
from ..kernel.terms import OMEGA, TRUE, Term, subterms
from .matching import Instance
from .parts import is_parameter, name_in, quantities
from .questions import Question

MAX_FACTS = 7
_LEADING = 3  # facts, whose other terms then need explaining too


@lru_cache(maxsize=20_000)
def _weight(cell: Term) -> float:
    if cell.sort == FIELD:
        return 0.01
    return 0.3 if is_parameter(cell) and OMEGA not in cell.free and not cell.args else 1.0


class _Ranking:
    def __init__(
        self, question: Question, known: frozenset[Term], changed: frozenset[Term], definitions: Sequence[Instance]
    ) -> None:
        near, numbers = changed.union(*(x.cells for x in definitions)), (x.body for x in definitions)
        self._question, self._changed = question, changed
        self._wanted = quantities(question.goal).union(*(quantities(x) for x in numbers if x.args[0].sort == REAL))
        self._has_sum = any(part.op in FOLDS for part in subterms(question.goal))
        self._summed = {cell for cell in changed if any("#" in name.value[0] for name in cell.free - {OMEGA})}
        self._is_numeric = all(map(is_parameter, changed))
        self._known, self._near, self._own = known, near, known
        self._unexplained, self._open = changed, self._wanted
        self._names = {*map(name_in, known)}
        self._sources: Counter[int] = Counter()

    def score(self, found: Instance) -> float:
        """By how much of it is in the step, whether it touches what has changed, and whether it is cited or recent."""
        if not any(self._is_numeric or _weight(cell) == 1 for cell in found.cells & self._near):
            return 0.0
        known = (_weight(cell) * (1 if cell in self._own else 0.7) for cell in found.cells & self._known)
        shared = fsum(known) / fsum(map(_weight, found.cells))  # in any order of the cells
        own, wanted = quantities(found.body), self._wanted
        overlap = len(own & wanted) / len(own) + len(own & wanted) / len(wanted) if own and wanted else 0.0
        premise = self._question.premises[found.source]
        recency, explains = (found.source + 1) / len(self._question.premises), bool(found.cells & self._unexplained)
        if shared < (0.35 if premise.is_cited or recency == 1 or overlap or explains else 0.6):
            return 0.0
        merit = 2 * shared + overlap + len(found.cells & self._changed) / len(self._changed) + 0.5 * recency**4
        merit += 0.6 * premise.is_cited - 0.5 * (premise.hypothesis is not TRUE) + (found.is_unrolled and self._has_sum)
        merit += 0.5 * (found.formula.op == "forall_in" and any(x in self._summed for x in found.cells))
        merit -= 0.7 * any(cell.args and name_in(cell) not in self._names for cell in found.cells)
        if self._sources:
            merit += explains + (len(own & self._open) / len(own) if own else 0) + 0.5 * (found.cells <= self._own)
        return max(merit, 0.1) * 0.6 ** self._sources[found.source]

    def take(self, found: Instance) -> None:
        self._unexplained -= found.cells
        if self._sources.total() < _LEADING:
            self._unexplained |= {cell for cell in found.cells - self._known if _weight(cell) == 1}
            self._known, self._near = self._known | found.cells, self._near | (found.cells - self._known)
            self._names |= {*map(name_in, found.cells)}
            self._open ^= quantities(found.body)
        self._sources[found.source] += 1


def ranked(
    candidates: Sequence[Instance],
    question: Question,
    known: frozenset[Term],
    changed: frozenset[Term],
    definitions: Sequence[Instance],
) -> list[Instance]:
    """`changed` are the cells that do not cancel between the sides, and `definitions` are theirs."""
    ranking, chosen = _Ranking(question, known, changed, definitions), list[Instance]()
    while len(chosen) < MAX_FACTS:
        scores = {x: ranking.score(x) for x in candidates}
        if not any(scores.values()):
            break
        chosen.append(max(scores, key=scores.__getitem__))
        ranking.take(chosen[-1])
        candidates = [x for x in scores if x is not chosen[-1]]
    return chosen
