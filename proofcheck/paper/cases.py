"""The words with which a proof starts a case, or leaves one."""

import re

from . import caveats, plain
from .argument import Part
from .formulas import Formulas
from .kinds import symbols
from .relations import Relations, range_of
from .scope import Scope
from .sentences import Mood, Sentence

_NEW_CASE = re.compile(r"\b(?:cases?|otherwise|else|on the other hand|conversely|alternatively|scenario|regime)\b")
_NO_CASE = re.compile(
    r"\b(?:(?:both|either|any|all|each|these|the two|the three) cases?|in general|in summary|altogether)\b"
)
_ENDS_CASE = re.compile(
    r"\b(?:contradict\w*|induction|inductive|suppos\w+|assum(?:e|ing)|similarly|next|finally|overall)\b"
    r"|\bturn(?:ing)? (?:\w+ ){0,2}to\b|\b(?:restriction|remove|relax|lift)\b"
    r"|^(?:\S+ ){0,2}(?:if|when|for|with)\b"
)
_ANNOUNCES = re.compile(r"^(?:\S+ ){0,4}(?:case|suppose|assume)\b")
_DIRECTION = re.compile(r"\W*(?:(?:Long)?(?:[Rr]ight|[Ll]eft)arrow|implies|impliedby)\W*")


def announces(sentence: Sentence) -> bool:
    """Whether what it supposes may last for several paragraphs."""
    return _ANNOUNCES.match(sentence.text) is not None and not _NO_CASE.search(sentence.text)


def is_heading(sentence: Sentence, result: Part, starts_paragraph: bool) -> bool:
    """Of a case, of one direction of an equivalence, or of a part of the result that has its own hypotheses."""
    is_title = starts_paragraph and plain.is_title(sentence) and caveats.names_case(sentence.text)
    is_direction = any(_DIRECTION.fullmatch(x.latex) for x in sentence.inlines(sentence.text[:4]))
    is_part = any(own for _, own in result.conclusions) and caveats.NEXT_PART.search(sentence.text.partition("$")[0])
    return is_title or is_direction or bool(is_part)


def change(
    scope: Scope, sentence: Sentence, found: Relations, formulas: Formulas, position: int, *, is_heading: bool
) -> None:
    """End the cases that the sentence is not in, and open its own if we have no formula for it."""
    opening = sentence.text.partition("$")[0]
    is_new = _NEW_CASE.search(opening) is not None and not re.search(r"\bth(?:is|at) case", opening)
    is_new |= caveats.opens_case(sentence.text)
    is_other_case, is_joined = is_heading or (is_new and "other hand" not in opening), bool(_NO_CASE.search(opening))
    is_range = bool(sentence.mentions) and range_of(sentence.mentions[0], formulas) is not None
    if is_other_case or is_joined:
        scope.end_cases(is_joined=is_joined)
    elif is_new or (_ENDS_CASE.search(opening) and not is_range):
        scope.close_cases()
    for item in found.said:
        if item.link.syntax and item.mention.mood is not Mood.ASSERT and not item.is_displayed:
            scope.end_rivals_of(item.link.syntax)
    supposed = [x.link.syntax for x in found.said if x.mention.mood in (Mood.SUPPOSE, Mood.IF) and x.link.syntax]
    if announces(sentence):
        scope.end_cases_about(frozenset().union(*map(symbols, supposed)))
    supposes = is_other_case or re.search(r"\b(?:suppose|assume)\b|^(?:if|when)\b", opening)
    if supposes and not (supposed or is_joined or sentence.references):
        scope.open_case(position, is_in_words=not is_heading)
        if is_heading:
            scope.announce_cases(position)
    elif caveats.SOME_TIMES.search(opening):
        scope.open_case(position, is_in_words=True)
