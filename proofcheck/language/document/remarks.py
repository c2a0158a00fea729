"""Tells the reason for a step, which is passed over, from a condition on it, which must not be."""

import re
from collections.abc import Sequence

from ..errors import InputError, excerpt
from .pieces import Piece, written

_REFERENCE = re.compile(r"\\(?:eqref|[cC]?ref|autoref|cite[pt]?)\*?(?:\[[^]]*\])?\{[^{}]*\}")
_FONT = re.compile(r"\\(?:text[a-z]*|mbox|mathrm|rm|it|small|footnotesize|scriptsize|tiny)\b|\\[ ,;:!]|[{}~]")
_REASON = re.compile(
    r"[(\[ ]*(?:(?:by|since|because|using|from(?!.* to\b)|via|due to|see|cf|REFERENCE)\b|\\because)", re.I
)
_CONDITION = re.compile(
    r"\b(?:if|iff|only|for|when|whenever|where|while|provided|assum(?:e|ing)|suppos\w+|unless|otherwise|else|except"
    r"|given|long as|large|small|eventually|case|event|all|every|each|some|any|almost|up to|in expectation|in law"
    r"|probability|in distribution|asymptotically|infinitely|w\.?h\.?p|w\.p|i\.o|a\.e|s\.t|such that|subject)\b"
    r"|\\(?:forall|exists|to|rightarrow)(?![A-Za-z])",
    re.I,
)
_RELATION = re.compile(r"[<>=]|\\(?:[lgn]eq?(?:slant)?|in)(?![A-Za-z])")
_OTHER_RELATIONS = ("law", "dist", "distr", "iid", "ind", "whp")  # as in \overset{law}{=}


def _words(parts: Sequence[Piece]) -> str:
    return " ".join(_FONT.sub(" ", _REFERENCE.sub(" REFERENCE ", written(parts))).split())


def refuse_condition(parts: Sequence[Piece]) -> None:
    if _CONDITION.search(_words(parts)):
        raise InputError(
            f"`{excerpt(written(parts).strip(), 50)}` could be a reason or a condition; "
            r"write a reason as \text{by ...} with no `if` or `for`, and a range with \forall",
            parts[0].location,
        )


def check_annotation(parts: Sequence[Piece], command: Piece) -> None:
    """What stands over a relation must leave its meaning alone, unlike a `d` or a `?`."""
    refuse_condition(parts)
    words = _words(parts)
    is_tag = re.search(r"[(\d]|(?<![\\A-Za-z])[A-Za-z][A-Za-z.-]|\\(?:triangle|Delta|star|ast|dagger)|\*", words)
    if words and (words.strip(".") in _OTHER_RELATIONS or not (is_tag or _RELATION.search(words))):
        raise InputError(
            f"`{written(parts)}` could change what this relation means; write a tag in brackets, as in (a)",
            command.location,
        )


def is_reason(parts: Sequence[Piece], *, follows_formula: bool, has_own_column: bool) -> bool:
    """Whether the end of a row only says why the row holds."""
    words = _words(parts).rstrip(".,; ")
    first = next((part.text for part in parts if part.text not in ("(", "[", "{", r"\left", " ")), "")
    if not first.startswith((r"\text", r"\mbox", r"\because", r"\eqref", r"\ref", r"\cref", r"\Cref")):
        return False
    if _REASON.match(words):
        refuse_condition(parts)
        return True
    is_bracketed = re.fullmatch(r"(?:\\left)?[(\[][^()]*(?:\([^()]*\)[^()]*)*[)\]]", words) is not None
    is_prose = has_own_column and all(part.text.startswith((r"\text", r"\mbox")) or part.text in " ." for part in parts)
    is_plain = not _CONDITION.search(words) and not _RELATION.search(words) and words not in ("or", "not", "implies")
    return follows_formula and (is_bracketed or is_prose) and is_plain
