"""Any statement that the kernel can hold, as a forged certificate might: odd names, odd sorts, odd shapes."""

from contextlib import suppress

from flint import fmpq

from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.printing import KINDS
from proofcheck.kernel.sorts import BINDERS, BOOL, INT, OUTCOME, REAL, VECTOR
from proofcheck.kernel.terms import OMEGA, TRUE, Term, bind, make, number, ordered, variable

from .choices import Choices

_NAMES = ("x", "x", "t", "t_1", "x#1", "", "e", "pi", "E", "abs", "Sum", "Min", "uniform", "given", "x²", "a - b", "2")
_SORTS = (*KINDS.values(), REAL, BOOL, OUTCOME, (REAL, REAL))
_NUMBERS: tuple[int | fmpq, ...] = (0, 1, -1, 2, -3, fmpq(1, 2), fmpq(-1, 3), fmpq(-1, 1000), 10**20)
_OPERATIONS = {
    0: "pi origin dimension events false",
    1: "neg neg inv inv abs sqrt floor norm not convex history",
    2: "add add mul mul mul div div pow pow min le lt eq and or implies inner coordinate value grad uniform",
    3: "add mul mul and or if",
}
_ATTEMPTS = 60


def forged_formula(choose: Choices) -> Term:
    terms = [OMEGA, *(number(choose.among(_NUMBERS)) for _ in range(3))]
    for _ in range(4):
        terms.append(name := variable(choose.among(_NAMES), choose.among(_SORTS) if choose.one_in(2) else REAL))
        while isinstance(name.sort, tuple):
            terms.append(name := name(OMEGA if name.sort[0] == OUTCOME else variable("t", name.sort[0])))

    def some(count: int) -> list[Term]:
        return [choose.among(terms[-3:] if choose.one_in(2) else terms) for _ in range(count)]

    for _ in range(_ATTEMPTS):
        count = choose.among((2, 1, 2, 3, 1, 2, 0))
        with suppress(KernelError):
            if choose.one_in(3) and (body := some(1)[0]).free:
                op, name = choose.among(sorted(BINDERS)), choose.among(ordered(body.free))
                terms.append(bind(op, name, body, *some(count)))
            else:
                terms.append(make(choose.among(_OPERATIONS[count].split()), *some(count)))
    largest = max(terms, key=lambda term: term.size)
    if largest.sort in (INT, REAL, VECTOR):
        return make("eq", largest, largest + largest)
    return largest if largest.sort == BOOL else TRUE
