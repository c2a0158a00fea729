"""Whether a paper that defines its projection or its proximal map defines the usual one."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.sorts import VECTOR
from ..kernel.terms import TRUE, Term, equal, make
from ..language.errors import InputError
from ..language.latex.refusal import Refusal
from ..language.syntax import Syntax
from .kinds import key
from .structures import Structures
from .terms import Signature, Terms


def _objectives(kind: str, args: list[Term], point: Term) -> Iterator[Term]:
    """The usual ways to write what it minimizes."""
    distance = make("norm", point - args[-1])
    if kind == "project":
        yield from (distance, make("norm", args[-1] - point), distance**2, distance**2 / 2)
    else:
        objective = make("convex_value", args[0], point) + distance**2 / (2 * args[1])
        yield from (objective, args[1] * objective, 2 * args[1] * objective)


def is_usual(formula: Syntax, signature: Callable[[Structures], Signature]) -> bool:
    """False if it equates such a map with an argmin that is not seen to be the usual one."""
    left, right = formula.args if formula.op == "==" else (formula, formula)
    if left.meaning is None or left.meaning.text not in ("prox", "project") or not right.text.startswith("argmin"):
        return True
    subject = frozenset(filter(None, [key(left.meaning.args[0])]))
    terms = Terms(signature(Structures(sets=subject) if left.meaning.text == "project" else Structures(convex=subject)))
    with suppress(InputError, KernelError, Refusal):
        args = [*map(terms.elaborate, left.meaning.args)]
        for letter, value, condition in [right.meaning.args] if right.meaning else ():
            with terms.binding({letter.text: VECTOR}) as [point]:
                written, among = terms.elaborate(value), terms.elaborate(condition)
            if among is not (make("member", point, args[0]) if left.meaning.text == "project" else TRUE):
                return False
            usual = _objectives(left.meaning.text, args, point)
            return any(normal(equal(written, objective)) is TRUE for objective in usual)
    return False
