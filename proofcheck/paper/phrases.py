"""The stock phrases of the field, such as "f is L-smooth" and "the step size", as facts about symbols."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

from ..language.document.outline import Display, Inline
from ..language.syntax import Syntax, form, function, name, number
from .caveats import CONSTRAINT, FORMULA
from .formulas import Bound, Formulas
from .kinds import key
from .roles import LIST, STEP_SIZE, Roles, is_object
from .sentences import Mention, Sentence

_QUALITIES = (
    "a|an|all|both|each|also|and|,|twice|continuously|continuous|differentiable|proper|closed|lower|semicontinuous"
    "|bounded"
    "|below|from|smooth|convex|strongly|lipschitz|function|functions|non|nonconvex|possibly|assumed|to|be|-|has"
    "|have|with"
    "|constant|parameter|modulus|gradient|gradients|real|valued|nonnegative|monotone|cocoercive|co|coercive|operator|map|mapping"
)
_PREDICATE = re.compile(
    rf"(?P<subject>{LIST}) (?:'s )?(?:is|are|be|has|have) (?P<said>(?:(?:{_QUALITIES}|{FORMULA}(?= -| strongly"
    rf"| smooth| lipschitz)|(?:(?<=constant )|(?<=parameter )|(?<=modulus )){FORMULA})(?: |$))+)(?=(?P<rest>.{{0,24}}))"
)
_ATTRIBUTE = re.compile(
    rf"(?P<said>(?:(?:{FORMULA} - (?:smooth|strongly convex)|convex|differentiable|and|,) )+)(?:function|objective"
    rf"|loss) (?P<subject>{FORMULA})(?=(?P<rest>.{{0,24}}))"
)
_CLASSES = {
    "smooth": re.compile(
        rf"(?P<constant>{FORMULA}) (?:- )?(?:(?:lipschitz (?:- )?)?smooth|lipschitz (?:continuous )?gradient)"
    ),
    "strongly_convex": re.compile(rf"(?P<constant>{FORMULA}) (?:- )?strongly (?:- )?convex"),
    "convex": re.compile(r"(?<!- )(?<!non )(?<!possibly )(?<!\w)convex(?! - concave)"),
    "lipschitz": re.compile(
        rf"^(?!.*\b(?:has|have|with)\b)(?:.*? )?(?P<constant>{FORMULA}) (?:- )?lipschitz"
        r"(?! (?:- |continuous(?:ly)? )?(?:smooth|gradient|differentiable))"
    ),
    "monotone": re.compile(r"(?<!- )(?<!non )(?<!possibly )(?<!\w)monotone"),
    "strongly_monotone": re.compile(rf"(?P<constant>{FORMULA}) (?:- )?strongly (?:- )?monotone"),
    "cocoercive": re.compile(rf"(?P<constant>{FORMULA}) (?:- )?co(?: - )?coercive"),
}
# "smooth with constant L" is "L - smooth"
_TRAILING = re.compile(
    r"(?P<kind>(?:lipschitz (?:- )?)?smooth|strongly (?:- )?convex|lipschitz(?: continuous)?(?: gradients?)?)"
    rf" with (?:an? )?(?:lipschitz )?(?:constant|parameter|modulus) (?P<constant>{FORMULA})"
)
_GRADIENT = re.compile(
    rf"(?:gradients? of (?:each |the function )?(?P<named>{FORMULA})|(?P<subject>{FORMULA})) (?:is|are|be) "
    rf"(?P<said>{FORMULA} - lipschitz(?: continuous)?|lipschitz(?: continuous)? with (?:lipschitz )?constant {FORMULA})"
    r"(?= [.,;:]|$)"
)
_SHAPE = r"(?:(?:an?|non (?:- )?empty|nonempty|closed|convex|compact|bounded|and|,) )"
_SETS = (
    re.compile(
        rf"(?P<subject>{LIST}) (?:is|are|be) (?P<said>{_SHAPE}+)"
        r"(?:(?:sub)?sets?\b|[,.;]|with|of diameter|(?=\$|that|the)|$)"
    ),
    re.compile(rf"(?:^|(?<=\ba )|(?<=\bthe ))(?P<said>{_SHAPE}+)(?:sub)?set (?P<subject>{FORMULA})"),
)
_SIMPLEX = re.compile(
    rf"(?P<subject>{FORMULA}) (?:is|be|denotes?) the (?:probability|unit|standard) simplex"
    rf"|the probability simplex (?P<named>{FORMULA})"
)
_DEFINITE = re.compile(
    rf"(?P<subject>{LIST}) (?:is|are|be) (?:an? )?"
    r"(?P<said>(?:(?:symmetric|and|,|positive (?:semi(?: -)? ?|- )?definite)(?: |$))+)(?!on\b|in\b|about|around)"
)
_SUBGRADIENT = re.compile(
    rf"(?P<subject>{FORMULA}) (?:is|be|denotes?) (?:an?|any) subgradient "
    rf"of (?P<function>{FORMULA}) at (?P<point>{FORMULA})"
)
_UNBIASED = re.compile(
    rf"(?P<subject>{FORMULA}) (?:is|be) an unbiased (?:stochastic )?estimat(?:e|or) (?:of|for) "
    rf"(?:the gradient )?(?P<target>{FORMULA})"
)
_DRAWS = re.compile(
    rf"(?:(?P<subject>{FORMULA}) (?:is|are|be) (?:drawn |sampled |chosen |picked )?"
    rf"|(?:draws?|samples?|picks?) (?:an index |a sample )?(?P<object>{FORMULA}) )"
    rf"(?P<how>(?:(?:uniformly|at random|independently(?! of \$)|of the past"
    rf"|i\.i\.d\.|and|,|copies|samples|from {FORMULA})(?: |$))+)(?P<rest>.*)"
)
_DEPENDENT = re.compile(
    r"without replacement|permutation|shuffl|markov|^(?:of|across|over|between|among|for each (?!it|t|st))\b"
)
_ADAPTED = re.compile(
    rf"(?P<subject>{LIST}) (?:is|are) (?:(?P<field>{FORMULA}) - measurable"
    rf"|(?:measurable with respect to|(?P<free>independent of)) (?P<other>{FORMULA}))"
)
_FILTRATION = re.compile(rf"(?P<subject>{FORMULA}) (?:is|be) a filtration|(?:a|the) filtration (?P<named>{FORMULA})")
_OTHERWISE = re.compile(
    r"(?:with respect|w\.r\.t|relative|concave|in (?:the|its|each|\$)|along|near|around|locally|set|subset|if\b"
    r"|when\b|or\b|hessian|jacobian|(?:in|de)creasing|submodular|norm\b)"
)
# What may follow a property, and not limit it.
_ENDS = re.compile(
    r"$|[.,;:()§†$]|(?:and|then|so|such|that|which|where|whose|satisf\w+|we|it|as|by|since|because|on|over|in|i\.e"
    r"|for (?:all|any|every|each|some|\$\d+))(?!\w)"
)
_RENAMED = re.compile(
    rf"(?P<subject>{FORMULA}) (?:now )?(?:be|denote) (?:the|an?) "
    r"(?!(?:\S+ ){0,4}(?:convex|simplex|feasible|constraint))"
)
_MINIMIZER = (
    rf"(?:with|has|admits|attains) (?:an? |the |its )?(?:unique |global )*(?:minimizer|minimiser|minimum at) "
    rf"(?P<point>{FORMULA})",
    rf"(?P<point>{FORMULA}) (?:is|be|denotes?) (?:an?|the) (?:unique |global )*(?:minimizer|minimiser) of "
    rf"(?P<subject>{FORMULA})",
)
_SOLUTION = re.compile(
    rf"(?P<subject>{FORMULA}) (?:is|be|denotes?) (?:an?|the) (?:unique |global )*"
    r"(?:optimal (?:solution|point)|optimum|minimi[sz]er|solution(?= (?:of|to)))"
    r"(?:(?P<cited> (?:of|to) (?:the )?(?:problem )?(?:\( )?§)|(?= [.,;]| and|$))"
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
_ALGEBRA = re.compile(r"(?:\(|\\\{)?\s*(\\math(?:cal|scr)\s*\{?[A-Z]\}?_(?:\w|\{[^{}]*\}))\s*(?:(?:\)|\\\})(?:_.*)?)?")
_MEMBERS = re.compile(r"\s*([^_]+)_\{?(?P<first>\d)\}?\s*,.*(?:dots|\.\.\.)[^_]*\1_\{?(?P<last>[A-Za-z])\}?\s*")
_DENIED = re.compile(r"\b(?:not|never|without|nor) (?:\w+ ){0,4}$")


class Phrases:
    def __init__(self, formulas: Formulas) -> None:
        self._formulas, self.roles = formulas, Roles()
        self._problems: dict[Syntax | None, set[str]] = {}  # the labels of each objective; None is any other problem

    def _names(self, sentence: Sentence, text: str | None) -> list[Syntax]:
        return [found for formula in sentence.inlines(text) for found in self._formulas.names(formula)]

    def facts(self, sentence: Sentence) -> Iterator[tuple[Mention, Syntax]]:
        """Each with the mention of its subject."""
        self._note_problems(sentence)
        return ((sentence.mentions[place], fact) for place, fact in self._facts(sentence))

    def _note_problems(self, sentence: Sentence) -> None:
        if any(re.match(r"\W*(?:min|max)\s*_", x.latex) for x in sentence.formulas if isinstance(x, Inline)):
            self._problems[None] = set()
        for display in (item for item in sentence.items if isinstance(item, Display)):
            first = display.chains[0].sides[0] if display.chains else None
            if first and re.match(r"\W*(?:min|max)", first.latex):
                is_alone = len(display.chains) == 1 and not any(x.after for x in display.chains[0].relations)
                is_free = is_alone and not CONSTRAINT.search(sentence.text)
                objective = self._formulas.unconstrained(first) if is_free else None
                self._problems.setdefault(objective, set()).update(display.labels)

    def _solutions(self, sentence: Sentence) -> Iterator[tuple[int, Syntax]]:
        """Of the problem that the sentence cites, or else of the only one so far."""
        cited = {label for reference in sentence.references for label in reference.labels}
        for found, place, point in self._subjects(sentence, _SOLUTION):
            match [x for x, labels in self._problems.items() if not found["cited"] or labels & cited]:
                case [Syntax("call", (head, letter))] if point.text == f"{letter.text}s" and not point.args:
                    yield place, form("class", form("call", head), point, text="minimizer")

    def _facts(self, sentence: Sentence) -> Iterator[tuple[int, Syntax]]:
        text, last_function = sentence.text, list[Syntax]()
        attributes = (x for x in _ATTRIBUTE.finditer(text) if _BEFORE_ATTRIBUTE.search(text[: x.start()]))
        for found in (*_PREDICATE.finditer(text), *attributes) if sentence.formulas else ():
            before, rest = text[: found.start()], found["rest"].strip()
            is_ended = _ENDS.match(rest) or re.search(r"(?:,|\b(?:and|with|has|have|an?)) ?$", found["said"])
            is_limited = self._is_local(sentence, rest) or _OTHERWISE.match(rest) or not is_ended
            is_limited = is_limited or bool(re.search(r"\b(?:some|one) (?:\w+ )?$", before))
            if not (is_limited or is_object(sentence, found.start()) or _DENIED.search(before)):
                heads = self._names(sentence, found["subject"])
                if any(members(x) for x in sentence.inlines(found["subject"])[:1]):
                    heads = [replace(x, args=(name("i"),)) for x in heads[:1] if len(x.args) == 1]
                for head in heads:
                    last_function = [head]
                    yield from (
                        (_place(found["subject"]), fact) for fact in self._classes(sentence, head, found["said"])
                    )
        for found in (found for pattern in _MINIMIZER for found in re.finditer(pattern, text)):
            heads = self._names(sentence, found.groupdict().get("subject")) or last_function
            domain = re.match(rf" (?:on|over|in)\b(?: ({FORMULA}))?", text[found.end() :])
            is_ended = _ENDS.match(text[found.end() :].strip())
            sets = [form("call", among) for among in self._names(sentence, domain[1])] if domain else []
            for point in self._names(sentence, found["point"]) if heads and (sets if domain else is_ended) else ():
                yield _place(found["point"]), form("class", form("call", heads[0]), point, *sets, text="minimizer")
        for found in _SIGNED.finditer(text):
            subject, sign = found["subject"] or found["named"], found["sign"] or found["leading"]
            for value in self._names(sentence, subject):
                yield _place(subject), form(">" if sign == "positive" else ">=", value, number(0))
        for place, fact in chain(
            self._shapes(sentence), self._chances(sentence), self._gradients(sentence), self._solutions(sentence)
        ):
            start = text.index(f"${place}")
            if not _DENIED.search(text[:start]):
                yield place, fact

    def _subjects(self, sentence: Sentence, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int, Syntax]]:
        for found in pattern.finditer(sentence.text):
            if (
                found["subject"] is None
                or not is_object(sentence, found.start("subject"))
                or found.start("subject") > found.start()
            ):
                subject = found["subject"] or found.groupdict().get("named") or found["object"]
                yield from ((found, _place(subject), x) for x in self._names(sentence, subject))

    def _values(self, sentence: Sentence, text: str) -> list[Syntax]:
        return [value for formula in sentence.inlines(text) if (value := self._formulas.expression(formula))]

    def _shapes(self, sentence: Sentence) -> Iterator[tuple[int, Syntax]]:
        """Of sets, matrices and subgradients."""
        for found, place, among in (x for pattern in _SETS for x in self._subjects(sentence, pattern)):
            if "convex" in found["said"] and re.search("closed|compact", found["said"]):
                yield place, form("class", form("call", among), text="convex_set")
        for _, place, among in self._subjects(sentence, _RENAMED):
            yield from [(place, form("renamed", form("call", among)))] * among.text[0].isupper()
        for _, place, among in self._subjects(sentence, _SIMPLEX):
            yield place, form("class", form("call", among), text="simplex")
        for found, place, matrix in self._subjects(sentence, _DEFINITE):
            said = found["said"]
            if matrix.text[0].isupper() and ("definite" in said or matrix.text in {x[0] for x in self.roles.matrices}):
                yield place, function("psd" if "semi" in said else "pd" if "definite" in said else "symmetric", matrix)
        for found, place, slope in self._subjects(sentence, _SUBGRADIENT):
            for head, point in product(
                self._names(sentence, found["function"]), self._values(sentence, found["point"])
            ):
                yield place, function("subgradient", form("call", head), point, slope)

    def _fields(self, formulas: Sequence[Inline], pattern: str) -> list[Syntax]:
        """What a mean takes as known, if the formula is put into this pattern."""
        means = (self._formulas.expression(replace(x, latex=pattern.replace("#", x.latex))) for x in formulas)
        return [field for mean in means if mean and mean.text == "E" for field in mean.args[1:]]

    def _algebras(self, sentence: Sentence, text: str) -> list[Syntax]:
        found = (_ALGEBRA.fullmatch(formula.latex) and formula for formula in sentence.inlines(text))
        bare = [replace(x, latex=_ALGEBRA.sub(r"\1", x.latex)) for x in found if x]
        return self._fields(bare, r"\mathbb{E}[0 \mid #]")

    def _chances(self, sentence: Sentence) -> Iterator[tuple[int, Syntax]]:
        """What is known, what is drawn, and what is unbiased."""
        for found in _KNOWN.finditer(sentence.text):
            known = self._names(sentence, found["known"])
            is_whole = len(known) == len(sentence.inlines(found["known"])) and re.match(
                r" [.;]|$", sentence.text[found.end() :]
            )
            for field in self._fields(sentence.inlines(found["mean"]), "#[0]"):
                yield from ((_place(found["mean"]), function("measurable", x, field)) for x in known)
                yield from [(_place(found["mean"]), form("conditions_on", field, *known))] * bool(is_whole)
        for found, place, value in self._subjects(sentence, _ADAPTED):
            for field in self._algebras(sentence, found["field"] or found["other"]):
                yield place, function("independent" if found["free"] else "measurable", value, field)
        for found in _FILTRATION.finditer(sentence.text):
            subject = found["subject"] or found["named"]
            yield from ((_place(subject), function("filtration", x)) for x in self._algebras(sentence, subject))
        for found in _UNBIASED.finditer(sentence.text):
            for pair in product(self._values(sentence, found["subject"]), self._values(sentence, found["target"])):
                yield _place(found["subject"]), form("unbiased", *pair)
        for found, place, value in self._subjects(sentence, _DRAWS):
            if _DEPENDENT.search(found["rest"]):
                continue
            self.roles.drawn |= {x for x in [key(value)] if x}
            if re.search(r"independently|i\.i\.d", found["how"]) and value.args:
                yield place, form("fresh", value)
            for among in sentence.inlines(found["how"])[:1] if "uniformly" in found["how"] else ():
                yield from ((place, x) for x in [self._formulas.uniform(value, among)] if x)

    def _is_local(self, sentence: Sentence, rest: str) -> bool:
        """Whether a property is said to hold on some set that is not the whole space."""
        found = re.match(rf"(?:on|over|in) (?:({FORMULA})|the whole|all)?", rest.strip() + " ")
        domains = sentence.inlines(found[1]) if found else []
        is_whole = all(re.fullmatch(r"[^,]*(?:bb|cal|bf)\W*[RH]\W*(?:\^.*)?", x.latex) for x in domains)
        return found is not None and (len(found[0].split()) == 1 or not is_whole)

    def _constant(self, formula: Inline) -> Syntax | None:
        """The L of "L", "L-" and "L > 0"."""
        return self._formulas.expression(replace(formula, latex=re.sub(r"(?:-|>\s*0)\s*$", "", formula.latex)))

    def _gradients(self, sentence: Sentence) -> Iterator[tuple[int, Syntax]]:
        """A function whose gradient is Lipschitz is smooth."""
        for found in _GRADIENT.finditer(sentence.text):
            subject = found["named"] or found["subject"]
            for formula in sentence.inlines(subject):
                latex, count = re.subn(r"^\s*\\nabla(?![_^a-z])", "", formula.latex)
                heads = self._formulas.names(replace(formula, latex=latex)) if count == bool(found["subject"]) else ()
                for head in heads if not is_object(sentence, found.start()) else ():
                    said = re.sub("lipschitz(?: continuous)?", "smooth", found["said"], count=1)
                    yield from ((_place(subject), fact) for fact in self._classes(sentence, head, said))

    def _classes(self, sentence: Sentence, head: Syntax, said: str) -> Iterator[Syntax]:
        said = _TRAILING.sub(r"\g<constant> - \g<kind>", said)
        for kind, pattern in _CLASSES.items():
            if found := pattern.search(said):
                constants = [*map(self._constant, sentence.inlines(found.groupdict().get("constant")))]
                known = [x for x in constants if x and x.op != "unknown"]
                # Some authors call an operator l-cocoercive where others write 1/l.
                is_unclear = kind == "cocoercive" and not all(x.op != "name" or x.text == "beta" for x in known)
                if len(known) == ("constant" in pattern.groupindex) and not is_unclear:
                    self.roles.positive |= {symbol for part in known if part.op == "name" and (symbol := key(part))}
                    self.roles.fixed |= self.roles.positive
                    yield form("class", form("call", head), *known, text=kind)


def _place(text: str) -> int:
    return int(re.findall(r"\d+", text)[0])


def members(subject: Inline) -> list[Bound]:
    """What is said of f_1, ..., f_n is said of f_i, in this range."""
    if not (found := _MEMBERS.fullmatch(subject.latex)):
        return []
    guards = (form("<=", number(int(found["first"])), name("i")), form("<=", name("i"), name(found["last"])))
    return [Bound("i", guards, is_counted=True)]
