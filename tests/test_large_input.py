"""Input that would take without end, or without bound on memory, gets an answer or names the limit that it breaks."""

import json
from itertools import pairwise
from string import ascii_lowercase

import pytest

from proofcheck import InputError, check_all, read_claim
from proofcheck.cli import main
from proofcheck.language.claim_file import read_claim_file
from proofcheck.language.notation import MAX_STATEMENTS

BRACKETS = "(" * 100_000 + "x" + ")" * 100_000 + " > 0"
ANSWERED = {
    "9**9**9 > 0": "proved",
    "$9^{9^9} < 5$": "refuted",
    "$10^{999999999} > 0$": "proved",
    "Sum(t**2, (t, 1, 10**9)) >= 0": "proved",
    "(a + b + c + d)**1000 >= 0": "proved",
    "9" * 10_000 + "*x**2 >= 0": "proved",
}


def test_huge_values_are_not_worked_out():
    claims = [read_claim(f"claim {number}", show=show) for number, show in enumerate(ANSWERED)]
    assert [result.verdict for result in check_all(claims, jobs=1)] == list(ANSWERED.values())


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        pytest.param(BRACKETS, "limited to", id="brackets"),
        pytest.param(f"${BRACKETS}$", "limited to", id="brackets in LaTeX"),
        pytest.param("$" + "{" * 4000 + "x" + "}" * 4000 + " > 0$", "nested", id="braces"),
        pytest.param("1e999999999 > 0", "digits", id="exponent"),
        pytest.param("9" * 10_001 + " > 0", "digits", id="digits"),
        pytest.param("x" * 300 + " > 0", "200 characters", id="name"),
        pytest.param(" + ".join(["1e9999"] * 600) + " > 0", "written out", id="many long numbers"),
    ],
)
def test_a_one_liner_is_refused(capsys, show, cause):
    assert main(["prove", show]) == 2
    error = capsys.readouterr().err
    assert cause in error
    assert len(error) < 400


@pytest.mark.parametrize("first", ["x", "1e9999"])
def test_definitions_that_double_are_refused(first):
    doubling = {"d0": first} | {f"d{n + 1}": f"d{n} + d{n}" for n in range(60)}
    with pytest.raises(InputError, match="written out"):
        read_claim("doubling", define=doubling, show="d60 > 0")


def test_the_steps_of_a_claim_are_counted():
    assert len(read_claim("long", steps=["x > 0"] * 500, show="x > 0").steps) == 500
    with pytest.raises(InputError, match="givens and steps"):
        read_claim("longer", steps=["True"] * MAX_STATEMENTS, show="x > 0")


@pytest.mark.parametrize(
    ("macros", "formula", "cause"),
    [
        (r"\def\a{\a + \a}", r"\a", "recursive"),
        ("".join(rf"\def\m{a}{{\m{b}\m{b}}}" for a, b in pairwise(ascii_lowercase)), r"\ma", "expand to more"),
        (r"\def\wide#1{" + "#1" * 10_000 + "}", r"\wide{" + "x" * 10_000 + "}", "expand to more"),
        ("", "{" * 15_000 + "x" + "}" * 15_000, "limited to"),
    ],
    ids=["recursive", "doubling", "wide", "braces"],
)
def test_a_display_is_refused_at_its_line(tmp_path, macros, formula, cause):
    (tmp_path / "paper.tex").write_text(f"{macros}\n\\begin{{equation}} {formula} > 0 \\label{{it}} \\end{{equation}}")
    (tmp_path / "claims.toml").write_text("tex = 'paper.tex'\n[[claim]]\nname = 'it'\nshow = '\\eqref{it}'")
    with pytest.raises(InputError, match=rf"paper\.tex:2: .*{cause}"):
        read_claim_file(tmp_path / "claims.toml")


def certificate_of(terms):
    """It takes the last term on a solver's word, so replay has only to read and to print it."""
    statement = {"given": [], "finite": [], "show": len(terms) - 1, "terms": terms}
    proof = {"terms": terms, "inferences": [["solver", f"t{len(terms) - 1}", ":z3"]]}
    claim = {"name": "large", "statement": statement, "cites": [], "steps": [], "proof": proof}
    return json.dumps({"format": 1, "claims": [claim]})


def test_replay_goes_on_after_a_certificate_that_is_too_large(tmp_path, capsys):
    nine, x = ["number", "9"], ["variable", "x", "real"]
    certificates = {
        "brackets": "[" * 100_000 + "]" * 100_000,
        "doubling": certificate_of([x, *(["max", n, n] for n in range(100)), ["le", 0, 100]]),
        "exponent": certificate_of([["number", "1e999999999"], ["le", 0, 0]]),
        "squaring": certificate_of([nine, *(["mul", n, n] for n in range(60)), ["le", 0, 60]]),
    }
    for name, content in certificates.items():
        (tmp_path / f"{name}.json").write_text(content)
    assert main(["replay", str(tmp_path), "--timeout", "0.2", "--jobs", "1"]) == 1
    assert capsys.readouterr().out.endswith("0 replayed, 4 rejected\n")

    (tmp_path / "tower.json").write_text(certificate_of([nine, ["pow", 0, 0], ["pow", 0, 1], ["le", 2, 2]]))
    assert main(["replay", str(tmp_path / "tower.json")]) == 0
    assert "9**(9**9) <= 9**(9**9)" in capsys.readouterr().out
