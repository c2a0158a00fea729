"""Definitions, shared keys and citations in claim files, and claims typed on the command line."""

import json

import pytest

from proofcheck import InputError, check_all, read_claim
from proofcheck.cli import main
from proofcheck.kernel.normal import normal
from proofcheck.language.claim_file import read_claim_file

LET = {"T": "int", "a": "seq", "X": "random", "u": "vector", "v": "vector", "x": "random_vector_seq", "f": "function"}


def written(tmp_path, text):
    (tmp_path / "claims.toml").write_text(text)
    return tmp_path / "claims.toml"


@pytest.mark.parametrize(
    ("define", "show", "meaning"),
    [
        ({"K": "p + q"}, "2*K > 0", "2*(p + q) > 0"),
        ({"K": "p + q", "M": "K**2"}, "-M > 0", "-((p + q)**2) > 0"),
        ({"K": "p + q"}, "$p + q =: K$", "p + q == p + q"),
        ({"K": "p/p"}, "K == 1", "p/p == 1"),
        ({"d[t]": "a[t] - a[t-1]"}, "Sum(d[s+1], (s, 1, T)) > 0", "Sum(a[s+1] - a[s+1-1], (s, 1, T)) > 0"),
        ({"S[t]": "Sum(a[s], (s, 1, t))"}, "forall(S[s] > 0, (s, 1, T))", "forall(Sum(a[r], (r,1,s)) > 0, (s,1,T))"),
        ({"h(p, q)": "p - q"}, "h(q, p) > 0", "q - p > 0"),
        ({"size(u)": "norm(u)"}, "size(v - u) > 0", "norm(v - u) > 0"),
        ({"square(y)": "y*y"}, "E(square(X)) > 0", "E(X*X) > 0"),
        ({"h(y)": "y - 1"}, "$2h(p)^2 > 0$", "2*(p - 1)**2 > 0"),
        ({"clip(u)": "u/max(1, norm(u))"}, r"$\mathrm{clip}(v)^\top u > 0$", "inner(v/max(1, norm(v)), u) > 0"),
        ({"ell[t](y)": "a[t]*y"}, r"$\sum_{t=1}^T \ell_t(p) > 0$", "Sum(a[t]*p, (t, 1, T)) > 0"),
        (["K := p + q", "h(y) := $K y$"], "h(2) > 0", "(p + q)*2 > 0"),
        ([r"$\Delta_t := a_t - a_{t-1}$"], r"$\Delta_{T+1} > 0$", "a[T+1] - a[T] > 0"),
        ([r"$\sum_{s=1}^t a_s =: \bar{a}^{(t)}.$"], "abar[T] > 0", "Sum(a[s], (s, 1, T)) > 0"),
        ([r"$L_f \triangleq 2p$", r"$C_1 = L_f^2$"], "$C_1 > 0$", "(2*p)**2 > 0"),
        ([r"$\operatorname{reg}_t(u, c) := c a_t \|u\|$"], "reg[1](v, 2) > 0", "2*a[1]*norm(v) > 0"),
        ([r"$u^+ = u - \nabla f(u)$"], "$f(u^+) > 0$", "f(u - grad(f, u)) > 0"),
        ({"small": "p < 1"}, "small or p > 0", "p < 1 or p > 0"),
        ({"K": "p"}, "Sum(K, (K, 1, T)) > 0", "Sum(s, (s, 1, T)) > 0"),
        ({"Γ": r"$\frac{D}{\eta}$"}, r"$2\Gamma > 0$", "2*(D/eta) > 0"),
        ({"Delta[t]": "$f(x_t) - f(u)$"}, r"$\mathbb{E}[\Delta_T] > 0$", "E(f(x[T]) - f(u)) > 0"),
    ],
)
def test_a_definition_means_its_body(define, show, meaning):
    defined = read_claim("defined", let=LET, define=define, show=show)
    plain = read_claim("plain", let=LET, show=meaning)
    assert normal(defined.statement.goal) is normal(plain.statement.goal)


@pytest.mark.parametrize(
    ("define", "show", "cause"),
    [
        ({"gap": "a[T]"}, "Sum(gap, (T, 1, 3)) > 0", "which is bound here"),
        ({"K": "K + 1"}, "K > 0", "only use earlier"),
        ({"K": "M", "M": "2"}, "K > 0", "only use earlier"),
        ({"T": "3"}, "T > 0", "already taken"),
        ({"log(y)": "y"}, "log(p) > 0", "built-in"),
        ({"d[t]": "a[t]"}, "d > 0", r"defined as d\[t\]"),
        ({"d[t]": "a[t]"}, "d[p] > 0", "not of the kind"),
        ({"h(y, y)": "y"}, "p > 0", "left side"),
        ({"h(y)": "y"}, "$h(p, q) > 0$", r"defined as h\(y\)"),
        ({"h[t](y)": "t*y"}, "h(p) > 0", r"defined as h\[t\]\(y\)"),
        ({"m(y)": "E(X*y)"}, "m(X) > 0", "fixed in a mean"),
        ({"d[t]": "$b_t + t$"}, "d[T] > 0", "not a sequence"),
        ({}, "$p + q =: K$", "may define `K`"),
        ({}, "$a_T := p + q$", "may define `a`"),
        (["K = 2"], "K > 0", "write a definition"),
        (["$K = p = q$"], "K > 0", "write one definition"),
        (["$K^2 := p$"], "K > 0", "write one definition"),
        (["$b_{t+1} := 2t$"], "p > 0", "a recursion is a `given`"),
        (["$h(2y) := y$"], "p > 0", "is a letter"),
        ({"K": 2}, "K > 0", "in quotes"),
        ({"k0": "p", **{f"k{n + 1}": f"k{n}*k{n}" for n in range(40)}}, "k40 > 0", "operations"),
    ],
)
def test_an_unclear_definition_is_refused(define, show, cause):
    with pytest.raises(InputError, match=cause):
        read_claim("defined", let=LET, define=define, show=show)


def test_reports_show_definitions_by_name():
    define = {"unused": "1", "K": "p + q", "d[t]": "K*a[t]", "h(y)": "$y^2$"}
    problem = read_claim("named", let=LET, define=define, given=["p > 0"], steps=["h(p) > 0"], show="E(X*d[T]) > 0")
    assert problem.steps[0].written == "h(p) > 0"
    assert problem.lines[1:] == (
        "where   K := p + q",
        "where   d[t] := K*a[t]",
        "where   h(y) := y**2",
        "given   p > 0",
        "show    E(X*d[T]) > 0",
    )


def test_a_bracket_after_a_name_is_a_product_only_if_the_claim_shows_a_number():
    with pytest.raises(InputError, match="`W` could be a function or a factor"):
        read_claim("call", given=["$c > 0$"], show=r"$W(y) \le c(1 - y)$")
    assert str(read_claim("product", given=["$c > 0$"], show=r"$y \le c(1 - y)$").statement.show) == "y <= c*(1 - y)"


def test_shared_keys_reach_every_claim(tmp_path):
    text = """
        given = ["n >= 1"]
        let = { "n, k" = "int" }
        [define]
        half = "n/2"
        [[claim]]
        name = "first"
        show = "half > 0"
        [[claim]]
        name = "second"
        let = { m = "int" }
        given = ["m > n"]
        show = "m > half"
    """
    second = read_claim("second", let={"n": "int", "m": "int"}, given=["n >= 1", "m > n"], show="m > n/2")
    first = read_claim("first", let={"n": "int"}, given=["n >= 1"], show="n/2 > 0")
    assert [claim.statement for claim in read_claim_file(written(tmp_path, text))] == [
        first.statement,
        second.statement,
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('given = ["x > 0",\n"x >"]\n[[claim]]\nname = "a"\nshow = "x > 0"', 2, "in given"),
        ('[define]\nK = "1"\nM = "2 +"\n[[claim]]\nname = "a"\nshow = "x > 0"', 3, "definition of M"),
        ('let = {n = "int"}\n[[claim]]\nname = "a"\nlet = {n = "real"}\nshow = "n > 0"', 4, "whole file"),
        ('[[claim]]\nname = "a"\nshow = "n > 0"\n[let]\nn = "int"', 4, "belongs to no claim"),
        ('[[claim]]\nname = "a"\nshow = "n > 0"\nusing = ["a"]', 4, "neither an earlier claim"),
        ('[[claim]]\nname = "a"\nshow = "n > 0"\nusing = ["young"]', 4, "library.young"),
        ("[[claim]]\nname = \"a\"\nshow = '\\eqref{one}'", 3, "which file"),
        ('tex = "lost.tex"\n[[claim]]\nname = "a"\nshow = "n > 0"', 1, "no file"),
    ],
)
def test_errors_name_their_line(tmp_path, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_claim_file(written(tmp_path, text))
    assert caught.value.location.line == line


def test_citing_a_false_claim_proves_nothing(tmp_path):
    text = """
        [[claim]]
        name = "wrong"
        show = "x**2 > 0"
        [[claim]]
        name = "leaning"
        using = ["wrong", "library.young"]
        show = "y**2 > 0"
    """
    assert [result.verdict for result in check_all(written(tmp_path, text))] == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("arguments", "verdict", "status"),
    [
        (["-x<=1", "--given", "-1<x"], "proved", 0),
        (["η^2 ≥ η", "--given", "η ≥ 0"], "refuted", 1),
        (["n**2 >= n", "--let", "n=int"], "proved", 0),
        ([r"\sqrt{x} \ge 0"], "undefined", 1),
        (["x*x >= 0", "--step", "x >= 0"], "refuted", 1),
    ],
)
def test_one_liners(capsys, arguments, verdict, status):
    assert main(["prove", *arguments, "--json"]) == status
    assert json.loads(capsys.readouterr().out)["claims"][0]["verdict"] == verdict


@pytest.mark.parametrize(
    "options", [["--let", "n"], ["--let", "x:int", "--let", "x:real"], ["--given", "x >"], ["--html", "claims.toml"]]
)
def test_bad_one_liners(capsys, options):
    assert main(["prove", "x == x", *options]) == 2
    assert capsys.readouterr().err.startswith("proofcheck: error:")


@pytest.mark.parametrize("span", [r"t \ge 1", r"1 \le t \le T"])
def test_a_range_without_its_quantifier_is_refused(tmp_path, span):
    (tmp_path / "a.tex").write_text(rf"\begin{{equation}} a_{{t+1}} \le 1, \quad {span}. \label{{x}} \end{{equation}}")
    text = "tex = 'a.tex'\n[[claim]]\nname = 'a'\nlet = { a = 'seq', t = 'int' }\nshow = '\\eqref{x}'"
    with pytest.raises(InputError, match="could be a condition"):
        read_claim_file(written(tmp_path, text))
