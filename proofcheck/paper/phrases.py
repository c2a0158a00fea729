"""The stock phrases of the field, such as "f is L-smooth" and "the step size", as facts about symbols."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..language.document.outline import Inline
from ..language.syntax import Syntax, form, name, number
from .formulas import Formulas
from .kinds import Key, key
from .sentences import Mention, Sentence

_FORMULA = r"\$\d+"
_LIST = rf"{_FORMULA}(?: (?:,|and|, and) {_FORMULA})*"
_QUALITIES = (
    "a|an|all|both|each|also|and|,|twice|continuously|continuous|differentiable|proper|closed|lower|semicontinuous"
    "|bounded"
    "|below|from|smooth|convex|strongly|lipschitz|function|functions|non|nonconvex|possibly|assumed|to|be|-|has"
    "|have|with"
    "|gradient|gradients|real|valued|nonnegative"
)
_PREDICATE = re.compile(
    rf"(?P<subject>{_LIST}) (?:'s )?(?:is|are|be|has|have) (?P<said>(?:(?:{_QUALITIES}|{_FORMULA}(?= -| strongly"
    rf"| smooth| lipschitz))(?: |$))+)(?P<rest>.{{0,24}})"
)
_ATTRIBUTE = re.compile(
    rf"(?P<said>(?:(?:{_FORMULA} - (?:smooth|strongly convex)|convex|differentiable|and|,) )+)(?:function|objective"
    rf"|loss) (?P<subject>{_FORMULA})(?P<rest>.{{0,24}})"
)
_CLASSES = {
    "smooth": re.compile(
        rf"(?P<constant>{_FORMULA}) (?:- )?(?:(?:lipschitz (?:- )?)?smooth|lipschitz (?:continuous )?gradient)"
    ),
    "strongly_convex": re.compile(rf"(?P<constant>{_FORMULA}) (?:- )?strongly (?:- )?convex"),
    "convex": re.compile(r"(?<!- )(?<!non )(?<!possibly )(?<!\w)convex(?! - concave)"),
}
_OTHERWISE = re.compile(
    r"(?:with respect|w\.r\.t|relative|concave|in (?:the|its|each|\$)|along|near|around|locally|set|subset|if\b"
    r"|when\b|or\b)"
)
_OF_ANOTHER = re.compile(r"\b(?:of|in|on|to|over|by) (?:\w+ )?$")
_MINIMIZER = (
    rf"(?:with|has|admits|attains) (?:an? |the |its )?(?:unique |global )*(?:minimizer|minimiser|minimum at) "
    rf"(?P<point>{_FORMULA})",
    rf"(?P<point>{_FORMULA}) (?:is|be|denotes?) (?:an?|the) (?:unique |global )*(?:minimizer|minimiser) of "
    rf"(?P<subject>{_FORMULA})",
)
_STEP_SIZE = r"(?:step (?:- )?(?:sizes?|lengths?)|stepsizes?|learning (?:- )?rates?)"
_COUNT = r"(?:number of (?:[a-z-]+ ){0,2}[a-z]+|batch (?:- )?sizes?|batchsize|horizon|dimension)"
_CONSTANT = r"(?:constants?|(?:hyper)?parameters?|weights?|tolerance|accuracy|radius|diameter)"
_SIGNED = re.compile(
    rf"(?P<subject>{_LIST}) (?:is|are|be|being) (?:an? |all |strictly )*(?P<sign>positive|non (?:- )?negative"
    rf"|nonnegative)(?! (?:semi|def|-))"
    rf"|(?P<leading>positive|non (?:- )?negative|nonnegative) (?:real |absolute |universal )?(?:constants?|numbers?"
    rf"|reals?|scalars?|integers?|{_STEP_SIZE}) (?P<named>{_LIST})"
)
_KNOWN = re.compile(
    rf"(?P<mean>{_FORMULA}) (?:is|be|denotes?) the (?:conditional )?expectation (?:conditioned|conditional"
    rf"|given)(?: on)? (?P<known>{_LIST})"
)
_DRAWN = re.compile(
    rf"(?:random \w+|sampl\w+|draw\w*|noise) (?P<after>{_FORMULA})|(?P<before>{_FORMULA}) (?:is|are|be) "
    rf"(?:\w+ ){{0,2}}(?:random|sampled|drawn|i\.i\.d\.)"
)


def _called(noun: str) -> re.Pattern[str]:
    return re.compile(
        rf"{noun} (?:, |of |is |as )?(?P<after>{_LIST})|(?P<before>{_LIST}) (?:is|are|be|denotes?|being) (?:an? "
        rf"|the |some )?(?:\w+ ){{0,2}}{noun}"
    )


_POSITIVE, _FIXED = _called(f"(?:{_STEP_SIZE}|{_COUNT})"), _called(_CONSTANT)
_STEP, _STOPPING = _called(_STEP_SIZE), _called(r"(?:(?:first|last|stopping|hitting) (?:time|iteration|index))")
_ADAPTIVE = re.compile(r"line (?:- )?search|adaptive|backtrack|armijo|polyak|data - dependent|depends? on the")
_OPERATOR, _LINEAR = _called("(?:operators?|mappings?|resolvents?)"), _called("(?:(?<!non)linear \\w+|matrix|matrices)")
_BARS = r"(?:\\left|\\right)?\s*\\(?:\||[lr]?Vert)\s*"
_PLAIN_BARS = re.compile(rf"{_BARS}(?:\\cdot\s*{_BARS}(?![\s_])|\\cdot\s*{_BARS}$|\w\s*{_BARS}:=)")
_EUCLIDEAN = re.compile(
    r"euclid|(?:ell|[lL])[_^]\{?2|2\$? - norm|_\{?2|\\sqrt|inner product|scalar product|hilbert|spectral"
)
_ZERO_OVER_ZERO = re.compile(r"(?<![\w.])0\s*/\s*0(?![\w.])|frac\s*\{?0\}?\s*\{?0(?![\w.])")


@dataclass
class Roles:
    """What the paper calls its symbols, anywhere."""

    positive: set[Key] = field(default_factory=set)  # step sizes, counts and the constants of classes
    fixed: set[Key] = field(default_factory=set)  # these, and all other constants
    drawn: set[Key] = field(default_factory=set)  # at random
    operators: set[Key] = field(default_factory=set)  # which need not be linear
    linear: set[Key] = field(default_factory=set)
    has_other_norm: bool = False  # for plain bars
    divides_by_zero: bool = False  # by a convention for 0/0


class Phrases:
    def __init__(self, formulas: Formulas) -> None:
        self._formulas, self.roles = formulas, Roles()

    def _inlines(self, sentence: Sentence, text: str | None) -> list[Inline]:
        found = (sentence.formulas[int(place[1:])] for place in re.findall(_FORMULA, text or ""))
        return [formula for formula in found if isinstance(formula, Inline)]

    def _names(self, sentence: Sentence, text: str | None) -> list[Syntax]:
        return [found for formula in self._inlines(sentence, text) for found in self._formulas.names(formula)]

    def _keys(self, sentence: Sentence, pattern: re.Pattern[str]) -> set[Key]:
        texts = (found["after"] or found["before"] for found in pattern.finditer(sentence.text))
        return {symbol for text in texts for part in self._names(sentence, text) if (symbol := key(part))}

    def note_roles(self, sentence: Sentence) -> None:
        if sentence.formulas:
            self.roles.positive |= self._keys(sentence, _POSITIVE)
            self.roles.fixed |= self.roles.positive | self._keys(sentence, _FIXED)
            self.roles.drawn |= self._keys(sentence, _DRAWN) | self._keys(sentence, _STOPPING)
            self.roles.drawn |= self._keys(sentence, _STEP) if _ADAPTIVE.search(sentence.text) else set()
            self.roles.operators |= self._keys(sentence, _OPERATOR)
            self.roles.linear |= self._keys(sentence, _LINEAR)
            written = " ".join(x.latex for x in sentence.formulas if isinstance(x, Inline))
            is_euclidean = _EUCLIDEAN.search(f"{sentence.text} {written}") is not None
            self.roles.has_other_norm |= _PLAIN_BARS.search(written) is not None and not is_euclidean
            self.roles.divides_by_zero |= _ZERO_OVER_ZERO.search(written) is not None

    def facts(self, sentence: Sentence) -> Iterator[tuple[Mention, Syntax]]:
        """Each with the mention of its subject."""
        return ((sentence.mentions[place], fact) for place, fact in self._facts(sentence))

    def _facts(self, sentence: Sentence) -> Iterator[tuple[int, Syntax]]:
        text, last_function = sentence.text, list[Syntax]()
        for found in (*_PREDICATE.finditer(text), *_ATTRIBUTE.finditer(text)) if sentence.formulas else ():
            if (
                not self._is_local(sentence, found["rest"])
                and not _OTHERWISE.match(found["rest"].strip())
                and not _OF_ANOTHER.search(text[: found.start()])
            ):
                for head in map(_any_member, self._names(sentence, found["subject"])):
                    last_function = [head]
                    yield from (
                        (_place(found["subject"]), fact) for fact in self._classes(sentence, head, found["said"])
                    )
        for found in (found for pattern in _MINIMIZER for found in re.finditer(pattern, text)):
            heads = self._names(sentence, found.groupdict().get("subject")) or last_function
            for point in (
                self._names(sentence, found["point"])
                if heads and not re.match(r" (?:on|over|in)\b", text[found.end() :])
                else ()
            ):
                yield (
                    _place(found["point"]),
                    form("class", form("call", heads[0]), point, text="minimizer"),
                )
        for found in _SIGNED.finditer(text):
            subject, sign = found["subject"] or found["named"], found["sign"] or found["leading"]
            for value in self._names(sentence, subject):
                yield _place(subject), form(">" if sign == "positive" else ">=", value, number(0))
        for found in _KNOWN.finditer(text):
            for mean in self._inlines(sentence, found["mean"]):
                applied = self._formulas.expression(replace(mean, latex=f"{mean.latex}[0]"))
                fields = applied.args[1:] if applied and applied.text == "E" else ()
                for known in self._names(sentence, found["known"]) if fields else ():
                    yield (
                        _place(found["mean"]),
                        form("function", known, *fields, text="measurable"),
                    )

    def _is_local(self, sentence: Sentence, rest: str) -> bool:
        """Whether a property is said to hold on some set that is not the whole space."""
        found = re.match(rf"(?:on|over|in) (?:({_FORMULA})|the whole|all)?", rest.strip() + " ")
        domains = self._inlines(sentence, found[1]) if found else []
        is_whole = all(re.fullmatch(r"[^,]*(?:bb|cal|bf)\W*[RH]\W*(?:\^.*)?", x.latex) for x in domains)
        return found is not None and (len(found[0].split()) == 1 or not is_whole)

    def _classes(self, sentence: Sentence, head: Syntax, said: str) -> Iterator[Syntax]:
        for kind, pattern in _CLASSES.items():
            if found := pattern.search(said):
                constants = [
                    self._formulas.expression(x) for x in self._inlines(sentence, found.groupdict().get("constant"))
                ]
                if len(known := [x for x in constants if x and x.op != "unknown"]) == (kind != "convex"):
                    self.roles.positive |= {symbol for part in known if part.op == "name" and (symbol := key(part))}
                    self.roles.fixed |= self.roles.positive
                    yield form("class", form("call", head), *known, text=kind)


def _place(text: str) -> int:
    return int(re.findall(r"\d+", text)[0])


def _any_member(head: Syntax) -> Syntax:
    """What is said of f_1, ..., f_n is said of each f_i."""
    return replace(head, args=(name("i"),)) if len(head.args) == 1 and head.args[0].text.isupper() else head
