"""An inequality that points the other way from the displays of its proof that have the same terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..language.syntax import Syntax
from .argument import Part, Step
from .chains import RISES, chains
from .copies import Reading
from .forms import is_mean

Quantity = frozenset[Syntax]  # the factors of a summand, without its coefficient

_TURNED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<"}
_VARYING = ("norm", "call", "gradient", "range", "set_sum", "open_mean", "unknown", "entry")


def _varies(node: Syntax) -> bool:
    return any(x.op in _VARYING or (x.op == "function" and x.text in ("inner", "abs", "E", "P")) for x in node.walk())


def _sign(coefficient: Syntax) -> int:
    """0 if it cannot be told. A contraction factor 1 - c is positive."""
    if coefficient.op == "add" and any(part.op == "neg" for part in coefficient.args):
        return int(len(coefficient.args) == 2 and coefficient.args[0] == Syntax("number", text="1"))
    return -1 if coefficient.op == "neg" else 1


def _quantities(node: Syntax, sign: int) -> Iterator[tuple[Quantity, int]]:
    """Also those under sums and means, since a proof goes on by summing and averaging what it has."""
    varying = [part for part in node.args if _varies(part)]
    if node.op in ("add", "neg"):
        yield from (x for part in node.args for x in _quantities(part, -sign if node.op == "neg" else sign))
    elif is_mean(node) and node.text != "P":
        yield from _quantities(node.args[0], sign)
    elif node.op == "set_sum" or (node.op, node.text) == ("range", "sum"):
        yield from _quantities(node.args[1], sign)
    elif len(varying) == 1 and (node.op == "product" or (node.op == "div" and varying[0] is node.args[0])):
        for coefficient in node.args:
            sign *= 1 if coefficient is varying[0] else _sign(coefficient)
        yield from _quantities(varying[0], sign)
    elif factors := [x for x in ((varying or node.args) if node.op == "product" else [node]) if x.op != "number"]:
        yield frozenset(factors), sign


@dataclass(frozen=True)
class _Inequality:
    """What a chain says in all."""

    links: list[Step]  # those that are no equations
    rises: bool
    places: dict[Quantity, tuple[int, int]]  # the side of each, and its sign there


def _inequality(chain: list[Step]) -> _Inequality | None:
    relations = [syntax for step in chain if (syntax := step.link.syntax) and len(syntax.args) == 2]
    at = [position for position, syntax in enumerate(relations) if syntax.op in RISES]
    if len(relations) < len(chain) or len({RISES[relations[position].op] for position in at}) != 1:
        return None
    sides = [relations[0].args[0], *(syntax.args[1] for syntax in relations)]
    places: defaultdict[Quantity, set[tuple[int, int]]] = defaultdict(set)
    for side, expressions in ((-1, sides[: at[0] + 1]), (1, sides[at[-1] + 1 :])):
        for quantity, sign in (x for expression in expressions for x in _quantities(expression, 1)):
            places[quantity].add((side, sign))
    clear = {quantity: place for quantity, (place, *others) in places.items() if place[1] and not others}
    return _Inequality([chain[position] for position in at], RISES[relations[at[0]].op], clear)


def _opponent(own: _Inequality, others: Sequence[_Inequality]) -> _Inequality | None:
    """One that has terms of both its sides, or else two, unless some other bears it out."""
    support, against = 0, []
    for other in others:
        shared = own.places.keys() & other.places.keys()
        turn = 1 if own.rises == other.rises else -1
        agree = {turn * a * b == c * d for (a, b), (c, d) in ((own.places[x], other.places[x]) for x in shared)}
        sides = {own.places[x][0] for x in shared if own.places[x] == other.places[x]}
        if agree == {True}:
            support = max(support, len(shared))
        elif agree == {False} and turn < 0 and sides:
            against.append((len(sides), len(shared), other))
    sides_shared, count, strongest = max(against, key=lambda x: x[:2], default=(0, 0, own))
    return strongest if count > support and (sides_shared == 2 or (len(against) > 1 and not support)) else None


def turned_readings(steps: Sequence[Step]) -> dict[Step, Reading]:
    """Of two that oppose each other, that which goes against the run of its proof, or else the later."""
    proofs: defaultdict[Part, list[_Inequality]] = defaultdict(list)
    for inequality in filter(None, map(_inequality, chains(steps))):
        proofs[inequality.links[0].part].append(inequality)
    readings = {}
    for inequalities in proofs.values():
        opposed: list[_Inequality] = []
        run = Counter(x.rises for x in inequalities)
        for own in sorted(inequalities, key=lambda x: (run[x.rises], -x.links[0].position)):
            others = [x for x in inequalities if all(x is not y for y in (own, *opposed))]
            step, syntax = own.links[0], own.links[0].link.syntax
            if syntax and len(own.links) == 1 and not step.assumed_as and (other := _opponent(own, others)):
                opposed.append(own)
                reason = f"it points the other way from {other.links[0].location}, which has the same terms"
                readings[step] = Reading(replace(syntax, op=_TURNED[syntax.op]), reason)
    return readings
