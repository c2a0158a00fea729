"""The hypotheses that comments add: what each says, and at which steps it is in force."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from ..language.document.outline import Block, Inline, Item, Word
from ..language.document.pieces import Comment
from ..language.errors import InputError, Location, excerpt, suggestion
from .argument import Argument, Fact, Part, Step
from .passages import Paper, Passage
from .places import Places
from .relations import relations
from .sentences import Mood, Sentence

# Any other word could limit or deny what is said, and a hypothesis must not be read as more than it is.
_WORDS = frozenset(
    """that for all any each every and if then where is are be has have with a an the of at to from on over respect
    , ; . - ( ) ' s a.s. almost surely function functions set matrix operator constant gradient gradients continuous
    continuously differentiable convex strongly smooth lipschitz monotone cocoercive co coercive minimizer minimiser
    global unique positive nonnegative non negative closed compact nonempty symmetric definite semidefinite semi
    subgradient unbiased estimate estimator independent independently measurable filtration drawn sampled uniformly
    random i.i.d. probability simplex""".split()  # noqa: SIM905
)
_EXAMPLE = r"as in `assume $\eta L \le 1$ for all $t \ge 0$` or `assume $f$ is convex`"


@dataclass(frozen=True)
class Hypothesis:
    comment: Comment
    facts: tuple[Fact, ...]
    steps: Sequence[Step]  # that it may serve
    scope: str  # in words
    is_granted: bool  # by the statements of results, so that they can be said to follow


@dataclass(frozen=True)
class _Scope:
    name: str
    steps: Sequence[Step]
    results: Sequence[Part] = ()  # that are stated within it
    own: Part | None = None  # the result or the assumption that it is part of
    is_local: bool = False  # to a proof
    is_row: bool = False


def _part(paper: Paper, block: Block) -> Part | None:
    parts = [part for part in paper.argument.parts if part.location == block.location]
    return next((part for part in parts if part.title == block.full_name), None)


def _in_case(steps: list[Step]) -> list[Step]:
    """Up to the end of the case that the first stands in, if any."""
    start = steps[0].case_start if steps else None
    return steps if start is None else [*takewhile(lambda step: step.case_start == start, steps)]


def _scope(paper: Paper, places: Places, comment: Comment, about: Location | None) -> _Scope:
    steps, results = paper.argument.steps, [part for part in paper.argument.parts if part.is_result]
    if about is None or places.is_in_preamble(about):
        return _Scope("the whole paper", steps, results)
    block = places.block(about, ("result", "assumption", "proof", "remark"))
    if block and block.role in ("result", "assumption"):
        if (part := _part(paper, block)) is None:
            raise InputError("this only restates a result; put the comment where it is first stated")
        return _Scope(part.title, [step for step in steps if step.part is part or part.is_assumption], own=part)
    if places.is_in_display(comment, about):
        return _Scope("its row", places.row(comment, about), is_local=True, is_row=True)
    if block and about == block.location:
        return _Scope(f"its {block.role}", places.steps_in(block), is_local=True)
    if block:
        rest = _in_case(places.steps_in(block, about))
        return _Scope(f"the rest of its {'case' if rest and rest[0].case_start else block.role}", rest, is_local=True)
    first, last = places.order(about), places.end_of_section(about)
    rest, results = places.steps(first, last), [x for x in results if first <= places.order(x.location) <= last]
    if rest and rest[0].case_start and not places.block(rest[0].location, ("result", "proof", "remark")):
        return _Scope("the rest of its case", _in_case(rest), is_local=True)
    is_proof = bool(rest) and rest[0].part.is_result and rest[0].part not in results
    proofs = (step for step in steps if step.part in results)
    return _Scope("the rest of its section", [*dict.fromkeys([*rest, *proofs])], results, is_local=is_proof)


def _facts(paper: Paper, comment: Comment, items: Sequence[Item], scope: _Scope) -> list[Fact]:
    """All that it says, or else an error."""
    for item in items:
        if isinstance(item, Word) and item.text.lower() not in _WORDS:
            close = suggestion(item.text, sorted(_WORDS)) * (len(item.text) > 3)
            fix = close or f"; write formulas between $ signs, {_EXAMPLE}"
            raise InputError(f"`{excerpt(item.text)}` is not understood in a hypothesis{fix}")
        if not isinstance(item, Word | Inline):
            raise InputError(f"a hypothesis has only words and formulas between $ signs, {_EXAMPLE}")
        if isinstance(item, Inline) and (item.fault or paper.formulas.tree(item.latex) is None):
            raise InputError(f"`${excerpt(item.latex)}$` was not read" + f": {item.fault}" * bool(item.fault))
    sentence = Sentence([Word("Assume"), *items, Word(".")])
    passage = Passage(replace(paper, argument=Argument(), first_seen={}), Part("", comment, 0, 0), "assumption")
    passage.read(sentence, set())
    taken = {stated.fact.syntax for stated in passage.stated}
    for said in relations(sentence, paper.formulas, None).said:
        if said.link.syntax not in taken:
            cause = said.link.reason or "its range or its condition is not understood"
            raise InputError(f"`${excerpt(said.latex)}$` cannot be a hypothesis: {cause}")
    is_standing = not scope.is_local and not (scope.own and scope.own.is_result)
    conditions = tuple(replace(x.fact, general=frozenset()) for x in passage.stated if x.mood is Mood.IF)
    facts = []
    for stated in (stated for stated in passage.stated if stated.mood is not Mood.IF):
        fact, is_running = stated.fact, paper.formulas.lexicon.is_running
        is_broad = is_standing or fact.syntax.op == "class"
        general = {x for x in fact.general if x in stated.quantified or (is_broad and is_running(x))}
        bounds = tuple(bound for bound in fact.bounds if bound.letter in general)
        facts.append(
            Fact(comment, fact.syntax, "hypothesis", frozenset(general), bounds, fact.defines, conditions=conditions)
        )
    if not facts:
        raise InputError(f"no hypothesis was found in this comment; write one {_EXAMPLE}")
    return facts


def _is_defined_again(fact: Fact, step: Step, places: Places, since: Location | None) -> bool:
    """Whether the step's passage has given one of its letters a new meaning since the comment."""
    if not (again := fact.symbols & step.redefined):
        return False
    earlier = (x.defines for x in step.part.definitions if since and places.order(x.location) <= places.order(since))
    later = (x.defines for x in step.facts if not since or places.order(x.location) > places.order(since))
    return not again <= {*earlier} - {*later}


def add_hypothesis(paper: Paper, places: Places, comment: Comment, items: Sequence[Item]) -> Hypothesis:
    """The items are those after `assume`."""
    about = comment.about
    if items and items[0] == Word("throughout"):
        about, items = None, items[1:]
    scope = _scope(paper, places, comment, about)
    facts = _facts(paper, comment, items, scope)
    for fact in facts:
        for step in scope.steps[:1]:
            step.part.formulas += [fact.syntax, *(condition.syntax for condition in fact.conditions)]
        if scope.own and scope.own.is_assumption:
            fact.standing, fact.labels = "assumption", frozenset(scope.own.labels)
            fact.position, fact.section = scope.own.position, scope.own.section
            fact.is_local = any(x.is_local and x.labels & fact.labels for x in paper.argument.assumptions)
            paper.argument.assumptions.append(fact)
            paper.argument.assumptions.sort(key=lambda assumption: assumption.position)
            continue
        if scope.own:
            scope.own.hypotheses.append(fact)
            letters = {symbol[0] for symbol in fact.symbols} - fact.general
            scope.own.particular |= set(filter(paper.formulas.lexicon.is_running, letters))
        for result in scope.results:  # so that a step which cites it must show this
            result.context += (fact,)
        fact.labels = frozenset([str(comment)] * scope.is_row)
        for step in scope.steps:
            if not _is_defined_again(fact, step, places, about if scope.is_local else None):
                step.facts = (fact, *step.facts)
                step.cites |= fact.labels
    return Hypothesis(comment, tuple(facts), scope.steps, scope.name, not scope.is_local)
