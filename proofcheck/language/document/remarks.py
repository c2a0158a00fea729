"""Tells the reason for a step, which is passed over, from any other remark, which could be a condition on it."""

import re
from collections.abc import Sequence

from ..errors import InputError, excerpt
from .pieces import Piece, written

_REFERENCE = re.compile(r"\\(?:eqref|[cC]?ref|autoref|cite[a-z]*)\*?(?:\[[^]]*\])?\{[^{}]*\}")
_FONT = re.compile(
    r"\\(?:text[a-z]*|mbox|math(?:rm|it|sf|bf)|emph|rm|it|small|footnotesize|scriptsize|tiny|left|right|quad)\b"
    r"|\\[ ,;:!]|[{}~]"
)
_BECAUSE = re.compile(
    r"\W*(?:by|since|because|using|use|applying|from(?!.* to\b)|via|due to|thanks to|follows from|according to"
    r"|see|cf)\b",
    re.I,
)
_CONDITION = re.compile(
    r"\b(?:if|iff|only|for|when|whenever|where|while|provided|assum(?:e|ing)|suppos\w+|unless|otherwise|else|except"
    r"|given|long as|large|small|eventually|case|event|all|every|each|some|any|almost|up to|in expectation|in law"
    r"|(?:with|in) (?:\w+ )?prob\w*|probability|in distribution|asymptotically|infinitely|w\.?h\.?p|w\.p|i\.o|a\.e|s\.t"
    r"|such that|subject|conditional\w* on|conditioned|(?:on|under) FORMULA|on average|in the limit|approximately)\b"
    r"|\\(?:forall|exists|to|rightarrow)(?![A-Za-z])",
    re.I,
)
_RELATION = re.compile(r"[<>=]|\\(?:[lgn]eq?(?:slant)?|in)(?![A-Za-z])")
# Standard results, properties and moves.
_NAMES = re.compile(
    r"""REFERENCE|jensen|young|cauchy|schwart?z|h.{1,3}lder|minkowski|markov|chebyshev|hoeffding|azuma|bernstein|pinsker
    |bernoulli|fenchel|taylor|fubini|tonelli|fatou|pythagor\w+|gr.{1,3}nwall|titu|weyl|abel|peter|paul|polyak|bregman
    |am|gm|qm|cs|pl|triangle|triangular|parallelogram|polari[sz]ation|tower|total|chain|cosines?|geometric|harmonic
    |convex(?:ity)?|concav(?:e|ity)|smooth(?:ness)?|lipschitz(?:ness)?|continuity|monoton\w+|(?:co)?coerciv\w+
    |(?:non)?expansive\w*|(?:non)?negativity|linearity|symmetry|independence|unbiased(?:ness)?|bounded(?:ness)?
    |optimality|submodularity|subadditivity|homogeneity|orthogonality|descent|telescop\w+|rearrang\w+|expand\w*
    |expansion|simplif\w+|algebra|substitut\w+|unroll\w*|reindex\w*|regroup\w*|cancel\w*|factor\w*|summing|completing
    |induction|inductive|definitions?|defn?|update|assumptions?|asm|ass|lemmas?|lem|theorems?|thm|propositions?|prop
    |corollary|cor|fact|claim|eqs?|eqn|equations?|ineq|inequalit(?:y|ies)|identity|step|line|union|decomposition""",
    re.VERBOSE | re.I,
)
# These may stand among such names.
_FILLERS = re.compile(
    r"""the|an?|of|and|s|is|non|co|strong(?:ly)?|reverse|again|above|previous|first|second|last|order|three|point|rule
    |law|property|bound|series|sums?|terms?|squares?|norm|gradients?|variance|bias|expectation|hypothesis|mean|value
    |projection|[a-z]?\d+[a-z]?|[ivx]+|[b-z]""",
    re.VERBOSE | re.I,
)
_TAG = re.compile(r"(?:[\s()\[\],.*'+&-]|\b(?:[a-zA-Z]|[ivxIVX]+|[A-Za-z]{0,3}\d+[a-z]?)\b)*+")
_MARKS = re.compile(r"\$?\\(?:star|ast|dagger|ddagger|[a-z]+suit|bigstar|triangle|Delta|diamond|theequation)\b\$?")


def is_known_reason(words: str) -> bool:
    """Whether a remark only says why a step holds. A formula is the word FORMULA, a citation the word REFERENCE."""
    if _CONDITION.search(words):
        return False
    if _BECAUSE.match(words) or (re.search(r"[(\d*]", words) and _TAG.fullmatch(words)):
        return True
    # A formula belongs to a name in "L-smoothness of f" and "f is convex". By itself it could be a condition.
    named = re.sub(r"FORMULA\s*(?:-|is\b)|\bof\s+FORMULA(?:\s*(?:,|and)\s*FORMULA)*", " ", words)
    found = re.findall(r"[^\W_]+", named)
    names = [_NAMES.fullmatch(word) for word in found]
    return any(names) and all(name or _FILLERS.fullmatch(word) for name, word in zip(names, found, strict=True))


def _words(parts: Sequence[Piece]) -> str:
    text = _REFERENCE.sub(" REFERENCE ", written(parts)).replace(r"\because", " because ")
    return " ".join(_FONT.sub(" ", re.sub(r"""\\["'`^]\{?(\w)\}?""", r"\1", _MARKS.sub("*", text))).split())


def _is_known(words: str) -> bool:
    return not _CONDITION.search(words) and is_known_reason(re.sub(r"\$[^$]*\$|\\[A-Za-z]+", " FORMULA ", words))


def _refusal(parts: Sequence[Piece]) -> InputError:
    return InputError(
        f"`{excerpt(written(parts).strip(), 50)}` could be a reason or a condition, so it is not read; "
        r"write a reason as \text{by ...} with no `if` or `for`, a range with \forall, and a condition in `given`",
        parts[0].location,
    )


def check_tag(parts: Sequence[Piece]) -> None:
    """A tag is a reason, or the name of its row, such as 3a or SGD."""
    words = _words(parts)
    if not (_is_known(f"({words})") or re.fullmatch(r"[A-Z][A-Z\d.-]*", words)) or _CONDITION.search(words):
        raise _refusal(parts)


def check_annotation(parts: Sequence[Piece], command: Piece) -> None:
    """What stands over a relation must leave its meaning alone, unlike a `d` or a `?`."""
    words = _words(parts)
    if _CONDITION.search(words):
        raise _refusal(parts)
    if words and not _is_known(words) and words.rstrip(".") != "a.s":
        raise InputError(
            f"`{written(parts)}` could change what this relation means; "
            r"write a tag in brackets, as in (a), or a reason as \text{by ...}",
            command.location,
        )


def is_reason(parts: Sequence[Piece], *, follows_formula: bool, has_own_column: bool) -> bool:
    """Whether the end of a row only says why the row holds. A remark that could say more is refused."""
    words = _words(parts).rstrip(".,; ")
    first = next((part.text for part in parts if part.text not in ("(", "[", "{", r"\left", " ")), "")
    if not first.startswith((r"\text", r"\mbox", r"\because", r"\eqref", r"\ref", r"\cref", r"\Cref")):
        return False
    if _BECAUSE.match(words) or words.lstrip("([ ").startswith("REFERENCE"):
        if not _is_known(words):
            raise _refusal(parts)
        return True
    if not follows_formula:
        return False
    is_bracketed = re.fullmatch(r"[(\[][^()]*(?:\([^()]*\)[^()]*)*[)\]]", words) is not None
    is_prose = has_own_column and all(part.text.startswith((r"\text", r"\mbox")) or part.text in " ." for part in parts)
    if _is_known(words) and not _RELATION.search(words):
        return is_bracketed or is_prose
    is_read = re.match(r"\W*(?:for\b|a\.s|almost surely|(?:and|or|not|implies|if|as|where)\b)", words)
    if (is_bracketed or is_prose) and not is_read:
        raise _refusal(parts)
    return False
