"""What a paper's letters and scripts are, judged by how the whole paper uses them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from ..language.latex.letters import arithmetic_letters, subjects
from ..language.latex.ranges import is_numeral
from ..language.latex.symbols import GREEK
from ..language.latex.tree import Node, listed, plain_text
from ..language.latex.usage import Usage, is_argument_list
from .shapes import shape

_COUNTERS = frozenset("ijkt")  # in a script, these are indices with no further evidence
_HORIZONS = "TK"
_USUAL = 0.8  # the share of all sums over a letter that have its usual range
_POINTS = frozenset({*"uvwxyz", "theta"})
_OPERATIONS = frozenset({"plus", "minus", "dagger", "perp"})  # as marks
_SYLLABLE = re.compile(r"[aeou]|[^ijk]i[^ijk]")  # which tells a word from a run of indices
_EXPONENTS = frozenset("pqr")
_RESTRICTION = re.compile(r"_(?:[^\w\\]|\\[gl]e).*")  # of a space, as against the subscript of a size

Span = tuple[Node, Node | None]  # what stands below a sum, and above it
Stem = tuple[str, str, tuple[str, ...]]  # a letter, its font and its marks


@dataclass(frozen=True)
class Symbol:
    """A name as it occurs. Its power and its transpose are left in `rest`."""

    name: str
    indices: tuple[Node, ...]
    hidden: frozenset[str]  # the letters in its label
    rest: Node


def stem(node: Node) -> Stem:
    return node.text, node.font, tuple(mark for mark in node.marks if mark != "top")


def space(node: Node) -> str:
    r"""The sizes in \mathbb{R}^{m \times n}, with a space between them."""
    return _RESTRICTION.sub("", node.text.partition("^")[2]).replace(r"\times", " ")


def is_whole_space(node: Node) -> bool:
    r"""As \mathbb{R}^d is, and its orthant is not."""
    return node.kind == "SET" and re.match(r"R\^[^-+*]", node.text) is not None and not _RESTRICTION.search(node.text)


def _items(script: Node) -> list[Node]:
    return listed(script.parts[0] if script.is_a("group", "(", "[") and script.is_bare else script, ";")


def _is_integer(node: Node) -> bool:
    return is_numeral(node) and node.text.isdigit()


def _is_shift(item: Node) -> bool:
    """Whether it is like t + 1, which is an index whatever its letter."""
    parts = item.pieces("sum")
    return len(parts) == 3 and parts[0].kind == "NAME" and _is_integer(parts[2])


def _is_lag(script: Node) -> bool:
    """Whether it subtracts one letter from another, as the exponents in an unrolled recursion do."""
    sums = (part.parts for part in script.walk() if part.kind == "sum" and part.parts[0].kind == "NAME")
    return any(x.is_a("SIGN", "-") and y.kind == "NAME" for parts in sums for x, y in pairwise(parts))


class Lexicon:
    def __init__(self, trees: Iterable[Node]) -> None:
        self.index_letters = set(_COUNTERS)
        self.ranges: defaultdict[str, Counter[Span]] = defaultdict(Counter)  # of the sums over a letter
        self.sizes: set[str] = set()  # of all the spaces that it names
        self.has_motion = False  # derivatives in time, so that a letter may be a function of it and not show it
        self._vector_valued: set[Stem] = set()
        self._usage = Usage(self._key)
        self._fonts: defaultdict[str, set[str]] = defaultdict(set)
        self._sequences: set[tuple[Stem, str]] = set()  # with "sub" or "sup"
        self._iterated: set[Stem] = set()  # whose superscript is surely an index
        self._updated: set[Stem] = set()  # by a rule for x^{k+1}
        self._above: set[str] = set()  # the letters that are an index in some superscript
        self._numbered: set[Stem] = set()  # with a superscript 1
        self._defined: set[Stem] = set()
        self._complemented: set[Stem] = set()  # as in 1 - beta
        self._lagged: set[Stem] = set()  # with a superscript such as k - i
        self._listed: set[Stem] = set()  # with a superscript, in a definition or between braces
        self._continuous: set[str] = set()
        self._shifted: set[str] = set()
        self._has_dt = False  # also outside an integral, as in a differential equation
        self._bracketed: Counter[tuple[Stem, bool]] = Counter()  # by whether a bracket or a norm follows
        self._arguments: set[Stem] = set()  # that are subscripted, applied, defined or stand in a subscript
        self._names: dict[tuple[object, ...], str] = {}
        self._taken: set[tuple[str, int]] = set()
        self._is_applied: dict[object, bool] = {}  # as comments state
        trees = list(trees)
        nodes = [list(tree.walk()) for tree in trees]
        for part in (part for parts in nodes for part in parts):
            self._note_letters(part)
        self.index_letters |= self._shifted
        if self._has_dt and "t" not in self._shifted:
            self._continuous.add("t")
        self.index_letters -= {letter for letter in self._continuous if letter not in self.ranges}
        for parts in nodes:
            summed = {name.text for part in parts if _is_sum(part) and part.sub for name in subjects(part.sub)}
            for part in parts:
                self._note_scripts(part, summed)
        for tree in trees:
            self._usage.note(tree)
        self._rates = (self._complemented & self._lagged) - self._listed

    def _note_letters(self, node: Node) -> None:
        if _is_sum(node) and node.sub is not None:
            letters = [name.text for name in subjects(node.sub)]
            self.index_letters |= {*letters, *arithmetic_letters(node.sup)}
            if node.sub.kind == "chain" and len(letters) == 1:
                self.ranges[letters[0]][node.sub, node.sup] += 1
        elif node.kind == "SET" and node.text[0] == "R":
            self.sizes |= {*space(node).split()} - {"+", "*", "1"}
        elif node.kind == "formula" and node.parts[1].is_a("LINK", ":") and node.parts[-1].kind == "chain":
            *_, arrow, image = node.parts[-1].parts
            if arrow.text == "to" and is_whole_space(image) and space(image) != "1":
                self._vector_valued.add(stem(node.parts[0]))
        elif node.kind == "FRAC":
            self.has_motion |= len(node.parts[1].parts) == 2 and node.parts[1].parts[0].text in ("d", "partial")
        elif node.kind == "NAME":
            self.has_motion |= not {"dot", "ddot"}.isdisjoint(node.marks)
            self._fonts[node.text].add(node.font)
            shifts = (item for item in (_items(node.sub) if node.sub else ()) if _is_shift(item))
            self._shifted |= {item.parts[0].text for item in shifts}
        elif node.kind == "term":
            self._has_dt |= [part.text for part in node.parts[-2:] if part.is_bare] == ["d", "t"]
            is_integral = any(part.is_a("OPERATOR", "int") for part in node.parts)
            for left, right in zip(node.parts, node.parts[1:], strict=False):
                if is_integral and left.is_a("NAME", "d") and left.is_bare and right.kind == "NAME":
                    self._continuous.add(right.text)

    def _note_scripts(self, node: Node, summed: set[str]) -> None:
        if node.kind in ("NAME", "WORD"):
            for place, script in (("sub", node.sub), ("sup", node.sup)):
                for item in _items(script) if script else ():
                    letters = arithmetic_letters(item)
                    if self._is_index(item) and (_is_shift(item) or letters & (_COUNTERS | summed)):
                        self._sequences.add((stem(node), place))
            if node.sub is not None:
                self._arguments |= {stem(node), *(stem(part) for part in node.sub.walk() if part.kind == "NAME")}
            if node.sup is not None and (node.sup.is_a("number", "0") or node.sup.is_a("group", "(")):
                self._iterated.add(stem(node))
            if node.sup and node.sub and self._mentions_index(node.sub) and node.text not in GREEK:
                self._above |= arithmetic_letters(node.sup) & self.index_letters
            if node.sup is not None and node.sup.is_a("number", "1"):
                self._numbered.add(stem(node))
            if node.sup is not None and node.sub is None and _is_lag(node.sup):
                self._lagged.add(stem(node))
        elif node.kind == "sum" and len(node.parts) == 3 and node.parts[0].is_a("number", "1"):
            last = node.parts[2].parts[0] if node.parts[2].kind == "SQRT" else node.parts[2]
            self._complemented |= {stem(last)} if last.kind == "NAME" and last.is_bare and last.text in GREEK else set()
        elif node.kind == "chain" and node.parts[1].text == "==" and node.parts[0].kind == "NAME":
            self._note_equation(node.parts[0], node.parts[2])
        elif node.kind == "chain" and node.parts[1].text in ("in", r"\sim"):
            self._arguments.add(stem(node.parts[0]))
        elif node.kind == "OPERATOR" and node.sub is not None and node.text != "int":
            self._arguments.add(stem(node.sub))
        elif node.kind == "group" and node.parts[0].kind == "NAME" and node.parts[0].sup is not None:
            self._iterated |= {stem(node.parts[0])} if node.sup or node.text == "{" else set()
            self._listed |= {stem(node.parts[0])} if node.text == "{" else set()
        elif node.kind == "term":
            for left, right in zip(node.parts, (*node.parts[1:], None), strict=True):
                if left.kind == "NAME":
                    is_bracketed = right is not None and (right.kind in ("group", "OPERATOR"))
                    self._bracketed[stem(left), is_bracketed] += 1
                    if right is not None and right.is_a("group", "(") and is_argument_list(right) and left.sup is None:
                        self._arguments.add(stem(left))

    def _note_equation(self, left: Node, right: Node) -> None:
        self._arguments.add(stem(left))
        if left.is_bare:
            self._defined.add(stem(left))
        if left.sup is not None:
            self._listed.add(stem(left))
        if left.sup is not None and _is_shift(left.sup):
            self._updated.add(stem(left))
            self._above |= arithmetic_letters(left.sup)
        # No one defines a power of L, nor L from its own powers, as in L = max_k L^k.
        raised = (x.sup for x in (left, *right.walk()) if x.sup is not None and stem(x) == stem(left))
        if stem(left) in self._updated or any(self._mentions_index(x) and x.text != "T" for x in raised):
            self._iterated.add(stem(left))

    def _key(self, node: Node) -> object:
        is_cell = node.sub is not None and (stem(node), "sub") in self._sequences
        is_iterate = node.sup is not None and any(x.text == "0" or self._mentions_index(x) for x in _items(node.sup))
        return stem(node), is_cell or node.sub, is_iterate

    def _mentions_index(self, item: Node) -> bool:
        return bool(arithmetic_letters(item) & self.index_letters)

    def _is_index(self, item: Node) -> bool:
        """Whether it is made of whole numbers and of letters that count."""
        if item.kind == "NAME":
            is_plain = set(item.marks) <= {"prime", "s", "bar", "hat", "tilde"} and item.font == ""
            return item.text in self.index_letters and is_plain and (item.sup is None or item.sub is not None)
        if item.kind == "sum":
            terms = [part for part in item.parts if part.kind != "SIGN"]
            is_added = all(part.text in ("+", "-") for part in item.parts if part.kind == "SIGN")
            is_offset = [
                part.kind == "NAME" and part.sup is None and part.text not in self._continuous for part in terms
            ]
            known = [*map(self._is_index, terms)]
            if len(item.parts) == 2 and terms[0].text in ("i", "j"):  # x_{-i} is of all players but one
                return False
            return is_added and any(known) and known[0] and all(map(max, known, is_offset))
        if item.kind == "term":
            return item.parts[0].kind != "NAME" and all(map(self._is_index, item.parts))
        return _is_integer(item) or (item.is_a("group", "(") and item.is_bare and self._is_index(item.parts[0]))

    def is_running(self, letter: str) -> bool:
        """Whether it is an index that takes many values, and no horizon or particular time."""
        return letter.islower() and (letter in _COUNTERS or letter in self.ranges or letter in self._shifted)

    def usual_range(self, letter: str) -> Span | None:
        r"""That of a bare \sum_k, if the paper hardly has another for the letter."""
        counts = self.ranges.get(letter, Counter())
        return next((span for span, count in counts.most_common(1) if count >= _USUAL * counts.total()), None)

    def is_point(self, name: str) -> bool:
        """Whether it is a bare letter such as papers give the argument of a function."""
        return name.removesuffix("prime").removesuffix("bf") in _POINTS

    def declare(self, node: Node, *, is_applied: bool) -> None:
        """That a name is a function, or else a factor, against any inference."""
        self._is_applied[self._key(node)] = is_applied

    def is_number(self, node: Node) -> bool:
        return self._usage.numbers[self._key(node)] > 0

    def is_map(self, node: Node) -> bool:
        """Whether it is declared to have vectors as values. It need not be linear, and its derivative is a matrix."""
        return stem(node) in self._vector_valued and node.sub is None

    def is_function(self, node: Node) -> bool:
        return self._usage.applied[self._key(node)] > 0 and not self.is_number(node) and node.text not in GREEK

    def is_factor(self, node: Node, bracket: Node) -> bool:
        """Whether the name multiplies the bracket after it. Until the paper shows that, it is applied to it."""
        key, usage = self._key(node), self._usage
        if len(listed(bracket.parts[0], ";", "given", "parallel")) > 1:
            return False
        if key in self._is_applied:
            return not self._is_applied[key]
        if (self.is_map(node) and not self.is_number(node)) or node.text == "f":  # also beside f + g and f >= 0
            return False
        if usage.applied[key] or (is_argument_list(bracket) and bracket.is_bare):
            return not is_argument_list(bracket) and usage.numbers[key] > 5 * usage.applied[key]
        is_bare_power = node.sup is not None and self.is_number(replace(node, sup=None))
        return usage.numbers[key] > 0 or (is_bare_power and self._is_power(node)) or usage.factors[key] > 1

    def is_operator(self, node: Node) -> bool:
        """Whether an E or a P that is not in blackboard bold is nearly always followed by its operand."""
        return self._bracketed[stem(node), True] > 2 * self._bracketed[stem(node), False]

    def is_constant(self, node: Node) -> bool:
        """Whether e or pi is the number. Both also name errors, policies and unit vectors."""
        if node.sub is not None or node.font or node.marks:
            return False
        if node.text == "pi":
            return stem(node) not in self._arguments and stem(node) not in self._iterated and node.sup is None
        if node.sup is None:
            return self.is_number(node) and stem(node) not in self._defined and not self._usage.applied[self._key(node)]
        is_negative = node.sup.pieces("sum")[0].is_a("SIGN", "-")
        is_index = self._is_index(node.sup) and (stem(node) in self._iterated or node.sup.text in self._above)
        is_named = node.sup.is_a("NAME", "T") or (is_numeral(node.sup) and stem(node) in self._defined)
        return is_negative or not (is_index or is_named)

    def _is_power(self, node: Node) -> bool:
        """Whether its superscript is an exponent. A superscript k is an index until the paper shows otherwise."""
        if (above := node.sup) is None or above.kind == "WORD":
            return False
        if node.sub is None and stem(node) in self._rates:
            return True
        if above.is_a("group", "(", "[") and above.is_bare:
            return False
        bare = replace(node, sup=None)
        is_base = self.is_number(bare) and stem(node) not in self._iterated
        is_base |= node.text in self.index_letters and node.sub is None and stem(node) not in self._iterated
        is_iterate = stem(node) in self._updated and node.sub is None
        if above.pieces("sum")[0].is_a("SIGN", "-"):
            return not (is_iterate and is_numeral(above.parts[1]))
        has_fraction = any(part.kind == "FRAC" for part in above.pieces("sum")) and self.is_number(bare)
        if above.kind == "FRAC" or (has_fraction and (is_base or above.parts[0].text not in self.index_letters)):
            return True
        if is_numeral(above):
            if above.text in ("0", "1") or stem(node) in self._numbered:  # since no one writes these powers
                return is_base and above.text != "1"
            return is_base or (above.text == "2" and not is_iterate) or (stem(node), "sup") not in self._sequences
        if above.kind == "formula" or any(part.kind == "MARK" for part in above.walk()):
            return False
        if above.is_a("NAME", "T"):
            return True
        is_lettered = all(part.kind == "NAME" and len(part.text) == 1 for part in above.pieces("term"))
        if is_lettered and len(above.parts) > 2:
            return False
        if (above.kind == "NAME" or _is_shift(above)) and not self._may_be_exponent(above.pieces("sum")[0], node):
            return False
        is_label = self._mentions_index(above) or (is_lettered and above.text not in _EXPONENTS)
        return is_base or (not is_label and (stem(node), "sup") not in self._sequences)

    def _may_be_exponent(self, letter: Node, base: Node) -> bool:
        """Not in L^f, nor in H^k beside w_t^k."""
        if letter.text in self._above and (base.text.isupper() or base.font):
            return False
        return letter.text in (*self.index_letters, *_EXPONENTS, *GREEK, *self.sizes) or self.is_number(letter)

    def ends_sequence(self, node: Node) -> bool:
        """Whether x^T could be the last of the x^k."""
        is_base = self.is_number(replace(node, sup=None)) and stem(node) not in self._updated
        return (stem(node), "sup") in self._sequences and not is_base

    def _may_be_derived(self, node: Node, is_power: bool) -> bool:
        """Whether its name may stand for a function of its bare letter: a power, a next point or a coordinate."""
        if node.sub is not None:
            is_part = node.sub.text.isupper() or (_is_integer(node.sub) and node.sub.text != "0")
            return is_part and node.text in _POINTS and (stem(node), "sub") not in self._sequences
        if node.sup is not None and not is_power:
            is_number = node.text in self.index_letters or self.is_number(replace(node, sup=None))
            return is_number or stem(node) not in self._iterated
        return not _OPERATIONS.isdisjoint(node.marks)

    def symbol(self, node: Node, *, is_iterate: bool = False) -> Symbol:
        is_power = not is_iterate and self._is_power(node)
        indices: list[Node] = []
        hidden: set[str] = set()
        labels = [
            self._label(script, (stem(node), place) in self._sequences, indices, hidden)
            for place, script in (("sub", node.sub), ("sup", None if is_power else node.sup))
        ]
        if self._may_be_derived(node, is_power):
            hidden.add(self._name((node.text, node.font, ()), ["", ""], 0))
        rest = Node("NAME", "", node.at, sup=node.sup if is_power else None, marks=("top",) * node.marks.count("top"))
        return Symbol(self._name(stem(node), labels, len(indices)), tuple(indices), frozenset(hidden), rest)

    def _label(self, script: Node | None, is_sequence: bool, indices: list[Node], hidden: set[str]) -> str:
        """The script with a box for each index."""
        texts = []
        for item in _items(script) if script else ():
            letters = item.pieces("term")
            if is_sequence and (
                self._is_index(item) or (item.is_a("NAME", *_HORIZONS) and item.is_bare and not item.font)
            ):
                indices.append(item)
                texts.append("□")
            elif 1 < len(letters) <= 3 and all(x.kind == "NAME" and self._is_index(x) for x in letters):
                indices += letters
                texts.append("□" * len(letters))
            else:
                texts.append(self._literal(item, indices, hidden, is_compound=item.kind != "NAME" or not item.is_bare))
        is_bracketed = script is not None and script.kind == "group" and script.is_bare
        return f"({','.join(texts)})" if is_bracketed and "□" not in texts else ",".join(texts)

    def _literal(self, item: Node, indices: list[Node], hidden: set[str], *, is_compound: bool) -> str:
        is_word = item.kind == "term" and all(part.kind == "NAME" and part.is_bare for part in item.parts)

        def letter(node: Node) -> tuple[str, Node]:
            if is_compound and not is_word and node.is_bare and self._is_index(node):
                indices.append(node)
                return "□", node
            if not is_word or len(item.parts) < 3 or not _SYLLABLE.search(plain_text(item)):
                hidden.add(self._name(stem(node), ["", ""], 0))
            return node.font + node.text + "".join(node.marks), replace(node, marks=())

        return shape(item, letter)

    def _name(self, base: Stem, labels: list[str], arity: int) -> str:
        """One that reads well, and that no other symbol has."""
        if (key := (base, *labels)) not in self._names:
            letter, font, marks = base
            words = [word for label in labels if (word := re.sub(r"\W", "", re.sub("^- ", "not", label)))]
            text = letter + font * (len(self._fonts[letter]) > 1) + "".join(marks)
            text = "_".join([text, *words])
            while (text, arity) in self._taken:
                text += "_"
            self._taken.add((text, arity))
            self._names[key] = text
        return self._names[key]


def _is_sum(node: Node) -> bool:
    return node.is_a("OPERATOR", "sum", "prod")
