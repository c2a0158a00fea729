"""TeX's tests. Where the outcome is not known both branches are read, and no formula or macro in them is trusted."""

import operator
import re
from collections.abc import Callable, Mapping

from ..errors import InputError
from ..latex.symbols import FONTS, SYMBOLS, TEXT_FONTS
from .definitions import CLEARED
from .macros import NO_VALUE, TRUE, Macro, Meaning, Unreadable, alias, same
from .pieces import Piece, Stream, visible, written

UNDECIDED = r"\ifundecided"
_SWITCHES = {r"\iftrue": True, r"\iffalse": False}
_PRIMITIVES = (*_SWITCHES, r"\if", r"\ifx", r"\ifmmode", UNDECIDED)
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_SET_ELSEWHERE = re.compile(r"@|^\\(?:pdf|chapter|the|XeTeX|directlua)|version$")  # by the engine or the class
# The tests that take their branches as arguments, each with the number of those that come before.
CHOICES = {
    **dict.fromkeys((r"\IfBooleanTF", r"\IfNoValueTF", r"\ifblank", r"\ifstrempty", r"\ifthenelse", r"\ifdef"), 1),
    **dict.fromkeys((r"\@ifundefined", r"\@ifnextchar", r"\ifdefempty"), 1),
    r"\ifstrequal": 2,
}


class Conditions:
    def __init__(
        self,
        macros: Mapping[str, Meaning],
        expanded: Callable[[list[Piece]], list[Piece]],
        expand_next: Callable[[Piece, Stream], Piece],
    ) -> None:
        self.open: list[bool] = []  # for each open \if, whether its outcome is known
        self._macros, self._expanded, self._expand_next = macros, expanded, expand_next

    @property
    def are_decided(self) -> bool:
        return all(self.open)

    def is_test(self, text: str, following: str) -> bool:
        r"""\iff, and tests such as \ifthenelse{...} that take arguments, have no \fi."""
        if not text.startswith(r"\if") or text == r"\iff" or text in CHOICES:
            return False
        meaning = self._macros.get(text)
        if meaning is None:
            return text in _PRIMITIVES or following != "{"
        return isinstance(meaning, Unreadable) or alias(meaning) in _SWITCHES

    def begin(self, test: Piece, stream: Stream, is_math: bool) -> bool:
        """Whether the outcome is known."""
        outcome = is_math if test.text == r"\ifmmode" else self._outcome(test, stream)
        if outcome is None:
            self._branch_length(test, stream, (r"\fi",))
        elif outcome is False:
            self.open.append(False)  # if the end of its branch is not found
            length = self._branch_length(test, stream, (r"\else", r"\fi"))
            self.open.pop()
            if stream.read(length)[-1].text == r"\fi":
                return True
        self.open.append(outcome is not None)
        return outcome is not None

    def end(self, piece: Piece, stream: Stream) -> None:
        r"""At an \else or a \fi."""
        if self.open and (piece.text == r"\fi" or self.open[-1]):
            self.open.pop()
            if piece.text == r"\else":
                stream.read(self._branch_length(piece, stream, (r"\fi",)))

    def _branch_length(self, start: Piece, stream: Stream, ends: tuple[str, ...]) -> int:
        depth, previous, count = 0, "", 0
        following = stream.ahead()
        next(following, None)
        for count, part in enumerate(stream.ahead(), 1):
            text, after = part.text, next(following, start).text
            if depth == 0 and text in ends:
                stream.searched += count
                return count
            depth += (previous != r"\newif" and self.is_test(text, after)) - (text == r"\fi")
            previous = previous if text == " " else text
        stream.searched += count
        raise InputError(f"this `{start.text}` has no `\\fi`", start.location)

    def _outcome(self, test: Piece, stream: Stream) -> bool | None:
        match test.text:
            case r"\ifx":
                return self._are_alike(stream.token(test).text, stream.token(test).text)
            case r"\ifdefined":
                return self._is_defined(stream.token(test).text)
            case r"\ifcsname":
                return self._is_defined("\\" + self._text(stream.until(r"\endcsname", test)))
            case r"\if":
                first, second = (self._expand_next(test, stream).text for _ in range(2))
                is_known = first == "0" or all(len(text) == 1 or text == r"\relax" for text in (first, second))
                return first == second if is_known else None
            case r"\ifnum":
                parts = [self._expand_next(test, stream)]
                while re.fullmatch(r"\d+[<=>]?", written(parts)) or (
                    parts[-1].text.isdigit() and stream.peek(past_spaces=False).isdigit()
                ):
                    parts.append(self._expand_next(test, stream))
                return _compared(written(parts))
        return _SWITCHES.get(test.text)

    def _text(self, parts: list[Piece]) -> str:
        return written(self._expanded(parts)).strip()

    def _is_defined(self, name: str) -> bool | None:
        if name in self._macros:
            return None if isinstance(self._macros[name], Unreadable) else alias(self._macros[name]) not in CLEARED
        return None if _SET_ELSEWHERE.search(name) else _is_standard(name)

    def _are_alike(self, first: str, second: str) -> bool | None:
        if first == second:
            return True
        for name, other in ((first, second), (second, first)):
            if other in CLEARED[1:] or (other == r"\relax" and name == first):
                is_defined = self._is_defined(name)
                return None if is_defined is None else not is_defined
        meanings = [self._macros.get(name) for name in (first, second)]
        if any(isinstance(meaning, Unreadable) for meaning in meanings):
            return None
        copies = [alias(x) if isinstance(x, Macro) and x.body and x.body[0].is_original else None for x in meanings]
        if any(copies):
            return (copies[0] or first) == (copies[1] or second)
        if all(meanings):
            return same(*meanings)
        if any(not meaning and _SET_ELSEWHERE.search(x) for meaning, x in zip(meanings, (first, second), strict=True)):
            return None
        are_synonyms = SYMBOLS.get(first, first) == SYMBOLS.get(second, second)
        return False if any(meanings) or ((_is_standard(first) or _is_standard(second)) and not are_synonyms) else None

    def choose(self, test: Piece, stream: Stream) -> None:
        """Put the branch that applies in place of a test from CHOICES."""
        subjects = [stream.argument(test) for _ in range(CHOICES[test.text])]
        yes, no = stream.argument(test), stream.argument(test)
        outcome = self._choice(test, subjects, stream)
        if outcome is None:
            stream.push([test.saying(UNDECIDED), *yes, test.saying(r"\else"), *no, test.saying(r"\fi")])
        else:
            stream.push(yes if outcome else no)

    def _choice(self, test: Piece, subjects: list[list[Piece]], stream: Stream) -> bool | None:
        subject = written(subjects[0]).strip()
        match test.text:
            case r"\IfBooleanTF":
                return subject == TRUE
            case r"\IfNoValueTF":
                return subject == NO_VALUE
            case r"\ifblank" | r"\ifstrempty":
                return not subject
            case r"\ifdefempty":
                return not self._text(subjects[0])
            case r"\ifstrequal":
                return subject == written(subjects[1]).strip()
            case r"\@ifnextchar":
                return stream.peek() == ("{" if subject == r"\bgroup" else subject)
            case r"\ifdef":
                return self._is_defined(subject)
            case r"\@ifundefined":
                return _negated(self._is_defined("\\" + self._text(subjects[0])))
        return self._holds(test, Stream(subjects[0]))

    def _holds(self, test: Piece, words: Stream) -> bool | None:
        """The first argument of \\ifthenelse."""
        if words.take(r"\not") or words.take(r"\NOT"):
            return _negated(self._holds(test, words))
        if words.take(r"\equal"):
            outcome: bool | None = self._text(words.argument(test)) == self._text(words.argument(test))
        elif words.take(r"\isempty"):
            outcome = not visible(words.argument(test))
        elif words.take(r"\isundefined"):
            outcome = _negated(self._is_defined(words.name(test)))
        elif words.take(r"\boolean"):
            outcome = _SWITCHES.get(alias(self._macros.get(rf"\if{words.name(test)}")) or "")
        else:
            outcome = _compared(self._text(list(words)))
        return None if words.peek() else outcome


def _is_standard(name: str) -> bool:
    is_symbol = name in SYMBOLS and SYMBOLS[name][0] != "FENCE"
    return is_symbol or len(name) == 1 or name[1:] in FONTS | TEXT_FONTS or name == r"\relax"


def _negated(outcome: bool | None) -> bool | None:
    return None if outcome is None else not outcome


def _compared(text: str) -> bool | None:
    found = re.fullmatch(r"([0-9]{1,9}) ?([<=>]) ?([0-9]{1,9})", text)
    return _ORDERS[found[2]](int(found[1]), int(found[3])) if found else None
