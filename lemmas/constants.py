"""`python -m lemmas constants`: audit Theorem 3.14's constants, evaluate its bounds, or try other constants."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass

import proofcheck as pc

PARAMETERS = ("A", "B", "C", "L", "D", "eta", "b0", "d", "T")
OURS = {"Q": "convention*A + 2*L*B", "Gamma": "D**2/(2*eta) + eta", "Lambda": "sqrt(d)*(D**2/(2*eta) + eta)"}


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


def comparison(theirs: dict[str, str], bound: str | None, coordinate: bool, convention: int) -> list[str]:
    """Whether the bound with other constants, or another bound altogether, follows from ours."""
    factor, start = ("Lambda", "beta0") if coordinate else ("Gamma", "b0")
    spelled = OURS | {"Lambda": "sqrt(d)*Gamma"} | theirs
    given = ["A >= 0", "B >= 0", "C >= 0", "L > 0", "D > 0", "eta > 0", f"{start} > 0", "T >= 1", "d >= 1"]
    given += [f"convention == {convention}", *(f"{name} == ({value})" for name, value in spelled.items())]
    K, Q = f"({OURS[factor]})", f"({OURS['Q']})"
    bound = bound or f"({factor}**2*Q + {factor}*{start})/T + {factor}*sqrt(C/T)"
    ours = f"({K}**2*{Q} + {K}*{start})/T + {K}*sqrt(C/T)"
    self_bounding = ["S >= 0", f"S <= {K}*sqrt({start}**2 + {Q}*S + C*T)"]
    integers = {"T": "int", "d": "int"}
    weaker, by_argument = pc.check_all(
        [
            pc.read_claim("ours is smaller", let=integers, given=given, show=f"{ours} <= ({bound})"),
            pc.read_claim("the argument", let=integers, given=[*given, *self_bounding], show=f"S/T <= ({bound})"),
        ]
    )
    if weaker.verdict == "proved":
        return [f"{bound} follows from the certified theorem"]
    if by_argument.verdict in ("refuted", "undefined"):
        point = ", ".join(f"{name} = {value}" for name, value in (by_argument.counterexample or {}).items())
        return [
            f"this argument does not give {bound}; another one might",
            f"the self-bounding inequality allows {point}",
        ]
    return [f"undecided: {bound} is neither shown to follow from the certified theorem, nor refuted"]


def audit() -> Iterator[str]:
    from . import appendix_e as e
    from .appendix_e_corollaries import best_step_size

    yield '"tight" is for that step alone: no better constant follows from what the step is given.'
    yield "None is known to be tight for the algorithm, and theorem_3_14_sharpened improves (3.11) as a whole.\n"
    for claim in (e.gap_bounds_noise, e.self_bounding_quadratic, best_step_size):
        yield str(pc.audit(claim))
    yield str(pc.audit(e.scalar_regret, givens=False, only="D**2"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "With no options, audit the constants in the proof of Theorem 3.14."
    values = parser.add_argument_group("to evaluate the bounds, give all of")
    for name in PARAMETERS:
        values.add_argument(f"--{name}", type=int if name in ("d", "T") else float)
    parser.add_argument("--target", type=float, help="an error, for which to find the T that is needed")
    parser.add_argument("--convention", type=int, choices=(1, 2), default=1, help="2 if ABC is written with 2*A")
    others = parser.add_argument_group("to try other constants, give any of these as formulas in the parameters")
    for name in (*OURS, "bound"):
        others.add_argument(f"--{name}", metavar="FORMULA")
    others.add_argument("--coordinate", action="store_true", help="compare with (3.12); implied by --Lambda")


def main(options: argparse.Namespace) -> int:
    """Raises `InputError` for values that are out of range."""
    values = {name: value for name in PARAMETERS if (value := getattr(options, name)) is not None}
    theirs = {name: formula for name in OURS if (formula := getattr(options, name))}
    lines: Iterator[str] | list[str]
    if theirs or options.bound:
        if values:
            raise pc.InputError("formulas are compared for all values of the parameters, so give no values with them")
        lines = comparison(theirs, options.bound, options.coordinate or "Lambda" in theirs, options.convention)
    elif values or options.target is not None:
        if missing := [f"--{name}" for name in PARAMETERS if name not in values]:
            raise pc.InputError(f"to evaluate the bounds, also give {', '.join(missing)}")
        lines = evaluation(Constants(**values, convention=options.convention), options.target)
    else:
        lines = audit()
    for line in lines:
        print(line, flush=True)
    return 0
