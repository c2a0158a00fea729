"""Which premises to try for a step: first those on its parameters, then definitions, then the most similar facts."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..kernel.normal import normal
from ..kernel.sorts import BOOL, FIELD, FOLDS, FUNCTION, INT, REAL, VECTOR
from ..kernel.statement import defined
from ..kernel.terms import OMEGA, TRUE, Term, bind, make, ordered, subterms
from .matching import Instance, Ranges, cells, instances, pointwise
from .questions import Question
from .terms import NORM, has_mean

MAX_SIGNS, MAX_DEFINITIONS, MAX_FACTS = 14, 6, 6
_CLASSES = ("smooth", "convex", "strongly_convex", "minimizer", "measurable")


def head(cell: Term) -> Term:
    while cell.op in ("apply", "value", "grad"):
        cell = cell.args[0]
    return cell


def is_parameter(cell: Term) -> bool:
    """Whether it is a number that depends on no vector."""
    return cell.sort in (INT, REAL) and not any(part.sort == VECTOR for part in subterms(cell))


def closed(formula: Term, ranges: Ranges) -> Term:
    for name, (low, high) in reversed(ranges.items()):
        formula = bind("forall_in", name, formula, low, high) if name in formula.free else formula
    return formula


def _conjuncts(formula: Term) -> list[Term]:
    return [x for part in formula.args for x in _conjuncts(part)] if formula.op == "and" else [formula] * (formula is not TRUE)


@dataclass
class Selection:
    ranges: Ranges
    changed: frozenset[Term]  # the cells that do not cancel between the two sides
    conventions: list[Term]
    guesses: list[Term]  # signs that the paper was not seen to state
    basic: list[Instance]  # on parameters and classes
    definitions: list[Instance]
    facts: list[Instance]  # the likeliest first


def select(question: Question) -> Selection:
    ranges: Ranges = {}
    present = cells(question.goal, ranges)
    changed = cells(normal(pointwise(question.goal)), dict(ranges)) or present
    definitions = _definitions(question, present, changed, ranges)
    known = present.union(*(x.cells for x in definitions))
    near = changed.union(*(x.cells for x in definitions))
    others = [
        found
        for source, premise in enumerate(question.premises)
        for found in instances(premise, source, known, ranges)
        if normal(found.formula) is not TRUE and all(found.formula is not x.formula for x in definitions)
    ]
    others = [*{normal(found.formula): found for found in others}.values()]
    is_basic = {x: x.body.op in _CLASSES or (all(map(is_parameter, x.cells)) and not has_mean(x.body) and x.body.size < 25) for x in others}
    scored = [(_score(x, question, known, near), x) for x in others if not is_basic[x]]
    facts = [x for score, x in sorted(scored, key=lambda pair: -pair[0]) if score > 0][:MAX_FACTS]
    known = known.union(*(x.cells for x in facts[:3]))
    basic = _basic([x for x in others if is_basic[x]], known, question.goal)
    conventions, guesses = _signs(question, known.union(*(x.cells for x in basic)), ranges, [*basic, *definitions, *facts])
    return Selection(ranges, changed, conventions, guesses, basic, definitions, facts)


def _definitions(question: Question, present: frozenset[Term], changed: frozenset[Term], ranges: Ranges) -> list[Instance]:
    """Of what has changed, and of what those mention, unless they lead to times that the step does not."""
    found: dict[Term, Instance] = {}
    wanted, known = changed, present
    for depth in range(2):
        for source, premise in reversed([*enumerate(question.premises)]):
            for x in instances(premise, source, known, ranges) if premise.is_definition else ():
                left = cells(x.body.args[0], dict(ranges))
                defined_here = max(left, key=lambda cell: cell.size, default=None)
                earlier = {cell for cell in x.cells - known if defined_here is not None and head(cell) is head(defined_here)}
                is_used = defined_here in wanted or (not depth and not earlier and len(x.cells) > 2 and x.cells - {defined_here} <= present and defined_here in present)
                if is_used and (not earlier or (not depth and (x.cells - left) & present - set(filter(is_parameter, present)))):
                    found.setdefault(normal(x.formula), x)
        for x in [*found.values()][:MAX_DEFINITIONS]:
            cells(x.body, ranges)
        wanted = frozenset().union(*(x.cells for x in found.values())) - known
        known = known | wanted
    return [*found.values()][:MAX_DEFINITIONS]


def _score(found: Instance, question: Question, known: frozenset[Term], near: frozenset[Term]) -> float:
    """By how much of it is in the step, whether it touches what has changed, and whether it is cited or recent."""
    weight = {cell: 0.3 if is_parameter(cell) and OMEGA not in cell.free and not cell.args else 1.0 for cell in found.cells}
    total = sum(weight.values())
    if not total or not any(weight[cell] == 1 or all(map(is_parameter, near)) for cell in found.cells & near):
        return 0.0
    shared, touched = (sum(weight[cell] for cell in found.cells & part) for part in (known, near))
    covered = len(found.cells & near) / len(near)
    recency = (found.source + 1) / len(question.premises)
    is_cited = question.premises[found.source].is_cited
    score = 2 * shared / total + touched / total + covered + 0.5 * recency**4 + 0.7 * is_cited
    return score if shared / total >= (0.4 if is_cited or recency == 1 else 0.6) else 0.0


def _basic(found: list[Instance], known: frozenset[Term], goal: Term) -> list[Instance]:
    """Those that say something of the step's own symbols, the nearest first."""
    heads = {head(cell) for cell in known} | goal.free
    classes = [x for x in found if x.body.op in _CLASSES and head(x.body.args[0].args[0] if x.body.op == "measurable" else x.body.args[0]) in heads]
    known = known.union(*(x.cells for x in classes))
    numeric = [x for x in found if x.body.op not in _CLASSES and (x.cells & known or (not x.cells and x.body.free & goal.free))]
    numeric.sort(key=lambda x: (len(x.cells - known), -x.source))
    return [*classes, *(x for x in numeric[:MAX_SIGNS] if len(x.cells - known) <= 2)]


def _signs(question: Question, known: frozenset[Term], ranges: Ranges, used: list[Instance]) -> tuple[list[Term], list[Term]]:
    goal = question.goal
    conventions = [*_conjuncts(defined(goal)), *_finite_terms(goal), *(guard for x in used for guard in x.usual)]
    guesses: list[Term] = []
    limits = {name for term in (goal, *(x.body for x in used)) for part in subterms(term) if part.op in FOLDS for name in part.args[2].free}
    for name in ordered(frozenset().union(goal.free, *(x.body.free for x in used))):
        if name.sort == INT and name not in ranges:
            is_count = name.value[0] in question.positive or (name in limits and name.value[0] not in question.counters and name.value[0] not in "ijkst")
            (conventions if is_count or name.value[0] in question.counters else guesses).append(name >= int(is_count or name.value[0] not in question.counters))
    for cell in ordered(known):
        name = head(cell).value[0]
        if name.startswith(NORM):
            conventions.append(closed(cell >= 0, ranges))
        elif cell.sort == REAL and is_parameter(cell) and name in question.positive:
            conventions.append(closed(cell > 0, ranges))
        elif cell.sort == REAL and is_parameter(cell) and name.isidentifier() and OMEGA not in cell.free:
            if not any(x.cells == {cell} or (x.body.op == "eq" and x.body.args[0] is cell) for x in used):
                guesses.append(closed(cell > 0, ranges))
    return [*dict.fromkeys(conventions)], guesses


def _finite_terms(goal: Term) -> Iterator[Term]:
    """Each term that is written under a mean has one."""
    for mean in (part for part in subterms(goal) if part.op in ("expectation", "conditional") and not part.loose):
        body = mean.args[0](OMEGA)
        for term in body.args if body.op == "add" else ():
            if OMEGA in term.free:
                yield from _conjuncts(defined(bind(mean.op, OMEGA, term.args[0] if term.op == "neg" else term, *mean.args[1:])))
