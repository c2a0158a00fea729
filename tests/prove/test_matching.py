"""The matcher: up to the normal form and shifts of an index, with compound terms for variables."""

import pytest
from proving import statement_of, trust

from proofcheck.kernel.normal import normal
from proofcheck.kernel.sorts import REAL, VECTOR
from proofcheck.kernel.terms import substitute, variable
from proofcheck.language.notation import Reader
from proofcheck.prove import Citation, Hints, Prover
from proofcheck.prove.engine import budget
from proofcheck.prove.matching.matcher import apart_from, solutions_of

LET = dict.fromkeys("tmnTk", "int") | dict.fromkeys("uvyxgp", "vector") | dict.fromkeys("abd", "seq")
LET |= {"f": "function", "X": "random", "Y": "random"}


def matches(pattern, target, general):
    """The first values, if any, for the general variables at which the pattern is the target."""
    names, [renamed] = apart_from(general, pattern)
    values = budget.within(0.2, lambda: next(solutions_of(renamed, target, frozenset(names.values()), {}), None))
    return [] if values is None else [{name: values[new] for name, new in names.items() if new in values}]


def found(pattern, target, general, tidy=lambda term: term):
    pattern, target = (tidy(Reader(LET).term(text)) for text in (pattern, target))
    names = [name for name in pattern.free if name.value[0] in general.split()]
    return pattern, target, matches(pattern, target, sorted(names, key=str))


EXACT = [
    ("inner(y - p, u - p) <= 0", "inner(x - h*g - p, u - p) <= 0", "y"),
    ("norm(p - u)**2 <= norm(y - u)**2", "norm(x - h*g - u)**2 >= norm(u - p)**2", "y"),
    ("norm(y)**2", "norm(x - h*g)**2", "y"),
    ("inner(u, v) <= norm(u)*norm(v)", "inner(x - g, 2*y + p) <= norm(2*y + p)*norm(x - g)", "u v"),
    ("f(v) <= f(u) + inner(grad(f, u), v - u)", "f(x - h*g) - f(x) <= -h*inner(g, grad(f, x))", "u v"),
    ("a[t + 1] <= q*a[t] + c", "2*a[k] <= 2*q*a[k - 1] + 2*c", "t"),
    ("a[t + 1] <= a[t]", "a[t + 2] <= a[t + 1]", "t"),
    ("Sum(a[t], (t, 1, T)) >= 0", "Sum(b[t]**2 - 2*d[t], (t, 1, T)) >= 0", "a"),
    ("Sum(a[t + 1]*b[t], (t, m, n))", "Sum(d[t]**2*b[t], (t, 0, T))", "a m n"),
    ("E(exp(c*X))", "E(exp(2*s*(Y - 1)))", "c X"),
    ("log(c*r) + c", "log((s + 1)*h) + s + 1", "c r"),
    ("c**2 + 1", "(s + h)**2 + 1", "c"),
]


@pytest.mark.parametrize("tidy", [lambda term: term, normal], ids=["as written", "multiplied out"])
@pytest.mark.parametrize(("pattern", "target", "general"), EXACT)
def test_the_values_make_the_pattern_the_target(pattern, target, general, tidy):
    pattern, target, [values] = found(pattern, target, general, tidy)
    assert normal(substitute(pattern, values)) is normal(target)


@pytest.mark.parametrize(
    ("pattern", "target", "general", "expected"),
    [
        ("Sum(1/t**2, (t, m, n))", "Sum(1/(t + 1)**2, (t, 0, T))", "m n", {"m": "1", "n": "T + 1"}),
        ("Sum(a[t], (t, 1, n)) <= c", "Sum(a[t + 1], (t, 0, T - 1)) <= 3", "n c", {"n": "T", "c": "3"}),
    ],
)
def test_a_sum_matches_with_its_index_shifted(pattern, target, general, expected):
    [values] = found(pattern, target, general)[2]
    assert {name.value[0]: value for name, value in values.items()} == {
        name: normal(Reader(LET).term(text)) for name, text in expected.items()
    }


@pytest.mark.parametrize(
    ("pattern", "target", "general"),
    [
        ("a[t + 1] <= a[t]", "a[k + 2] <= a[k]", "t"),
        ("a[t + 1] <= a[t]", "a[k] <= a[k + 1]", "t"),
        ("c*log(c)", "s*log(h)", "c"),
        ("Sum(c*a[t], (t, 1, T))", "Sum(t*a[t], (t, 1, T))", "c"),
        ("E(c*X)", "E(Y*X)", "c"),
        ("Sum(1/t**2, (t, 1, n))", "Sum(1/t**2, (t, 2, T))", "n"),
    ],
)
def test_what_is_no_instance_has_no_match(pattern, target, general):
    assert found(pattern, target, general)[2] == []


def test_an_unknown_map_is_matched_by_its_argument():
    h, x, g, u = variable("h", (VECTOR, REAL)), *(variable(name, VECTOR) for name in "xgu")
    assert matches(h(u) >= 0, h(x - 2 * g) >= 0, [u]) == [{u: normal(x - 2 * g)}]


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        ("forall(f(p + u) <= c*norm(u), (u, vector))", "f(x - g) <= c*norm(x - g - p)"),
        ("inner(y + h*g - p, v - p) <= 0", "norm(p - v)**2 <= norm(y + h*g - v)**2"),
    ],
)
def test_a_compound_term_serves_as_a_variable_in_a_proof(givens, show):
    assert trust(statement_of(givens, show, **LET)) == "certificate"


@pytest.mark.parametrize(
    ("lemma", "show"),
    [
        ("sin(c)**3 + exp(c*r) <= 7", "sin(c + r)**3 + exp((c + r)*h) <= 7"),
        ("Sum(a[t]*b[t], (t, 1, T)) <= 7", "Sum(a[t + 1]*b[t + 1], (t, 0, T - 1))/7 <= 1"),
    ],
    ids=["a shared name stands for a compound term", "a shifted index"],
)
def test_a_citation_is_matched_with_the_goal(lemma, show):
    """The lemmas are false, so that nothing else proves the goals."""
    cited = statement_of("", lemma, **LET)
    theorem = Prover(statement_of("", show, **LET), Hints(citations=(Citation(cited),))).search(0.5)
    assert theorem.hypotheses == {normal(cited.closure)}


def test_a_cited_claim_serves_at_each_place_where_it_is_triggered():
    cited = statement_of("c > 0", "sin(c) <= -7")
    statement = statement_of("r > 0; h > 0", "sin(r) + sin(r*h + 1) <= -14")
    theorem = Prover(statement, Hints(citations=(Citation(cited),))).search(3)
    assert normal(cited.closure) in theorem.hypotheses
