"""The relations in one sentence, each with the ranges and conditions that the sentence puts on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from ..language.document.outline import Chain, Inline, Item, Side, Word
from ..language.document.remarks import is_known_reason
from ..language.errors import Location
from ..language.syntax import form, function
from . import caveats
from .formulas import Bound, Formulas, Link
from .sentences import Mention, Mood, Sentence

_OTHER_RELATION = re.compile(r"[dDpP?!]|law|dist\w*|iid|ind|whp")  # as in \overset{d}{=}
_HARMLESS = re.compile(r"(?:[,.;:()]|∀|for|all|any|every|each|and|a\.s\.|almost surely|\$\d+|\s)*")
_SCOPED = re.compile(
    r"\b(?:if|when|provided|unless|given|condition\w*|all|every|any|each|uniformly|simultaneously)\b|∀"
)
_START = re.compile(r"\s*(\w)\s*(?::?=|\\gets|\\leftarrow)\s*(\d+)\s*")
_IN_WORDS = re.compile(
    r"\b(?:if|when|whenever|provided|unless|(?<=\d )(?:, )?assuming that(?! \$))\b(?! (?:we|assumptions?|§)\b)"
)


@dataclass
class Said:
    """One relation."""

    link: Link
    latex: str
    location: Location
    mention: Mention
    bounds: Sequence[Bound] = ()  # of its own, beside those of the sentence
    is_clear: bool = True  # under no remark that we do not understand
    is_first: bool = True  # in its chain
    labels: frozenset[str] = frozenset()
    conditions: tuple[Link, ...] = ()  # on its own row
    is_probability: bool = False  # made from the words around it

    @property
    def is_displayed(self) -> bool:
        return isinstance(self.mention.formula, Chain)


@dataclass
class Relations:
    said: list[Said] = field(default_factory=list)
    bounds: list[Bound] = field(default_factory=list)
    asides: list[Inline] = field(default_factory=list)  # the ranges and conditions that stand in displays
    is_clear: bool = True  # whether all its qualifications were understood
    last_side: Side | None = None  # which a display that starts with a relation goes on from


def range_of(mention: Mention, formulas: Formulas) -> list[Bound] | None:
    """The letters that "for" quantifies, unless it states a condition on a parameter or names one case."""
    if mention.mood is not Mood.RANGE or not isinstance(mention.formula, Inline):
        return None
    if mention.cue == "for" and re.fullmatch(r"\s*[a-z]\s*", mention.formula.latex):  # as in "if it holds for t"
        return None
    bounds = formulas.bounds(mention.formula)
    if bounds and mention.cue in ("for", "over"):
        is_counter = all(bound.letter in formulas.lexicon.index_letters for bound in bounds)
        is_declared = all(guard.op in ("member", "in_set") for bound in bounds for guard in bound.guards)
        return bounds if is_counter or is_declared else None
    return bounds


def _with_loop_starts(mentions: Sequence[Mention]) -> Iterator[Mention]:
    """In "for k = 2 to K", the first formula is the lower end of a range."""
    for mention, following in zip_longest(mentions, mentions[1:]):
        is_loop = following is not None and following.before == "to" and mention.mood is Mood.RANGE
        if is_loop and isinstance(formula := mention.formula, Inline) and (start := _START.fullmatch(formula.latex)):
            mention = replace(mention, formula=replace(formula, latex=rf"{start[1]} \ge {start[2]}"))
        yield mention


def relations(sentence: Sentence, formulas: Formulas, last_side: Side | None) -> Relations:
    found = Relations(is_clear=not sentence.is_qualified, last_side=last_side)
    for mention in _with_loop_starts(sentence.mentions):
        if isinstance(formula := mention.formula, Chain):
            found.said += _chain(formula, mention, formulas, found)
            continue
        found.asides += [formula] * (mention.display is not None)
        if (bounds := range_of(mention, formulas)) is not None:
            found.bounds += bounds
            continue
        links, own = formulas.inline(formula)
        if mention.mood is Mood.RANGE:
            mention = replace(mention, mood=Mood.IF)
        if mention.mood is Mood.IF:
            found.is_clear &= own is not None and all(link.syntax for link in links)
        for index, link in enumerate(links):
            found.said.append(
                Said(link, formula.latex, formula.location, mention, own or (), own is not None, not index)
            )
    if _IN_WORDS.search(sentence.text):
        found.is_clear &= any(item.mention.mood is Mood.IF for item in found.said) or sentence.has_stock_condition
    _with_confidence(found, sentence, formulas)
    return found


def _with_confidence(found: Relations, sentence: Sentence, formulas: Formulas) -> None:
    """One relation that holds with some probability is a bound on that. With a range, it is unclear which is first."""
    words = caveats.CONFIDENCE.search(sentence.text)
    stated = [item for item in found.said if item.mention.mood in (Mood.NONE, Mood.ASSERT)]
    if words is None or len(stated) != 1 or found.bounds or any(x.mention.mood is Mood.IF for x in found.said):
        return
    item, rest = stated[0], sentence.text.replace(words[0], "")
    levels = [formulas.expression(formula) for formula in sentence.inlines(words[1])]
    is_plain = item.is_clear and not (item.bounds or item.conditions or sentence.has_limiting_footnote)
    is_plain &= not (caveats.QUALIFIED.search(rest) or caveats.opens_case(rest) or _SCOPED.search(rest))
    if is_plain and item.link.syntax and not item.link.is_definition and levels and levels[0]:
        item.link = Link(form(">=", function("P", item.link.syntax), levels[0]))
        item.is_probability = found.is_clear = True


def _chain(chain: Chain, mention: Mention, formulas: Formulas, found: Relations) -> Iterator[Said]:
    bounds: list[Bound] = []
    conditions: list[Link] = []
    understood = [_remark(relation.after, formulas, found, bounds, conditions) for relation in chain.relations]
    is_clear = all(understood)
    sides = [chain.sides[0] if chain.sides[0].latex else found.last_side or chain.sides[0], *chain.sides[1:]]
    found.last_side = sides[-1] if chain.relations else None
    shared = mention.display.labels if mention.display and len(mention.display.labels) == 1 else ()
    if not chain.relations and mention.display and (link := formulas.problem(sides[0])):
        stated = replace(mention, formula=Inline(sides[0].latex, mention.display.location))
        yield Said(link, sides[0].latex, mention.display.location, stated, labels=frozenset(mention.display.labels))
    elif not chain.relations and mention.display and sides[0].fault and not sides[0].latex:  # too long to read
        yield Said(formulas.side(sides[0]), sides[0].latex, mention.display.location, mention)
    for index, relation in enumerate(chain.relations):
        above = "".join(
            x.text if isinstance(x, Word) else x.latex if isinstance(x, Inline) else "§" for x in relation.above
        )
        is_other = _OTHER_RELATION.fullmatch(above) is not None and (len(chain.relations) == 1 or above in "?!")
        left, right = sides[index : index + 2]
        yield Said(
            formulas.link(left, relation.sign, right),
            f"{left.latex} {relation.sign} {right.latex}",
            relation.location,
            mention,
            bounds,
            is_clear and not is_other,
            not index and bool(chain.sides[0].latex),
            frozenset({*relation.labels, *shared}),
            tuple(conditions),
        )


def _remark(
    items: Sequence[Item], formulas: Formulas, found: Relations, bounds: list[Bound], conditions: list[Link]
) -> bool:
    """Collect the ranges and conditions at the end of a row. False if some of it is not understood."""
    remark, is_clear = Sentence(list(items)), True
    is_harmless = _HARMLESS.fullmatch(remark.text) is not None
    for mention in remark.mentions:
        if not isinstance(formula := mention.formula, Inline):
            continue
        if mention.mood is Mood.RANGE or (mention.mood is Mood.NONE and is_harmless):
            found.asides.append(formula)
            bounds += (ranges := formulas.bounds(formula)) or ()
            is_clear &= ranges is not None
        elif mention.mood is Mood.IF:
            found.asides.append(formula)
            conditions += formulas.inline(formula)[0]
    words = re.sub(r"\$\d+", "FORMULA", re.sub("[§†]", "REFERENCE", remark.text))
    unranged = re.sub(r"(?:∀|for(?: all| any| every| each)?) FORMULA|a\.s\.", "", words)
    return is_clear and (is_harmless or is_known_reason(unranged))
