"""The formulas of a paper as relations, ranges and names. One that cannot be read costs itself and no more."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from ..language.document.outline import Block, Display, Heading, Inline, Item, Side
from ..language.latex.claims import MAX_LENGTH, looks_like_word
from ..language.latex.letters import subjects
from ..language.latex.parser import parsed
from ..language.latex.ranges import binders, is_infinite, with_shared_ends
from ..language.latex.refusal import Refusal
from ..language.latex.statements import relation
from ..language.latex.symbols import MATRIX_ORDERS, SYMBOLS
from ..language.latex.tree import Node, is_name, joined, listed
from ..language.syntax import RELATIONS, TRUE, Syntax, form, name
from .forms import bound_letters, defined_symbol
from .kinds import symbols
from .lexicon import Lexicon, is_whole_space
from .notation import Notation

MAX_SIZE = 5_000  # nodes in one formula

_WORD = re.compile(r"[A-Za-z]?(?=[a-z]*[aeiou])[a-z]{3,}|[A-Z][aeiou][a-z]|OPT|ALG")
_DEFINES = re.compile(r":\s*=|\\(?:coloneqq?|triangleq|doteq|equiv)")
_ASSIGNS = (r"\gets", r"\leftarrow")
_ARROW = r"\\(?:to|rightarrow|longrightarrow|mapsto|rightrightarrows)\s*\{?\s*(?:\\math|[A-Z[(])"


@dataclass(frozen=True)
class Link:
    """One relation. It has a syntax tree, or a reason why it cannot be checked."""

    syntax: Syntax | None
    reason: str = ""
    is_read: bool = True
    is_definition: bool = False  # by its sign
    as_problem: "Link | None" = None  # the definition that it is where a paper states its problem


@dataclass(frozen=True)
class Bound:
    """What a quantified letter ranges over."""

    letter: str
    guards: tuple[Syntax, ...] = ()
    is_confined: bool = False  # to a set that we know nothing of
    is_counted: bool = False  # as in [n], so that its ends are whole too


def _is_word(run: str) -> bool:
    return looks_like_word(run) or _WORD.fullmatch(run) is not None


def latex_of(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        match item:
            case Inline(latex, _, None):
                yield latex
            case Block():
                yield from latex_of((*item.title, *item.body))
            case Heading():
                yield from latex_of(item.title)
            case Display():
                for chain in item.chains:
                    yield from latex_of((*chain.lead, *(part for link in chain.relations for part in link.after)))
                    yield from (side.latex for side in chain.sides if not side.fault)
                yield from (text for brace in item.braces for text in (brace.part, brace.note))


def _chains(items: Iterable[Item]) -> Iterator[tuple[Side, str, Side]]:
    for item in items:
        if isinstance(item, Block):
            yield from _chains(item.body)
        for chain in item.chains if isinstance(item, Display) else ():
            yield from zip(chain.sides, (link.sign for link in chain.relations), chain.sides[1:], strict=False)


def conjuncts(statement: Syntax) -> list[Syntax]:
    return [x for part in statement.args for x in conjuncts(part)] if statement.op == "and" else [statement]


class Formulas:
    def __init__(self, items: tuple[Item, ...]) -> None:
        self._trees: dict[str, Node | str] = {}
        self._sides: dict[str, Link] = {}
        self._inlines: dict[str, tuple[list[Link], list[Bound] | None]] = {}
        trees = [tree for latex in dict.fromkeys(latex_of(items)) if (tree := self.tree(latex))]
        for left, sign, right in _chains(items):  # how a side is compared tells what it is
            if (first := self.tree(left.latex)) and (second := self.tree(right.latex)):
                relation = Node("RELATION", SYMBOLS.get(sign, ("", sign))[1], 0)
                trees.append(Node("chain", "", 0, (first, relation, second)))
        self.lexicon = Lexicon(trees)

    def tree(self, latex: str) -> Node | None:
        if latex not in self._trees:
            try:
                if len(latex) > MAX_LENGTH:
                    raise Refusal(None, f"it has more than {MAX_LENGTH} characters")
                self._trees[latex] = parsed(f"${latex}$", _is_word, lambda _: False)
            except Refusal as refusal:
                self._trees[latex] = refusal.cause.partition(";")[0]
            except RecursionError:
                self._trees[latex] = "it is nested too deeply"
        tree = self._trees[latex]
        return None if isinstance(tree, str) else tree

    def _read(self, latex: str, tree: Node | None = None, *, is_statement: bool = False) -> Link:
        if (tree := tree or self.tree(latex)) is None:
            return Link(None, f"it was not read: {self._trees[latex]}", is_read=False)
        if any(part.is_a("flaw", "the formula is incomplete") for part in tree.walk()):
            return Link(None, "it was not read: the formula is incomplete", is_read=False)
        notation = Notation(f"${latex}$", self.lexicon)
        try:
            found = notation.statement(tree) if is_statement else notation.whole(tree)
        except (Refusal, RecursionError):
            return Link(None, "this kind of statement is not checked")
        if next(islice(found.walk(), MAX_SIZE, None), None):
            return Link(None, f"it was not read: it has more than {MAX_SIZE} parts", is_read=False)
        if notation.is_loose:
            return Link(None, "orders of growth, infinite values and open signs are not checked")
        return Link(found)

    def side(self, side: Side) -> Link:
        if side.fault or not side.latex:
            return Link(None, f"it was not read: {side.fault or 'a side is missing'}", is_read=False)
        if side.latex not in self._sides:
            self._sides[side.latex] = self._read(side.latex)
        return self._sides[side.latex]

    def link(self, left: Side, sign: str, right: Side) -> Link:
        op, is_definition = SYMBOLS.get(sign, ("", sign))[1], sign in (":=", "=:", *_ASSIGNS)
        first, second = self.side(left), self.side(right)
        if op in ("<", "==", r"\sim") and first.syntax and (end := self.tree(right.latex)):
            is_whole = op == r"\sim" or is_infinite(end, "+")
            if is_whole and (found := self._read(f"{left.latex} {sign} {right.latex}", is_statement=True)).syntax:
                return found
        for side in sorted((first, second), key=lambda side: side.is_read):
            if side.syntax is None:
                return replace(side, is_definition=is_definition)
        if op == "in" or any((tree := self.tree(side.latex)) and tree.kind == "formula" for side in (left, right)):
            return replace(
                self._read(f"{left.latex} {sign} {right.latex}", is_statement=True), is_definition=is_definition
            )
        if (op not in (*RELATIONS, *MATRIX_ORDERS) and sign not in _ASSIGNS) or not (first.syntax and second.syntax):
            return Link(None, f"the relation {sign} is not checked")
        if op == "==" and (objective := self._objective(left.latex, second.syntax)):
            definition = Link(form("==", objective, second.syntax), is_definition=True)
            return definition if is_definition else Link(form(op, first.syntax, second.syntax), as_problem=definition)
        sides = (second.syntax, first.syntax) if sign == "=:" else (first.syntax, second.syntax)
        return Link(relation("==" if is_definition else op, *sides), is_definition=is_definition)

    def _minimized(self, latex: str) -> tuple[str, Node] | None:
        r"""The letter and the operand of \min_x ... or \max_x ..., with nothing before or after."""
        operator, *rest = tree.pieces("term") if (tree := self.tree(latex)) else (None,)
        if not (operator and operator.is_a("OPERATOR", "min", "max") and operator.sub and rest):
            return None
        letters = subjects(operator.sub)
        return (self.lexicon.symbol(letters[0]).name, joined("term", tuple(rest))) if len(letters) == 1 else None

    def _objective(self, latex: str, value: Syntax) -> Syntax | None:
        r"""The f(x) of \min_x f(x) = ..., where the other side is a formula in x."""
        if (found := self._minimized(latex)) is None or (call := self._read(latex, found[1]).syntax) is None:
            return None
        is_free = (found[0], 0, False) in symbols(value) and found[0] not in bound_letters(value)
        is_open = not any(x.op == "unknown" and re.match("min|max|inf|sup", x.text) for x in value.walk())
        return call if is_free and is_open and call.op == "call" and call.args[1:] == (name(found[0]),) else None

    def unconstrained(self, side: Side) -> Syntax | None:
        r"""The f(x) of \min_x f(x) and of \min_x \{ f(x) := ... \}, if x ranges over the whole space."""
        tree, found = self.tree(side.latex), self._minimized(side.latex)
        if tree is None or found is None or (operator := tree.pieces("term")[0]).text != "min" or not operator.sub:
            return None
        _, *among = operator.sub.pieces("chain")
        if among and not (len(among) == 2 and among[1].kind == "SET" and re.fullmatch(r"R\^[a-zA-Z]", among[1].text)):
            return None
        defined = (link := self.problem(side)) and link.syntax
        call = defined.args[0] if defined else self._read(side.latex, found[1]).syntax
        return call if call and call.op == "call" and call.args[1:] == (name(found[0]),) else None

    def problem(self, side: Side) -> Link | None:
        r"""The definition in \min_x \{ f(x) := ... \}."""
        letter, operand = self._minimized(side.latex) or ("", None)
        if operand is None or not operand.is_a("group", "{", "[", "(") or operand.parts[0].kind != "chain":
            return None
        found = self._read(side.latex, operand.parts[0], is_statement=True).syntax
        first = conjuncts(found)[0] if found else None
        is_objective = first and defined_symbol(first) and first.args[0].args[1:] == (name(letter),)
        return Link(first, is_definition=True) if is_objective else None

    def inline(self, formula: Inline) -> tuple[list[Link], list[Bound] | None]:
        """Its relations, and the ranges that follow them. None stands for a qualification that is not understood."""
        if formula.latex not in self._inlines:
            self._inlines[formula.latex] = self._inline(formula.latex)
        return ([], []) if formula.fault else self._inlines[formula.latex]

    def _inline(self, latex: str) -> tuple[list[Link], list[Bound] | None]:
        latex = re.sub(r"\\(?:gets|leftarrow)(?![A-Za-z])", ":=", latex)
        tree = self.tree(latex)
        if tree is None or not any(part.kind == "chain" for part in tree.pieces("formula")):
            return [], []
        parts = Notation(f"${latex}$", self.lexicon).with_quantifier_shown(tree.pieces("formula"))
        cut = next((index for index, part in enumerate(parts) if part.is_a("LINK", "forall", "for")), len(parts))
        body = [*parts[:cut]]
        while body and body[-1].is_a("LINK", ","):
            body.pop()
        if any(part.is_a("LINK", ":") for part in body) and re.search(_ARROW, latex):
            return [], []  # f: X \to Y states no relation
        if not body or any(part.kind == "LINK" and part.text not in (",", "and") for part in body):
            return [Link(None, "this kind of statement is not checked")], None
        found = self._read(latex, joined("formula", tuple(body)), is_statement=True)
        is_definition = _DEFINES.search(latex) is not None
        links = [Link(part) for part in conjuncts(found.syntax)] if found.syntax else [found]
        links[0] = replace(links[0], is_definition=is_definition)
        return links, self._bounds(latex, parts[cut:]) if cut < len(parts) else []

    def bounds(self, formula: Inline) -> list[Bound] | None:
        """The formula as what follows "for all"."""
        tree = None if formula.fault else self.tree(formula.latex)
        return self._bounds(formula.latex, tree.pieces("formula")) if tree else None

    def _bounds(self, latex: str, parts: Iterable[Node]) -> list[Bound] | None:
        parts = list(parts)
        if any(part.kind == "LINK" and part.text not in (",", "forall", "for", "and") for part in parts):
            return None
        notation, found = Notation(f"${latex}$", self.lexicon), []
        groups: list[list[Node]] = [[]]
        items = [part for part in parts if part.kind != "LINK"]
        while items:
            item, *items = with_shared_ends(items)
            if items and self._may_go_on(item, items[0]):
                return None
            is_new = any(earlier.kind == "chain" for earlier in groups[-1])
            is_counted = is_new and any(x.kind == "chain" and x.parts[1].text == "==" for x in groups[-1])
            if is_new and (item.kind == "chain" or not is_counted):
                groups.append([])
            groups[-1].append(item)
        for group in groups:
            try:
                for letter, span in (binder for condition in binders(group) for binder in condition):
                    value = name(notation.bound_name(letter))
                    kind = [form("member", value, TRUE, text="vector")] * (span.kind == "vector" and not span.among)
                    guards = (*kind, *notation.within(value, span))
                    found.append(Bound(value.text, guards, span.among is not None, span.kind == "int"))
            except Refusal:
                sides = group[-1].pieces("chain") if group else ()
                letters = [*group[:-1], *sides[:1]]
                if len(sides) != 3 or sides[1].text != "in" or not all(map(is_name, letters)):
                    return None
                is_whole = sides[2].is_a("SET", "N") or is_whole_space(sides[2])
                found += [Bound(notation.symbol(letter)[0].text, (), not is_whole) for letter in letters]
        return found

    def _may_go_on(self, first: Node, second: Node) -> bool:
        r"""Whether a range may reach past its comma, as in 0 < s, t and in T \ge s, t \ge 1."""
        if first.kind != "chain" or len(first.parts) != 3 or first.parts[1].text[0] not in "<>":
            return False
        (start, sign, end), (letter, *rest) = first.parts, second.pieces("chain")
        is_subject = is_name(end) and (not is_name(start) or self.lexicon.is_running(end.text))
        return is_subject and is_name(letter) and letter != end and (not rest or rest[0].text[0] == sign.text[0])

    def names(self, formula: Inline) -> list[Syntax]:
        r"""The symbols that a sentence speaks of in f, g or f(x) or f: X \to Y or \eta > 0 or \{\eta_t\}."""
        tree = None if formula.fault else self.tree(formula.latex)
        if tree is None:
            return []
        parts = tree.pieces("formula")
        end = next((index for index, part in enumerate(parts) if part.is_a("LINK", ":")), len(parts))
        notation, found = Notation(f"${formula.latex}$", self.lexicon), []
        for item in (part for part in parts[:end] if part.kind not in ("LINK", "DOTS")):
            node = (subjects(item) or item.parts)[0] if item.kind == "chain" else item
            node = node.parts[0] if node.is_a("group", "{", "(") else node
            head, *rest = node.pieces("term")
            if head.kind not in ("NAME", "WORD") or len(rest) > 1 or (rest and not rest[0].is_a("group", "(")):
                return []
            if rest and len(listed(rest[0].parts[0], ";")) > 1:
                return []
            symbol, scripts = notation.symbol(head)
            found += [symbol] * scripts.is_bare
        return found

    def uniform(self, value: Syntax, among: Inline) -> Syntax | None:
        """That the value is drawn from this range of integers."""
        tree = None if among.fault else self.tree(among.latex)
        with suppress(Refusal):
            return tree and Notation(f"${among.latex}$", self.lexicon).uniform(value, tree)
        return None

    def relation_count(self, formula: Inline) -> int:
        tree = self.tree(formula.latex)
        return sum(len(part.parts) // 2 for part in tree.pieces("formula") if part.kind == "chain") if tree else 0

    def expression(self, formula: Inline) -> Syntax | None:
        found = None if formula.fault else self.side(Side(formula.latex)).syntax
        return None if found is None or found.is_statement else found
