"""The statement of a result, parted into its hypotheses and its conclusions."""

import re
from collections.abc import Sequence

from ..language.document.outline import Block, Item
from .argument import Fact, Part
from .caveats import ITEM
from .forms import free_counters
from .passages import Passage, Stated
from .roles import Roles
from .scope import is_rival
from .sentences import Mood, Sentence, sentences

_CLAUSE = re.compile(r"(?:\b(?:is|are|be|has|have) |\b(?:if|when|suppose|assume) (?:that )?(?!that))([^,.;]*)")
_INSTEAD = re.compile(r"\b(?:instead|alternatively|otherwise|on the other hand)\b")
_DESCRIPTIVE = re.compile(
    r"(?:(?:an?|the|any|all|some|our|arbitrary|given|fixed|positive|real|two|also|further|in addition) )*"
    r"(?:\$\d+|§|\(|(?:assumptions?|conditions?|sequences?|iterates?|outputs?|points?|vectors?|numbers?|constants?"
    r"|step ?sizes?|learning rates?|functions?|generated|produced|defined|given|chosen(?! as in)|set"
    r"|computed|obtained|updated"
    r"|as|convex|differentiable|satisfied|true|we|positive|arbitrary)\b)"
)


def supposes_in_words(items: Sequence[Item]) -> bool:
    """Whether a statement asks something of a symbol that is neither a stock phrase nor a mere description."""
    for item in sentences(items):
        supposed = re.split(r"\b(?:then|we have|it holds)\b", item.text)[0] if isinstance(item, Sentence) else ""
        if any(clause.strip() and not _DESCRIPTIVE.match(clause) for clause in _CLAUSE.findall(supposed)):
            return True
        if isinstance(item, Block) and supposes_in_words(item.body):
            return True
    return False


def _without_hidden_conclusion(passage: Passage) -> list[Stated]:
    """Every result concludes something. If we saw no conclusion, it may be what we took for the last hypothesis."""
    if any(not step.assumed_as for step in passage.steps):
        return passage.stated
    doubtful = [
        x for x in passage.stated if x.fact.standing == "hypothesis" and x.fact.syntax.op not in ("member", "in_set")
    ][-1:]
    mentions = [x for x in passage.stated if doubtful and x.fact.location == doubtful[0].fact.location]
    for step in passage.steps:
        step.assumed_as = "" if any(step.link.syntax is x.fact.syntax for x in mentions) else step.assumed_as
    return [
        x
        for x in passage.stated
        if x not in doubtful
        and x.fact.syntax not in [step.link.syntax for step in passage.steps if not step.assumed_as]
    ]


def _particularise(part: Part, stated: list[Stated], pinned: set[str], roles: Roles) -> None:
    """In "if r_t <= 1, then r_{t+1} <= 1" the hypothesis is about one t. One on parameters is about all."""
    concluded = {letter for x in stated if x.fact.standing == "step" for letter in free_counters(x.fact.syntax)}
    part.particular |= pinned & concluded
    for item in (x for x in stated if x.fact.standing == "hypothesis" and not x.fact.defines):
        fact = item.fact
        is_on_parameters = all(symbol in roles.fixed for symbol in fact.symbols if symbol[1])
        is_ranged = item.mood is not Mood.IF and re.search(r"\b(?:all|any|every|each)\b|∀", item.sentence.text)
        if fact.syntax.op != "class" and not is_on_parameters and not is_ranged:
            letters = (fact.general & concluded) - item.quantified
            fact.general -= letters
            part.particular |= letters


def _replaces(later: Stated, earlier: Stated) -> bool:
    """As the hypothesis of "if instead" does."""
    if (
        later.sentence is earlier.sentence
        or later.fact.position < earlier.fact.position
        or later.fact.standing == "step"
    ):
        return False
    is_related = later.fact.symbols == earlier.fact.symbols or later.sentence.text.startswith("alternatively")
    return is_rival(earlier.fact.syntax, later.fact.syntax) or (
        is_related and bool(_INSTEAD.search(later.sentence.text))
    )


def split(part: Part, passage: Passage, roles: Roles) -> None:
    """A hypothesis of one among several conclusions is not shared, and so is not in force in the proof."""
    stated = _without_hidden_conclusion(passage)
    _particularise(part, stated, passage.scope.pinned, roles)
    conclusions = [step for step in passage.steps if not step.assumed_as]
    concluding = {id(x.sentence): x.fact.position for x in reversed(stated) if x.fact.standing == "step"}
    first = min((step.position for step in conclusions), default=None)
    own: list[Stated] = []
    for item in (item for item in stated if item.fact.standing in ("hypothesis", "definition")):
        has_others = bool(concluding.keys() - {id(item.sentence)})
        is_later = first is not None and item.fact.position > first
        is_own = is_later or (item.mood is Mood.IF and id(item.sentence) in concluding) or item.is_in_list
        is_own |= ITEM.match(item.sentence.text) is not None or any(_replaces(x, item) for x in stated)
        if has_others and is_own and (item.fact.standing == "hypothesis" or item.mood is not Mood.DEFINE):
            own.append(item)
        else:
            part.hypotheses.append(item.fact)
    for item in (item for item in stated if item.fact.standing == "step"):
        part.conclusions.append((item.fact, tuple(x.fact for x in own if x.fact.position < item.fact.position)))
    for step in conclusions:
        sentence = next((x.sentence for x in stated if step in x.fact.steps), None)
        step.is_conclusion, step.draws_from = True, None
        step.facts = (*part.context, *part.hypotheses, *(x.fact for x in own if x.sentence is sentence))
    if len(concluding) == 1:
        guards = dict.fromkeys(guard for step in conclusions for bound in step.bounds for guard in bound.guards)
        part.hypotheses += (Fact(part.location, guard, "hypothesis", is_range=True) for guard in guards)
