"""The laws of sin and cos."""

from flint import fmpq

from ...kernel.rules import Theorem
from ...kernel.terms import PI, Term, number
from ..engine.derive import axiom
from ..engine.rows import Lemma

within_unit = Lemma("within_unit")
sin_positive = Lemma("sin_positive")
sin_quarter_turn = Lemma("sin_quarter_turn")
cos_quarter_turn = Lemma("cos_quarter_turn")
sin_odd = Lemma("sin_odd")
cos_sum = Lemma("cos_sum")
complement = Lemma("complement")


RIGHT = PI / 2


def pythagoras(x: Term) -> Theorem:
    return axiom("cos_difference", x, x)


def sin_sum(x: Term, y: Term) -> Theorem:
    return axiom("sin_sum", x, y)


def cos_even(x: Term) -> Theorem:
    return axiom("cos_difference", 0, x)


# By the fraction of pi: the value of its sine, and the law that says so.
KNOWN_SINES = {
    6: (number(fmpq(1, 2)), Lemma("sin_sixth")),
    4: (number(fmpq(1, 2)) ** fmpq(1, 2), Lemma("sin_quarter")),
    3: (number(fmpq(3, 4)) ** fmpq(1, 2), Lemma("sin_third")),
}
