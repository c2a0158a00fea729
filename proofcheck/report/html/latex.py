"""An author's LaTeX as MathML. Of the converter's output, only the tags and attributes listed here reach the page."""

import html
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from ...language.document.expander import TEXTS
from ...language.document.pieces import Stream, pieces, written
from ...language.document.signs import REFERENCES
from ...language.errors import InputError
from ..safe import printable

_MAX_LENGTH, _MAX_DEPTH = 5000, 60
_SHORT, _LONG = 18, 60  # symbols: that are kept on one line, and that may stand between brackets which stretch

_MACROS = {
    **{name: rf"\{name.lower()}" for name in ("Vec", "Tilde", "Bar", "Hat", "Check", "Dot", "Ddot", "Breve")},
    **dict.fromkeys(("mathbbm", "mathbbold", "mathds", "mathbbmss"), r"\mathbb"),
    **dict.fromkeys(("mbox", "hbox", "textup", "textmd", "textsl"), r"\text"),
    **dict.fromkeys(("nicefrac", "sfrac"), r"\tfrac"),
    **dict.fromkeys(("dotsc", "dotso", "hdots"), r"\ldots"),
    **dict.fromkeys(("dotsb", "dotsm", "dotsi"), r"\cdots"),
    **{"pmb": r"\boldsymbol", "mathbold": r"\boldsymbol", "enskip": r"\ ", "Arrowvert": r"\|", "interleave": "⦀"},
    "colon": r"{:}\;",
}
_CONVERTER = LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)
_DEFINITION = re.compile(r"(?<!\\)#|\\(?:[gex]?def|let|[A-Za-z]*[cC]ommand|Declare[A-Za-z]*)(?![A-Za-z])")

_TAGS = re.compile(r"m(?:[ion]|text|space|row|frac|sqrt|root|su[bp]|subsup|under|over|underover|multiscripts)")
_MORE_TAGS = ("mprescripts", "mtable", "mtr", "mtd", "mpadded", "mphantom", "mstyle", "menclose", "b", "i", "code")
_LENGTH = r"0|\d(?:\.\d+)?(?:em|ex|pt|px)"  # neither negative nor large, so that no formula is drawn over another
_ATTRIBUTES = {
    **dict.fromkeys(("stretchy", "symmetric", "largeop", "movablelimits", "accent", "accentunder"), "true|false"),
    **dict.fromkeys(("lspace", "rspace", "minsize", "maxsize", "width", "linethickness"), _LENGTH),
    **{"displaystyle": "true|false", "scriptlevel": "[012]", "mathvariant": "normal", "form": "(?:pre|in|post)fix"},
    "notation": "[a-z ]+",
    "style": rf"(?:(?:text-align|justify-items): ?[a-z-]+;|padding-(?:left|right): ?(?:{_LENGTH});)+",
}
_SIGNS = frozenset("+\N{MINUS SIGN}±=<>≤≥⩽⩾≔")
_OPENING, _CLOSING = frozenset("([{⟨"), frozenset(")]}⟩")
_FENCES = _OPENING | _CLOSING | frozenset("|‖⌊⌋⌈⌉")
_PRIMES = ("\N{PRIME}", "\N{DOUBLE PRIME}", "\N{TRIPLE PRIME}")
_RULES = {"mover": "overline", "munder": "underline"}
_TALL = ("mfrac", "munder", "munderover", "mtable", "msqrt", "mroot")


class Latex:
    """For the formulas of one paper. `cited` gives the words for a label."""

    def __init__(self, cited: Callable[[str], str]) -> None:
        self._cited = cited
        self._trees: dict[str, Element | None] = {}

    def __call__(self, latex: str, *, is_displayed: bool = True) -> Markup:
        """A formula that cannot be typeset is shown as its source."""
        if (root := self._tree(latex)) is None:
            return Markup('<code class="source">{}</code>').format(printable(latex))
        start = '<math displaystyle="true">' if is_displayed else "<math>"

        def joined(term: list[list[Element]]) -> str:
            whole = "<wbr>".join(f"{start}{''.join(map(_written, piece))}</math>" for piece in term)
            return f'<span class="term">{whole}</span>' if term[1:] and is_displayed else whole

        return Markup("<wbr>".join(map(joined, _terms(root) if _width(root) > _SHORT else [[list(root)]])))

    def is_short(self, latex: str) -> bool:
        return (root := self._tree(latex)) is not None and _width(root) <= _SHORT

    def _tree(self, latex: str) -> Element | None:
        if latex not in self._trees:
            self._trees[latex] = self._converted(latex)
        return self._trees[latex]

    def _converted(self, latex: str) -> Element | None:
        if len(latex) > _MAX_LENGTH or not latex.isprintable() or _DEFINITION.search(latex):
            return None
        try:
            source = "".join(self._plainer(latex)) if "$" in latex or "ref" in latex else latex
            source = re.sub(r"(\\(?:begin|end)\{[pbv]?)smallmatrix", r"\1matrix", source)
            converted = _CONVERTER.convert_with_local_state(source, displaystyle=True)
            root = fromstring(re.sub(r"&[A-Z]\w+;", lambda entity: html.unescape(entity[0]), converted))
        except (LatexError, ParseError, InputError, RecursionError):
            return None
        if not all(_is_known(child, _MAX_DEPTH) for child in root):
            return None
        for row in root.iter("mrow"):  # a bracket that may stretch is drawn wide even around one letter
            if len(row) > 1 and not any(
                part.tag in _TALL or part.get("minsize") or part.text == "∫" for part in row.iter()
            ):
                for end in (x for x in (row[0], row[-1]) if x.tag == "mo" and x.text in _FENCES):
                    end.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
        return root

    def _plainer(self, latex: str) -> Iterator[str]:
        r"""The converter knows no references, and no formula within a \text."""
        stream = Stream(pieces(latex, ""))
        for piece in stream:
            if piece.text in REFERENCES:
                yield rf"\text{{{re.sub(r'[^A-Za-z0-9.() ]', ' ', self._cited(stream.name(piece)))}}}"
            elif piece.text in TEXTS and stream.peek() == "{":
                parts = written(stream.argument(piece)).split("$")
                for at, part in enumerate(parts):
                    inside = "".join(self._plainer(part)) if "ref" in part else part
                    parts[at] = inside if at % 2 or not part else f"{piece.text}{{{inside}}}"
                yield f"{{{''.join(parts)}}}"
            else:
                yield piece.text + " " * (len(piece.text) > 2 and stream.peek(past_spaces=False).isalpha())


def _is_known(element: Element, depth: int) -> bool:
    is_listed = _TAGS.fullmatch(element.tag) or element.tag in (*_MORE_TAGS, "span")
    return bool(is_listed) and depth > 0 and all(_is_known(child, depth - 1) for child in element)


def _written(element: Element) -> str:
    if element.tag in _RULES and element[-1].text == "\N{COMBINING LOW LINE}":  # which browsers stretch too little
        return f'<mrow class="{_RULES[element.tag]}">{_written(element[0])}</mrow>'
    if element.text == "\N{COMBINING RIGHT ARROW ABOVE}":  # which has no width, and would stand beside its letter
        return '<mo class="arrow" stretchy="false">→</mo>'
    kept = (f' {key}="{x}"' for key, x in element.items() if key in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[key], x))
    inside = "".join([_text(element.text), *(_written(child) + _text(child.tail) for child in element)])
    role = ' class="prime"' * (element.tag == "mo" and element.text in _PRIMES)
    return f"<{element.tag}{role}{''.join(kept)}>{inside}</{element.tag}>"


def _text(text: str | None) -> str:
    """Our font has one script alphabet, and a selector of another would make a browser look elsewhere."""
    return str(escape(text.replace("\ufe00", "").replace("\ufe01", ""))) if text else ""


def _width(element: Element) -> float:
    """Roughly, in symbols."""
    widths = [_width(child) for child in element]
    if element.tag in ("mfrac", "mover", "munder", "munderover", "mtable"):
        return max(widths, default=0)
    if element.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.7 * max(widths[1:])
    return len(element.text or "") * (1 + (element.text in _SIGNS)) + sum(widths)


def _unfolded(row: Element) -> Iterator[Element]:
    """Long groups are taken apart so that they can break. Their brackets then have a fixed size."""
    for child in row:
        is_table = any(part.tag == "mtable" for part in child)
        if child.tag not in ("mrow", "mpadded") or child.get("displaystyle") or is_table or _width(child) <= _LONG:
            yield child
            continue
        for end in (child[0], child[-1]) if len(child) else ():
            if end.tag == "mo" and end.get("stretchy") != "false" and end.text not in _SIGNS:
                end.attrib |= {"minsize": "1.8em", "maxsize": "1.8em", "lspace": "0", "rspace": "0"}
        yield from _unfolded(child)


def _terms(root: Element) -> list[list[list[Element]]]:
    """Browsers do not break a math element. So each term gets its own, as does each piece of a term in brackets."""
    terms: list[list[list[Element]]] = [[[]]]
    depth = 0
    for element in _unfolded(root):
        sign = element.text if element.tag == "mo" else None
        if sign in _SIGNS and terms[-1][-1] and element.get("rspace") != "0":
            element.set("form", "infix")
            terms[-1].append([]) if depth > 0 else terms.append([[]])
        terms[-1][-1].append(element)
        base = element[0].text if element.tag in ("msub", "msup", "msubsup") else sign
        depth += (base in _OPENING) - (base in _CLOSING)
    return terms
