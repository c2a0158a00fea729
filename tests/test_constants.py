"""Best constants, audits and strategies."""

import itertools
import json
from fractions import Fraction
from types import SimpleNamespace

import pytest
import sympy
from hypothesis import find, given, settings

from lemmas.appendix_d import noise_outweighs_drift
from lemmas.appendix_e import gap_bounds_noise, self_bounding_quadratic
from proofcheck import audit, read_claim, sharpest
from proofcheck.cli import main
from proofcheck.constants import trials
from proofcheck.constants.allowance import Allowance
from proofcheck.constants.auditing import Audit, ConstantFinding, GivenFinding
from proofcheck.constants.bracketing import Bracket
from proofcheck.constants.guessing import exact_values, rational, simplest_between
from proofcheck.constants.places import places
from proofcheck.constants.probing import GLANCE, LOOK
from proofcheck.kernel.terms import variable
from proofcheck.language.notation import parse
from proofcheck.strategies import abc_constants, points

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def best(show, *given):
    return sharpest(read_claim("claim", given=list(given), show=show, constant="K"), timeout=60)


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [(1.41421, 1.41423, "sqrt(2)"), (-0.30686, -0.30684, "log(2) - 1"), (0.42856, 0.42858, "3/7"), (2, 2.00002, "2")],
)
def test_an_exact_value_is_guessed(low, high, text):
    assert exact_values(low, high)[0].text == text


def test_the_simplest_decimal_is_chosen():
    assert simplest_between(0.1234, 0.1391).text == "0.13"


def test_an_irrational_constant_is_found_exactly():
    bracket = best("x + y <= K", "x**2 + y**2 <= 1")
    assert (bracket.outcome, bracket.holds_at, bracket.trust) == ("tight", "sqrt(2)", "certificate")
    assert 0 < 2**0.5 - float(Fraction(bracket.fails_at)) <= 1e-4 * 2**0.5


def test_a_constant_that_may_not_grow():
    bracket = best("x + 9/x >= K", "x > 0")
    assert bracket.holds_at == "6"
    assert 6 < Fraction(bracket.fails_at) <= Fraction("6.0006")


@pytest.mark.parametrize("noticed", [0, 1], ids=["every glance misses", "all but the first miss"])
def test_a_counterexample_that_a_glance_misses_is_found_later(noticed, monkeypatch):
    glances, probe = itertools.count(), Allowance.probe

    def short_sighted(allowance, statement, effort):
        if effort < LOOK and next(glances) >= noticed:
            return None
        return (yield from probe(allowance, statement, GLANCE))

    monkeypatch.setattr(Allowance, "probe", short_sighted)
    bracket = best("x*(6 - x) <= K")
    assert (bracket.outcome, bracket.holds_at) == ("tight", "9")


def test_a_round_value_past_the_last_counterexample_is_tried_early():
    class SharpInTheLimit(trials.Trials):
        """It holds from 2 on, and counterexamples are in reach only below 1.89."""

        def refutes(self, value, effort):
            yield from ()
            if value.approximation < 1.89:
                self.fails = value
            return self.fails == value

        def decide(self, value, seconds):
            yield value.text
            if value.approximation >= 2:
                self.holds = value
            return "proved" if self.holds == value else "open"

    start, far = rational(Fraction(1)), rational(Fraction(10))
    search = SharpInTheLimit(None, None, Allowance(1000), fails=start, refuted={start})
    assert list(search.close_in(far, GLANCE))[1] == search.holds.text == "2"


@pytest.mark.parametrize(
    ("answer", "shown"), [(Bracket("a", "K", "2"), "K holds at 2"), (Audit("a", "tested"), "only a proved claim")]
)
def test_a_notebook_shows_the_lines_of_the_command(answer, shown):
    printed = []
    answer._repr_pretty_(SimpleNamespace(text=printed.append), False)
    assert shown in printed[0]


def test_no_value_and_every_value():
    assert best("x <= K").outcome == "no value"
    assert best("K*x <= K**2 + x**2").outcome == "every value"


def test_the_command_refuses_a_constant_that_is_not_a_real_variable(tmp_path, capsys):
    (file := tmp_path / "claims.toml").write_text(
        '[[claim]]\nname = "a"\nlet = { n = "int" }\nshow = "n > 0"\nconstant = "n"\n'
    )
    assert main(["sharpest", str(file)]) == 2
    assert "claims.toml:1" in capsys.readouterr().err


def test_the_command_audits_constants_and_givens(tmp_path, capsys):
    (file := tmp_path / "claims.toml").write_text(
        '[[claim]]\nname = "a"\ngiven = ["x >= 1", "y > 0"]\nshow = "1/x <= 3"\n'
    )
    assert main(["audit", str(file), "--json"]) == 0
    [found] = json.loads(capsys.readouterr().out)["claims"]
    assert [(c["value"], c["status"], c["holds_at"]) for c in found["constants"]] == [("3", "slack", "1")]
    assert [given["status"] for given in found["givens"]] == ["needed", "unused"]


def test_an_audit_has_a_line_for_each_finding():
    constants = ConstantFinding("step 2", "3", "3*x", "slack", "1", "0.9"), ConstantFinding("", "2", "2", "undecided")
    assert Audit("a", "proved", constants, (GivenFinding("x > 0", "needed", {"x": "0"}),)).lines()[1:] == [
        "    slack     step 2: the 3 in 3*x; could be 1, fails at 0.9",
        "    undecided the 2",
        "    needed    given x > 0; without it: x = 0",
    ]


def test_a_constant_may_stand_in_a_sum_but_not_in_its_ends_or_an_exponent():
    found = places(parse("Sum(2*x**4, (t, 1, 5)) <= 3*x"))
    assert [str(place.moved(variable("c"))) for place in found] == [
        "Sum(c*x**4, (t, 1, 5)) <= 3*x",
        "Sum(2*x**4, (t, 1, 5)) <= c*x",
    ]


def test_a_constant_may_stand_in_a_whole_number():
    found = places(parse("Sum(2*t**4, (t, 1, T)) <= 7*x - 3*T", {"T": "int"}))
    assert [place.value for place in found] == [2, 7, 3]


def statuses(claim, *, term):
    found = audit(claim, givens=False, timeout=20, only=term).constants
    return [(constant.value, constant.status) for constant in found]


def test_the_papers_constants():
    assert statuses(self_bounding_quadratic, term="Gamma**2*Q") == [("1", "tight")]
    assert ("2", "tight") in statuses(gap_bounds_noise, term="2*L*B")
    assert statuses(noise_outweighs_drift, term="1000")[0] == ("1/1000", "slack")


@seeded
@given(points(self_bounding_quadratic))
def test_points_meet_the_givens(point):
    by_name = {name: sympy.sympify(text, rational=True) for name, text in point.items()}
    for statement in self_bounding_quadratic.given:
        assert statement.subs({symbol: by_name[symbol.name] for symbol in statement.free_symbols})


def test_abc_constants_reach_the_corners():
    corner = find(
        abc_constants(), lambda abc: abc.convention == 2 and abc.C > 1e6, settings=settings(seeded, max_examples=500)
    )
    assert (corner.A, corner.B, corner.Q(L=5)) == (0, 0, 0)
