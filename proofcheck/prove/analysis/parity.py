"""What repeats along the integers: whole powers of a base of either sign, and sin and cos at multiples of pi."""

from collections.abc import Callable, Iterator

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, PI, Term, substitute
from ..engine.context import Context
from ..engine.equations import definitions, unfold, unfolding
from ..engine.rows import Lemma
from ..engine.shapes import atoms
from .canonical import MAX_MULTIPLE

_even_power = Lemma("even_power")
_odd_power = Lemma("odd_power")
_either_parity = Lemma("either_parity")
_sin_half_turns = Lemma("sin_half_turns")
_cos_half_turns = Lemma("cos_half_turns")


def _halves(n: Term) -> list[tuple[Lemma, Term]]:
    """The law for an exponent that is evidently even or odd, with half of it."""
    options = ((power, normal((n - rest) / 2)) for rest, power in enumerate((_even_power, _odd_power)))
    return [(power, half) for power, half in options if half.sort == INT]


def _with_definitions(context: Context, atom: Term, is_telling: Callable[[Term], bool]) -> Iterator[Theorem]:
    """The atom with what is given of its last argument put in, if that shows something new."""
    givens = (fact for name in atoms(atom.args[-1]) for fact in context.by_atom.get(name, ()))
    known = definitions(fact for fact in givens if fact.conclusion.op == "eq")
    if is_telling(unfold(atom.args[-1], known)):
        yield unfolding(atom, known)


def parity_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    """A whole power of a base that may be negative, as a power of the base's square."""
    x, n = atom.args
    if n.sort != INT:
        return
    laws = _halves(n)
    if laws and not context.quick(x >= 0):
        yield from filter(None, (power(context, x, half) for power, half in laws))
    elif not laws and (either := _either_parity(context, x, n)):
        yield either
    elif not laws and n.op == "variable" and not context.quick(x >= 0):
        yield from _with_definitions(context, atom, lambda exponent: bool(_halves(exponent)))


def period_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    """Take a whole multiple of pi out of an angle."""
    [angle] = atom.args
    turns = as_term({m: whole for m, c in expand(angle).items() if (PI, 1) in m and (whole := fmpq(int(c)))})
    n = normal(substitute(turns, {PI: ONE}))
    if n.sort == INT and (n.op != "number" or abs(n.value) >= MAX_MULTIPLE):
        yield (_sin_half_turns if atom.op == "sin" else _cos_half_turns).sure(context, angle - turns, n)
    elif PI not in atoms(angle):
        yield from _with_definitions(context, atom, lambda written: PI in atoms(written))
