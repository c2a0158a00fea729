"""The HTML report: what it shows, that users' text stays text, and that typesetting keeps the meaning."""

import base64
import math
import re
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from itertools import combinations
from xml.etree.ElementTree import TreeBuilder, fromstring

import pytest
from proving import statement_of

from proofcheck import check_all
from proofcheck.kernel.printing import text
from proofcheck.language.errors import Location
from proofcheck.language.notation import parse
from proofcheck.language.problem import Problem, Step, Use
from proofcheck.report.html import page, rendering, statement_fragment
from proofcheck.report.html.graph import diagrams, linked
from proofcheck.report.html.points import equations
from proofcheck.report.html.sweep import best_sweep
from proofcheck.report.html.typesetting import Typesetter
from proofcheck.report.result import Result

CLAIMS = """\
[[claim]]
name = "half"
given = ["x > 0"]
show = "x/2 < x"

[[claim]]
name = "slip"
given = ["a > 0", "b > 0"]
steps = [
    "(a + b)**2 == a**2 + 2*a*b + b**2",
    "a**2 + 2*a*b + b**2 <= a**2 + 3*b**2",
]
show = "(a + b)**2 >= a**2"
"""
HOSTILE = """</title></pre><script>alert(1)</script><img src="missing.png" onerror='x'> {{ 7*7 }} &amp;"""
SHAPES = {"mfrac": "frac", "msup": "sup", "msub": "sub", "msubsup": "subsup", "msqrt": "root", "munderover": "big"}


class Parser(HTMLParser):
    """Fails on tags that do not nest."""

    def __init__(self):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, dict(attributes))
        self.open.append(tag)
        if tag in ("meta", "img", "wbr", "br"):
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


def parsed(html):
    parser = Parser()
    parser.feed(f"<root>{html}</root>")
    return parser.builder.close()


def words(element):
    return " ".join("".join(element.itertext()).split())


def seen(element):
    """What a reader sees of MathML, with its two-dimensional forms as name{part;part}."""
    parts = [seen(child) for child in element]
    if element.tag in SHAPES:
        return f"{SHAPES[element.tag]}{{{';'.join(parts)}}}"
    plain = {"\N{MINUS SIGN}": "-", "\N{DOT OPERATOR}": "*", "\N{NO-BREAK SPACE}": " "}
    return " " if element.tag == "mspace" else (element.text or "").translate(str.maketrans(plain)) + "".join(parts)


def typeset(formula, *others):
    return seen(parsed(Typesetter([formula, *others])(formula)))


def problem_of(name, givens="", show="x <= x", using=(), **let):
    statement = statement_of(givens, show, **let)
    return Problem(name, statement, Step(statement.show, using=tuple(map(Use, using))))


def citing(name, *lemmas):
    problem = problem_of(name, using=[lemma.problem for lemma in lemmas])
    return Result(name=name, verdict="proved", problem=problem, cites=tuple(lemma.name for lemma in lemmas))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    file = tmp_path_factory.mktemp("html") / "claims.toml"
    file.write_text(CLAIMS)
    return check_all(file, jobs=1)


@pytest.fixture(scope="module")
def document(results):
    return parsed(page(results))


def test_page_has_verdicts_statements_and_proofs(document, results):
    assert words(document.find(".//h1")) == "1 proved, 1 refuted; 1 not as expected"
    half = document.find(".//article")
    assert words(half.find("h3")).startswith("proved half")
    assert [seen(x) for x in half.findall(".//dd[@class='formula']")] == ["x>0", "frac{x;2}<x"]
    assert [x.text for x in half.findall("details/pre")] == [
        "\n".join(results[0].statement),
        "\n".join(results[0].explain()),
    ]


def test_faulty_step_is_marked_with_its_line_and_a_plot(document):
    [step] = document.findall(".//li[@class='faulty']")
    assert words(step).startswith("refuted step 2")
    assert "claims.toml:11" in words(step)
    image = fromstring(base64.b64decode(step.find(".//img").get("src").partition(",")[2]))
    assert "the givens hold" in words(image)


def test_page_refers_to_nothing_outside_itself(document):
    anchors = {f"#{element.get('id')}" for element in document.iter()}
    for element in document.iter():
        assert element.tag not in ("script", "link", "iframe", "object")
        assert element.get("href", "#claims") in anchors
        assert element.get("src", "data:").startswith("data:")
    assert re.findall(r"url\(\w*|@import", document.find(".//style").text) == ["url(data"]


def test_what_users_write_stays_text():
    texts = dict.fromkeys(("name", "note", "source", "origin", "reason", "where", "undefined", "remaining"), HOSTILE)
    lists = dict.fromkeys(("assumes", "remarks", "cites"), (HOSTILE,))
    statement = (*(f"{label:8}{HOSTILE}" for label in ("for all", "where", "show")), f"given   {HOSTILE!r} > 0")
    result = Result(verdict="undefined", statement=statement, counterexample={HOSTILE: [HOSTILE]}, **texts, **lists)
    problem = replace(problem_of(HOSTILE), note=HOSTILE, source=HOSTILE)
    for html in (page([result]), result._repr_html_(), statement_fragment(problem)):
        root = parsed(html)
        assert not {"script", "img"} & {element.tag for element in root.iter()}
        assert HOSTILE in words(root.find(".//h3"))
        assert words(root.find(".//p[@class='note']")) == HOSTILE


def test_control_characters_are_made_visible():
    assert r"a\u202eb\ud800" in page([Result(name="a\u202eb\ud800", verdict="unknown")])


def test_all_that_is_assumed_is_listed():
    result = Result(name="mean", verdict="proved", trust="solver", assumes=("E(X) is finite",))
    head = words(parsed(page([result])).find(".//body")).rpartition("Claims")[0]
    assert all(part in head for part in ("E(X) is finite", "Z3's word (1)", "no point is known to meet the givens (1)"))
    assert "E(X) is finite" in words(parsed(statement_fragment(problem_of("mean", "", "E(X) <= 1", X="random"))))


def test_empty_report():
    assert words(parsed(page([])).find(".//h1")) == "nothing checked"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a - (b - c)", "a-(b-c)"),
        ("-(a + b)", "-(a+b)"),
        ("(a + b)*c", "(a+b) c"),
        ("f*(x + 1)", "f*(x+1)"),
        ("a*(-b)", "a*(-b)"),
        ("2*(1/2)", "2*frac{1;2}"),
        ("2*3", "2*3"),
        ("a/b*c", "frac{a;b} c"),
        ("a/(b*c)", "frac{a;b c}"),
        ("a/b/c", "frac{(frac{a;b});c}"),
        ("(-x)**2", "sup{(-x);2}"),
        ("-x**2", "-sup{x;2}"),
        ("(a**b)**c", "sup{(sup{a;b});c}"),
        ("a**(b**c)", "sup{a;sup{b;c}}"),
        ("(a/b)**2", "sup{(frac{a;b});2}"),
        ("log(x)**2", "sup{(log(x));2}"),
        ("1e-9**x", "sup{(1*sup{10;-9});x}"),
        ("0.12345678901234567890123", "0.12345678901234567890123"),
        ("abs(a)*b*abs(c)", "|a|*b*|c|"),
        ("g[T + 1]**2", "subsup{g;T+1;2}"),
        ("Sum(g[t] + b, (t, 1, T))", "big{∑;t=1;T}(sub{g;t}+b)"),
        ("Sum(g[t], (t, 1, T))*b", "(big{∑;t=1;T}sub{g;t}) b"),
        ("a*Sum(g[t], (t, 1, T))*b", "(a big{∑;t=1;T}sub{g;t}) b"),
        ("-a*Sum(g[t], (t, 1, T))*b", "-a*(big{∑;t=1;T}sub{g;t}) b"),
        ("Sum(g[t], (t, 1, T))**2", "sup{(big{∑;t=1;T}sub{g;t});2}"),
        ("(a < b or b < c) and c < a", "(a<b or b<c) and c<a"),
        ("not (a < b and b < c)", "not (a<b and b<c)"),
        ("implies(implies(a < b, b < c), c < a)", "(a<b⟹b<c)⟹c<a"),
        ("forall(a < c, (v, vector)) or a < b", "(∀vector v : a<c) or a<b"),
        ("lambda*x_t", "λ*x_t"),
        ("b0**2", "subsup{b;0;2}"),
        ("3e20*x", "3*sup{10;20} x"),
        ("min(a, b, max(c, x))", "min(a,b,max(c,x))"),
        ("Piecewise((a, x < 0), (b, x < 1), (c, True))", "{aif x<0belse if x<1cotherwise}"),
    ],
)
def test_typesetting_keeps_precedence(formula, expected):
    assert typeset(text(parse(formula, {"g": "seq", "T": "int"}))) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("transpose(M @ N) @ u", "sup{(M N);\N{DOWN TACK}} u"),
        ("M @ (N @ u)", "M*(N u)"),
        ("inverse(M)**2", "sup{(sup{M;-1});2}"),
        ("outer(u + v, v) @ u", "(u+v) sup{v;\N{DOWN TACK}} u"),
        ("not psd(M - N)", "not (M-N⪰0)"),
        ("frobenius(M)**2", "subsup{‖M‖;F;2}"),
        ("norm(u, oo)", "sub{‖u‖;∞}"),
        ("dual_norm(u, W)", "sub{‖u‖;W,\N{ASTERISK OPERATOR}}"),
        ("member(project(K, u), K)", "sub{Π;K}(u)∈K"),
        ("subgradient(h, u, v)", "v∈∂h(u)"),
        ("prox(h, a + b, u)", "sub{prox;(a+b) h}(u)"),
        ("Integral(s + a, (s, 0, oo))*b", "(subsup{∫;0;∞}(s+a) ds) b"),
        ("Sum(1/t**2, (t, 1, oo))", "big{∑;t=1;∞}frac{1;sup{t;2}}"),
        ("factorial(n + 1)*binomial(n, 2)", "(n+1)!*(frac{n;2})"),
    ],
)
def test_matrices_sets_and_calculus_are_typeset(formula, expected):
    let = {"M": "matrix", "N": "matrix", "u": "vector", "v": "vector", "W": "norm", "K": "set", "n": "int"}
    assert typeset(text(parse(formula, let | {"h": "convex_function"}))) == expected


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("vector", ["1", "-1/2"], ["a=(1,frac{-1;2})"]),
        ("seq", {"0": "1", "...": "constant"}, ["sub{a;0}=1", "then a stays constant"]),
        ("seq", "t**2", ["sub{a;t}=sup{t;2}"]),
        ("set", "x >= 0", ["a={x : x≥0}"]),
        ("convex_function", "abs(x)", ["a(x)=|x|"]),
        ("norm", "2*abs(x)", ["sub{‖x‖;a}=2*|x|"]),
        ("function", [{"x": ["0"], "value": "1", "grad": ["2"]}], ["a(0)=1", "∇a(0)=2"]),
        ("matrix", [["1", "2"], ["3", "4"]], ["a=(1234)"]),
        ("random_vector", [["1", "2"], ["3", "4"]], ["a=((1,2),(3,4)) by outcome"]),
        ("real", "1 ? 2", ["a = 1 ? 2"]),
    ],
)
def test_a_counterexample_is_set_by_the_kinds_of_its_names(kind, value, expected):
    assert [seen(parsed(x)) for x in equations({"a": value}, {"a": kind}, Typesetter([]))] == expected


def test_claims_are_grouped_by_place_with_theorems_first():
    sources = ["Appendix B, a step", None, "(B.3)", "Section 2", "a sharper Theorem 3.14", "Lemma 1", "Theorem 3.5"]
    body = parsed(page([Result(name=str(source), verdict="refuted", source=source) for source in sources]))
    titles = ["Theorem 3.5", "Theorem 3.14", "Lemma 1", "Section 2", "Appendix B", "Others"]
    assert [words(x) for x in body.findall(".//body/h3")] == titles
    assert [words(x) for x in body.findall(".//ul[@class='index places']//a")] == titles


def test_page_does_not_say_where_files_are_kept(tmp_path):
    places = [Location(rendering.__file__, 3), Location(str(tmp_path / "claims.toml"), 4)]
    cards = parsed(page([Result(name="a", verdict="proved", location=place) for place in places])).iter("article")
    assert [words(card.find("p")) for card in cards] == ["proofcheck/report/html/rendering.py:3", "claims.toml:4"]


def test_a_false_equation_is_shown_with_its_line_in_the_paper():
    problem = problem_of("square")
    problem = replace(problem, conclusion=replace(problem.conclusion, location=Location("paper.tex", 7)))
    root = parsed(page([Result(name="square", verdict="refuted", problem=problem, location=Location("a.toml", 1))]))
    assert words(root.find(".//li")).endswith("paper.tex:7")
    assert words(root.find(".//article/p")) == "paper.tex:7 · a.toml:1"


def test_a_card_has_its_own_caveats():
    result = Result(name="a", verdict="proved", caveat="its givens may clash", cut_short=True, origin="reconstructed")
    card = words(parsed(result._repr_html_()).find(".//article"))
    assert all(part in card for part in ("its givens may clash", "cut short", "Reconstructed"))


def test_long_brackets_can_break_and_lose_nothing():
    terms = [f"{number}*x" for number in range(100, 120)]
    formula = f"y - ({' + '.join(terms)})"
    assert len(parsed(Typesetter([])(formula)).findall("math")) > len(terms)
    assert typeset(formula) == f"y-({'+'.join(terms).replace('*', ' ')})"


def test_long_statements_of_a_conjunction_get_a_line_each():
    long = " + ".join(f"{number}*x" for number in range(100, 110)) + " > 0"
    assert str(Typesetter([])(f"{long} and {long} and a > 0 and b > 0")).count("<br>") == 2
    assert "<br>" not in Typesetter([])(f"{long} and a > 0")


def test_givens_share_a_row():
    row = parsed(statement_fragment(problem_of("two", "a > 0; b > 0"))).find(".//dd[@class='several']")
    assert [seen(given) for given in row] == ["a>0", "b>0"]


def test_a_long_page_plots_the_unexpected_refutations_first(results, monkeypatch):
    monkeypatch.setattr(rendering, "_MAX_PLOTTED", 1)
    articles = parsed(page([replace(results[1], expect="refuted"), results[1]])).findall(".//article")
    assert [article.find(".//img") is not None for article in articles] == [False, True]


def test_page_of_an_interrupted_run_says_so(results):
    body = parsed(page(results, interrupted=True)).find(".//body")
    assert "was interrupted" in words(body)
    assert body.find(".//img") is None


def test_different_names_look_different():
    assert typeset("b0") == "sub{b;0}"
    assert typeset("b0", "b[0]") == "b0"
    assert typeset("b0 + b_0") == "b0+b_0"
    assert typeset("x_eta*eta") == "x_eta*η"
    assert Typesetter(["eta + η"])("eta") != Typesetter(["eta + η"])("η")


def test_a_function_is_not_taken_for_the_operation_of_its_name():
    problem = problem_of("own", "", "norm(x) + E(x) >= 0", norm="function", E="function", x="vector")
    assert seen(parsed(statement_fragment(problem)).find(".//dd[@class='formula']")) == "norm(x)+E(x)≥0"


@pytest.mark.parametrize("formula", ["a + ...", "a + …", "finite expectations in x", "a // b", "a < b < c", "a # b"])
def test_unknown_forms_stay_plain(formula):
    assert parsed(Typesetter([])(formula)).find("code").text == formula


def test_sweep_has_the_sides_as_printed_and_where_the_givens_hold():
    sweep = best_sweep(statement_of("x > 0", "1 <= log(x)"), {"x": "1"})  # printed as log(x) >= 1
    assert (sweep.name, sweep.at) == ("x", (1, 0, 1, True, True))
    for x, left, right, meets_givens, refutes in sweep.samples:
        assert left == pytest.approx(math.log(x)) if x > 0 else math.isnan(left)
        assert (right, meets_givens, refutes) == (1, x > 0, 0 < x < math.e)


def test_sweep_closes_in_on_a_narrow_gap():
    sweep = best_sweep(statement_of("", "(x - 1)**2 >= 1e-6"), {"x": "1"})
    assert 10 < sum(sample.refutes for sample in sweep.samples) < len(sweep.samples)


def test_sweep_keeps_the_index_that_fails():
    sweep = best_sweep(statement_of("", "forall(k**2 <= n, (k, 1, 3))", n="int"), {"n": "2"})
    assert sweep.is_integer
    assert all((sample.left, sample.right) == (4, sample.x) for sample in sweep.samples)


@pytest.mark.parametrize(
    ("givens", "show", "point"),
    [
        ("x == 1", "x < 0", {"x": "1"}),
        ("", "u == 2*u", {"u": ["1"]}),
        ("", "x < 2", {"x": "1"}),
        ("", "1/x < 0", {"x": "10**400"}),
    ],
)
def test_no_sweep_where_it_makes_no_sense(givens, show, point):
    assert best_sweep(statement_of(givens, show, u="vector"), point) is None


def test_graph_of_many_claims_has_no_overlaps_and_runs_one_way():
    results = []
    for number in range(200):
        results.append(citing(f"lemma_{number}", *(results[number // k] for k in (2, 7) if number)))
    [diagram] = diagrams(linked(results))
    assert len(diagram.nodes) == 200
    assert all(lemma.x + lemma.width < node.x for node in diagram.nodes for lemma in node.cites)
    assert all(a.x != b.x or abs(a.y - b.y) >= 20 for a, b in combinations(diagram.nodes, 2))
    assert all(10 <= node.y <= diagram.height - 10 for node in diagram.nodes)


def test_graph_shows_an_unexpected_verdict():
    lemma = replace(citing("lemma"), verdict="refuted")
    nodes = parsed(page([lemma, citing("theorem", lemma)])).findall(".//svg/g")
    assert {words(node.find("title")) for node in nodes} == {"lemma: refuted", "theorem: proved"}


def test_a_citation_does_not_lead_to_another_claim_of_that_name():
    cited, namesake = citing("lemma"), citing("lemma")
    user = citing("theorem", cited)
    assert [lemma.anchor for lemma in linked([namesake, user])[1].cites] == [""]
    assert [lemma.anchor for lemma in linked([namesake, cited, user])[2].cites] == ["claim-2"]


def test_ordinary_runs_do_not_load_the_page():
    code = "import sys, proofcheck.cli, proofcheck.report.result; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
