"""Which premises to try for a step, and in what order: as Sledgehammer does, by what they share with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..kernel.normal import normal
from ..kernel.sorts import FOLDS, INT, OUTCOME, REAL, VECTOR
from ..kernel.terms import DIMENSION, OMEGA, ONE, TRUE, Term, bind, fresh, make, ordered, substitute, subterms
from .domains import domain
from .laws import laws
from .matching import Instance, instances
from .parts import MEANS, Parts, application, cells, closed, has_mean, head, is_linear, is_parameter, name_in, pointwise
from .questions import Question
from .ranking import ranked

MAX_LAWS, MAX_PARAMETERS, MAX_DEFINITIONS = 24, 8, 6

# Predicates that are worth having wherever the step has their subject: a function by its name, or else the very term.
_CLASSES = (
    *("smooth", "convex", "strongly_convex", "minimizer", "measurable", "minimizer_on", "lipschitz"),
    *("convex_lipschitz", "convex_strongly", "convex_minimizer", "convex_minimizer_on"),
    *("monotone", "strongly_monotone", "cocoercive", "operator_lipschitz"),
)
_OF_TERMS = {"subgradient": 2} | dict.fromkeys(("member", "simplex", "symmetric", "psd", "pd", "uniform_on"), 0)
_OF_CHANCE = ("measurable", "uniform_on", "independent")
_SHORT = 40  # operations in a fact about parameters


@dataclass(frozen=True)
class Selection:
    conventions: list[Term]
    guesses: list[Term]  # signs that the paper was not seen to state
    signs: list[Instance]  # and classes of functions, and laws
    parameters: list[Instance]  # relations between those
    definitions: list[Instance]
    facts: list[Instance]  # the likeliest first

    @property
    def basic(self) -> list[Instance]:
        return [*self.signs, *self.parameters]

    @staticmethod
    def is_light(sign: Instance) -> bool:
        """Whether it costs a search little, or else says what a few sample points would not miss."""
        return _subject(sign) is None or sign.body.op.startswith(_OF_CHANCE) or _subject(sign) is sign.body

    @property
    def everything(self) -> list[Instance]:
        return [*self.basic, *self.definitions, *self.facts]


def select(question: Question) -> Selection:
    step = _with_draws(Parts().add(question.goal), question)
    present = frozenset(step.cells)
    changed = cells(normal(pointwise(question.goal))) or present
    unfoldings = _unfoldings(question, step, changed)
    found = [x for source, premise in enumerate(question.premises) for x in instances(premise, source, step)]
    found.sort(key=lambda x: x.is_unrolled)
    found = [x for x in {normal(x.formula): x for x in found}.values() if normal(x.formula) is not TRUE]
    others = [x for x in found if not _is_basic(x) and all(x.formula is not y.formula for y in unfoldings)]
    facts = ranked(others, question, frozenset(step.cells), changed, unfoldings)
    definitions = _useful(unfoldings, present, facts)
    whole = Parts().add(question.goal)
    for instance in (*definitions, *facts[:3]):
        whole.add(instance.body)
        step.add(instance.body)
        whole.add(question.premises[instance.source].hypothesis)
    _with_draws(whole, question)
    found += [
        x
        for source, premise in enumerate(question.premises)
        if _is_short(premise.formula) or premise.subject is not None
        for x in instances(premise, source, whole)
    ]
    basic = [*{normal(x.formula): x for x in found if _is_basic(x) and normal(x.formula) is not TRUE}.values()]
    near = present.union(*(x.cells for x in definitions if x.subject is None))
    basic = [x for x in basic if x not in definitions and not _is_distant_argmin(x, near)]
    signs, parameters = _basic(basic, whole, question.goal)
    signs += [Instance(closed(law, whole.ranges), -1, law) for law in laws(whole, question.weights)][:MAX_LAWS]
    for instance in (*signs, *parameters):
        whole.add(instance.body)
    conventions, guesses = _conventions(question, whole, [*signs, *parameters, *definitions, *facts])
    return Selection(conventions, guesses, signs, parameters, definitions, facts)


def _with_draws(parts: Parts, question: Question) -> Parts:
    """A mean over a random index is a sum over its values."""
    for source, premise in enumerate(question.premises):
        for draw in instances(premise, source, parts) if premise.formula.op == "uniform_on" else ():
            drawn, index = draw.body.args[0](OMEGA), fresh("i", INT)
            for cell in [
                x for x in parts.cells if x is not drawn and x.sort in (REAL, VECTOR) and drawn in subterms(x)
            ]:
                parts.add(bind("sum", index, substitute(cell, {drawn: index}), *draw.body.args[1:]))
    return parts


def _subject(found: Instance) -> Term | None:
    body = found.body
    if body.op == "forall" and body.args[0].args[0].op == "subfield":  # a filtration
        return body
    if body.op in _CLASSES or body.op in _OF_TERMS or body.op.startswith("independent"):
        subject = body.args[_OF_TERMS.get(body.op, 0)]
        return subject(OMEGA) if subject.sort[0] == OUTCOME else subject
    return found.subject


def _is_short(formula: Term) -> bool:
    return formula.op in _CLASSES or formula.size < _SHORT


def _is_basic(found: Instance) -> bool:
    is_numeric = all(map(is_parameter, found.cells)) and not has_mean(found.body)
    return _subject(found) is not None or (is_numeric and _is_short(found.body))


def _is_distant_argmin(found: Instance, near: frozenset[Term]) -> bool:
    """Whether the step has less than half of its vectors. A search spends much on each argmin."""
    vectors = {x for x in found.cells if x.sort == VECTOR and x.args}
    return found.is_argmin and 2 * len(vectors & near) < len(vectors)


def _defined_cell(definition: Instance) -> Term:
    left = definition.body.args[0]
    return normal(left.args[0] if left.op == "pow" else left)


def _unfoldings(question: Question, step: Parts, changed: frozenset[Term]) -> list[Instance]:
    """The definitions of what has changed, and of what those mention, unless they lead to yet earlier times."""
    found: dict[Term, Instance] = {}
    wanted, present = changed, frozenset(step.cells)
    for depth in range(3):
        for source, premise in reversed([*enumerate(question.premises)]):
            for x in instances(premise, source, step) if premise.is_definition else ():
                cell = _defined_cell(x)
                is_earlier = any(name_in(other) is name_in(cell) for other in x.cells - step.cells.keys())
                is_shared = any(
                    not is_parameter(other) or is_parameter(cell) for other in (x.cells - cells(cell)) & present
                )
                if cell in wanted and (not is_earlier or (not depth and is_shared)):
                    found.setdefault(normal(x.formula), x)
        before = frozenset(step.cells)
        for x in found.values():
            step.add(x.body)
        wanted = frozenset(step.cells) - before
    return [*found.values()]


def _useful(unfoldings: list[Instance], present: frozenset[Term], facts: list[Instance]) -> list[Instance]:
    """Those that lead to something that the step, a fact or another of them has too, or that alone explain a cell."""
    kept, unexplained = unfoldings, present.difference(*(x.cells for x in facts))
    for _ in range(2):
        kept = [
            x for x in kept if _leads_somewhere(x, present.union(*(y.cells for y in (*facts[:3], *kept) if y is not x)))
        ]
    return [*dict.fromkeys([*kept, *(x for x in unfoldings if _defined_cell(x) in unexplained)])][:MAX_DEFINITIONS]


def _leads_somewhere(definition: Instance, others: frozenset[Term]) -> bool:
    cell, body = _defined_cell(definition), cells(definition.body.args[1])
    essential = {part for part in body if not is_parameter(part)} or body
    return is_parameter(cell) or not body or bool(essential & others) or definition.body.args[1].sort != cell.sort


def _basic(found: list[Instance], step: Parts, goal: Term) -> tuple[list[Instance], list[Instance]]:
    """Those on the step's own symbols, and on the symbols that these lead to."""
    names = {head(cell) for cell in step.cells}
    subjects = {x: subject for x in found if (subject := _subject(x)) is not None}

    def is_present(fact: Term, subject: Term) -> bool:
        is_on_chance = fact.op.startswith(_OF_CHANCE) or subject is fact
        if is_on_chance and not has_mean(goal):
            return False
        if subject is fact or fact.op in _CLASSES:
            return subject is fact or head(subject) in names
        return {cell for cell in cells(subject) if not is_parameter(cell) or cell.sort == INT} <= step.cells.keys()

    classes = [x for x, subject in subjects.items() if is_present(x.body, subject)]
    known, letters = {*step.cells}.union(*(x.cells for x in classes)), goal.free
    numeric = sorted((x for x in found if x not in subjects), key=lambda x: (len(x.cells - known), -x.source))
    related = [x for x in numeric if len(x.cells) > 1 or (x.body.op == "eq" and x.cells)]
    parameters = [x for x in related if x.cells & known and len(x.cells - known) <= 2][:MAX_PARAMETERS]
    known = known.union(*(x.cells for x in parameters))
    letters = letters.union(*(x.body.free for x in parameters))
    signs = [x for x in numeric if x not in related and x.cells <= known and (x.cells or x.body.free & letters)]
    return [*classes, *signs[-3 * MAX_PARAMETERS :]], parameters


def _finite_terms(step: Parts) -> Iterator[Term]:
    """Each term that is written under a mean has one."""
    for mean in (part for part in step.written if part.op in MEANS):
        pending = [mean.args[0](OMEGA)]
        while pending:
            term = pending.pop()
            if is_linear(term):
                inside = [term.args[0](step.index_of(term))] if term.op == "sum" else term.args
                pending += [part for part in inside if OMEGA in part.free]
            if OMEGA in term.free:
                finite = (
                    bind("integrable", OMEGA, term)
                    if mean.op == "expectation"
                    else bind("conditionally_integrable", OMEGA, term, mean.args[1])
                )
                yield closed(finite, step.ranges)


def _positive_references(step: Parts, used: list[Instance]) -> Iterator[Term]:
    """A divergence from p that is written for all points of the simplex is defined only if p has no zero."""
    i = fresh("i", INT)
    for part in subterms(*(x.body for x in used if x.is_argmin)):
        if part.op == "kl" and part.args[0].loose and not part.args[1].loose:
            yield closed(bind("forall_in", i, make("coordinate", part.args[1], i) > 0, ONE, DIMENSION), step.ranges)


def _conventions(question: Question, step: Parts, used: list[Instance]) -> tuple[list[Term], list[Term]]:
    terms = [question.goal, *(x.body for x in used)]
    bounds = (x for x in (*question.given, *(y.formula for y in used)) if x.op in ("le", "lt"))
    ranged = {bound.args[1] for bound in bounds if bound.args[0].op == "number"}  # by the paper, from below
    usual, guesses = domain(question.goal)
    conventions = [
        *(usual if question.is_defined else ()),
        *_finite_terms(step),
        *(_positive_references(step, used) if question.is_defined else ()),
        *(guard for x in used for guard in x.usual if not (guard.args[0].op == "number" and guard.args[1] in ranged)),
    ]
    limits = {name for part in subterms(*terms) if part.op in FOLDS for name in part.args[2].free}
    indices = {
        name
        for cell in step.cells
        for index in (application(cell) or (cell, []))[1]
        if index.sort == INT
        for name in index.free
    }
    for name in ordered(frozenset().union(*(term.free for term in terms)) - step.ranges.keys()):
        if name.sort == INT:
            is_count = name.value[0] in question.positive or (
                name in limits and name.value[0] not in "ijkst" and name not in indices - limits
            )
            is_count &= name.value[0][0].isupper() or name not in indices or name.value[0] in question.positive
            (conventions if is_count or name in indices | limits else guesses).append(
                name >= int(is_count or name not in indices | limits)
            )
    signed = {
        normal(side)
        for x in used
        if x.body.op in ("le", "lt", "eq")
        for side, other in (x.body.args, x.body.args[::-1])
        if other.op == "number" or x.body.op == "eq"
    }
    for cell in (cell for cell in step.cells if cell.sort == REAL and is_parameter(cell)):
        is_plain = (
            all(index.sort == INT for index in (application(cell) or (cell, []))[1]) and head(cell).isidentifier()
        )
        if head(cell) in question.positive:
            conventions.append(closed(cell > 0, step.ranges))
        elif is_plain and OMEGA not in cell.free and cell not in signed:
            guesses.append(closed(cell > 0, step.ranges))
    return [*dict.fromkeys(conventions)], guesses
