"""The lines of a display, without what only arranges, numbers or decorates them."""

import re
from dataclasses import dataclass, field

from ..errors import InputError
from ..latex.symbols import BIG_OPERATORS, LAYOUT, SIZE, SYMBOLS
from .macros import WRAPPERS, expand
from .pieces import Piece, Stream, visible, written
from .remarks import check_annotation, refuse_condition
from .scanner import Environment

MAX_SYMBOLS = 20_000

GAP, TAB, COLUMN = r"\quad", r"\tab", r"\column"  # a TAB aligns within a formula, and a COLUMN parts two
# Those that the reader of statements refuses still end a side, so that the error names their line.
RELATIONS = frozenset(
    {name for name, (kind, _) in SYMBOLS.items() if kind == "RELATION"}
    | {r"\approx", r"\sim", r"\simeq", r"\lesssim", r"\gtrsim", r"\ll", r"\gg", r"\asymp", r"\propto"}
    | {r"\preceq", r"\succeq", r"\prec", r"\succ", r"\subset", r"\subseteq", r"\notin"}
)

_TWO_PIECES = ("<=", ">=", ":=", "=:", r"\not=")
_INNER = ("split", "aligned", "alignedat", "gathered", "multlined")
_ONE_NUMBER = ("equation", "multline", "displaymath")
_TEXTS = (r"\text", r"\textrm", r"\textit", r"\textnormal", r"\textup", r"\textbf", r"\mbox")
_SPACES = ("\\ ", r"\;", r"\:", "~", r"\enspace")
# Each with the number of its arguments.
_IGNORED = {
    **dict.fromkeys((r"\qedhere", r"\allowdisplaybreaks", r"\allowbreak", r"\displaystyle", r"\textstyle", r"\!"), 0),
    **dict.fromkeys((r"\small", r"\footnotesize", r"\scriptsize", r"\normalsize", r"\mathstrut"), 0),
    **dict.fromkeys((r"\mspace", r"\vphantom", r"\vspace", r"\color"), 1),
    **dict.fromkeys((r"\stepcounter", r"\refstepcounter"), 1),
    **dict.fromkeys((r"\hfill", r"\qed"), 0),
    r"\addtocounter": 2,
}
_TRANSPARENT = (r"\lefteqn", r"\shoveleft", r"\shoveright", r"\mathclap", r"\mathllap", r"\mathrlap", r"\smash")
_STACKS = (r"\overset", r"\underset", r"\stackrel")
_BRACES = (r"\underbrace", r"\overbrace")
DECORATIONS = (
    frozenset(
        {*_IGNORED, *_TRANSPARENT, *_STACKS, *_BRACES, *WRAPPERS, r"\mleft", r"\vcentcolon", r"\textcolor", r"\boxed"}
        | {r"\phantom", r"\hphantom", r"\over", r"\substack", r"\perp"}
    )
    - LAYOUT
)
_BELOW = frozenset(f"\\{name}" for name in (*BIG_OPERATORS, "lim"))  # take what \underset sets below them


@dataclass
class Line:
    number: int  # of the row that would carry its equation number; the lines of a `split` share one
    parts: list[Piece] = field(default_factory=list)


class Layout:
    def __init__(self, environment: Environment) -> None:
        if environment.end is None:
            raise InputError(f"this `{environment.name}` never ends", environment.start.location)
        self.lines = [Line(0)]
        self.labels: dict[str, int] = {}  # to the number of a row
        self.heading: str | None = None  # a label that comes before any formula
        self.unnumbered: set[int] = set()
        self._kind = environment.name.removesuffix("*")
        self._nesting: list[str] = []  # the open environments and braces
        self._tabs = 0
        body = expand(environment.body, environment.macros)
        if len(body) > MAX_SYMBOLS:
            raise InputError(f"a display is limited to {MAX_SYMBOLS} symbols", environment.start.location)
        stream = Stream(body)
        if self._kind == "alignat":
            stream.argument(environment.start)
        for piece in stream:
            if not (self._arrange(piece, stream) or self._decoration(piece, stream)):
                self._add(piece, stream)
        if self._nesting:
            raise InputError(f"`{self._nesting[-1]}` is not closed in this display", environment.start.location)

    def _last(self) -> str:
        return next((part.text for part in reversed(self.lines[-1].parts) if part.text not in (" ", TAB, GAP)), "")

    def _arrange(self, piece: Piece, stream: Stream) -> bool:
        text, line = piece.text, self.lines[-1]
        is_outermost = all(name in _INNER for name in self._nesting)
        if text == "\\\\":
            if stream.peek(past_spaces=False) == "*":
                stream.take("*")
            self._skip_length(piece, stream)
            if not is_outermost:
                return False
            self.lines.append(Line(line.number + (not self._nesting and self._kind not in _ONE_NUMBER)))
            self._tabs = 0
        elif text in (r"\intertext", r"\shortintertext"):
            stream.argument(piece)
            stream.push([piece.saying("\\\\")] if self._last() else [])  # it ends a row
        elif text == "&" and is_outermost:
            self._tabs += 1
            line.parts.append(piece.saying(TAB if self._tabs % 2 or self._kind == "eqnarray" else COLUMN))
        elif text in (r"\begin", r"\end"):
            self._environment(piece, stream.name(piece), stream)
        elif text == r"\label":
            self.labels[name := stream.name(piece)] = line.number
            if len(self.lines) == 1 and not self._last():
                self.heading = name
        elif text in (r"\nonumber", r"\notag"):
            self.unnumbered.add(line.number)
        else:
            return False
        return True

    def _skip_length(self, piece: Piece, stream: Stream) -> None:
        """The [2pt] of a line break. A bracket that holds anything else starts the next line."""
        if stream.peek() == "[":
            opening = stream.token(piece)
            rest = list(stream)
            length = re.match(
                r"\s*[-+]?[\d.\s]*(?:pt|em|ex|mm|cm|in|\\jot|\\[a-z]*skip[a-z]*)\s*\]", written(rest[:24])
            )
            end = next(index for index, part in enumerate(rest) if part.text == "]") if length else None
            stream.push([opening, *rest] if end is None else rest[end + 1 :])

    def _environment(self, piece: Piece, name: str, stream: Stream) -> None:
        if name not in (*_INNER, "cases", "dcases"):
            raise InputError(f"the environment `{name}` is not read inside a display", piece.location)
        if piece.text == r"\begin":
            self._nesting.append(name)
            if name in _INNER and (position := stream.optional(piece)) and written(position) not in ("t", "b", "c"):
                stream.push([piece.saying("["), *position, piece.saying("]")])
            if name == "alignedat":
                stream.argument(piece)
        elif not self._nesting or self._nesting.pop() != name:
            raise InputError(f"this ends `{name}`, which is not open", piece.location)
        if name in _INNER:
            self._tabs = 0
        else:
            self.lines[-1].parts.append(piece.saying(f"{piece.text}{{{name}}}"))

    def _decoration(self, piece: Piece, stream: Stream) -> bool:
        text = piece.text
        if text in _IGNORED:
            for _ in range(_IGNORED[text]):
                stream.argument(piece)
        elif text in (r"\displaybreak", r"\MoveEqLeft"):
            stream.optional(piece)
        elif text == r"\tag":
            stream.take("*")
            refuse_condition(stream.argument(piece))
        elif text in (r"\hspace", r"\phantom", r"\hphantom"):
            stream.take("*")
            stream.push([] if stream.name(piece).startswith("-") else [piece.saying(GAP)])
        elif text in _STACKS:
            stream.push(_unstacked(piece, stream.argument(piece), stream.argument(piece)))
        elif text == r"\substack":
            stream.push([part.saying(",") if part.text == "\\\\" else part for part in stream.argument(piece)])
        elif text in (*_TRANSPARENT, r"\textcolor", r"\boxed"):
            if text == r"\textcolor":
                stream.argument(piece)
            inside = stream.argument(piece)
            stream.push(self._grouped(piece, inside, stream) if text == r"\boxed" else inside)
        elif text in _BRACES:
            inside = stream.argument(piece)
            if stream.take("_" if text == r"\underbrace" else "^"):
                stream.argument(piece)
            stream.push(self._grouped(piece, inside, stream))
        else:
            return bool(text in (r"\left", r"\right") and stream.take("."))  # a bracket that spans lines
        return True

    def _grouped(self, piece: Piece, inside: list[Piece], stream: Stream) -> list[Piece]:
        """A brace under a sum looks like a bracket. It is removed only where that makes no difference."""
        ends = {"", "+", "-", ".", ",", "\\\\", r"\end", r"\label", r"\nonumber", r"\notag", *_STACKS, *RELATIONS}
        is_term = self._last() in {"", "+", *RELATIONS} and stream.peek() in ends
        return inside if is_term else piece.braced(inside)

    def _add(self, piece: Piece, stream: Stream) -> None:
        """Add one symbol, which may be several pieces."""
        text, parts = piece.text, self.lines[-1].parts
        if text in _TEXTS and stream.peek() == "{":
            inside = stream.argument(piece)
            if stop := re.fullmatch(r"(.*\$|)\s*([.,;])\s*", written(inside)):  # punctuation, and no part of a word
                stream.push([piece.saying(stop[2])])
            words = stop[1] if stop else written(inside)
            text = f"{text}{{{words}}}" if words.strip() else " "
        elif SIZE.fullmatch(text) and stream.peek() in ("<", ">"):
            text = r"\langle" if stream.token(piece).text == "<" else r"\rangle"
        elif text == r"\perp":  # often doubled
            while stream.take(r"\!") or stream.take(text):
                pass
        elif text == r"\vcentcolon" and stream.take("="):
            text = ":="
        elif stream.peek() and text + stream.peek() in _TWO_PIECES:
            text += stream.token(piece).text
        elif text == r"\qquad" or (text in _SPACES and stream.peek() in _SPACES):
            while stream.peek() in _SPACES:
                stream.token(piece)
            text = GAP
        elif text == "{":
            inside = _with_frac(stream.until("}", piece))
            is_padding = self._last() in {"", "+", "-", *RELATIONS} or stream.peek() in {"&", "+", "-", *RELATIONS}
            is_argument = self._last() in ("_", "^")
            if not is_argument and written(visible(inside)) in {*RELATIONS, "+", "-", *[""] * is_padding}:
                stream.push(inside)
                return
            stream.push([*inside, piece.saying("}")])
            self._nesting.append("{")
        elif text == "}" and (not self._nesting or self._nesting.pop() != "{"):
            raise InputError("this closes a brace that is not open", piece.location)
        elif text.startswith((r"\if", r"\else", r"\fi")) and text != r"\iff":
            raise InputError(f"`{text}` is not read inside a display", piece.location)
        parts.append(piece.saying(text))


def _unstacked(command: Piece, annotation: list[Piece], base: list[Piece]) -> list[Piece]:
    symbol = written(visible(base))
    if command.text == r"\underset" and symbol in _BELOW:
        return [*base, command.saying("_"), *command.braced(annotation)]
    if symbol not in RELATIONS:
        raise InputError(f"`{command.text}` is read only on a relation", command.location)
    check_annotation(annotation, command)
    return base


def _with_frac(inside: list[Piece]) -> list[Piece]:
    r"""What stands in braces, with a \over b written as \frac{a}{b}."""
    depth = 0
    for index, part in enumerate(inside):
        depth += (part.text in ("{", r"\left")) - (part.text in ("}", r"\right"))
        if depth == 0 and part.text == r"\over":
            return [part.saying(r"\frac"), *part.braced(inside[:index]), *part.braced(inside[index + 1 :])]
    return inside
