"""The page of a paper: each step at its line, working links, and a paper's text as text."""

from dataclasses import replace

import pytest
from test_html import HOSTILE, parsed, seen, words

from proofcheck.language.document.pieces import Comment
from proofcheck.language.document.reading import read_outline
from proofcheck.language.errors import Location
from proofcheck.paper.walk import read_argument
from proofcheck.report.html import paper_page
from proofcheck.report.html.latex import Latex
from proofcheck.report.paper import LemmaResult, PaperResult, PaperStep, Use

PAPER = r"""\newtheorem{lemma}{Lemma}\newcommand{\sq}[1]{\|#1\|^2}
\section{Introduction}
Nothing here is about mathematics.

\section{Analysis}\label{sec:analysis}
Throughout, let $a > 0$.

Nor is this.
\begin{lemma}[Young's bound]\label{lem:young}
We have \begin{equation}\label{eq:young} a \le 2a. \end{equation}
\end{lemma}
\begin{proof}
By Lemmas~\ref{lem:young} and \ref{lem:young} (see \cref{lem:young}), \eqref{eq:young} and (\ref{eq:lost})
in \ref{sec:analysis}, \begin{align*}
\sq{u} &= b \le b \\
  &\le c + \underbrace{d}_{R}, \quad \forall t \ge 0.
\end{align*}
\[ \le e \]
\end{proof}
"""


def found_in(folder, text, name="paper.tex"):
    """Its steps, with no search for their verdicts."""
    (path := folder / name).write_text(text)
    outline = read_outline(path)
    steps = (
        PaperStep(x.location, "assumed" if x.assumed_as else "unchecked", x.latex, x.part.title, latex=x.latex)
        for x in read_argument(outline).argument.steps
    )
    return PaperResult(str(path), tuple(steps), (), outline=outline)


def with_step(paper, line, **fields):
    step = next(x for x in paper.steps if x.location.line == line and x.verdict != "assumed")
    return replace(paper, steps=tuple(replace(x, **fields) if x is step else x for x in paper.steps))


def lines_of(root):
    return [x for x in root.iter("details") if x.get("class", "").startswith("line")]


def target(root, link):
    [element] = root.findall(f".//*[@id='{link.get('href')[1:]}']")
    return element


def typeset(latex):
    return parsed(Latex(lambda label: f"({label})")(latex))


@pytest.fixture
def paper(tmp_path):
    return found_in(tmp_path, PAPER)


def test_each_relation_has_a_line_in_the_authors_notation(paper):
    root = parsed(paper_page([paper]))
    rows = [(words(x.find("summary/span")), seen(x.find(".//*[@class='formula right']"))) for x in lines_of(root)]
    expected = [(10, "≤2a"), (15, "=b"), (15, "≤b"), (16, "≤c+d"), (18, "≤e")]
    assert rows == [(f"unchecked{line}", right) for line, right in expected]
    assert seen(lines_of(root)[1].find(".//*[@class='formula left']")) == "‖usup{‖;2}"
    assert all(part in words(lines_of(root)[3]) for part in ("∀ t≥0", "marks d as R"))


def test_references_are_links_with_the_papers_numbers(paper):
    root = parsed(paper_page([paper]))
    sentence = root.find(".//section[@class='proof']/p")
    assert words(sentence) == "By Lemmas 1 and 1 (see Lemma 1), (line 10) and (eq:lost) in “Analysis”,"
    targets = [target(root, link) for link in sentence.iter("a")]
    assert [x.get("class") for x in targets] == ["result"] * 3 + ["line unchecked", "scrolls"]


def test_text_is_left_out_unless_a_step_uses_it(paper):
    assert "Throughout" not in paper_page([paper])
    use = Use(Location(paper.file, 6), "a > 0")
    root = parsed(paper_page([with_step(paper, 10, verdict="proved", uses=(use,), conventions=("t >= 0",))]))
    assert words(target(root, lines_of(root)[0].find(".//a"))) == "Throughout, let a>0."
    assert "by conventiont≥0" in words(lines_of(root)[0])
    assert not any(text in words(root) for text in ("Introduction", "Nothing here", "Nor is this"))


def test_suspect_lines_come_first_with_their_evidence(paper):
    evidence = {"reason": f"it starts from {paper.file}:15", "repair": "d**2 for d", "counterexample": {"d": "1/2"}}
    html = paper_page([with_step(paper, 16, verdict="suspect", **evidence)])
    card = (root := parsed(html)).find(".//article")
    assert [words(x) for x in card.iter("dd")] == ["it starts from paper.tex:15", "write d2 for d", "d=12"]
    assert target(root, card.find(".//a")) is lines_of(root)[3]
    assert ["open" in line.attrib for line in lines_of(root)] == [False, False, False, True, False]
    assert paper.file not in html


def test_what_rests_on_a_comment_says_so(paper):
    comment = Use(Comment(paper.file, 9), "a > 0")
    paper = with_step(
        with_step(paper, 10, verdict="proved", uses=(comment,)), 18, verdict="dismissed", dismissal=comment
    )
    lemma = LemmaResult("Lemma 1", Location(paper.file, 9), True, paper.steps, (comment.location,))
    root = parsed(replace(paper, lemmas=(lemma,)).to_html())
    assert "its statement follows, given the comment at paper.tex:9" in words(root)
    assert "a comment at paper.tex:9" in words(lines_of(root)[0])
    assert "by a comment at paper.tex:9: a > 0" in words(lines_of(root)[4])


def test_no_step_is_lost(paper):
    stray = PaperStep(Location(paper.file, 2), "conditional", "p <= q", "a title", needs=("p <= 0",), latex=r"p \le q")
    root = parsed(paper_page([replace(paper, steps=(stray,))], interrupted=True))
    assert [seen(line.find("summary//math")) for line in lines_of(root)] == ["p≤q"]
    assert "interrupted" in words(root)


def test_several_papers_share_no_anchor(paper):
    anchors = [x.get("id") for x in parsed(paper_page([paper, paper])).iter() if x.get("id")]
    assert len(anchors) == len(set(anchors)) > 20


def test_a_papers_text_stays_text(tmp_path):
    attack = "<script>alert(1)</script><img src=x onerror=alert(1)> \u202e"
    text = PAPER.replace("Young's bound", attack).replace("We have", rf"\href{{javascript:x}}{{{attack}}} {attack}")
    text = text.replace("2a", rf"\text{{{attack[:-1]}}} + \operatorname{{<b>}}").replace("eq:lost", attack)
    paper = found_in(tmp_path, text, '<img src="x">.tex')
    fields = dict.fromkeys(("show", "within", "reason", "repair"), HOSTILE) | {"counterexample": {HOSTILE: HOSTILE}}
    paper = with_step(paper, 10, verdict="suspect", uses=(Use(Location(HOSTILE, 1), HOSTILE),), **fields)
    html = paper_page([replace(paper, notices=((Location(paper.file, 1), HOSTILE),))])
    for element in (root := parsed(html)).iter():
        assert element.tag not in ("script", "img")
        assert element.get("href", "#")[0] == "#"
    assert words(root.find(".//h1")) == '<img src="x">.tex'
    assert "<script>alert(1)</script>" in words(lines_of(root)[0].find(".//mtext"))
    assert "\u202e" not in html


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\sqrt{\frac{C}{T}}", "root{frac{C;T}}"),
        (r"\mathbbm{E} \mathcal{F}_t", "\N{MATHEMATICAL DOUBLE-STRUCK CAPITAL E} sub{ \N{SCRIPT CAPITAL F};t}"),
        (r"a \text{ if $b^2$ is \eqref{c}}", "a if sup{b;2} is (c)"),
        ("+".join("abcdefghijklmn"), "+".join("abcdefghijklmn")),
    ],
)
def test_latex_is_typeset(latex, expected):
    assert seen(typeset(latex)).replace(" ", "") == expected.replace(" ", "")


def test_a_long_bracket_can_break_and_loses_nothing():
    inside = "+".join(f"{number}x" for number in range(100, 120))
    root = typeset(rf"y \left({inside}\right)")
    assert (seen(root), len(list(root.iter("math")))) == (f"y({inside})", 20)


@pytest.mark.parametrize(
    "latex",
    [
        r"\unknown{<x>}",
        r"\left( x",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\sqrt{" * 500 + "x" + "}" * 500,
        "x" * 10_000,
    ],
    ids=lambda latex: latex[:12],
)
def test_what_cannot_be_typeset_is_shown_as_its_source(latex):
    assert [(x.tag, x.text) for x in typeset(latex)] == [("code", latex)]


def test_a_formula_cannot_draw_over_its_verdict():
    root = typeset(r"\color{white} x \hspace{-100em} y \hspace{9999em} z \kern-50em w")
    assert seen(root).replace(" ", "") == "xyzw"
    assert not any(element.get("style") or element.get("width") for element in root.iter())
