"""The lines of a formula whose macros are expanded, without what only arranges, numbers or decorates them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from string import ascii_letters, digits

from ..errors import InputError
from ..latex.symbols import BIG_OPERATORS, GREEK, LAYOUT, SYMBOLS
from .expander import TEXTS, WRAPPERS
from .grids import CASES, GRIDS, INNER, contents, has_one_brace, holds_rows, stands_alone
from .macros import ARGUMENTS
from .pieces import Piece, Stream, environment_name, visible, written
from .runs import (
    LENGTH,
    SIZES_OF_TYPE,
    STYLES,
    has_relation,
    is_one_command,
    is_one_formula,
    outermost,
    space,
    unstyled,
    with_frac,
)
from .signs import (
    ARROWS,
    BARS,
    BLANKS,
    CLOSING,
    COLUMN,
    FONT_SWITCHES,
    GAP,
    OPENING,
    OPERATORS,
    REFERENCES,
    RELATIONS,
    SIZES,
    SPACES,
    TAB,
    is_citation,
)

MAX_SYMBOLS = 20_000
MAX_NESTING = 100
DOUBT = r"\doubt"  # in a formula that may not be typeset at all

_JOINED = {
    **{pair: pair for pair in ("<=", ">=", ":=", "=:")},
    **{r"\vcentcolon=": ":=", r"\colon=": ":=", r"=\vcentcolon": "=:", r"=\colon": "=:", "==": "="},
}
_ONE_NUMBER = ("equation", "multline", "displaymath", "dmath")
_WITH_COLUMNS = ("alignat", "xalignat", "alignedat", "array", "IEEEeqnarray", "IEEEeqnarraybox", "empheq")
# Each with the number of its arguments.
_IGNORED = {
    **dict.fromkeys((*STYLES, r"\scriptscriptstyle", r"\!", r"\mathstrut", r"\strut", r"\limits", r"\nolimits"), 0),
    **dict.fromkeys((r"\qedhere", r"\allowdisplaybreaks", r"\allowbreak", r"\hfill", r"\qed", r"\centering"), 0),
    **dict.fromkeys((r"\negthinspace", r"\negmedspace", r"\negthickspace", r"\IEEEyesnumber", r"\noindent", r"\/"), 0),
    **dict.fromkeys((r"\smallskip", r"\medskip", r"\bigskip", r"\IEEEeqnarraynumspace", r"\IEEEyessubnumber"), 0),
    **dict.fromkeys((r"\mspace", r"\vphantom", r"\vspace", r"\color", r"\stepcounter", r"\refstepcounter"), 1),
    **dict.fromkeys((r"\noalign", r"\raisetag"), 1),
    **dict.fromkeys((r"\addtocounter", r"\setlength", r"\rule", r"\fontsize"), 2),
}
_TRANSPARENT = {
    **dict.fromkeys((r"\lefteqn", r"\shoveleft", r"\shoveright", r"\mathclap", r"\mathllap", r"\mathrlap"), 0),
    **{r"\smash": 0, r"\cramped": 0, r"\Aboxed": 0, r"\hiderel": 0, r"\textcolor": 1, r"\mathcolor": 1},
    **{r"\IEEEeqnarraymulticol": 2, r"\multicolumn": 2, r"\smashoperator": 0},
}
STACKS = (r"\overset", r"\underset", r"\stackrel")
_BRACES = (r"\underbrace", r"\overbrace", r"\underbracket", r"\overbracket")
_LONG_SIGNS = (r"\xrightarrow", r"\xlongrightarrow", r"\xleftarrow", r"\xlongequal", r"\xRightarrow")
_SKIPS = (r"\kern", r"\mkern", r"\hskip", r"\mskip")
DECORATIONS = (
    frozenset(
        {*_IGNORED, *_TRANSPARENT, *STACKS, *_BRACES, *WRAPPERS, r"\mleft", r"\vcentcolon", r"\boxed"}
        | {r"\phantom", r"\hphantom", r"\over", r"\substack", r"\perp"}
    )
    - LAYOUT
)
_BELOW = re.compile(  # these take what \underset sets below them
    rf"(?:\\(?:operatorname|mathrm|text\w*|rm|mathbb)|[{{}}*~]|\\[ ,;:]|\\?(?:{'|'.join(BIG_OPERATORS)}|lim|arg|Arg"
    r"|imi[sz]e|int|E|ess))++"
)
_UNSAID = (".", ",", ";", r"\right", r"\nonumber", r"\notag", r"\qquad")
_PLAIN = frozenset(  # the commonest symbols, which need no more than to be kept
    {*ascii_letters, *digits, *"+-,_^", *OPENING, *CLOSING, *BARS, *(f"\\{name}" for name in GREEK)}
    | (ARGUMENTS.keys() - {*STACKS, *TEXTS})
)


@dataclass
class Line:
    number: int  # of the row that would carry its equation number; the lines of a `split` share one
    parts: list[Piece] = field(default_factory=list)
    tags: list[Sequence[Piece]] = field(default_factory=list)
    before: list[Piece] = field(default_factory=list)  # the words of an \intertext
    shares_lead: bool = False  # it is in an inner environment, and words stand in front of all of that
    covers: int = 0  # how many lines above it are in an inner environment that ends here, before more words


@dataclass(slots=True)
class _Open:
    name: str  # of an environment, or "{"
    is_unfolded: bool = False  # its rows are rows of the display
    awaited: int = 0  # arguments that may follow it
    is_cases: bool = False  # under another name
    first_line: int = 0
    is_led: bool = False


class Layout:
    """What cannot be laid out leaves a fault among the parts of its line."""

    def __init__(self, name: str, body: Sequence[Piece], start: Piece, depth: int = 0) -> None:
        self.lines = [Line(0)]
        self.labels: dict[str, int] = {}  # to the number of a row
        self.heading: str | None = None  # a label that comes before any formula
        self.unnumbered: set[int] = set()
        self.braces: list[tuple[list[Piece], list[Piece], Piece]] = []  # each part, its note and its command
        self.grids: list[Piece] = []  # the starts of arrays and cases that were taken for rows
        self.is_doubtful = False
        self._kind, self._depth = name.removesuffix("*"), depth
        self._nesting: list[_Open] = []
        self._tabs = self._awaited = 0
        if len(body) > MAX_SYMBOLS:
            self.lines[0].parts.append(start.fault(f"a display is limited to {MAX_SYMBOLS} symbols"))
            return
        stream = Stream([start.saying(r"\start"), *body] if name else body)
        for piece in stream:
            if piece.text == " ":
                self.lines[-1].parts.append(piece)
            elif piece.text in _PLAIN:
                self._append(piece)
            else:
                self._act(piece, stream)
        if self._nesting:
            self._append(start.fault(f"`{self._nesting[-1].name}` is not closed in this display"))

    def _act(self, piece: Piece, stream: Stream) -> None:
        try:
            if len(self._nesting) + self._depth > MAX_NESTING or stream.searched > 50 * MAX_SYMBOLS:
                stream.read(len(stream))
                raise InputError("this is nested too deeply")
            if piece.text in "{}" or not (self._arrange(piece, stream) or self._decoration(piece, stream)):
                self._add(piece, stream)
        except InputError as error:
            self._append(piece.fault(error.cause))

    def _append(self, piece: Piece) -> None:
        text = piece.text
        self.lines[-1].parts.append(piece)
        if text in ("_", "^", r"\sqrt", "]") or text in FONT_SWITCHES:
            self._awaited = 1
        elif text[0] == "\\" and text not in BLANKS:
            is_known = text in SYMBOLS or text in RELATIONS or text in SIZES or text[-1] == "}"
            self._awaited = ARGUMENTS.get(text, 0 if is_known else 2)
        elif self._awaited:
            self._awaited -= 1

    def _flat(self, parts: list[Piece], command: Piece) -> list[Piece]:
        """A part of this formula, laid out by itself."""
        lines = Layout("", parts, command, self._depth + 25).lines
        return [part for line in lines for part in (command.saying(" "), *line.parts)][1:]

    def _last(self, *, on_row: bool = True) -> str:
        lines = self.lines[-1:] if on_row else self.lines[-2:]
        return next((x.text for line in reversed(lines) for x in reversed(line.parts) if x.text not in BLANKS), "")

    def _new_line(self) -> None:
        is_numbered = not self._nesting and self._kind not in _ONE_NUMBER
        self.lines.append(Line(self.lines[-1].number + is_numbered, shares_lead=any(x.is_led for x in self._nesting)))
        self._tabs = self._awaited = 0

    def _arrange(self, piece: Piece, stream: Stream) -> bool:
        text, line = piece.text, self.lines[-1]
        if text in ("\\\\", r"\cr", r"\newline"):
            if stream.peek(past_spaces=False) == "*":
                stream.take("*")
            if stream.peek() == "[" and re.match(rf"\s*\[{LENGTH}\s*\]", written(islice(stream.ahead(), 24))):
                stream.optional(piece)  # a bracket that holds anything else starts the next line
            self._new_line() if self._is_outermost() else self._append(piece.saying("\\\\"))
        elif text in (r"\intertext", r"\shortintertext"):
            words = stream.argument(piece)
            if self._last():
                self._new_line()
            self.lines[-1].before += [*words, piece.saying(" ")]
        elif text == "&" and self._is_outermost():
            self._tabs += 1
            is_grid = bool(self._nesting) and self._nesting[-1].name not in INNER
            aligns = self._tabs % 2 if "eqnarray" not in self._kind else self._tabs < 3
            self._append(piece.saying(TAB if aligns and not is_grid else COLUMN))
        elif text == r"\start":
            self._start(piece, stream)
        elif text.startswith(r"\begin{"):
            self._begin(piece, stream)
        elif text.startswith(r"\end{"):
            self._end(piece, stream)
        elif text == r"\label":
            self.labels[name := stream.name(piece)] = line.number
            if len(self.lines) == 1 and not self._last():
                self.heading = name
        elif text in (r"\nonumber", r"\notag", r"\IEEEnonumber"):
            self.unnumbered.add(line.number)
        elif text in (r"\tag", r"\footnote"):
            stream.take("*")
            line.tags.append(stream.argument(piece))
        elif text in (r"\eqno", r"\leqno"):
            line.tags.append([piece.saying("$"), *stream, piece.saying("$")])
        elif text == DOUBT:
            self.is_doubtful = True
        else:
            return False
        return True

    def _is_outermost(self) -> bool:
        return not self._nesting or self._nesting[-1].is_unfolded

    def _start(self, piece: Piece, stream: Stream) -> None:
        if self._kind in ("empheq", "dmath", "IEEEeqnarray") and (options := stream.optional(piece)):
            if re.search(r"(?:left|right) ?=(?!\W*(?:\\empheq\w+\W*)?(?:,|$))", written(options)):
                self.is_doubtful = True  # a part of the formula stands among them
            self.labels |= dict.fromkeys(re.findall(r"label ?= ?\{?([^{},]+)", written(options)), 0)
        if self._kind in _WITH_COLUMNS:
            stream.argument(piece)
        elif self._kind.endswith("numcases"):
            left = stream.argument(piece)
            stream.push([*left, piece.saying(r"\begin{cases}"), *stream, piece.saying(r"\end{cases}")])

    def _begin(self, piece: Piece, stream: Stream) -> None:
        name, parts = environment_name(piece), self.lines[-1].parts
        if name in SIZES_OF_TYPE or name == "autobreak":
            return
        if name in (*INNER, *GRIDS) and re.match(r"\s*\[[tbc]\]", written(islice(stream.ahead(), 5))):
            stream.optional(piece)
        shown = [index for index in range(len(parts))[-8:] if parts[index].text not in BLANKS][-2:]
        inside, after = contents(stream)
        is_braced = has_one_brace(name, [parts[index].text for index in shown], after)
        if is_braced:
            del parts[shown[0] :]
        is_alone = stands_alone(self._last(on_row=False), after, starts_row=not self._last())
        is_unfolded = self._is_outermost() and holds_rows(name, inside, is_braced=is_braced, is_alone=is_alone)
        if name in _WITH_COLUMNS and (is_unfolded or is_braced):
            stream.argument(piece)
        if is_unfolded and (is_braced or name not in INNER):
            self.grids.append(piece)
        is_cases = is_braced or name in CASES[2:4]
        if not is_unfolded:
            self._append(piece.saying(r"\begin{cases}") if is_cases else piece)
        self._nesting.append(_Open(name, is_unfolded, 0, is_cases, len(self.lines), is_unfolded and bool(self._last())))
        self._tabs = 0 if is_unfolded else self._tabs

    def _end(self, piece: Piece, stream: Stream) -> None:
        name = environment_name(piece)
        if name in SIZES_OF_TYPE or name == "autobreak":
            return
        if not self._nesting or self._nesting[-1].name != name:
            raise InputError(f"this ends `{name}`, which is not open")
        opened = self._nesting.pop()
        if not opened.is_unfolded:
            self._append(piece.saying(r"\end{cases}") if opened.is_cases else piece)
            return
        self._tabs = 0
        following = [part.text for part in visible(islice(stream.ahead(), 6))][:2]
        is_open = (
            following[:1] == [r"\right"]
            and sum((x.text in OPENING) - (x.text in CLOSING) for line in self.lines for x in line.parts) > 0
        )
        if following in ([r"\right", r"\}"], [r"\right", r"\rbrace"]) and not is_open:  # beside several equations
            stream.token(piece), stream.token(piece)
        rest = (x.text for x in islice(stream.ahead(), 20) if x.text not in BLANKS and x.text not in _UNSAID)
        if not (following := list(islice(rest, 1))) or following[0] in ("\\\\", r"\label", r"\tag"):
            return
        self.lines[-1].covers = 0 if following[0].startswith(r"\end{") else len(self.lines) - opened.first_line

    def _decoration(self, piece: Piece, stream: Stream) -> bool:
        text = piece.text
        if text in _IGNORED:
            if _IGNORED[text]:
                stream.take("*")
            if _IGNORED[text] or text == r"\allowdisplaybreaks":
                stream.optional(piece)
            for _ in range(_IGNORED[text]):
                stream.argument(piece)
        elif text in (r"\displaybreak", r"\MoveEqLeft"):
            stream.optional(piece)
        elif text in (r"\hspace", r"\phantom", r"\hphantom"):
            stream.take("*")
            length = stream.name(piece)
            stream.push(space(piece, length) if text == r"\hspace" else [piece.saying(GAP)] * (not self._awaited))
            if text != r"\hspace" and self._awaited:
                stream.push(piece.braced([]) if self._last() in ("_", "^") else [piece.saying(GAP)])
        elif text in _SKIPS and (found := re.match(LENGTH, "".join(x.text for x in islice(stream.ahead(), 12)))):
            length = ""
            while len(length) < found.end():
                length += stream.read(1)[0].text
            stream.push(space(piece, length))
        elif text in STACKS:
            self._unstack(piece, stream.argument(piece), stream.argument(piece), stream)
        elif text in _LONG_SIGNS:
            notes = [*(stream.optional(piece) or ()), piece.saying(GAP), *stream.argument(piece)]
            self._append(piece.saying(text, self._flat(notes, piece)))
        elif text == r"\substack":
            stream.push([part.saying(",") if part.text == "\\\\" else part for part in stream.argument(piece)])
        elif text in _TRANSPARENT or text == r"\boxed":
            stream.optional(piece)
            for _ in range(_TRANSPARENT.get(text, 0)):
                stream.argument(piece)
            inside = stream.argument(piece)
            if self._last() in ("_", "^") or any(part.text in FONT_SWITCHES for part in inside[:2]):
                inside = piece.braced(inside)
            stream.push(self._grouped(piece, inside, stream) if text == r"\boxed" else inside)
        elif text in _BRACES:
            stream.optional(piece), stream.optional(piece)
            inside = stream.argument(piece)
            stream.searched += 20 * len(inside)  # it is laid out once more for each brace around it
            stream.take(r"\limits")
            if stream.take("_" if "under" in text else "^"):
                if stream.peek() in TEXTS:  # as in _\text{note}
                    note = [stream.token(piece), *piece.braced(stream.argument(piece))]
                else:
                    note = stream.argument(piece)
                if not self._depth:
                    self.braces.append((self._flat(inside, piece), self._flat(note, piece), piece))
            stream.push(self._grouped(piece, inside, stream))
        elif text == r"\condition":  # of breqn
            stream.push([piece.saying(GAP), piece.saying(r"\text"), *piece.braced(stream.argument(piece))])
        else:
            return text in SIZES and stream.take(".")  # a bracket that spans lines
        return True

    def _unstack(self, command: Piece, note: list[Piece], base: list[Piece], stream: Stream) -> None:
        shown = visible(base)
        if shown and shown[0].text in _BRACES and is_one_command(shown):  # the note of a brace, as LyX writes it
            stream.push([*base, command.saying("_" if "under" in shown[0].text else "^"), *command.braced(note)])
            return
        signs = [part for part in self._flat(base, command) if part.text not in BLANKS]
        if len(signs) == 1 and (signs[0].text in RELATIONS or signs[0].text in ARROWS):
            notes = [*self._flat(note, command), command.saying(GAP), *signs[0].inside]
            self._append(signs[0].saying(signs[0].text, notes if signs[0].inside else notes[:-1]))
        elif command.text == r"\underset" and _BELOW.fullmatch("".join(x.text for x in signs)):
            stream.push([*base, command.saying("_"), *command.braced(note)])
        else:
            self._append(command)
            stream.push([*command.braced(note), *command.braced(base)])

    def _grouped(self, piece: Piece, inside: list[Piece], stream: Stream) -> list[Piece]:
        """A brace under a sum looks like a bracket. It is removed only where that makes no difference."""
        ends = {"", "+", "-", ".", ",", r"\label", r"\tag", *STACKS}
        skipped = {" ", "&", GAP, r"\qquad", r"\nonumber", r"\notag"}
        following = [part.text for part in islice(stream.ahead(), 30) if part.text not in skipped] + ["", ""]
        after = following[following[0] == "\\\\"]
        starts_row = following[0] == "\\\\" and after not in OPERATORS and after not in OPENING and after not in SIZES
        is_last = after in ends or after in RELATIONS or after.startswith(r"\end{") or starts_row
        before = self._last(on_row=False)
        is_first = before in ("", "+") or before in RELATIONS or (not self._last() and before not in OPERATORS)
        is_signed = written(inside[:3]).lstrip()[:1] in ("+", "-") and before not in OPERATORS and before not in OPENING
        if ((is_first or (is_signed and not self._awaited)) and is_last) or (
            piece.text == r"\boxed" and has_relation(inside)
        ):
            return inside
        return [Piece("{", piece.location, piece.depth, is_original=True), *inside, piece.saying("}")]

    def _add(self, piece: Piece, stream: Stream) -> None:
        """Add one symbol, which may be several pieces."""
        text, following = piece.text, stream.peek()
        if text in TEXTS and following == "{":
            return self._text(piece, stream.argument(piece), stream)
        if text == "{":
            return self._group(piece, stream)
        if text == "}":
            if not self._nesting or self._nesting[-1].name != "{":
                raise InputError("this closes a brace that is not open")
            self.lines[-1].parts.append(piece)
            self._awaited = max(self._nesting.pop().awaited - 1, 0)
            return None
        if (text in REFERENCES or is_citation(text)) and following in ("{", "[", "*"):
            stream.take("*"), stream.optional(piece), stream.optional(piece)
            parts = [piece, *piece.braced(stream.argument(piece))]
            parts += piece.braced(stream.argument(piece)) if text.endswith("range") else []
            return self._append(piece.saying(written(parts), parts))
        if text in SIZES and following in ("<", ">"):
            text = r"\langle" if stream.token(piece).text == "<" else r"\rangle"
        elif text == r"\perp":  # often doubled
            while stream.take(r"\!") or stream.take(text):
                pass
        elif text + following in _JOINED and following:
            text = _JOINED[text + stream.token(piece).text]
        elif text == r"\not" and following in RELATIONS:
            text += stream.token(piece).text
        elif text == r"\qquad" or (text in SPACES and following in SPACES):
            while stream.peek() in SPACES:
                stream.token(piece)
            text = GAP
        return self._append(piece.saying(text))

    def _text(self, command: Piece, inside: list[Piece], stream: Stream) -> None:
        inside = unstyled(inside)
        shown = visible(inside)
        if stop := re.fullmatch(r"(.*\$|)\s*([.,;])\s*", written(inside)):  # punctuation, and no part of a word
            stream.push([command.saying(stop[2])])
            inside, shown = inside[: max(at for at, part in enumerate(inside) if part.text == stop[2])], shown[:-1]
        is_bold = bool(shown) and shown[0].text == r"\boldmath"
        if len(shown) > 2 + is_bold and shown[is_bold].text == "$" and is_one_formula(shown[is_bold:]):
            signs = [index for index, part in enumerate(inside) if part.text == "$"]
            formula = inside[signs[0] + 1 : signs[-1]]
            if is_bold or self._awaited:
                formula = [*[command.saying(r"\boldsymbol")] * is_bold, *command.braced(formula)]
            stream.push([*[command.saying(GAP)] * (inside[0].text == " " and not self._awaited), *formula])
        elif shown:
            self._append(command.saying(f"{command.text}{{{written(inside)}}}", inside))
        elif inside:
            stream.push([command.saying("\\ ")])

    def _group(self, piece: Piece, stream: Stream) -> None:
        inside = with_frac(stream.until("}", piece))
        stream.searched += len(inside)
        if not visible(inside) and self._last() in ("_", "^"):  # an optional script that was not given
            while self.lines[-1].parts.pop().text not in ("_", "^"):
                pass
            self._awaited = 0
        elif not self._is_layout(piece, inside, stream):
            self._nesting.append(_Open("{", awaited=self._awaited))
            self.lines[-1].parts.append(piece)
            self._awaited = 0
            inside.append(piece.saying("}"))
        stream.push(inside)

    def _is_layout(self, piece: Piece, inside: list[Piece], stream: Stream) -> bool:
        """Whether a pair of braces only pads, colours or sizes what it holds."""
        last, following = self._last(), stream.peek()
        if last in ("_", "^") or (self._awaited and last not in FONT_SWITCHES and last != "]") or last == r"\sqrt":
            return False
        texts = [part.text for part in inside if part.text not in BLANKS and part.text not in SIZES]
        if not texts:
            return last in ("", "+", "-") or last in RELATIONS or following in ("&", "+", "-") or following in RELATIONS
        if last == "]" and any(part.text == r"\sqrt" for part in self.lines[-1].parts[-8:]):
            return False
        symbol = "".join(texts) if len(texts) < 3 else ""
        if symbol in RELATIONS or symbol in ("+", "-") or symbol in OPENING or symbol in CLOSING or symbol in BARS:
            return True
        if piece.is_original or following in ("_", "^", "'") or not FONT_SWITCHES.isdisjoint(outermost(inside)):
            return False
        is_arranged = (
            texts[0] in STYLES or texts[0] in STACKS or all(x.endswith("}") and x != "}" for x in (texts[0], texts[-1]))
        )
        return is_arranged or has_relation(inside)
