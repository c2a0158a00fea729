"""Terms that were copied wrongly. A proof repeats its terms, so a lone one that is nearly a frequent one stands out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..language.syntax import RELATIONS, Syntax
from .argument import Part, Step

MAX_SYMBOLS = 40  # in a term that is compared

_APPLIED = ("norm", "function", "call", "gradient", "range")
# The least size of a term, in symbols, for its likeness to others to be no accident: with one such other, and with two.
_SIZES = {"sign": (6, 2), "constant": (6, 3), "exponent": (12, 3), "index": (MAX_SYMBOLS, 5)}
_MIN_SUMMAND = 3


@dataclass(frozen=True)
class Reading:
    """A step as other lines of its proof would have it."""

    syntax: Syntax
    reason: str


def _size(term: Syntax) -> int:
    return sum(node.op in ("name", "norm", "gradient", "function") for node in term.walk())


def _with(node: Syntax, position: int, part: Syntax) -> Syntax:
    args = (*node.args[:position], part, *node.args[position + 1 :])
    return Syntax(node.op, args, node.text, node.at, node.hidden, node.is_bold)


def _replaced(node: Syntax, old: Syntax, new: Syntax) -> Syntax:
    if node == old:
        return new
    args = tuple(_replaced(part, old, new) for part in node.args)
    return node if args == node.args else replace(node, args=args, meaning=None)


def _negated(node: Syntax) -> Syntax:
    return node.args[0] if node.op == "neg" else Syntax("neg", (node,))


def _summands(side: Syntax) -> Sequence[Syntax]:
    return side.args if side.op == "add" else [side]


def _squared(node: Syntax) -> Syntax:
    return Syntax("pow", (node, Syntax("number", text="2")))


def _near(node: Syntax, parent: Syntax) -> Iterator[tuple[str, Syntax]]:
    """What differs from it in one place, and in what."""
    if node.op == "number" and node.text.isdigit() and parent.op in ("product", "div"):
        yield from (("constant", replace(node, text=str(int(node.text) + by))) for by in (-1, 1))
    if node.op == "add" and parent.op != "name":
        for position, part in enumerate(node.args):
            yield "sign", _with(node, position, _negated(part))
    if node.op == "norm" and parent.op != "pow":
        yield "exponent", _squared(node)
    if node.op == "name" and not node.args and parent.op == "name":
        yield "index", Syntax("add", (node, Syntax("number", text="1")))
    for position, part in enumerate(node.args[:1] if node.op == "pow" else node.args):
        yield from ((kind, _with(node, position, other)) for kind, other in _near(part, node))


def _terms(node: Syntax, parent: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    """The summands at each depth, and the norms, applications and powers, each with what it stands in."""
    is_summand = parent.op in ("add", "neg", *RELATIONS) and node.op not in ("add", "neg", "number")
    if is_summand or node.op in (*_APPLIED, "pow"):
        yield node, parent
    for part in node.args:
        yield from _terms(part, node)


def _is_like_a_square(norm: Syntax, parent: Syntax) -> bool:
    """In a product with another norm, or under a root, the first power is the right one."""
    factors = parent.args if parent.op == "product" else [norm]
    return parent.text != "sqrt" and sum(any(x.op == "norm" for x in factor.walk()) for factor in factors) == 1


def _lacks_a_square(term: Syntax, parent: Syntax, line: Step) -> bool:
    """A norm with no coefficient must also stand beside squared ones, so that its degree is the odd one."""
    nodes = line.link.syntax.walk() if line.link.syntax else ()
    is_odd = term.op != "norm" or any(node.op == "pow" and node.args[0].op == "norm" for node in nodes)
    return is_odd and all(_is_like_a_square(*x) for x in _terms(term, parent) if x[0].op == "norm")


def _miscopied_summand(relation: Syntax) -> Reading | None:
    """A step changes some summands and copies the rest. A copy with another sign or power is no such change."""
    left, right = map(_summands, relation.args)
    gone, new = [x for x in left if x not in right], [x for x in right if x not in left]
    for summand in new if len(gone) + len(new) > 2 else ():
        for kind, other in (("sign", _negated(summand)), *_near(summand, relation)):
            is_vector = any(node.op == "norm" or node.text == "inner" for node in summand.walk())
            if kind in ("sign", "exponent") and other in gone and is_vector and _size(other) >= _MIN_SUMMAND:
                side = _replaced(relation.args[1], summand, other)
                return Reading(_with(relation, 1, side), f"a term is copied with one {kind} changed")
    return None


def _only_drops_terms(relation: Syntax) -> bool:
    """The step as printed then absorbs those terms in a larger constant, as is usual."""
    left, right = ({*_summands(side)} for side in relation.args)
    return relation.op != "==" and right < left


def _is_comparable(line: Step, other: Step) -> bool:
    """The formulas of two cases are meant to differ a little."""
    return line.case_start in (None, other.case_start)


def _written(step: Step) -> Sequence[Syntax]:
    """The sides that stand on its own line."""
    syntax = step.link.syntax
    return syntax.args[step.follows is not None :] if syntax and syntax.op in RELATIONS else ()


class Copies:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._lines: defaultdict[Syntax, list[Step]] = defaultdict(list)  # that have each term
        for step in steps:
            terms = (term for side in _written(step) for term, _ in _terms(side, step.link.syntax or side))
            for term in dict.fromkeys(terms):
                self._lines[term].append(step)

    def reading(self, step: Step) -> Reading | None:
        """A term on the left of a link stands on the line before, and may break either link."""
        if (syntax := step.link.syntax) is None or syntax.op not in RELATIONS:
            return None
        for position, side in reversed([*enumerate(syntax.args)]):
            line = step.follows if step.follows and not position else step
            for term, parent in _terms(side, syntax):
                if found := self._original(term, parent, line, step.part):
                    kind, original, first = found
                    repaired = _with(syntax, position, _replaced(side, term, original))
                    reason = f"it has a term of {first.location} with one {kind} changed, which no other line has"
                    if not (kind == "constant" and _only_drops_terms(repaired)):
                        return Reading(repaired, reason)
            if side in _written(line)[-1:] and (turned := self._with_other_sign(side, line)):
                reason = f"it has a term of {turned[1].location} with the other sign, which no other line has"
                return Reading(_with(syntax, position, turned[0]), reason)
        return _miscopied_summand(syntax)

    def _original(self, term: Syntax, parent: Syntax, line: Step, part: Part) -> tuple[str, Syntax, Step] | None:
        if self._lines.get(term) != [line] or (size := _size(term)) > MAX_SYMBOLS:
            return None
        for kind, other in _near(term, parent):
            lines = [x for x in self._lines.get(other, ()) if _is_comparable(line, x)]
            near = sorted((x for x in lines if x.part is part), key=lambda x: abs(x.position - line.position))
            witnesses = near or (lines if kind == "sign" and len(lines) > 1 else [])
            is_evident = witnesses and line not in lines and size >= _SIZES[kind][len(lines) > 1]
            if is_evident and (kind != "exponent" or (len(near) > 1 and _lacks_a_square(term, parent, line))):
                return kind, other, witnesses[0]
        return None

    def _with_other_sign(self, side: Syntax, line: Step) -> tuple[Syntax, Step] | None:
        """A summand that has the other sign in a sum which is otherwise much the same."""
        for position, summand in enumerate(side.args if side.op == "add" else ()):
            other, term = _negated(summand), summand.args[0] if summand.op == "neg" else summand
            lines = [x for x in self._lines.get(term, ()) if x is not line and x.part is line.part]
            lines = [x for x in lines if _is_comparable(line, x)]
            sums = [(x, set(_summands(_written(x)[-1]))) for x in lines]
            alike = [x for x, summands in sums if other in summands and any(map(_size, summands & {*side.args}))]
            is_alone = other not in side.args and not any(summand in summands for _, summands in sums)
            if alike and is_alone and _size(term) >= _MIN_SUMMAND:
                return _with(side, position, other), alike[0]
        return None
