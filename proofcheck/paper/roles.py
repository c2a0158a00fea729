"""What a paper calls its symbols, and what it says of its notation, anywhere."""

import re
from dataclasses import dataclass, field

from ..language.document.outline import Chain, Inline
from .caveats import ENTRYWISE, FORMULA
from .formulas import Formulas
from .kinds import Key, key
from .sentences import Sentence

LIST = rf"{FORMULA}(?: (?:,|and|, and) {FORMULA})*"
STEP_SIZE = r"(?:step (?:- )?(?:sizes?|lengths?)|stepsizes?|learning (?:- )?rates?)"

_COUNT = r"(?:number of (?:[a-z-]+ ){0,2}[a-z]+|batch (?:- )?sizes?|batchsize|horizon|dimension)"


def _called(noun: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?:{noun}) (?:, |of |is |as )?(?P<after>{LIST})"
        rf"|(?P<before>{LIST}) (?:is|are|be|denotes?|being) (?:an? |the |some )?(?:[\w$]+ ){{0,2}}(?:{noun})"
    )


_POSITIVE, _STEP = _called(f"{STEP_SIZE}|{_COUNT}"), _called(STEP_SIZE)
_FIXED = _called(r"constants?|(?:hyper)?parameters?|weights?|tolerance|accuracy|radius|diameter")
_STOPPING, _EVENT = _called(r"(?:first|last|stopping|hitting) (?:time|iteration|index)"), _called("events?")
_OPERATOR, _MATRIX = _called("operators?|mappings?|resolvents?"), _called("matrix|matrices")
_OF_A_CLASS = _called(r"non ?-? ?expansive|monotone|co ?-? ?coercive|contracti(?:on|ve)|averaged")
_LINEAR = _called(r"(?<!non)linear \w+")
_DRAWN = re.compile(
    rf"(?:random(?: \w+){{1,2}}|sampl\w+|draw\w*|noise)(?<!number of samples) "
    rf"(?P<after>{FORMULA})(?!\d| (?:i\.i\.d\. |independent )?(?:samples|points))"
    rf"|(?P<before>{FORMULA}) (?:(?:is|are|be) (?:\w+ ){{0,2}}(?:random|sampled|drawn|i\.i\.d\.)|follows an? )"
)
_ADAPTIVE = re.compile(r"line (?:- )?search|adaptive|backtrack|armijo|polyak|data - dependent|depends? on the")

_BARS = r"(?:\\left|\\right)?\s*\\(?:\||[lr]?Vert)\s*"
_PLAIN_BARS = re.compile(rf"{_BARS}(?:\\cdot\s*{_BARS}(?![\s_^])|\w\s*{_BARS}:=)")
_STARRED_BARS = re.compile(rf"{_BARS}[_^]\W*?(?:\*|\\ast|\\star)")
_LABELLED_BARS = re.compile(rf"\\cdot\s*{_BARS}_\W*(?!ast|star)\w")
_EUCLIDEAN = re.compile(r"euclid|_\{?2|[lL]\^\{?2|2 - norm|\\sqrt|(?:inner|scalar) product|hilbert|spectral|frobenius")
_GENERAL_NORM = re.compile(
    r"\b(?:(?:dual|arbitrary|general|generic|any|given|some|non - euclidean) norm|normed|banach|(?:be|is) a norm)\b"
)
_CALLED_EUCLIDEAN = re.compile(rf"{FORMULA} (?:\w+ ){{1,3}}the (?:standard |usual )?euclidean norm")
_CONSTRAINED = re.compile(
    r"\b(?:(?:feasible|constraint|convex|compact) (?:sub)?set|(?<!un)constrained|projection|subgradients?|non "
    r"(?:- )?smooth|nonsmooth)\b"
)
_OTHER_MAP = re.compile(
    r"\b(?:bregman|generali[sz]ed|weighted|oblique|kl|entropic|approximate|inexact|scaled|non - euclidean|mirror) "
    r"(?:- )?pro[jx]|\bpro[jx]\w+ (?:\S+ ){0,6}(?:with respect to|w\.r\.t"
    r"|(?:in|under|induced by) the (?:\S+ )?(?:norm|metric))"
)
_EXTENDED = re.compile(
    r"\b(?:proper|extended|semi ?-? ?continuous|lsc|l\.s\.c|indicator function|closed (?:\S+ ){0,2}convex function)"
)
_INFINITE = re.compile(r"\bdom\b|\\cup\s*(?:\\left)?\\\{\s*\+?\s*\\infty|\\(?:overline|bar)\W*\\mathbb\W*R")
_WHOLE = r"\{?\\mathbb\s*\{?\s*R\s*\}*"
_MAP = re.compile(r"(?::|\\colon)(.*)\\(?:to|rightarrow|longrightarrow|mapsto)\b(.*)")
_FIELD_OF_OPERATORS = re.compile(
    r"variational inequalit|saddle|inclusion|extra ?-? ?gradient|co ?-? ?coerciv|monotone operator"
)
_COORDINATE = re.compile(rf"{FORMULA} - th (?:coordinate|entry|component) of (?:a vector |the vector )?{FORMULA}")
_ZERO_OVER_ZERO = re.compile(r"(?<![\w.])0\s*/\s*0(?![\w.])|frac\s*\{?0\}?\s*\{?0(?![\w.])")
_COMPLEX = re.compile(r"\\mathbb\s*\{?\s*C\b")
_EXPLAINED = re.compile(rf"(smooth|strongly convex) [ ,(:]*(?:that is|i\.e\.|if|namely|meaning)[^$]*({FORMULA})")


def is_object(sentence: Sentence, start: int) -> bool:
    """Whether a formula follows a preposition, as t does in "the error at step t is small"."""
    return re.search(r"\b(?:of|in|on|to|over|by|at) (?:\w+ )?$", sentence.text[:start]) is not None


def _is_small(symbol: Key) -> bool:
    """As b is in "a matrix A and b"."""
    return len(symbol[0]) == 1 and symbol[0].islower()


def _latex(formula: Inline | Chain) -> str:
    return formula.latex if isinstance(formula, Inline) else " ".join(side.latex for side in formula.sides)


def _has_usual_constant(definition: str) -> bool:
    """A bound on values has a half, and one on two gradients has no number."""
    digits = set(re.findall(r"[2-9]", re.sub(r"[_^]\s*\{?\d", "", definition)))
    gradients = definition.count(r"\nabla")
    return not gradients or digits == ({"2"} if gradients == 1 else set())


@dataclass
class Roles:
    positive: set[Key] = field(default_factory=set)  # step sizes, counts and the constants of classes
    fixed: set[Key] = field(default_factory=set)  # these, and all other constants
    drawn: set[Key] = field(default_factory=set)  # at random
    events: set[Key] = field(default_factory=set)
    operators: set[Key] = field(default_factory=set)
    linear: set[Key] = field(default_factory=set)
    matrices: set[Key] = field(default_factory=set)
    redefined_classes: set[str] = field(default_factory=set)  # with another constant than ours
    finite: dict[str, bool] = field(default_factory=dict)  # whether a declared function is from R^d to R
    has_infinite_values: bool = False
    has_other_norm: bool = False  # for plain bars
    has_other_dual: bool = False  # so that a star does not mark the dual of plain bars
    speaks_of_norms: bool = False  # in general
    has_euclidean_norm: bool = False  # in so many words
    has_other_maps: bool = False  # projections or proximal maps that are not the usual ones
    has_operators: bool = False  # so that "monotone" is not about an order
    has_coordinates: bool = False  # as subscripts
    is_constrained: bool = False
    is_entrywise: bool = False
    has_complex_numbers: bool = False
    divides_by_zero: bool = False  # by a convention for 0/0

    def note(self, sentence: Sentence, formulas: Formulas) -> None:
        def keys(pattern: re.Pattern[str]) -> set[Key]:
            matches = pattern.finditer(sentence.text)
            texts = (x["after"] or x["before"] for x in matches if x["after"] or not is_object(sentence, x.start()))
            inlines = (formula for text in texts for formula in sentence.inlines(text))
            return {symbol for formula in inlines for part in formulas.names(formula) if (symbol := key(part))}

        self._note_words(sentence.text)
        if not sentence.formulas:
            return
        self.positive |= keys(_POSITIVE)
        self.fixed |= self.positive | keys(_FIXED)
        self.drawn |= keys(_DRAWN) | keys(_STOPPING) | (keys(_STEP) if _ADAPTIVE.search(sentence.text) else set())
        self.events |= keys(_EVENT)
        self.operators |= keys(_OPERATOR) | keys(_OF_A_CLASS)
        self.linear |= keys(_LINEAR)
        self.matrices |= {x for x in keys(_MATRIX) if x[0] not in formulas.lexicon.index_letters and not _is_small(x)}
        self._note_notation(sentence)
        for formula in (x for x in sentence.formulas if isinstance(x, Inline)):
            if spaces := _MAP.search(formula.latex):
                is_finite = re.fullmatch(rf"\s*{_WHOLE}\^\S+\s*:\s*{_WHOLE}[\s.,]*", ":".join(spaces.groups()))
                for head in formulas.names(formula):
                    self.finite[head.text] = self.finite.get(head.text, True) and is_finite is not None

    def is_finite(self, function: Key) -> bool:
        """Whether it has a real value at every vector."""
        return self.finite.get(function[0], not self.has_infinite_values)

    def has_general_norm(self, has_dual: bool) -> bool:
        """Whether plain double bars may be other than Euclidean."""
        return has_dual or self.has_other_norm or (self.speaks_of_norms and not self.has_euclidean_norm)

    def _note_words(self, text: str) -> None:
        self.speaks_of_norms |= _GENERAL_NORM.search(text) is not None
        self.has_euclidean_norm |= _CALLED_EUCLIDEAN.search(text) is not None
        self.has_infinite_values |= _EXTENDED.search(text) is not None
        self.has_other_maps |= _OTHER_MAP.search(text) is not None
        self.has_operators |= _FIELD_OF_OPERATORS.search(text) is not None
        self.has_coordinates |= _COORDINATE.search(text) is not None
        self.is_constrained |= _CONSTRAINED.search(text) is not None
        self.is_entrywise |= ENTRYWISE.search(text) is not None

    def _note_notation(self, sentence: Sentence) -> None:
        written = " , ".join(x.latex for x in sentence.formulas if isinstance(x, Inline))
        is_euclidean = _EUCLIDEAN.search(f"{sentence.text} {written}") is not None
        self.has_other_norm |= _PLAIN_BARS.search(written) is not None and not is_euclidean
        is_named = re.search(r"\b(?:dual|nuclear)\b", sentence.text) and _STARRED_BARS.search(written)
        self.has_other_dual |= bool(is_named and _LABELLED_BARS.search(written) and not _PLAIN_BARS.search(written))
        self.has_infinite_values |= any(_INFINITE.search(_latex(x)) for x in sentence.formulas)
        self.has_complex_numbers |= _COMPLEX.search(written) is not None
        self.divides_by_zero |= _ZERO_OVER_ZERO.search(written) is not None
        for kind, place in _EXPLAINED.findall(sentence.text):
            if not _has_usual_constant(_latex(sentence.formulas[int(place[1:])])):
                self.redefined_classes.add(kind.replace(" ", "_"))
