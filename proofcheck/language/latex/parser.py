"""Tokens to a tree. What a run of factors or of clauses means depends on the names in it, so both stay flat."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from .brackets import resolve
from .lexer import IsWord, Token, tokens
from .refusal import Refusal
from .symbols import ELEMENTARY
from .tree import UNCLEAR_BASE, Node, joined

MAX_COMMANDS = 100  # that take another as their argument, as in \sqrt\sqrt x

_SINGLE = frozenset({"NAME", "WORD", "MARK", "OPERATOR", "SET", "DOTS", "INFINITY", "UNKNOWN", "OTHERWISE"})
_COMMANDS = frozenset({"FRAC", "SQRT", "ACCENT", "FENCE"})
_FACTORS = _SINGLE | _COMMANDS | {"DIGIT", "OPEN", "_LBRACE", "CASES", "SUB", "SUP"}
_ENDS = frozenset({"CLOSE", "_RBRACE", "_END", "_ROW", "_COLUMN", "end"})
_MISSING = "something is missing before this"


def parsed(source: str, is_word: IsWord, is_field: Callable[[Token], bool]) -> Node:
    """The tree of a formula between $ signs."""
    found = tokens(source, is_word)
    if not found:
        raise Refusal(None, "the statement is empty")
    resolve(found, is_field)
    return _unbraced(_Parser(found).formula())


def _leaf(token: Token) -> Node:
    return Node(token.kind, token.text, token.at, font=token.font)


def _unbraced(node: Node) -> Node:
    return node.parts[0] if node.kind == "braces" and node.is_bare else node


def _flaw(cause: str, at: int, *parts: Node) -> Node:
    return Node("flaw", cause, at, parts)


def _with_script(base: Node, script: Token, value: Node) -> Node:
    if base.kind == "FRAC" or (base.kind == "braces" and base.parts[0].kind != "term"):
        base = _flaw(UNCLEAR_BASE, script.at, base)
    pieces = value.pieces("term")
    while pieces and pieces[0].kind == "MARK" and pieces[0].is_bare:
        base, pieces = replace(base, marks=(*base.marks, pieces[0].text)), pieces[1:]
    if not pieces or value.is_a("flaw", _MISSING):
        return base
    if (base.sub if script.kind == "SUB" else base.sup) is not None:
        base = _flaw("this is a second script of its kind; add brackets", script.at, base)
    value = joined("term", pieces)
    return replace(base, sub=value) if script.kind == "SUB" else replace(base, sup=value)


def _factorial(base: Node, sign: Token, after: Token) -> Node:
    """After a bracket it is a mark, since the bracket may hold an argument."""
    if after.text == "==" and after.at == sign.at + 1:
        return _flaw(r"write \ne, or put a space between a factorial and =", sign.at, base, _leaf(sign))
    if base.is_a("group", "(", "[") and base.is_bare:
        return replace(base, marks=("!",))
    if base.kind in ("NAME", "number") and base.sup is None:
        return Node("group", "!", base.at, (base,))
    return _flaw("it is unclear what this factorial covers; add brackets", sign.at, base, _leaf(sign))


def _accented(accent: Token, base: Node) -> Node:
    """An accent over x_t^k is part of the name x, and one over anything longer is not known."""
    is_power = base.sup is not None and base.sup.kind == "number"  # the mean of a square is no square of a mean
    if (base.kind in ("NAME", "WORD") or base.is_a("OPERATOR", "nabla")) and not is_power:
        return replace(base, at=accent.at, marks=(accent.text, *base.marks))
    cause = r"an accent is part of a name; put it on one letter, as in \bar{x}_t"
    return _flaw(cause, accent.at, _leaf(accent), base)


class _Parser:
    def __init__(self, found: list[Token]) -> None:
        self._rest = [Token("end", "", found[-1].at), *reversed(found)]
        self._open_commands = 0

    def _next_is(self, *kinds: str) -> bool:
        return self._rest[-1].kind in kinds

    def _missing(self) -> Node:
        token = self._rest[-1]
        if token.kind == "end":
            return _flaw("the formula is incomplete", token.at)
        return _flaw(_MISSING, token.at)

    def formula(self) -> Node:
        parts: list[Node] = []
        while self._rest[-1].kind not in _ENDS:
            parts.append(_leaf(self._rest.pop()) if self._next_is("LINK") else self._chain())
        return joined("formula", tuple(parts)) if parts else self._missing()

    def _chain(self) -> Node:
        parts = [self._sum()]
        while self._next_is("RELATION"):
            parts += _leaf(self._rest.pop()), self._sum()
        return joined("chain", tuple(parts))

    def _sum(self) -> Node:
        parts = [] if self._next_is("SIGN") else [self._term()]
        while self._next_is("SIGN"):
            parts += _leaf(self._rest.pop()), self._term()
        return joined("sum", tuple(parts))

    def _term(self) -> Node:
        """Braces are invisible, so those around a product group nothing, except an argument as in \\log{2T}."""
        factors: list[Node] = []
        while (kind := self._rest[-1].kind) in _FACTORS or kind in ("TIMES", "PRIME", "FACTORIAL"):
            if kind == "TIMES":
                factors.append(_leaf(self._rest.pop()))
                if self._next_is("SIGN"):
                    cause, sign = f"{_MISSING}; bracket a signed factor", _leaf(self._rest.pop())
                    factors.append(_flaw(cause, sign.at, sign, self._term()))
                continue
            part = self._factor()
            if part.is_a("flaw", _MISSING) and part.is_bare:  # an empty pair of braces
                continue
            if _unbraced(part).kind != "term":
                factors.append(part)
            elif factors and factors[-1].is_a("OPERATOR", *ELEMENTARY):
                factors.append(replace(part, kind="group", text="("))
            else:
                factors += _unbraced(part).parts
        return joined("term", tuple(factors)) if factors else self._missing()

    def _factor(self) -> Node:
        base = self._atom()
        while self._next_is("SUB", "SUP", "PRIME", "FACTORIAL"):
            script = self._rest.pop()
            if script.kind == "FACTORIAL":
                base = _factorial(base, script, self._rest[-1])
            else:
                value = Node("MARK", "prime", script.at) if script.kind == "PRIME" else self._argument()
                base = _with_script(base, script, value)
        return base

    def _atom(self) -> Node:
        match self._rest[-1].kind:
            case "DIGIT":
                return self._number()
            case "OPEN":
                return self._group()
            case "CASES":
                return self._table()
            case "_LBRACE":
                inside = self._argument()
                is_compound = inside.kind in ("formula", "chain", "sum", "term")
                return Node("braces", "", inside.at, (inside,)) if is_compound else inside
            case "SUB" | "SUP" | "PRIME" | "FACTORIAL":
                return self._missing()
        return self._argument()

    def _number(self) -> Node:
        digits = [self._rest.pop()]
        while self._next_is("DIGIT"):
            digits.append(self._rest.pop())
        number = replace(_leaf(digits[0]), kind="number", text="".join(digit.text for digit in digits))
        is_spaced = any(left.at + len(left.text) != right.at for left, right in pairwise(digits))
        if is_spaced or number.text.count(".") > 1 or (number.text[0] == "0" and number.text[1:2].isdigit()):
            cause = r"write a number without spaces or commas, and a product of numbers with \cdot"
            return _flaw(cause, number.at, number)
        return number

    def _argument(self) -> Node:
        r"""As in TeX, an argument without braces is one token: \frac12 is a half."""
        token = self._rest[-1]
        if token.kind not in (*_SINGLE, *_COMMANDS, "DIGIT", "_LBRACE"):
            raise Refusal(token.at, "put this argument or script in braces")
        self._rest.pop()
        if token.kind == "_LBRACE":
            inside = _unbraced(self.formula())
            self._rest.pop()
            return inside
        if token.kind in _COMMANDS:
            return self._command(token)
        return replace(_leaf(token), kind="number") if token.kind == "DIGIT" else _leaf(token)

    def _command(self, token: Token) -> Node:
        self._open_commands += 1
        if self._open_commands > MAX_COMMANDS:
            raise Refusal(token.at, "this is too long or nested too deeply")
        has_degree = token.kind == "SQRT" and self._next_is("OPEN") and self._rest[-1].text == "["
        degree = self._group().parts if has_degree else ()
        parts = (*(self._argument() for _ in range(1 + (token.kind == "FRAC"))), *degree)
        self._open_commands -= 1
        if token.kind == "ACCENT":
            return _accented(token, parts[0])
        return Node("group" if token.kind == "FENCE" else token.kind, token.text, token.at, parts)

    def _group(self) -> Node:
        opening, inside, closing = self._rest.pop(), _unbraced(self.formula()), self._rest.pop()
        shape = opening.text
        if closing.text != shape:
            if {shape, closing.text} != {"(", "["}:
                cause = "this does not match the bracket that it closes"
                return _flaw(cause, closing.at, _leaf(opening), inside, _leaf(closing))
            shape = "(]" if shape == "(" else "[)"
        if shape == "abs" and inside.is_a("group", "abs") and inside.is_bare:  # ||u||
            return replace(inside, text="norm", at=opening.at)
        return Node("group", shape, opening.at, (inside,))

    def _table(self) -> Node:
        """Cases, a matrix or an array, as rows of cells."""
        opening, rows, cells = self._rest.pop(), [], []
        while True:
            cells.append(self.formula())
            if (separator := self._rest.pop()).kind != "_COLUMN":
                if len(cells) > 1 or not cells[0].is_a("flaw", _MISSING):
                    rows.append(Node("row", "", cells[0].at, tuple(cells)))
                cells = []
            if separator.kind == "_END":
                return replace(_leaf(opening), parts=tuple(rows))
