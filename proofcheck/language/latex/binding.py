"""Bound names: what each ranges over, and whether it is an integer."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ..syntax import Syntax, form, function, joined, name, number
from .letters import arithmetic_letters, free_letters, letters_of
from .operators import Operators
from .ranges import End, Range, binders, bound_by, is_numeral
from .refusal import Refusal
from .symbols import BIG_OPERATORS, MAKE_IT_A_NAME
from .tree import Node, is_name, listed


class Binding(Operators):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.bound: dict[str, str] = {}  # the kind of each name
        self._starts_at_zero = False  # whether some range does
        self._unstated_start: Node | None = None

    @abstractmethod
    def bound_name(self, node: Node) -> str:
        """The name of a letter that is to be bound."""

    @abstractmethod
    def _declared(self, name: str) -> str | None:
        """Its kind, if that is known."""

    @abstractmethod
    def _index_of(self, node: Node) -> Node | None:
        """The script of a name, if it is an index."""

    @abstractmethod
    def _in_set(self, value: Syntax, node: Node) -> Syntax:
        """That the value is in the set of this name."""

    def whole(self, node: Node) -> Syntax:
        found = self.expression(node)
        if self._unstated_start is not None and self._starts_at_zero:
            raise Refusal(self._unstated_start.at, r"this range could start at 0 or 1; write 1 \le s < t")
        return found

    @contextmanager
    def _binding(self, name: str, kind: str) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | {name: kind}
        try:
            yield
        finally:
            self.bound = outer

    def _indices(self, nodes: Sequence[Node]) -> set[str]:
        """The letters in the indices of sequences and the limits of sums."""
        found: set[str] = set()
        for part in (part for node in nodes for part in node.walk()):
            if part.is_a("OPERATOR", *BIG_OPERATORS):
                found |= arithmetic_letters(part.sub) | arithmetic_letters(part.sup)
            elif part.kind in ("NAME", "WORD"):
                found |= arithmetic_letters(self._index_of(part))
        return found

    def within(self, value: Syntax, span: Range) -> list[Syntax]:
        low = [form("<" if span.low.is_strict else "<=", self.expression(span.low.value), value)] if span.low else []
        high = (
            [form("<" if span.high.is_strict else "<=", value, self.expression(span.high.value))] if span.high else []
        )
        return [*low, *high, *([self._in_set(value, span.among)] if span.among else [])]

    def _big_operator(
        self, operator: Node, factors: tuple[Node, ...], body: Callable[[], Syntax], *, is_linear: bool
    ) -> Syntax:
        fold = BIG_OPERATORS[operator.text]
        is_extremum = fold in ("minimum", "maximum")
        example = f"\\{operator.text}" + (r"_{t \in [T]}" if is_extremum else "_{t=1}^T")
        if operator.sub is None:
            raise Refusal(operator.at, f"give the range, as in {example}")
        found = bound_by(listed(operator.sub), operator.sup)
        self._check_order(found)
        if len(found) > 1 and any(self.bound_name(letter) in self.bound for letter, _ in found):
            raise Refusal(operator.at, "one of these names is bound already; write one sum for each index")
        indices = self._indices(factors) if is_extremum else set()
        for letter, span in found:
            is_series = fold == "sum" and span.low is not None and span.high is None and span.kind in (None, "int")
            if not (self._is_counted(letter, span, indices) if is_extremum else is_bounded(span) or is_series):
                other = rf", or write \sup or \inf, {MAKE_IT_A_NAME}" * is_extremum
                raise Refusal(operator.at, f"give a finite range of integers, as in {example}{other}")
            self._check_subject(letter, span, factors)
        if not is_linear:
            self._check_reach(operator, factors, {letter.text for letter, _ in found})
        return self._bind(fold, [(letter, span, "int") for letter, span in found], body)

    def _is_counted(self, letter: Node, span: Range, indices: set[str]) -> bool:
        r"""A sum can only be over integers, but in \max_{0 \le x \le 1} the name must tell."""
        is_real = span.is_interval and letter.text not in indices
        return is_bounded(span) and not is_real and self._kind(letter, span, indices) == "int"

    def _check_subject(self, letter: Node, span: Range, body: Sequence[Node]) -> None:
        """As a range, t > s binds t. That is in doubt if only s could be a new index."""
        ends = [end.value for end in (span.low, span.high) if end]
        other = ends[0].text if span.kind is None and len(ends) == 1 and is_name(ends[0]) else None
        is_new = self.bound_name(letter) not in self.bound and letter.text in letters_of(*body)
        if not is_new and other in self._indices(body) - self.bound.keys():
            raise Refusal(letter.at, f"this could bind `{letter.text}` or `{other}`; give both ends of the range")

    def _check_reach(self, operator: Node, factors: Sequence[Node], letters: set[str]) -> None:
        """A constant factor at the end is the same inside a sum as outside, but not so in a product."""
        if len(factors) > 1 and not letters & free_letters(factors[-1:], among=factors):
            raise Refusal(factors[-1].at, rf"this could be inside the \{operator.text} or after it; add brackets")

    def _check_order(self, found: list[tuple[Node, Range]]) -> None:
        seen: set[str] = set()
        for letter, span in found:
            if letter.is_bare and letter.text in seen:
                fix = "bind it first, or state this separately"
                raise Refusal(letter.at, f"an earlier range uses `{letter.text}`; {fix}")
            seen |= letters_of(*(end.value for end in (span.low, span.high) if end), *[letter] * letter.is_bare)

    def _over(self, word: str, conditions: list[Node], body: Sequence[Node], inside: Callable[[], Syntax]) -> Syntax:
        groups, indices = binders(conditions), self._indices(body)
        for letter, _ in (binder for condition in groups[1:] for binder in condition):
            if letter.text not in indices:
                fix = r"give it its own \forall, or add brackets"
                raise Refusal(letter.at, f"this could be a range or a statement; {fix}")
        found = [binder for condition in groups for binder in condition]
        self._check_order(found)
        for letter, span in found:
            self._check_subject(letter, span, body)
        return self._bind(word, [(letter, span, self._kind(letter, span, indices)) for letter, span in found], inside)

    def _kind(self, letter: Node, span: Range, indices: set[str]) -> str:
        """What a quantified name ranges over. Taking a real number for an integer would prove something else."""
        if kind := span.kind or self._declared(self.bound_name(letter)):
            return kind
        if letter.text in indices or span.is_interval:
            return "int" if letter.text in indices else "real"
        raise Refusal(letter.at, r"this could be an integer or not; declare it in `let`, or write \in with a set")

    def _bind(self, word: str, found: list[tuple[Node, Range, str]], inside: Callable[[], Syntax]) -> Syntax:
        if not found:
            return inside()
        (node, span, kind), bound = found[0], self.bound_name(found[0][0])
        ends = (part for end in (span.low, span.high) if end for part in end.value.walk())
        if any(
            (part.kind, part.text, part.marks, part.sub) == (node.kind, node.text, node.marks, node.sub)
            for part in ends
        ):
            raise Refusal(node.at, f"`{bound}` occurs in its own range; rename it")
        is_range = kind == "int" and bool(span.low or span.high) and not _is_unbounded_below(span)
        limits = self._limits(node, span) if is_range else []
        with self._binding(bound, kind):
            guard = [] if is_range else self.within(name(bound), span)
            body = self._bind(word, found[1:], inside)
        if is_range:
            return form("range", name(bound), body, *limits, text=word)
        if guard:
            body = function("implies", joined("and", guard), body) if word == "forall" else form("and", *guard, body)
        return form("quantifier", name(bound), body, name(kind), text=word)

    def _limits(self, letter: Node, span: Range) -> list[Syntax]:
        def included(end: End, step: Syntax) -> Syntax:
            return form("add", self.expression(end.value), step) if end.is_strict else self.expression(end.value)

        if span.low is None:
            if span.is_interval or (span.high and is_numeral(span.high.value)):
                raise Refusal(letter.at, r"a range of integers needs a first one, as in 1 \le t \le 5")
            self._unstated_start = letter
        low = included(span.low, number(1)) if span.low else number(1)
        self._starts_at_zero |= low == number(0)
        return [low, *([included(span.high, form("neg", number(1)))] if span.high else [])]


def is_bounded(span: Range) -> bool:
    return span.high is not None and span.kind in (None, "int") and not _is_unbounded_below(span)


def _is_unbounded_below(span: Range) -> bool:
    r"""t \le T starts at 1, which t \le 0 and t < -k cannot."""
    if span.low is not None or span.high is None:
        return False
    end = span.high.value
    is_small = is_numeral(end) and float(end.text) <= span.high.is_strict
    return is_small or end.pieces("sum")[0].is_a("SIGN", "-")
