"""Which of a paper's symbols are numbers, vectors and matrices. Each use casts a vote, and votes nearby count first."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from ..language.latex.symbols import GREEK
from ..language.syntax import Syntax

NUMBER, VECTOR, MATRIX = "number", "vector", "matrix"
ARRAY = "array"  # a vector or a matrix
OPAQUE = ("unknown", "event", "array", "matrix")

_ROUNDS = 5
_ORDERS = ("<=", "<", ">=", ">")
_OF_MATRICES = ("det", "trace", "lambda_min", "lambda_max", "symmetric", "psd", "pd")
_OF_VECTORS = {"prox": 2, "project": 1, "subgradient": 1}  # from this argument on
_OF_ANYTHING = ("kl", "measurable", "independent", "filtration")
_RESULTS = dict.fromkeys(("det", "trace", "lambda_min", "lambda_max", "kl"), NUMBER)
_DECLARED = 4  # votes, for x \in R^d

Key = tuple[str, int, bool]  # a name, how many indices it has, and whether it is applied


def key(node: Syntax) -> Key | None:
    """The symbol that a node is an occurrence of."""
    if node.op == "call":
        return (*(key(node.args[0]) or ("", 0))[:2], True)
    if node.op == "entry":
        return f"{node.args[1].text} of {sorted(symbols(node.args[0]))}", 0, False
    if node.op in OPAQUE:
        return " ".join([node.text, *(part.text for part in node.args)]), 0, False
    return (node.text, len(node.args), False) if node.op == "name" else None


def occurrences(node: Syntax) -> Iterator[Syntax]:
    """Those of symbols. The name of a function is no occurrence of a variable."""
    pending = [node]
    while pending:
        part = pending.pop()
        if part.meaning is not None:
            pending += (x for x in part.meaning.args if not any(x is shared for shared in part.args))
        if part.op in ("call", "gradient"):
            yield Syntax("call", part.args)
            pending += (*part.args[0].args, *part.args[1:])
        else:
            if part.op == "name":
                yield part
            pending += part.args[: 2 if part.op == "quantifier" else None]


def symbols(node: Syntax) -> frozenset[Key]:
    return frozenset(filter(None, map(key, occurrences(node))))


def _is_capital(node: Syntax) -> bool:
    return node.op == "name" and node.text[0].isupper()


def is_identity(node: Syntax) -> bool:
    return (
        node.op == "name" and not node.args and re.fullmatch(r"I(?:d|bf|rm|sf|bb)?(?:_[dnmNp])?", node.text) is not None
    )


def _may_be_matrix(node: Syntax) -> bool:
    """As J(x) and diag(v) may."""
    return node.op == "call" and (_is_capital(node.args[0]) or node.args[0].text.startswith("diag"))


def squared(node: Syntax) -> list[Syntax]:
    """What is squared or multiplied entry by entry, if it is a vector, in a rule such as v_t = v_{t-1} + g_t^2."""
    if node.op != "==" or node.args[0].op != "name" or not node.args[0].args:
        return []
    found, pending = [], [node.args[1]]
    while pending:
        part = pending.pop()
        if part.op == "pow" and part.args[1].text == "2":
            found.append(part.args[0])
        elif part.op == "unknown" and re.search(r"□ \\(?:odot|circ) □$", part.text):
            found.append(part.args[-1])
        elif part.op in ("add", "product", "range"):
            pending += part.args[:2] if part.op == "range" else part.args
    return found


def _is_greek(node: Syntax) -> bool:
    return node.op == "name" and not node.is_bold and any(map(node.text.startswith, GREEK))


def _verdict(votes: Counter[str], is_capital: bool) -> str:
    if 2 * (votes[VECTOR] + votes[MATRIX] + votes[ARRAY]) < votes[NUMBER]:
        return NUMBER
    return MATRIX if (votes[MATRIX], is_capital) > (votes[VECTOR], False) else VECTOR


class Kinds:
    """The kinds in one part of a paper, such as a lemma and its proof."""

    def __init__(self, everywhere: dict[Key, str], stated: dict[Key, str], declared: set[Key | None]) -> None:
        self._everywhere, self._here, self._declared = everywhere, dict(stated), declared
        self._votes: defaultdict[Key, Counter[str]] = defaultdict(Counter)
        self._known: dict[int, tuple[Syntax, str | None]] = {}
        self._guesses = False  # whether a letter's looks may decide
        self._is_final = False

    def of(self, node: Syntax) -> str | None:
        if id(node) not in self._known:
            self._known[id(node)] = node, self._of(node)
        return self._known[id(node)][1]

    def _of(self, node: Syntax) -> str | None:
        if node.meaning is not None and node.op != "member" and (kind := self._of_meaning(node.meaning)):
            return kind
        match node.op, node.args:
            case "array" | "matrix", _:
                return VECTOR if node.op == "array" else MATRIX
            case "call", (head, *_) if head.op != "name":
                return self.of(head)
            case "name" | "call" | "unknown" | "entry", _:
                symbol = key(node) or ("", 0, False)
                return self._here.get(symbol) or self._everywhere.get(symbol) or (NUMBER if self._is_final else None)
            case "number", _:
                return None if node.text == "0" and not self._is_final else NUMBER
            case "gradient", (_, point, *_):
                return self.of(point) if len(node.args) == 2 and self.of(point) == MATRIX else VECTOR
            case "add" | "cases", parts:
                return self._shared(parts[:: 1 + (node.op == "cases")])
            case "neg" | "pow" | "root" | "over" | "open_mean", (first, *_):
                return self.of(first)
            case "div", (top, bottom):
                return self._shared([top, bottom]) if self.of(bottom) in (VECTOR, MATRIX) else self.of(top)
            case "range" | "set_sum", (_, body, *_):
                return self.of(body)
            case "function", (first, *_) if node.text == "E":
                return self.of(first)
            case "function", (only,) if node.text not in ("P", "indicator"):
                return self.of(only) or NUMBER
            case "product" | "mul", factors:
                return self._of_product(factors)
            case "transpose" | "raised_T", _:
                return self._of_product([node])
        return NUMBER

    def _of_meaning(self, meaning: Syntax) -> str | None:
        if meaning.op == "binder":
            return self.of(meaning.args[2].args[0])
        if meaning.op in ("range", "argmin"):
            return self.of(meaning.args[meaning.op == "range"])
        return self.of(meaning.args[-1]) if meaning.text in ("prox", "project", "sign") else _RESULTS.get(meaning.text)

    def _shared(self, parts: Sequence[Syntax]) -> str | None:
        found = {self.of(part) for part in parts}
        return next((kind for kind in (VECTOR, MATRIX, NUMBER) if kind in found), None)

    def _of_product(self, factors: Sequence[Syntax]) -> str | None:
        result: str | None = NUMBER
        is_row_open = follows_dot = False
        for factor in factors:
            is_transposed = factor.op in ("transpose", "raised_T")
            kind = self.of(factor.args[0] if is_transposed else factor)
            if kind is None:
                result = None if result == NUMBER else result
                is_row_open |= factor.op == "transpose" and not _is_capital(factor.args[0])
            elif kind == VECTOR and is_transposed:
                is_row_open = True
            elif kind == VECTOR and (is_row_open or (follows_dot and result == VECTOR)):
                result, is_row_open = result if is_row_open else NUMBER, False
            elif kind != NUMBER and not is_row_open:
                result = VECTOR if VECTOR in (kind, result) else MATRIX
            follows_dot = factor.op == "dot" or (follows_dot and kind == NUMBER)
        return (MATRIX if self._is_final or result == VECTOR else None) if is_row_open else result

    def _expect(self, node: Syntax, kind: str | None, weight: int = 1) -> None:
        if kind is None:
            return
        match node.op, node.args:
            case "name" | "call" | "unknown" | "entry", _:
                self._votes[key(node) or ("", 0, False)][kind] += weight
            case "add" | "cases", parts:
                for part in parts[:: 1 + (node.op == "cases")]:
                    self._expect(part, kind)
            case "neg" | "div" | "over" | "open_mean", (first, *_):
                self._expect(first, kind)
            case "pow", (base, _):
                self._expect(base, kind if kind in (NUMBER, MATRIX) else None)
            case "range" | "set_sum", (_, body, *_):
                self._expect(body, kind)
            case "function", (first, *_) if node.text == "E":
                self._expect(first, kind)
            case "product" | "mul", factors:
                self._expect_product([factor for factor in factors if factor.op != "over"], kind)

    def _expect_product(self, factors: list[Syntax], kind: str) -> None:
        found = [self.of(factor) for factor in factors]
        is_open = [factor for factor, known in zip(factors, found, strict=True) if known is None]
        if any(factor.op in ("transpose", "raised_T") for factor in factors):
            return
        if kind == NUMBER and not {VECTOR, MATRIX} & set(found):
            has_dot = any(factor.op == "dot" for factor in factors)
            for factor in is_open if not has_dot or len(is_open) == 1 or self._guesses else ():
                self._expect(factor, NUMBER)
        elif kind != NUMBER and is_open and VECTOR not in found and (MATRIX not in found or kind == VECTOR):
            latin = [factor for factor in is_open if not _is_greek(factor)] or is_open
            if (len(is_open) == 1 and MATRIX not in found) or self._guesses:
                self._expect(latin[-1], kind)

    def _presume_number(self, operand: Syntax) -> None:
        """A root, an exponential or a quotient may also be of an array, so a declaration comes first."""
        if self.of(operand) is None and self._declared.isdisjoint(symbols(operand)):
            self._expect(operand, NUMBER)

    def _visit(self, node: Syntax) -> None:
        """Cast the votes that this node's own operation gives."""
        if node.op in ("call", "gradient") or (node.op, node.text) == ("class", "minimizer"):
            self._visit_arguments(node)
        match node.op, node.args:
            case "name", indices:
                for index in indices:
                    self._expect(index, NUMBER)
                if node.is_bold and (self.of(node) is None if self._guesses else _is_capital(node)):
                    self._expect(node, ARRAY)
            case "add" | "==" | "!=", parts:
                terms = (name for part in parts for name in operands(part)) if node.op == "add" else ()
                for name in filter(is_identity, terms):
                    self._expect(name, MATRIX if self._shared(parts) != NUMBER else None, _DECLARED)
                for part in parts:
                    self._expect(part, self._shared(parts) if self.of(part) is None else None)
            case op, sides if op in _ORDERS and self._shared(sides) in (None, NUMBER):
                for side in sides:
                    self._expect(side, NUMBER)
            case "member", (value, _):
                self._expect(value, node.text if node.text in (VECTOR, MATRIX) else NUMBER, _DECLARED)
            case "norm", (operand, *_):
                self._expect(operand, MATRIX if node.text in ("F", "op") else ARRAY)
            case "function", (left, right) if node.text == "inner":
                for side in (left, right):
                    self._expect(side, (self._shared([left, right]) == MATRIX and MATRIX) or ARRAY)
            case "matrix_order", sides:
                for side in sides:
                    self._expect(side, MATRIX if any(map(_is_capital, operands(side))) else None)
            case "function", parts if node.text in _OF_MATRICES:
                self._expect(parts[0], MATRIX)
            case "function", _ if node.text in _OF_VECTORS:
                for part in node.args[_OF_VECTORS[node.text] :]:
                    self._expect(part, ARRAY if self.of(part) is None and self._guesses else None)
            case "function", parts if node.text not in ("E", "P", "indicator", "diag", "sign", *_OF_ANYTHING):
                for part in parts:
                    self._presume_number(part)
            case ("div" | "pow", (_, last)) | ("over", (last,)):
                self._presume_number(last)
            case "gradient", (head, point, *rest):
                self._expect(Syntax("call", (head, point)), NUMBER)
                self._expect(point, None if rest and not self._guesses else ARRAY)
            case "transpose", (base,):
                self._expect(base, ARRAY)
            case "product" | "mul", factors:
                self._visit_product(factors)

    def _visit_arguments(self, node: Syntax) -> None:
        """A function takes vectors in one place, or it never does. So the x of f(x) = ... is what x_t is in f(x_t)."""
        head = node.args[0].args[0] if node.op == "class" else node.args[0]
        for place, argument in enumerate(node.args[1 : 2 if node.op == "class" else None]):
            slot = Syntax("name", head.args, f"argument {place} of {head.text}")
            if (kind := self.of(argument)) is not None:
                self._expect(slot, kind)
            elif argument.op == "name" and self.of(slot) != NUMBER:
                self._expect(argument, self.of(slot) or (ARRAY if node.op == "class" and self._guesses else None))

    def _visit_product(self, factors: Sequence[Syntax]) -> None:
        for left, right in pairwise(factors):
            if left.op == "raised_T" and self.of(left.args[0]) is None and not _is_greek(left.args[0]):
                self._expect(left.args[0], ARRAY if right.op not in ("over", "dot") else None)
            if left.op in ("transpose", "raised_T") and self.of(left.args[0]) in (VECTOR, MATRIX):
                self._expect(right, ARRAY if self.of(right) is None and not _is_greek(right) else None)

    def _guess_matrices(self, node: Syntax) -> None:
        """A capital that multiplies a vector, or another capital, is a matrix until the paper shows otherwise."""
        if node.op == "pow" and node.args[0].op == "add":
            factors = [*node.args[0].args] * 2
        else:
            factors = [*node.args] if node.op == "product" else []
        names = [name for factor in factors for name in operands(factor) if self.of(name) is None]
        capitals = [name for name in names if _is_capital(name)]
        beside_array = any(
            self.of(x.args[0] if x.op in ("transpose", "raised_T") else x) in (VECTOR, MATRIX) for x in factors
        )
        for left, right in pairwise(factors if node.op == "product" else ()):
            if _may_be_matrix(left) and self.of(left) is None and self.of(right) in (VECTOR, MATRIX):
                self._expect(left, MATRIX)
        if beside_array or len({name.text for name in capitals}) > 1:
            for name in capitals:
                self._expect(name, MATRIX)


def operands(node: Syntax) -> list[Syntax]:
    if node.op in ("add", "neg", "product", "pow"):
        return [name for part in node.args[: 1 if node.op == "pow" else None] for name in operands(part)]
    return [node] if node.op == "name" else []


def infer(parts: dict[Hashable, list[Syntax]], stated: dict[Hashable, dict[Key, str]]) -> dict[Hashable, Kinds]:
    """The kinds in each part of a paper, from the formulas of all."""
    found = _by_votes(parts, stated)
    rules = ((found[part], formula) for part, formulas in parts.items() for formula in formulas)
    moments = (rule.args[0] for kinds, rule in rules if VECTOR in map(kinds.of, squared(rule)))
    vectors = dict.fromkeys(filter(None, map(key, moments)), VECTOR)  # however often they are divided by
    return _by_votes(parts, {part: vectors | stated[part] for part in parts}) if vectors else found


def _by_votes(parts: dict[Hashable, list[Syntax]], stated: dict[Hashable, dict[Key, str]]) -> dict[Hashable, Kinds]:
    members = (x for formulas in parts.values() for x in formulas if x.op == "member")
    declared = {key(x.args[0]) for x in members if x.text == MATRIX or (x.text == VECTOR and x.args[0].args)}
    everywhere: dict[Key, str] = {}
    totals: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    found = {part: Kinds(everywhere, stated[part], declared) for part in parts}
    voters = {
        part: [node for formula in formulas for node in formula.with_meanings() if node.args or node.is_bold]
        for part, formulas in parts.items()
    }
    for round_ in range(_ROUNDS + 2):
        for part, kinds in found.items():
            kinds._known, kinds._votes, kinds._guesses = {}, defaultdict(Counter), round_ >= _ROUNDS - 2
            for node in voters[part]:
                (kinds._guess_matrices if round_ == _ROUNDS else kinds._visit)(node)
            for symbol, votes in kinds._votes.items():
                totals[symbol].update({} if symbol in kinds._here else votes)
        everywhere |= {symbol: _verdict(votes, _looks_like_matrix(symbol)) for symbol, votes in totals.items()}
        for kinds in found.values():
            for symbol, votes in kinds._votes.items():
                own, common = _verdict(votes, _looks_like_matrix(symbol)), everywhere[symbol]
                is_own = (own == NUMBER) != (common == NUMBER) and (own != NUMBER or votes[NUMBER] > 1)
                kinds._here.setdefault(symbol, own if is_own else "")
    for kinds in found.values():
        kinds._known, kinds._is_final = {}, True
    return found


def alone(formula: Syntax, stated: dict[Key, str]) -> Kinds:
    """The kinds that one formula suggests by itself."""
    return infer({None: [formula]}, {None: stated})[None]


def _looks_like_matrix(symbol: Key) -> bool:
    return symbol[0][:1].isupper() and not symbol[2]
