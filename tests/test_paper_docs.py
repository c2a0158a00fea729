"""The page of results is current and faithful, and the examples about the paper's constants do what they say."""

import sys

import pytest
from test_docs import ROOT, blocks

from lemmas import appendix_e
from lemmas.__main__ import main
from lemmas.layout import laid_out
from proofcheck import check_all


def test_the_results_page_is_current(capsys):
    assert main(["results"]) == 0
    current = capsys.readouterr().out == (ROOT / "docs/results.md").read_text(encoding="utf-8")
    assert current, "run: python -m lemmas results > docs/results.md"


@pytest.mark.parametrize(
    ("statement", "lines"),
    [
        ("a > 0 and (b > 0 and (c == 1 or c == 2))", ["a > 0;  b > 0;  c == 1 or c == 2"]),
        ("forall(a[t] > 0, (t, 1, T)) and b > 0", ["for t = 1..T:  a[t] > 0", "b > 0"]),
        ("exists(forall(y <= z, (y, real)), (z, real))", ["for some real z:  for all real y:  y <= z"]),
        ("forall(forall(a[t] <= y, (t, 0, oo)), (y, real))", ["for all real y:  for t >= 0:  a[t] <= y"]),
        ("exists(forall(a[t] > 0, (t, n, oo)), (n, int))", ["for all large t:  a[t] > 0"]),
        ("exists(forall(a[t] > n, (t, n, oo)), (n, int))", ["for some int n:  for t >= n:  a[t] > n"]),
        (
            "implies(a > 0 and b > 0, almost_surely(X > 0) and c > 0)",
            ["if a > 0 and b > 0:", "    almost surely:  X > 0", "    c > 0"],
        ),
        ("not forall(a[t] > 0, (t, 1, T))", ["not forall(a[t] > 0, (t, 1, T))"]),
    ],
)
def test_the_layout_keeps_each_scope(statement, lines):
    assert laid_out([statement]) == lines


def test_a_readers_constants(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    for number, example in enumerate(blocks("docs/paper.md", "python")):
        (tmp_path / f"reader_{number}.py").write_text(example)
    _, larger, smaller = check_all(tmp_path, timeout=20)
    assert (larger.verdict, larger.trust) == ("proved", "certificate"), str(larger)
    assert smaller.verdict == "refuted", str(smaller)
    assert {appendix_e.S_norm.name, "A", "B", "L"} <= smaller.counterexample.keys()
