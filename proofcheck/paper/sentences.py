"""What a sentence does with each of its formulas: whether it asserts, defines, supposes or only aims at it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import takewhile

from ..language.document.outline import Block, Break, Chain, Citation, Display, Heading, Inline, Item, Reference, Word
from . import caveats


class Mood(Enum):
    NONE = auto()
    ASSERT = auto()
    DEFINE = auto()  # let, where
    SUPPOSE = auto()  # which lasts beyond its sentence
    CHOOSE = auto()  # the value of a parameter
    WITH = auto()
    IF = auto()
    RANGE = auto()
    EXISTS = auto()
    GOAL = auto()
    DOUBT = auto()  # denied, or asked


_CUES = {
    Mood.ASSERT: """then|we (also |further |thus |now |finally |can |then |will )*(have|get|obtain|find|see|deduce
        |conclude|know
        |arrive( at)?|derive|write|bound|observe|infer|reach|recover|use|used|apply)|one (has|gets|obtains|can \\w+)
        |it (also )?(follows|holds)
        |there holds|arriv(e|es|ing) at|hence|thus|therefore|consequently|yields?|gives?|impl(y|ies|ying)
        |leads? to|becomes?|since|because
        |(note|notice|observe|recall|noting|noticing|observing|recalling) that|the fact that|using|due to|shows that
        |(easy|straightforward|not hard|not difficult) to \\w+|we can (show|prove|verify|check)|(shown|proved
        |proven) that
        |the following (\\w+ ){0,2}holds?|⟹""",
    Mood.DEFINE: """let|letting|where|defin(e|es|ed|ing)|denot(e|es|ed|ing)|introduc(e|ing)|writing|throughout|here
        |given by|notation|abbreviate""",
    Mood.SUPPOSE: """suppos(e|ing)|assum(e|es|ed|ing)|case|fix|consider|treat|hypothesis is|w l o g|wlog
        |without loss of generality""",
    Mood.CHOOSE: """(if|when) we (\\w+ )?(choose|set|take|let|pick|select|use|assume|require)|choos(e|ing)|chosen
        |choice|sets?|setting|tak(e|ing)
        |pick(ing)?|select(ing)?|plugging( in)?|substitut(e|ing)""",
    Mood.WITH: "with|given|under|at",
    Mood.IF: """if|when|whenever|provided|as long as|as soon as|so long as|in case|once|until|given that|(under
        |on) the condition|subject to""",
    Mood.RANGE: "for( all| any| every| each| almost all)?|∀|(given|and) (all|any|every|each)|over",
    Mood.EXISTS: "exists?|there (is|are)|for (some|another)|∃",
    Mood.GOAL: """(remains?|suffices?|sufficient|enough|wants?|needs?|have|has|wish|like|aim|going|ready|left|order
        |is|try
        |seek|proceed|hope|necessary|equivalent) to (show|prove|verify|check|establish|ensure|guarantee|have|find
        |choose)
        |(will|shall|now|first|next|we|us|must|should|then) (show|prove|establish|verify|check|demonstrate|argue)
        |(we|our|the) (claim|goal|aim)
        |^to (show|prove|ensure|guarantee|get|obtain|make|achieve|reach|satisfy)|in order to|to (ensure|guarantee|make)
        |we (would |only |just |also |still )?(need|want|require|wish)|requir(es|ing)|suffices|equivalent(ly)? to
        |amounts to|reduces to showing
        |if and only if|iff|(exactly|precisely) when|⟺|conjecture|(since|as|because|for) otherwise
        |would|imagine|(look|looking|search) for|seek|the event that""",
    Mood.DOUBT: """not|whether|cannot|never|unless|nor|neither|fails?|violat\\w+|contradict\\w*|instead of
        |rather than|e\\.g\\.(?!\\s(,\\s)?†)|for (example|instance)""",
}
_CUE = re.compile(
    "|".join(
        rf"(?P<{mood.name}>(?<!\S)(?:{' '.join(_CUES[mood].split()).replace(' |', '|')})(?!\S))"
        for mood in (
            Mood.GOAL,
            Mood.CHOOSE,
            Mood.ASSERT,
            Mood.EXISTS,
            Mood.DOUBT,
            Mood.IF,
            Mood.RANGE,
            Mood.DEFINE,
            Mood.SUPPOSE,
            Mood.WITH,
        )
    )
)
_LASTING = (Mood.SUPPOSE, Mood.DEFINE, Mood.IF, Mood.EXISTS, Mood.CHOOSE, Mood.GOAL, Mood.DOUBT)  # through a clause
_ONLY_CITES = re.compile(r"(?:\w+ , |then )?(?:under|given|if) .+ ,")  # "Under Assumption 1, a <= b."
_DEPENDENT = re.compile(r"(?:with|assuming(?: that)?|under) \$0(?: .*\d)? (?:,|(?:the|we) [^,$]*) ")
_CONTINUES = re.compile(r"(?:[,;:(]|and|or|as well as|i\.e\.|that is|namely|such that|s\.t\.|satisfying|with|\s)*")


@dataclass
class Mention:
    formula: Inline | Chain
    mood: Mood
    cue: str  # the words that set the mood
    before: str  # all the words since the formula before
    display: Display | None = None


@dataclass
class Sentence:
    items: list[Item] = field(default_factory=list)
    has_limiting_footnote: bool = False

    @cached_property
    def _tokens(self) -> list[tuple[str | Inline | Chain, Display | None]]:
        found: list[tuple[str | Inline | Chain, Display | None]] = []
        for item in self.items:
            if isinstance(item, Display):
                for chain in item.chains:
                    found += [*((token, item) for token in _tokens(chain.lead)), (chain, item)]
            else:
                found += [(token, None) for token in _tokens([item])]
        return found

    @cached_property
    def formulas(self) -> list[Inline | Chain]:
        return [token for token, _ in self._tokens if not isinstance(token, str)]

    @cached_property
    def text(self) -> str:
        """In lower case, with a space around each word, and $0, $1 and so on for its formulas."""
        numbers = iter(range(len(self.formulas)))
        return " ".join(token if isinstance(token, str) else f"${next(numbers)}" for token, _ in self._tokens)

    @cached_property
    def all_words(self) -> str:
        """Its text, and then the remarks in its displays."""
        remarks = (x for display in self.items if isinstance(display, Display) for x in _remarks(display))
        return " ".join([self.text, *(x.text.lower() for x in remarks if isinstance(x, Word))])

    def around(self, mention: Mention) -> tuple[str, str, str]:
        """Its text before the formula, the formula, and what follows."""
        place = next((i for i, x in enumerate(self.formulas) if x is mention.formula), len(self.formulas) - 1)
        return self.text.partition(f"${place}")

    def inlines(self, text: str | None) -> list[Inline]:
        """The formulas in a piece of its text that are not displayed."""
        found = (self.formulas[int(place)] for place in re.findall(r"\$(\d+)", text or ""))
        return [formula for formula in found if isinstance(formula, Inline)]

    @cached_property
    def references(self) -> list[Reference]:
        inside = (item for display in self.items if isinstance(display, Display) for item in _remarks(display))
        return [item for item in (*self.items, *inside) if isinstance(item, Reference)]

    @property
    def is_qualified(self) -> bool:
        """Whether it limits what it asserts in a way that we cannot state."""
        return (
            self.has_limiting_footnote
            or caveats.QUALIFIED.search(self.text) is not None
            or caveats.opens_case(self.text)
        )

    @property
    def has_stock_condition(self) -> bool:
        return (
            re.search(r"\b(?:if|when) \$\d+ (?:is|are) (?:\$\d+ - )?(?:smooth|(?:strongly )?convex)", self.text)
            is not None
        )

    @property
    def is_on_event(self) -> bool:
        return caveats.ON_EVENT.search(self.text) is not None

    @property
    def is_foreign(self) -> bool:
        words = [token for token, _ in self._tokens if isinstance(token, str) and token.isalpha()]
        return 2 * sum(not word.isascii() for word in words) > len(words)

    @cached_property
    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        mood, cue, words = Mood.NONE, "", list[str]()
        for token, display in self._tokens:
            if isinstance(token, str):
                words.append(token)
                continue
            before, words = " ".join(words), []
            mood, cue = _mood_after(
                mood,
                cue,
                before,
                is_first=not found,
                is_display=isinstance(token, Chain),
                last=found[-1] if found else None,
                display=display,
            )
            found.append(Mention(token, mood, cue, before, display))
        if found and _ends_in_main_clause(found, self.text):
            found[-1].mood = Mood.ASSERT
        return _with_conclusion(found)


def _ends_in_main_clause(mentions: list[Mention], text: str) -> bool:
    """As "With a = 1, b <= 1." does, where only the last formula can be one."""
    if not text.endswith(end := f"${len(mentions) - 1} ."):
        return False
    is_dependent = _DEPENDENT.fullmatch(text.removesuffix(end)) and all(x.mood is mentions[0].mood for x in mentions)
    return bool(is_dependent or _ONLY_CITES.fullmatch(mentions[-1].before))


def _with_conclusion(mentions: list[Mention]) -> list[Mention]:
    """In "If a > 0, b > 0." and "For all x, f(x) > 0." the last formula is what is asserted."""
    moods = [mention.mood for mention in mentions]
    if len(moods) < 2 or moods[0] not in (Mood.IF, Mood.RANGE) or {Mood.ASSERT, Mood.NONE} & set(moods):
        return mentions
    last = max((i for i, x in enumerate(mentions) if x.before.strip() == "," and x.mood is moods[0]), default=0)
    more = takewhile(lambda x: moods[0] is Mood.RANGE and x.before in ("and", ", and"), mentions[last + 1 :])
    asserted = range(last, last + 1 + len([*more])) if last else ()
    return [replace(x, mood=Mood.ASSERT) if i in asserted else x for i, x in enumerate(mentions)]


def _mood_after(
    mood: Mood, cue: str, words: str, *, is_first: bool, is_display: bool, last: Mention | None, display: Display | None
) -> tuple[Mood, str]:
    """The mood of a formula, from that of the one before and the words between them."""
    end = 0
    for found in _CUE.finditer(words if is_first else f"· {words}"):
        new, text = Mood[found.lastgroup or ""], found[0]
        is_clause = "," in (words if is_first else f"· {words}")[end : found.start()]
        stays = mood is Mood.GOAL and not (cue.startswith(("to ", "in order")) and is_clause)
        is_minor = new in (Mood.WITH, Mood.DEFINE) and mood in (Mood.IF, Mood.DOUBT, Mood.SUPPOSE) and not is_clause
        is_noun = (
            text in ("set", "sets", "case", "choice", "setting")
            and re.search(r"\b(the|a|an|this|our|convex|\w+ble)\s*$", words[: found.start() - 2 * (not is_first)])
            and text != "case"
        )
        narrows = mood is Mood.RANGE and cue not in ("for", "over") and words == "with"  # as "such that" does
        if not (stays or is_minor or is_noun or narrows):
            mood, cue, end = new, text, found.end()
    rest = words[end - 2 * (not is_first) :] if end else words
    is_joined = _CONTINUES.fullmatch(rest) is not None
    if mood is Mood.GOAL and not cue.startswith(("to ", "in order")):
        return mood, cue
    # A new clause, or a display after a comma, is the main statement of its sentence.
    opens_display = is_display and (last is None or last.display is not display) and not (end and not rest.strip())
    is_new_clause = re.search(r"[,;] (?!and\b|or\b|i\.e\.|that is|namely|such that)\w", rest) is not None
    is_main = (
        opens_display
        and rest.endswith((",", ":"))
        and not re.search(r"(?:following|follows|i\.e\.|that is|namely|as|by|that)\b", rest)
    )
    if (
        is_new_clause
        or (is_main and mood not in (Mood.DEFINE, Mood.ASSERT))
        or (is_main and not end and mood is Mood.DEFINE)
    ):
        return Mood.NONE, ""
    if (
        mood not in _LASTING
        and mood is not Mood.ASSERT
        and (opens_display or not (is_joined or (end and len(rest.split()) < 6)))
    ):
        return (mood, cue) if mood is Mood.WITH and end and not rest.strip() else (Mood.NONE, "")
    if mood is Mood.ASSERT and not is_display and not is_joined and len(rest.split()) > 3:
        return Mood.NONE, ""
    return mood, cue


def _tokens(items: Iterable[Item]) -> Iterator[str | Inline]:
    for item in items:
        if isinstance(item, Word):
            yield item.shown.lower()
        elif isinstance(item, Reference | Citation):
            yield "§" if isinstance(item, Reference) else "†"
        elif isinstance(item, Inline):
            yield item


def _remarks(display: Display) -> Iterator[Item]:
    for chain in display.chains:
        yield from chain.lead
        for relation in chain.relations:
            yield from (*relation.above, *relation.after)


def sentences(items: Sequence[Item]) -> Iterator[Sentence | Break | Block | Heading]:
    """A list that goes on with a sentence is preceded by the words that lead to it."""
    current = Sentence()
    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, Block) and item.role == "aside":
            current.has_limiting_footnote |= caveats.LIMITS.search(Sentence(list(item.body)).text) is not None
            continue
        is_inside = isinstance(item, Break) and item.kind == "paragraph" and isinstance(following, Display)
        if isinstance(item, Break | Block | Heading) and not is_inside:
            yield from [current] * bool(current.items)
            yield item
            current = Sentence()
        elif not isinstance(item, Break):
            current.items.append(item)
            starts_anew = isinstance(following, Word) and following.text[0].isupper()
            if item in (Word("."), Word("?"), Word("!")) or (
                isinstance(item, Display) and (item.ends_sentence or starts_anew)
            ):
                yield current
                current = Sentence()
    yield from [current] * bool(current.items)
