"""Which sets, functions and matrices a paper says enough of, at one step, for them to be the kernel's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..language.syntax import Syntax
from .argument import Argument, Fact, Part
from .kinds import MATRIX, VECTOR, Key, Kinds, is_identity, key, occurrences, operands, squared, symbols
from .lexicon import Lexicon
from .roles import Roles

_OF_SQUARES = ("det", "trace", "lambda_min", "lambda_max", "symmetric", "psd", "pd")
_SIGNS = (">", ">=", "<", "<=")


@dataclass(frozen=True)
class Structures:
    sets: frozenset[Key] = frozenset()  # that are closed and convex
    simplices: frozenset[Key] = frozenset()
    convex: frozenset[Key] = frozenset()  # functions that are finite, and may have kinks
    squares: frozenset[Key] | None = None  # if matrices are the kernel's: those that are square, and of one size
    coordinates: frozenset[Key] = frozenset()  # names whose last index picks a coordinate of a vector
    arrays: frozenset[Key] = frozenset()  # that are no numbers, whatever one formula suggests
    dimension: str = ""  # the letter for it
    integers: frozenset[Key] = frozenset()  # by the facts in force


def _meant(formulas: Sequence[Syntax]) -> Iterator[Syntax]:
    return (node for formula in formulas for node in formula.with_meanings())


def _summands(node: Syntax) -> Iterator[Syntax]:
    """The symbols of which it is a combination, or a power."""
    if node.op in ("add", "neg", "div", "pow", "transpose", "raised_T") or (node.op, node.text) == ("function", "sqrt"):
        yield from (x for part in node.args[: None if node.op == "add" else 1] for x in _summands(part))
    elif node.op in ("name", "call", "product"):
        yield node


def _needs_squares(node: Syntax) -> bool:
    return node.op == "matrix_order" or (node.op == "function" and node.text in _OF_SQUARES)


def _is_norm(definition: Fact, facts: Sequence[Fact]) -> bool:
    r"""Whether it is like h(x) = c\|x\|_1, with c known not to be negative."""
    call, value = definition.syntax.args
    *weights, norm = value.args if value.op == "product" else (value,)
    signed = [fact.syntax for fact in facts if fact.syntax.op in _SIGNS]
    pairs = (x.args if x.op[0] == ">" else x.args[::-1] for x in signed)
    positive = {high for high, low in pairs if low.op == "number"}
    is_norm = norm.op == "norm" and norm.text in ("", "1", "2", "oo") and norm.args[:1] == call.args[1:]
    return (
        is_norm and norm.args[0].text in definition.general and all(x.op == "number" or x in positive for x in weights)
    )


def _is_of_all(fact: Fact) -> bool:
    """Whether what it says of a set or a function holds at each of its indices."""
    return all(not index.args and index.text in fact.general for index in fact.syntax.args[0].args[0].args)


class Structuring:
    def __init__(self, argument: Argument, roles: Roles, lexicon: Lexicon) -> None:
        self._roles, self._lexicon = roles, lexicon
        nodes = [*_meant([formula for part in argument.parts for formula in part.formulas])]
        self.differentiable = frozenset(
            key(Syntax("call", node.args) if node.op == "gradient" else node.args[0]) or ("", 0, True)
            for node in nodes
            if node.op == "gradient" or (node.op, node.text) == ("class", "smooth")
        )
        kinked = [node.args[0] for node in nodes if node.op == "function" and node.text in ("prox", "subgradient")]
        kinked += (call for node in nodes if node.op == "argmin" for call in occurrences(node.args[1]))
        self._kinked = {key(call) for call in kinked if call.op == "call"} - self.differentiable
        self._sizes: defaultdict[Key | None, set[tuple[str, ...]]] = defaultdict(set)
        for node in nodes:
            if node.op == "member" and node.meaning is not None:
                self._sizes[key(node.args[0])].add(tuple(node.meaning.text.split()))
        arrays = (x.args[0] for x in nodes if (x.op, x.text) == ("member", "matrix") or squared(x))
        roots = (x for node in nodes if (node.op, node.text) == ("function", "sqrt") for x in operands(node.args[0]))
        self._arrays = {key(node): node for node in (*arrays, *(x for x in roots if x.args and key(x) in self._sizes))}
        self._in_space = {*self._sizes}  # with what stands in one formula with these
        for formula in (formula for part in argument.parts for formula in part.formulas):
            if (found := symbols(formula)) & self._sizes.keys():
                self._in_space |= found
        self._nodes, self._squares = nodes, dict[Part, frozenset[Key] | None]()
        self._occurring = {key(node) for node in nodes if node.op == "name"}

    def at(self, part: Part, kinds: Kinds, step: Syntax, facts: Sequence[Fact]) -> Structures:
        """`facts` are those that are in force with no condition."""

        def of_class(*classes: str) -> set[Key | None]:
            found: set[Key | None] = set()
            for fact in sorted(facts, key=lambda fact: fact.position):
                if fact.syntax.op == "renamed":
                    found.discard(key(fact.syntax.args[0]))
                elif fact.syntax.op == "class" and fact.syntax.text in classes and _is_of_all(fact):
                    found.add(key(fact.syntax.args[0]))
            return found

        norms = {x.defines for x in facts if x.defines and x.defines[2] and _is_norm(x, facts)}
        convex = {x for x in of_class("convex", "strongly_convex") if x and self._roles.is_finite(x)} | norms
        squares = self._square_ones(part, kinds, step)
        coordinates = frozenset(
            symbol
            for node in _meant([*part.formulas, *(x.syntax for x in facts)] if self._roles.has_coordinates else ())
            if node.op == "name" and (symbol := key(node)) and self._is_coordinate(node, kinds)
        )
        sizes, arrays = self._lexicon.sizes, {key(x) for x in occurrences(step) if kinds.of(x) == MATRIX}
        is_sized = all(x in self._in_space for x in arrays if x and x[0][0] != "I")
        has_dimension = len(sizes) == 1 and is_sized and (squares is not None or coordinates or of_class("simplex"))
        return Structures(
            frozenset(filter(None, of_class("convex_set"))),
            frozenset(filter(None, of_class("simplex"))),
            frozenset(filter(None, convex & self._kinked)),
            squares,
            coordinates,
            frozenset(x for x, node in self._arrays.items() if x and kinds.of(node) in (VECTOR, MATRIX)),
            min(sizes) if has_dimension else "",
        )

    def _is_coordinate(self, node: Syntax, kinds: Kinds) -> bool:
        whole = Syntax("name", node.args[:-1], node.text)
        is_indexed = bool(node.args) and node.args[-1].text in ("i", "j") and not node.args[-1].args
        is_part = is_indexed and key(whole) in self._occurring and kinds.of(whole) == VECTOR
        return is_part and kinds.of(node) not in (VECTOR, MATRIX) and len(self._lexicon.sizes) == 1

    def _square_ones(self, part: Part, kinds: Kinds, step: Syntax) -> frozenset[Key] | None:
        """Only where a proof has more than products, which need no sizes."""
        if part not in self._squares:
            is_needed = not self._roles.is_entrywise and any(map(_needs_squares, _meant(part.formulas)))
            self._squares[part] = self._find_squares(kinds) if is_needed else None
        if (squares := self._squares[part]) is None:
            return None
        sizes = {size for node in occurrences(step) for sizes in self._sizes.get(key(node), ()) for size in sizes}
        sizes |= {node.text.partition("_")[2] for node in occurrences(step) if is_identity(node)} - {""}
        if len(sizes) > 1:
            return None
        return frozenset(x for x in squares if not sizes or all({*y} == sizes for y in self._sizes.get(x, ())))

    def _find_squares(self, kinds: Kinds) -> frozenset[Key]:
        def matrices(*sides: Syntax) -> Iterator[Syntax]:
            for term in (term for side in sides for term in _summands(side)):
                factors = term.args if term.op == "product" else (term,)
                arrays = [x for x in factors if x.op in ("transpose", "raised_T") or kinds.of(x) in (VECTOR, MATRIX)]
                if term.op == "product" and len(arrays) == 1:
                    yield from matrices(*arrays)
                elif term.op != "product" and kinds.of(term) == MATRIX:
                    yield term

        found = {x for x, sizes in self._sizes.items() if all(len(y) == 2 and y[0] == y[1] for y in sizes)}
        for node in self._nodes:
            is_weighted = node.op == "norm" and len(node.args) > 2
            if _needs_squares(node) or is_weighted:
                found |= {*map(key, matrices(*node.args[2 * is_weighted :]))}
            elif node.op in ("add", "==") and any(map(is_identity, beside := [*matrices(*node.args)])):
                found |= {*map(key, beside)}
        oblong = {x for x, sizes in self._sizes.items() if any(len({*y}) > 1 for y in sizes)}
        return frozenset(filter(None, found - oblong))
