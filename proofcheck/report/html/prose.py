"""The running text of a paper, with its formulas typeset and its references as links."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from ...language.document.outline import Block, Citation, Display, Heading, Inline, Item, Label, Reference, Word
from ...language.errors import Location
from ..safe import printable
from .latex import Latex

_GLUED = ("-", "/", "\N{EM DASH}", "'")
_CLOSING, _OPENING = (*".,;:!?)]%", *_GLUED), (*"([", *_GLUED[:3])
_JOINING = (",", "and", "or", "to", "-", "(")

Target = Block | Heading | Location


def _targets(items: Iterable[Item], around: Target | None = None) -> Iterator[tuple[str, Target]]:
    """What each label stands for. The last word on a label is the most exact."""
    for item in items:
        match item:
            case Label(name) if around:
                yield name, around
            case Heading():
                around = item
                yield from _targets(item.title, item)
            case Block():
                is_named = item.role not in ("list", "branch", "proof") and item.name != "Footnote"
                yield from _targets(item.body, item if is_named else around)
            case Display():
                yield from ((label, item.location) for label in item.labels)
                relations = [relation for chain in item.chains for relation in chain.relations]
                yield from ((label, x.location) for x in reversed(relations) for label in x.labels)


def place_of(target: Target) -> Location:
    return target if isinstance(target, Location) else target.location


class Prose:
    def __init__(self, items: Sequence[Item]) -> None:
        self.targets = dict(_targets(items))
        self.latex = Latex(self._words_for)
        self.anchors: dict[Location, str] = {}  # of what the page shows

    def __call__(self, items: Sequence[Item]) -> Markup:
        shown = [item for item in items if isinstance(item, Word | Inline | Reference | Citation | Block)]
        written: list[Markup | str] = []
        noun = ""  # the word that the numbers of a list of references follow
        for before, item in pairwise([Word("("), *shown]):
            is_glued = _word(before) in _OPENING or _word(item) in _CLOSING
            is_glued |= (_word(before), _word(item)) == ("'", "s")
            noun = noun if isinstance(before, Reference) or _word(before) in _JOINING else _word(before)
            written += [" " * (not is_glued), self._item(item, noun, _word(before) == "(" and bool(written))]
        return Markup("".join(written))

    def _item(self, item: Item, before: str, is_in_brackets: bool) -> str:
        match item:
            case Word():
                return escape(printable(item.shown))
            case Inline(latex):
                return Markup('<span class="inline">{}</span>').format(self.latex(latex or "?", is_displayed=False))
            case Reference(labels, is_span):
                return (" to " if is_span else ", ").join(self._link(x, before, is_in_brackets) for x in labels)
            case Block():
                return Markup('<span class="quiet">[{}]</span>').format(self(item.body))
        return '<span class="quiet">[citation]</span>'

    def _link(self, label: str, before: str, is_in_brackets: bool) -> str:
        target, words = self.targets.get(label), self._words_for(label)
        is_named = isinstance(target, Block) and len(before) > 2 and _abbreviates(before, target.name)
        if isinstance(target, Block) and is_named and target.number:
            words = target.number
        words = printable(words.strip("()") if is_in_brackets else words)
        anchor = target and self.anchors.get(place_of(target))
        text = escape(words.replace("line ", "line\N{NO-BREAK SPACE}"))
        return Markup('<a href="#{}">{}</a>').format(anchor, text) if anchor else text

    def _words_for(self, label: str) -> str:
        """An equation goes by its line, which the margin shows. A number that differed from the PDF's would mislead."""
        match self.targets.get(label):
            case Location(line=line):
                return f"(line {line})"
            case Block() as block if block.number:
                return block.full_name
            case Heading(title=title):
                return f"“{' '.join(filter(None, map(_word, title)))}”"
        return f"({label})"


def _word(item: Item) -> str:
    return item.text if isinstance(item, Word) else ""


def _abbreviates(word: str, name: str) -> bool:
    """As "Thm." and "Theorems" do "Theorem"."""
    letters = iter(name.lower())
    return word[0].lower() == name[:1].lower() and all(x in letters for x in word.lower().rstrip("s."))
