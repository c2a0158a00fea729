"""Whether a reader's constants, or a bound of another shape, follow from what is proved about Theorem 3.14."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import proofcheck as pc

FOLLOWS, DOES_NOT_FOLLOW, UNDECIDED = 0, 1, 3  # the statuses of `proofcheck check`

OURS = {"Q": "convention*A + 2*L*B", "Gamma": "D**2/(2*eta) + eta", "Lambda": "sqrt(d)*Gamma"}
OPTIONS = (*OURS, "bound")  # each formula may use those before it

_RANGES = {"A": ">= 0", "B": ">= 0", "C": ">= 0", "L": "> 0", "D": "> 0", "eta": "> 0", "T": ">= 1"}
_Q, _GAMMA = f"({OURS['Q']})", f"({OURS['Gamma']})"  # written out, since the names stand for the reader's
_LAMBDA = f"(sqrt(d)*{_GAMMA})"


@dataclass(frozen=True)
class Algorithm:
    name: str
    ranges: Mapping[str, str]  # of its parameters
    rate: str  # the shape of the paper's bound
    theorems: Mapping[str, str]  # the bound on E(error) that each certified theorem gives
    # What their proofs establish about S, which bounds T*E(error). The last implies all the others and the theorems.
    inequalities: Mapping[str, tuple[str, ...]]


_SHARP_Q = f"Piecewise((L*B/2, convention*A == 0), (max(convention*A, {_Q}/2), True))"

NORM = Algorithm(
    "AdaGrad-Norm",
    _RANGES | {"b0": "> 0"},
    "(Gamma**2*Q + Gamma*b0)/T + Gamma*sqrt(C/T)",
    {
        "theorem_3_14_norm": f"({_GAMMA}**2*{_Q} + {_GAMMA}*b0)/T + {_GAMMA}*sqrt(C/T)",
        "theorem_3_14_sharpened": f"({_GAMMA}**2*{_SHARP_Q} + {_GAMMA}*sqrt(b0**2 + C*T) - eta*b0)/T",
    },
    {
        "regret_to_rate": ("S >= 0", f"S <= {_GAMMA}*sqrt(b0**2 + {_Q}*S + C*T)"),
        "theorem_3_14_sharpened": (
            "0 <= H <= S",
            f"S + H + eta*b0 <= {_GAMMA}*sqrt(b0**2 + C*T + convention*A*S + 2*L*B*H)",
        ),
    },
)
COORDINATE = Algorithm(
    "AdaGrad",
    _RANGES | {"beta0": "> 0", "d": ">= 1"},
    "(Lambda**2*Q + Lambda*beta0)/T + Lambda*sqrt(C/T)",
    {"theorem_3_14_coordinate": f"({_LAMBDA}**2*{_Q} + {_LAMBDA}*beta0)/T + {_LAMBDA}*sqrt(C/T)"},
    {"inequality_e_7": ("S >= 0", f"S <= {_LAMBDA}*sqrt(beta0**2 + {_Q}*S + C*T)")},
)
LET = dict.fromkeys([*NORM.ranges, *COORDINATE.ranges, "convention"], "real") | {"T": "int", "d": "int"}


def _formula(option: str, typed: str) -> str:
    """As it is copied from a paper: perhaps with its left side, and in LaTeX without the dollar signs."""
    text = typed.strip()
    is_latex = "$" in text or "\\" in text
    text = re.sub(rf"^\s*\\?{option}\s*:?=", "", text.strip("$"))
    return f"${text}$" if is_latex else text


def _parameters(option: str, definitions: Mapping[str, str]) -> set[str]:
    """Those that one option's formula depends on. An error in it is put down to that option."""
    earlier = {name: definitions[name] for name in OPTIONS[: OPTIONS.index(option) + 1]}
    try:
        claim = pc.read_claim(option, let=LET, define=earlier, show=f"{option} >= 0")
    except pc.InputError as error:
        cause = re.sub(r"^in the definition of \w+: ", "", error.cause)
        raise pc.InputError(f"--{option}: {'this is not a number' if cause.startswith('in show') else cause}") from None
    return set(map(str, claim.statement.variables))


def _read(theirs: Mapping[str, str], coordinate: bool) -> tuple[Algorithm, dict[str, str]]:
    definitions = OURS | {option: _formula(option, typed) for option, typed in theirs.items()}
    used = {option: _parameters(option, definitions) for option in OPTIONS if option in theirs}
    only_for_coordinates = COORDINATE.ranges.keys() - NORM.ranges.keys()
    algorithm = COORDINATE if coordinate or any(names & only_for_coordinates for names in used.values()) else NORM
    for option, names in used.items():
        for name in sorted(names - {*algorithm.ranges, "convention"}):
            known = ", ".join(algorithm.ranges)
            raise pc.InputError(f"--{option}: `{name}` is not a parameter of {algorithm.name}, which has {known}")
    return algorithm, definitions | {"bound": definitions.get("bound", algorithm.rate)}


def comparison(theirs: Mapping[str, str], *, coordinate: bool = False, convention: int = 1) -> tuple[int, list[str]]:
    """A status and the lines that explain it. `theirs` has a formula for some of `OPTIONS`."""
    algorithm, definitions = _read(theirs, coordinate or "Lambda" in theirs)
    ranges = [f"convention == {convention}", *(f"{name} {limit}" for name, limit in algorithm.ranges.items())]

    def check(show: str, *given: str) -> Any:
        return pc.check(pc.read_claim("bound", let=LET, define=definitions, given=[*ranges, *given], show=show))

    bound = f"for {algorithm.name}, {theirs.get('bound', algorithm.rate)}"
    for theorem, ours in algorithm.theorems.items():
        if check(f"{ours} <= bound"):
            return FOLLOWS, [f"{bound} follows from the certified {theorem}"]
    for proof, inequality in algorithm.inequalities.items():
        if result := check("S/T <= bound", *inequality):
            return FOLLOWS, [f"{bound} follows from the certified self-bounding inequality in {proof}"]
    point = ", ".join(f"{name} = {value}" for name, value in (result.counterexample or {}).items())
    if result.verdict == "undefined":
        return DOES_NOT_FOLLOW, [f"{bound} is undefined at {point}"]
    if result.verdict == "refuted":
        return DOES_NOT_FOLLOW, [
            f"{bound} does not follow from our arguments; another one might give it",
            f"the self-bounding inequality in {proof} allows {point}",
        ]
    return UNDECIDED, [f"undecided: {bound} is neither shown to follow from what is certified, nor refuted"]
