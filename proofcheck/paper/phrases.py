"""The stock phrases of the field, such as "f is L-smooth" and "the step size", as facts about symbols."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..language.syntax import Syntax, form, name, number
from .formulas import Formulas
from .kinds import key
from .roles import FORMULA, LIST, STEP_SIZE, Roles, is_object
from .sentences import Mention, Sentence

_QUALITIES = (
    "a|an|all|both|each|also|and|,|twice|continuously|continuous|differentiable|proper|closed|lower|semicontinuous"
    "|bounded"
    "|below|from|smooth|convex|strongly|lipschitz|function|functions|non|nonconvex|possibly|assumed|to|be|-|has"
    "|have|with"
    "|gradient|gradients|real|valued|nonnegative"
)
_PREDICATE = re.compile(
    rf"(?P<subject>{LIST}) (?:'s )?(?:is|are|be|has|have) (?P<said>(?:(?:{_QUALITIES}|{FORMULA}(?= -| strongly"
    rf"| smooth| lipschitz))(?: |$))+)(?P<rest>.{{0,24}})"
)
_ATTRIBUTE = re.compile(
    rf"(?P<said>(?:(?:{FORMULA} - (?:smooth|strongly convex)|convex|differentiable|and|,) )+)(?:function|objective"
    rf"|loss) (?P<subject>{FORMULA})(?P<rest>.{{0,24}})"
)
_CLASSES = {
    "smooth": re.compile(
        rf"(?P<constant>{FORMULA}) (?:- )?(?:(?:lipschitz (?:- )?)?smooth|lipschitz (?:continuous )?gradient)"
    ),
    "strongly_convex": re.compile(rf"(?P<constant>{FORMULA}) (?:- )?strongly (?:- )?convex"),
    "convex": re.compile(r"(?<!- )(?<!non )(?<!possibly )(?<!\w)convex(?! - concave)"),
}
_OTHERWISE = re.compile(
    r"(?:with respect|w\.r\.t|relative|concave|in (?:the|its|each|\$)|along|near|around|locally|set|subset|if\b"
    r"|when\b|or\b)"
)
_MINIMIZER = (
    rf"(?:with|has|admits|attains) (?:an? |the |its )?(?:unique |global )*(?:minimizer|minimiser|minimum at) "
    rf"(?P<point>{FORMULA})",
    rf"(?P<point>{FORMULA}) (?:is|be|denotes?) (?:an?|the) (?:unique |global )*(?:minimizer|minimiser) of "
    rf"(?P<subject>{FORMULA})",
)
_SIGNED = re.compile(
    rf"(?P<subject>{LIST}) (?:is|are|be|being) (?:an? |all |strictly )*(?P<sign>positive|non (?:- )?negative"
    rf"|nonnegative)(?! (?:semi|def|-))"
    rf"|(?P<leading>positive|non (?:- )?negative|nonnegative) (?:real |absolute |universal )?(?:constants?|numbers?"
    rf"|reals?|scalars?|integers?|{STEP_SIZE}) (?P<named>{LIST})"
)
_KNOWN = re.compile(
    rf"(?P<mean>{FORMULA}) (?:is|be|denotes?) the (?:conditional )?expectation (?:conditioned|conditional"
    rf"|given)(?: on)? (?P<known>{LIST})"
)
_BEFORE_ATTRIBUTE = re.compile(
    r"(?:^|,|\b(?:an?|the|any|every|each|and|smooth|proper|closed|continuous\w*|strongly)) ?$"
)
_DENIED = re.compile(r"\b(?:not|never|without|nor) (?:\w+ ){0,4}$")


class Phrases:
    def __init__(self, formulas: Formulas) -> None:
        self._formulas, self.roles = formulas, Roles()

    def _names(self, sentence: Sentence, text: str | None) -> list[Syntax]:
        return [found for formula in sentence.inlines(text) for found in self._formulas.names(formula)]

    def facts(self, sentence: Sentence) -> Iterator[tuple[Mention, Syntax]]:
        """Each with the mention of its subject."""
        return ((sentence.mentions[place], fact) for place, fact in self._facts(sentence))

    def _facts(self, sentence: Sentence) -> Iterator[tuple[int, Syntax]]:
        text, last_function = sentence.text, list[Syntax]()
        attributes = (x for x in _ATTRIBUTE.finditer(text) if _BEFORE_ATTRIBUTE.search(text[: x.start()]))
        for found in (*_PREDICATE.finditer(text), *attributes) if sentence.formulas else ():
            before, rest = text[: found.start()], found["rest"].strip()
            is_limited = self._is_local(sentence, rest) or _OTHERWISE.match(rest)
            if not (is_limited or is_object(sentence, found.start()) or _DENIED.search(before)):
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
            for mean in sentence.inlines(found["mean"]):
                applied = self._formulas.expression(replace(mean, latex=f"{mean.latex}[0]"))
                fields = applied.args[1:] if applied and applied.text == "E" else ()
                for known in self._names(sentence, found["known"]) if fields else ():
                    yield (
                        _place(found["mean"]),
                        form("function", known, *fields, text="measurable"),
                    )

    def _is_local(self, sentence: Sentence, rest: str) -> bool:
        """Whether a property is said to hold on some set that is not the whole space."""
        found = re.match(rf"(?:on|over|in) (?:({FORMULA})|the whole|all)?", rest.strip() + " ")
        domains = sentence.inlines(found[1]) if found else []
        is_whole = all(re.fullmatch(r"[^,]*(?:bb|cal|bf)\W*[RH]\W*(?:\^.*)?", x.latex) for x in domains)
        return found is not None and (len(found[0].split()) == 1 or not is_whole)

    def _classes(self, sentence: Sentence, head: Syntax, said: str) -> Iterator[Syntax]:
        for kind, pattern in _CLASSES.items():
            if found := pattern.search(said):
                constants = [self._formulas.expression(x) for x in sentence.inlines(found.groupdict().get("constant"))]
                if len(known := [x for x in constants if x and x.op != "unknown"]) == (kind != "convex"):
                    self.roles.positive |= {symbol for part in known if part.op == "name" and (symbol := key(part))}
                    self.roles.fixed |= self.roles.positive
                    yield form("class", form("call", head), *known, text=kind)


def _place(text: str) -> int:
    return int(re.findall(r"\d+", text)[0])


def _any_member(head: Syntax) -> Syntax:
    """What is said of f_1, ..., f_n is said of each f_i."""
    return replace(head, args=(name("i"),)) if len(head.args) == 1 and head.args[0].text.isupper() else head
