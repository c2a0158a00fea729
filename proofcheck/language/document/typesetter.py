"""Finds where formulas and environments begin and end, as macros are expanded."""

import re
from dataclasses import dataclass, field

from ..errors import InputError, Location
from .environments import PICTURES, is_display, role_of
from .expander import Expander, Group, stock_macros
from .layout import DOUBT
from .macros import NO_VALUE, Macro
from .pieces import Piece, Stream, pieces, written

_WITH_TEXT_COLUMN = ("cases*", "dcases*", "numcases", "subnumcases")
_ENDS = r"\end@"  # of an author's environment, after the macros in its second half


@dataclass
class Environment:
    """A display."""

    name: str
    start: Piece
    body: list[Piece] = field(default_factory=list)
    end: Location | None = None

    def overlaps(self, first: int, last: int) -> bool:
        return (self.start.location.line or 0) <= last and first <= ((self.end or self.start.location).line or 0)


class Typesetter(Expander):
    r"""In its `output`, a display is one piece, \begin{name}, and so is an inline formula, \begin{math}.

    A formula within the text of another stands between two $.
    """

    def __init__(self) -> None:
        super().__init__(stock_macros("latex"))
        self._text = self.output
        self.labels: dict[str, list[tuple[Location, Environment | None]]] = {}
        self.displays: list[Environment] = []
        self._excluded = set(PICTURES)
        self._display: Environment | None = None
        self._formula = 0  # the position of the open formula among the groups
        self.actions |= {
            **dict.fromkeys(("$", r"\(", r"\)"), self._dollar),
            **dict.fromkeys((r"\[", r"\]"), self._bracket),
            r"\par": self._paragraph,
            r"\label": self._label,
            r"\excludecomment": lambda piece, stream: self._excluded.add(stream.name(piece)),
            r"\includecomment": lambda piece, stream: self._excluded.discard(stream.name(piece)),
            _ENDS: lambda piece, stream: self.close(stream.name(piece), piece),
        }

    def _label(self, piece: Piece, stream: Stream) -> None:
        stream.optional(piece)
        if stream.peek() == "{":
            name = written(self.expanded(stream.argument(piece))).strip()
            self.labels.setdefault(name, []).append((piece.location, self._display))
            self.output += [piece, *piece.braced(map(piece.saying, name))]

    def _open_formula(self, name: str, piece: Piece) -> None:
        self._formula = self._formula or len(self.groups)
        self.groups.append(Group(name, True))
        self.start_afresh()
        if not self.conditions.are_decided:
            self.output.append(piece.saying(DOUBT))

    def _close_formula(self, name: str, piece: Piece) -> None:
        while self.groups[-1].name != name:
            self.groups.pop()
        self.close(name, piece)
        self.start_afresh()
        if len(self.groups) <= self._formula:
            self._formula = 0

    def _abandon_formula(self) -> None:
        """One that was left open ends with its paragraph, or where the next display begins."""
        if self._display:
            self.output.append(self._display.start.fault(f"this `{self._display.name}` never ends"))
        elif self._formula:
            self.output.append(self._text[-1].fault("this formula never ends"))
        del self.groups[self._formula or len(self.groups) :]
        self._formula, self._display, self.output = 0, None, self._text

    def _paragraph(self, piece: Piece, stream: Stream) -> None:
        if self._display and self.groups[self._formula].name != "$$":
            self.output.append(piece.saying(" "))
        else:
            self._abandon_formula()
            self.output.append(piece)

    def _dollar(self, piece: Piece, stream: Stream) -> None:
        is_double = piece.text == "$" and stream.peek(past_spaces=False) == "$"
        opened = next((group.name for group in reversed(self.groups[self._formula :]) if group.name[:1] == "$"), "")
        if not self.groups[-1].is_math and piece.text != r"\)":
            if is_double and not self._formula:
                stream.take("$")
                self._begin_display("$$", piece)
            else:
                body: list[Piece] = []
                self.output.append(piece.saying("$") if self._formula else piece.saying(r"\begin{math}", body))
                self.output = self.output if self._formula else body
                self._open_formula("$", piece)
        elif self._formula and opened == "$":
            if self.groups[-1].name == "{":
                self.output.append(piece.fault("a brace is not closed in this formula"))
                while self.groups[-1].name == "{":
                    self._close(piece.saying("}"), stream)
            self._close_formula("$", piece)
            if self._formula:
                self.output.append(piece.saying("$"))
            else:
                self.output = self._text
        elif self._formula and opened == "$$" and stream.take("$"):
            self._end_display("$$", piece)
        else:
            raise InputError(f"this `{piece.text}` is out of place", piece.location)

    def _bracket(self, piece: Piece, stream: Stream) -> None:
        end = r"\begin" if piece.text == r"\[" else r"\end"
        self.environment(piece.saying(end + "{displaymath}"), "displaymath", stream)

    def _begin_display(self, name: str, piece: Piece) -> None:
        self._abandon_formula()
        self._display = Environment("displaymath" if name == "$$" else name, piece)
        self.displays.append(self._display)
        self.output.append(piece.saying(rf"\begin{{{self._display.name}}}", self._display.body))
        self.output = self._display.body
        self._open_formula(name, piece)

    def _end_display(self, name: str, piece: Piece) -> None:
        ended = (name.removesuffix("*"), "displaymath", "equation")
        if self._display and self._display.name.removesuffix("*") in ended:
            self._close_formula(self.groups[self._formula].name, piece)
            self._display.end, self._display, self.output = piece.location, None, self._text
        else:
            self._abandon_formula()

    def environment(self, end: Piece, name: str, stream: Stream) -> None:
        begins = end.text.startswith(r"\begin")
        if begins and name in _WITH_TEXT_COLUMN and self._formula + is_display(name):
            body = _with_text_column(self._body(name, end, stream))
            stream.push([*body, end.saying(r"\end"), *end.braced([end.saying(name)])])
        if is_display(name):
            (self._begin_display if begins else self._end_display)(name, end)
        elif name == "math":
            self._dollar(end.saying(r"\(" if begins else r"\)"), stream)
        elif begins and name in self._excluded:
            self._body(name, end, stream)
            self.output += [end.fault("a picture is not read")] * bool(self._formula)
        elif begins:
            self._begin(end, name, stream)
        else:
            names = [group.name for group in self.groups]
            is_outer = name in names[: self._formula] and name not in names[self._formula :]
            if is_outer and not self._is_authors(name):
                self._abandon_formula()
            closing = self.macros.get(end.text)
            if self._is_authors(name) and isinstance(closing, Macro):
                stream.push([end.saying(_ENDS), *end.braced([end.saying(name)])])
                self.call(closing, end, stream)
            else:
                self.output.append(end)
                self.close(name, end)

    def _is_authors(self, name: str) -> bool:
        """Whether its definition says more than its name."""
        opening = self.macros.get(rf"\begin{{{name}}}")
        if not isinstance(opening, Macro) or self.is_internal(opening):
            return False
        if not (role_of(name) or _heading(opening)):
            return True
        if opening.parameters and re.match(r" ?\\(?:def|renewcommand)", written(opening.body)):
            return False  # it restates a result under the number that it is given
        inner = re.findall(r"\\begin ?\{([^{}]+)\}|\\(proof)\b", written(opening.body))
        roles = (role_of(first or second) for first, second in inner)
        return any(role not in (None, "list", "aside") for role in roles) or any(is_display(x) for x, _ in inner)

    def _begin(self, piece: Piece, name: str, stream: Stream) -> None:
        opening = self.macros.get(piece.text)
        if isinstance(opening, Macro) and written(opening.body).strip() == r"\comment":
            self._body(name, piece, stream)
            return
        self.groups.append(Group(name, self.groups[-1].is_math))
        if isinstance(opening, Macro) and rf"\BODY{{{name}}}" in self.macros:
            parts = opening.applied(piece, stream)
            self.define(r"\BODY", Macro(()), piece)
            body = self._body(name, piece, stream)
            parts = [x for part in parts for x in (body if part.text == r"\BODY" else [part])]
            stream.searched += len(parts)
            stream.push([*parts, piece.saying(_ENDS), *piece.braced([piece.saying(name)])])
        elif isinstance(opening, Macro) and self._is_authors(name):
            self.call(opening, piece, stream)
        else:
            self.output.append(piece)
            if isinstance(opening, Macro) and not self._formula and (role_of(name) or _heading(opening)):
                title = _title(opening, piece, stream)
                self.output[-1] = piece._replace(inside=pieces(_heading(opening), ""))
                stream.push([piece.saying("["), *piece.braced(title), piece.saying("]")] if title else [])

    def _body(self, name: str, start: Piece, stream: Stream) -> list[Piece]:
        """Of an environment, as it is written."""
        body: list[Piece] = []
        for part in stream:
            if part.text == r"\end" and stream.peek() == "{":
                if written(inside := stream.argument(part)).strip() == name:
                    return body
                body += [part, *part.braced(inside)]
            else:
                body.append(part)
        stream.searched += len(body)
        stream.push(body)
        raise InputError(f"this `{name}` never ends", start.location)


def _with_text_column(body: list[Piece]) -> list[Piece]:
    r"""With what follows the & of each row in a \text."""
    result: list[Piece] = []
    depth, is_text = 0, False
    for part in body:
        depth += (part.text in ("{", r"\begin")) - (part.text in ("}", r"\end"))
        if is_text and depth == 0 and part.text in ("\\\\", r"\label", r"\nonumber"):
            result.append(part.saying("}"))
            is_text = False
        result.append(part)
        if not is_text and depth == 0 and part.text == "&":
            result += [part.saying(r"\text"), part.saying("{")]
            is_text = True
    return [*result, result[-1].saying("}")] if is_text else result


def _title(opening: Macro, start: Piece, stream: Stream) -> list[Piece]:
    """The arguments of an author's environment."""
    title: list[Piece] = []
    for number, value in enumerate(opening.arguments(start, stream), 1):
        if f"ref{{#{number}}}" in written(opening.body):
            title += [start.saying(r"\ref"), *start.braced(value)]
        elif written(value) != NO_VALUE:
            title += [*value, start.saying(" ")]
    return title


def _heading(opening: Macro) -> str:
    """The word, such as "Proof", with which an author's environment starts."""
    default = opening.parameters[0].default if opening.parameters else None
    words = re.findall(r"(?<![\\\w])[A-Z][a-z]+", written([*opening.body, *(default or ())]))
    return words[0] if words and role_of(words[0]) not in (None, "list") else ""
