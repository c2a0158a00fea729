"""Which variable of a claim a decorated letter stands for."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count

from .refusal import Refusal
from .stock import MATRIX_FUNCTIONS
from .symbols import GREEK, MATRIX_ORDERS
from .tree import Node

_TAKEN = GREEK | {"oo", "or", "and", "not"}  # p_i is not pi, and m_u is not mu


def plain_words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts if "$" not in text for word in re.findall(r"\w+", text)]


class Names:
    def __init__(self, kinds: Mapping[str, str], written: Collection[str]) -> None:
        self.kinds = dict(kinds)  # of the declared names and the defined ones
        self.written = frozenset({*kinds, *written})  # as the claim spells them outside LaTeX
        self.fonts: dict[tuple[str, str], set[str]] = {}  # in which each letter, with its marks, is set
        self.norm_scripts: set[str] = set()  # what stands at double bars, with * for a star alone
        self.has_matrices = any("matrix" in kind for kind in kinds.values())
        self._origins: dict[str, tuple[str, ...]] = {}

    def note(self, tree: Node) -> None:
        below = {id(part.sub) for part in tree.walk() if part.sub}
        for part in tree.walk():
            self.has_matrices |= _shows_matrix(part) and part.text not in self.written
            if part.is_a("group", "norm"):
                self.norm_scripts |= {x.text for x in part.sub.walk()} if part.sub else {"*" for _ in part.marks}
            is_operator = part.font and part.text in ("E", "P")
            if part.kind == "NAME" and id(part) not in below and not is_operator:
                self.fonts.setdefault((part.text, _marks(part)), set()).add(part.font)

    def introduce(self, node: Node) -> None:
        """Accept the word or the + of a name that is being defined."""
        if node.kind == "WORD" or "plus" in node.marks:
            label = "".join(part.text for part in _label(node.sub)) if node.sub else ""
            self.written |= {node.text + _marks(node) + suffix for suffix in ("", label)}

    def kind_of(self, node: Node, bound: Mapping[str, str]) -> str:
        """Its declared kind, or nothing. This refuses no name, and takes note of none."""
        label = "" if node.sub is None or self.names_sequence(node) else "".join(x.text for x in _label(node.sub))
        name = self._spelled(node.text, self._suffix(node) + label)
        return bound.get(name) or self.kinds.get(name, "")

    def is_taken(self, node: Node, bound: Mapping[str, str]) -> bool:
        """Whether the claim gives it a meaning of its own."""
        label = "" if node.sub is None else "".join(part.text for part in _label(node.sub))
        is_variable = node.text == "lambda" and self._spelled(node.text, label) in self.written
        return is_variable or bool(self.kind_of(node, bound) and (node.text != "lambda" or not label))

    def is_sequence(self, name: str) -> bool:
        return self.kinds.get(name, "").endswith(("seq", "filtration"))

    def names_sequence(self, node: Node) -> bool:
        return self.is_sequence(self._spelled(node.text, self._suffix(node)))

    def is_filtration(self, node: Node) -> bool:
        return node.kind == "NAME" and self.kinds.get(self._spelled(node.text, self._suffix(node))) == "filtration"

    def unused(self, letter: str, text: str) -> str:
        """A name to bind around `text`, which neither it nor a definition can mention."""
        taken = {*self.written, *self.kinds, *re.findall(r"\w+", text), *text}
        return next(name for name in (letter + "_" * length for length in count()) if name not in taken)

    def stem(self, node: Node) -> str:
        """The name without its subscript."""
        return self._spelling(node, "")

    def resolve(self, node: Node, bound: Collection[str] = ()) -> tuple[str, Node | None]:
        """The name, and its subscript if that is an index."""
        if node.sub is None:
            return self.stem(node), None
        is_label = node.sub.kind in ("WORD", "INFINITY") or node.sub.is_a("OPERATOR", "min", "max", "inf", "sup")
        stem = self._spelled(node.text, self._suffix(node))
        if self.names_sequence(node) and not is_label:
            return self.stem(node), node.sub
        parts = list(_label(node.sub))
        is_bound = any(part.kind == "NAME" and self._spelled(part.text, "") in bound for part in parts)
        indexes_letter = self.is_sequence(self._spelled(node.text, "")) and not is_label and not self._font(node)
        if any(part.kind == "formula" for part in parts) or is_bound or indexes_letter:
            fix = f'declare it in `let`, as {stem} = "seq" or "vector_seq"'
            if self.kinds.get(stem, "").endswith("vector"):
                fix = f"write [{node.text}]_i for a coordinate, or {fix}"
            raise Refusal(node.at, f"`{stem}` has an index but is not a sequence; {fix}")
        return self._spelling(node, "".join("_" if part.kind == "LINK" else part.text for part in parts)), None

    def _font(self, node: Node) -> str:
        """A font is part of a name only where the claim has the letter in two, or spells the name with it."""
        is_shared = len(self.fonts.get((node.text, _marks(node)), ())) > 1
        is_spelled = node.text + node.font + _marks(node) in self.kinds
        return node.font if is_spelled or (is_shared and self.kinds.get(node.text) != "filtration") else ""

    def _suffix(self, node: Node) -> str:
        return self._font(node) + _marks(node)

    def _spelling(self, node: Node, label: str) -> str:
        marks = self._suffix(node)
        name = self._spelled(node.text, marks + label)
        if node.kind == "WORD" and name not in self.written:
            raise Refusal(
                node.at, f"`{node.text}` is not a known function or word; if it is a name, declare it in `let`"
            )
        if {"minus", "perp"} & set(node.marks) and name not in self.written:
            raise Refusal(node.at, f"this script is not read; if it is part of a name, declare `{name}` in `let`")
        if "plus" in node.marks and name not in self.written:
            fix = f"write (x)_+, or declare `{name}` in `let`"
            raise Refusal(node.at, f"this + could mean a positive part or a next iterate; {fix}")
        origin = (node.text, _marks(node), label, "" if self.kinds.get(name) == "filtration" else node.font)
        if self._origins.setdefault(name, origin) != origin:
            raise Refusal(node.at, f"this and a different symbol would both be named `{name}`; rename one")
        return name

    def _spelled(self, letter: str, suffix: str) -> str:
        """`b0`, unless the claim itself writes `b_0`; `lambda`, unless it writes `lam`."""
        name = f"{letter}_{suffix}" if suffix and letter + suffix in _TAKEN else letter + suffix
        letters = [letter, "lam"] if letter == "lambda" else [letter]
        others = [start + joint + suffix for start in letters for joint in (("", "_") if suffix else ("",))]
        return next((found for found in (name, *others) if found in self.written - (_TAKEN - {name})), name)


def _shows_matrix(node: Node) -> bool:
    """As a determinant does, or a product that ends in a transpose."""
    is_outer = node.kind == "term" and "top" in node.parts[-1].marks
    return is_outer or node.is_a("WORD", *MATRIX_FUNCTIONS) or node.is_a("RELATION", *MATRIX_ORDERS)


def _marks(node: Node) -> str:
    return "".join(mark for mark in node.marks if mark != "top")


def _label(node: Node) -> Iterator[Node]:
    """The symbols of a subscript. Anything that cannot be part of a name appears as a formula."""
    if node.kind in ("formula", "term"):
        for part in node.parts:
            yield from _label(part)
    elif node.kind == "INFINITY" and node.is_bare:
        yield Node("WORD", "infty", node.at)
    elif node.is_bare and (node.kind in ("NAME", "WORD", "number", "OPERATOR") or node.is_a("LINK", ",")):
        yield node if "." not in node.text else Node("formula", "", node.at)
    else:
        yield Node("formula", "", node.at)
