"""`python -m lemmas constants` with a reader's numbers and formulas."""

import pytest

import proofcheck as pc
from lemmas import appendix_e as e
from lemmas import constants, sharpened
from lemmas.__main__ import main
from lemmas.comparison import COORDINATE, LET, NORM
from proofcheck.kernel.normal import normal
from proofcheck.kernel.terms import substitute
from proofcheck.language.translate import Translator

MEANINGS = {"S": e.S, "H": sharpened.H, "d": e.d, "beta0": pc.norm(e.start)}


def meaning(text):
    show = pc.read_claim("c", let=LET, show=text).statement.show
    return normal(substitute(show, {x: Translator().term(MEANINGS[str(x)]) for x in show.free if str(x) in MEANINGS}))


def stated(statement):
    return normal(Translator().term(statement))


@pytest.mark.parametrize(("name", "bound"), (NORM.theorems | COORDINATE.theorems).items(), ids=lambda x: x[:23])
def test_the_bounds_are_those_of_the_theorems(name, bound):
    theorem = getattr(e, name, None) or getattr(sharpened, name)
    assert meaning(f"{bound} >= 0") is stated(theorem.show.rhs >= 0)


def test_the_inequalities_are_lines_of_the_proofs():
    basic, sharper, coordinate = (lines[-1] for x in (NORM, COORDINATE) for lines in x.inequalities.values())
    assert meaning(basic) is stated(e.regret_to_rate.steps[-1].subs({e.K: e.Gamma, e.beta: e.b0}))
    assert meaning(sharper) in map(stated, sharpened.theorem_3_14_sharpened.steps)
    first, second = e.inequality_e_7.show.args
    assert meaning(coordinate) is stated(first.lhs <= second.rhs)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--Q", "$3A + 4LB$"], 0, "theorem_3_14_norm"),
        (["--Lambda", r"\Lambda = \sqrt{d}(D^2/\eta + \eta)"], 0, "theorem_3_14_coordinate"),
        (["--bound", "(Gamma^2*Q + Gamma*sqrt(b0^2 + C*T))/T"], 0, "theorem_3_14_sharpened"),
        (["--bound", "(Lambda^2*Q + Lambda*sqrt(beta0^2 + C*T))/T"], 0, "inequality_e_7"),
        (["--Q", "A/2 + L*B"], 1, "does not follow"),
        (["--Q", "A + 2*L*B", "--convention", "2"], 1, "does not follow"),
        (["--Q", "A + 2*L*B*B/B"], 1, "is undefined at"),
    ],
)
def test_other_constants_are_compared(capsys, arguments, status, words):
    assert main(["constants", *arguments]) == status
    assert words in capsys.readouterr().out


def test_an_open_comparison_has_its_own_status(monkeypatch, capsys):
    monkeypatch.setattr(pc, "check", lambda claim: pc.Result(name=claim.name, verdict="tested"), raising=False)
    assert (main(["constants", "--Q", "A"]), capsys.readouterr().out[:9]) == (3, "undecided")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--Q", "A", "--Gamma", r"$\foo$"], "--Gamma: at character"),
        (["--Q", "A +", "--Gamma", "D"], "--Q: "),
        (["--bound", "S/T"], "--bound: `S` is not a parameter"),
        (["--bound", "Lambda*b0"], "--bound: `b0` is not a parameter of AdaGrad,"),
        (["--Q", "A < 1"], "--Q: this is not a number"),
    ],
)
def test_an_error_names_the_option(capsys, arguments, message):
    with pytest.raises(SystemExit, match="2"):
        main(["constants", *arguments])
    error = capsys.readouterr().err
    assert message in error and ".py" not in error


EXAMPLE = {"A": 0, "B": 1, "C": 4, "L": 1, "D": 2, "eta": 1, "b0": 1, "d": 4, "T": 100}


def test_the_bounds_are_evaluated():
    example = constants.Constants(**EXAMPLE)
    assert example.bound(1, 1) == pytest.approx((9 * 2 + 3) / 100 + 3 * 0.2)
    rounds = example.rounds_for(4, 0.1)
    before, at = (constants.Constants(**EXAMPLE | {"T": T}).bound(4, 1) for T in (rounds - 1, rounds))
    assert at <= 0.1 < before


@pytest.mark.parametrize("change", [{"A": -1}, {"L": 0}, {"eta": float("nan")}, {"T": 0}, {"D": float("inf")}])
def test_values_out_of_range_are_refused(change):
    with pytest.raises(pc.InputError, match=f"{next(iter(change))} must be"):
        constants.Constants(**EXAMPLE | change)
