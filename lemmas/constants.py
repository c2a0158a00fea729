"""`python -m lemmas constants`: audit Theorem 3.14's constants, evaluate its bounds, or try other constants."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import proofcheck as pc

from .comparison import OPTIONS, UNDECIDED, comparison

PARAMETERS = ("A", "B", "C", "L", "D", "eta", "b0", "d", "T")


@dataclass(frozen=True)
class Constants:
    A: float
    B: float
    C: float
    L: float
    D: float
    eta: float
    b0: float
    d: int
    T: int
    convention: int = 1

    def __post_init__(self) -> None:
        for name in PARAMETERS:
            value, may_vanish = getattr(self, name), name in ("A", "B", "C")
            if not (value == 0 and may_vanish) and not 1e-30 <= value <= 1e30:
                raise pc.InputError(f"{name} must be {'0 or ' * may_vanish}between 1e-30 and 1e30, not {value}")

    @property
    def Q(self) -> float:
        return self.convention * self.A + 2 * self.L * self.B

    def Gamma(self, eta: float) -> float:
        return self.D**2 / (2 * eta) + eta

    def terms(self, d: int, eta: float) -> tuple[float, float]:
        """The bound is first/T + second/sqrt(T). d is 1 for AdaGrad-Norm; AdaGrad starts each accumulator at b0."""
        factor = math.sqrt(d) * self.Gamma(eta)
        return factor**2 * self.Q + factor * math.sqrt(d) * self.b0, factor * math.sqrt(self.C)

    def bound(self, d: int, eta: float) -> float:
        first, second = self.terms(d, eta)
        return first / self.T + second / math.sqrt(self.T)

    def rounds_for(self, d: int, target: float) -> int:
        first, second = self.terms(d, self.eta)
        return max(1, math.ceil(((second + math.sqrt(second**2 + 4 * target * first)) / (2 * target)) ** 2))


def evaluation(constants: Constants, target: float | None) -> Iterator[str]:
    if target is not None and not 1e-30 <= target <= 1e30:
        raise pc.InputError(f"the target error must be between 1e-30 and 1e30, not {target}")
    Gamma, best = constants.Gamma(constants.eta), constants.D / math.sqrt(2)
    yield f"Q = {constants.Q:.6g}, Gamma = {Gamma:.6g}, Lambda = {math.sqrt(constants.d) * Gamma:.6g}"
    yield f"the best eta is D/sqrt(2) = {best:.6g}"
    for name, d in (("(3.11) AdaGrad-Norm", 1), ("(3.12) AdaGrad", constants.d)):
        needed = "" if target is None else f"; at most {target:g} from T = {constants.rounds_for(d, target)}"
        now, at_best = constants.bound(d, constants.eta), constants.bound(d, best)
        yield f"{name}: {now:.6g}, or {at_best:.6g} at the best eta{needed}"


def audit() -> int:
    from . import appendix_e as e
    from .appendix_e_corollaries import best_step_size

    print('"tight" is for that step alone: no better constant follows from what the step is given.')
    print("None is known to be tight for the algorithm, and theorem_3_14_sharpened improves (3.11) as a whole.\n")
    audits = [partial(pc.audit, claim) for claim in (e.gap_bounds_noise, e.self_bounding_quadratic, best_step_size)]
    is_settled = True
    for run in (*audits, partial(pc.audit, e.scalar_regret, givens=False, only="D**2")):
        print(found := run(), flush=True)
        is_settled &= found.is_settled
    return 0 if is_settled else UNDECIDED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "With no options, audit the constants in the proof of Theorem 3.14."
    parser.epilog = "exit status: 0 done, or the bound follows; 1 it does not; 2 bad input; 3 undecided"
    values = parser.add_argument_group("to evaluate the bounds, give all of")
    for name in PARAMETERS:
        values.add_argument(f"--{name}", type=int if name in ("d", "T") else float)
    parser.add_argument("--target", type=float, help="an error, for which to find the T that is needed")
    parser.add_argument("--convention", type=int, choices=(1, 2), default=1, help="2 if ABC is written with 2*A")
    others = parser.add_argument_group("to try other constants, give any of these as formulas, plain or in LaTeX")
    for name in OPTIONS:
        others.add_argument(f"--{name}", metavar="FORMULA")
    others.add_argument("--coordinate", action="store_true", help="compare with (3.12); implied by Lambda, beta0 or d")


def main(options: argparse.Namespace) -> int:
    """The exit status. Raises `InputError` for values that are out of range and formulas that cannot be read."""
    values = {name: value for name in PARAMETERS if (value := getattr(options, name)) is not None}
    theirs = {name: formula for name in OPTIONS if (formula := getattr(options, name)) is not None}
    if theirs:
        if values or options.target is not None:
            raise pc.InputError("formulas are compared for all values of the parameters, so give no values with them")
        status, lines = comparison(theirs, coordinate=options.coordinate, convention=options.convention)
    elif values or options.target is not None:
        if missing := [f"--{name}" for name in PARAMETERS if name not in values]:
            raise pc.InputError(f"to evaluate the bounds, also give {', '.join(missing)}")
        status, lines = 0, list(evaluation(Constants(**values, convention=options.convention), options.target))
    else:
        return audit()
    print(*lines, sep="\n")
    return status
