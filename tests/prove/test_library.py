"""The stock lemmas are proved, documented and citable, and their proofs can be read."""

import re
from pathlib import Path

import pytest
from sympy import Sum, sqrt

from proofcheck import Claim, check, check_all, forall, integers, library, real, sequence
from proofcheck.language.sources import load

STOCK = [getattr(library, name) for name in library.__all__]


@pytest.fixture(scope="module")
def results():
    return {result.name: result for result in check_all(STOCK, timeout=30)}


@pytest.mark.parametrize("name", library.__all__)
def test_is_certified(results, name):
    assert (results[name].verdict, results[name].trust) == ("proved", "certificate"), str(results[name])


def test_the_manual_lists_each_lemma():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `(\w+)` \|", page.partition("## Rows")[0], re.M)) == library.__all__


def test_the_package_is_a_target_that_holds_just_these():
    assert sorted(problem.name for problem in load(["proofcheck.library"])) == library.__all__


def test_a_stock_lemma_can_be_cited():
    (s, t, T), g, b0 = integers("s t T"), sequence("g"), real("b0")
    size = sqrt(b0**2 + Sum(g[s] ** 4, (s, 1, t)))
    claim = Claim(
        "fourth powers",
        given=[T >= 1, b0 > 0, forall(g[t] <= 1, (t, 1, T))],
        show=Sum(g[t] ** 4 / size, (t, 1, T)) <= 2 * size.subs(t, T),
        using=library.adagrad_root_sum.at(a=lambda t: g[t] ** 4, a0=b0**2),
    )
    result = check(claim, timeout=30)
    assert (result.verdict, result.cites) == ("proved", ("adagrad_root_sum",))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("young_vectors", r"norm\(.* - .*\)\*\*2.* == 0"),
        ("linear_recurrence", r"\[by induction"),
        ("markov", r"indicator\(c <= X\).*<=.*X"),
        ("descent_lemma", r"\[(axiom: descent|standard fact)"),
    ],
)
def test_the_explanation_shows_the_idea(results, name, expected):
    lines = results[name].explain()
    assert re.search(expected, "\n".join(lines)), lines
    for number, line in enumerate((line for line in lines if re.match(r" *\(\d+\) .*\]$", line)), start=1):
        assert all(int(cited) < number for cited in re.findall(r"\((\d+)\)", line.rpartition("[")[2]))
