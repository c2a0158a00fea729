"""Claims that point to the displays of a .tex file."""

import shutil
from pathlib import Path

import pytest

from proofcheck import InputError, check_all, read_claim
from proofcheck.language.claim_file import read_claim_file
from proofcheck.language.document.references import Document
from proofcheck.language.notation import parse

EXAMPLES = Path(__file__).parent.parent / "examples"
LET = {"T": "int", "p": "seq", "q": "seq", "u": "vector", "v": "vector", "X": "random"}

# Rows of an align | its links, separated by semicolons | the whole, if there are several.
READINGS = r"""
a &\le b \\ &= c \\[2pt] &< d. \label{x} | a <= b; b == c; c < d | a < d
a &\ge b = c \nonumber \\* &\geq d, \label{x} \\ &\ge 0 | a >= b; b == c; c >= d | a >= d
\label{x} a &\le b \\ &\le c | a <= b; b <= c | a <= c
\label{x} a &\le b \\ &\le c \label{y} | a <= b
a &\le b \label{x} \\ &\le c | a <= b
a &\le b \label{x} \notag \\ &\le c \\ &\le d | a <= b; b <= c | a <= c
a &\le b \label{x} \\ &\quad + c \\ &\le d | a <= b + c
a &\le b \\ &\quad - c \\ &\qquad \times d \label{x} | a <= b - c*d
a &\le b \\ &- c \le d \label{x} | a <= b - c; b - c <= d | a <= d
a &\le b \\ -c &\le d \label{x} | -c <= d
a &\le b + {} \\ & c \label{x} | a <= b + c
a ={}& b \\ \le{}& c \label{x} | a == b; b <= c | a <= c
& a + b \\ &\quad \le c \\ &\quad \le d \label{x} | a + b <= c; c <= d | a + b <= d
a &\le 2 \left( b \right. \\ &\quad \left. - c \right) \label{x} | a <= 2*(b - c)
a &\le b \\ &\ge c \label{x} | a <= b; b >= c | a <= b and b >= c
a &\overset{(a)}{\le} b \\ &\stackrel{\eqref{e}, \eqref{f}}{=} c \label{x} | a <= b; b == c | a <= c
a &\overset{\text{Jensen}}\le b \tag{by \eqref{e}} \label{x} | a <= b
a &\le b && \text{by Jensen} \\ &\le c \quad (\text{Young}) \label{x} | a <= b; b <= c | a <= c
a &\le b, && \text{since } b \ge 1 \\ &\le c && \text{convexity} \label{x} | a <= b; b <= c | a <= c
a &\le b \\ \intertext{and if we expand,} &= c \label{x} | a <= b; b == c | a <= c
a &\le b. \intertext{Hence} c &\le d \label{x} | c <= d
a &\le \underbrace{b + c}_{=: A} - \textcolor{red}{d} \label{x} | a <= b + c - d
\left< u, v \right> &\le \sum_{1 \le t \le T} p_t \label{x} | inner(u, v) <= Sum(p[t], (t, 1, T))
\Pr(X > a) &\le b \quad \text{a.s.} \label{x} | P(X > a) <= b
a &= \begin{cases} b & c > 0 \\ d & \text{otherwise} \end{cases} \label{x} | a == Piecewise((b, c > 0), (d, True))
a &= b & c &= d \label{x} | a == b and c == d
a &\le 1 \hspace{1cm} c \le d \label{x} | a <= 1 and c <= d
a &\le q_1 \ge q_2 \label{x} | a <= q[1]; q[1] >= q[2] | a <= q[1] and q[1] >= q[2]
a &\vcentcolon= b \text{,} \\ &\le c \text{.} \label{x} | a == b; b <= c | a <= c
p_t &\le a \quad \text{for all $t \in [T]$.} \label{x} | forall(p[t] <= a, (t, 1, T))
p_t &\le a \\ &\le b, \quad t \in [T] \label{x} | forall(p[t] <= a <= b, (t, 1, T))
a &\mathrel{\mathop:}= b <= c \label{x} | a == b; b <= c | a <= c
\begin{split} a &\le b \\ &\le c \end{split} \label{x} \\ d &= 1 | a <= b; b <= c | a <= c
\label{x} \begin{aligned}[t] a &\le b, \\ c &\le d \end{aligned} | a <= b; c <= d | a <= b and c <= d
a &\le b \quad \text{and} \\ c &\le d \label{x} | c <= d
p_t &\le a, \quad t = 1, \dots, T. \label{x} | forall(p[t] <= a, (t, 1, T))
p_t &\le a \\ & \qquad \text{for all } t \in [T] \label{x} | forall(p[t] <= a, (t, 1, T))
p_t &\le a \quad (\forall t \in [T]) && \text{by Young} \label{x} | forall(p[t] <= a, (t, 1, T))
"""

REFUSALS = r"""
a &\le b \quad \text{by Young, if } c > 0 | could be a reason or a condition
a &\le b \tag{for large $T$} | could be a reason or a condition
a &\le b \quad \text{(if $c > 0$)} | not read
a &\le b && \text{with probability one} | not read
a &\le b \text{ by Young } \le c | last thing on its row
a &\le b \text{ by Young, and } c \le d | last thing on its row
a &\overset{d}{=} b | could change what this relation means
a &\le b \\ \implies c &\le d | arrow between rows
a &= b & c &= d \\ &= 1 & &= 2 | side by side
a &= b & c &= d \\ &= 1 | what the next row continues
&a \le b \\ &-c \le d | could continue the one above
a &\le b \\ &\quad (c + d) | could continue the one above
p_t &\le a \quad \forall t \ge 1 \\ &\le b \quad \forall t \ge 2 | which rows this range covers
\begin{aligned} p_t &\le a, \\ q_t &\le b \quad \forall t \in [T] \end{aligned} | could also cover
\forall t \in [T]: p_t &\le a, \\ q_t &\le b | could also cover
&\le b | is missing
a + b | no relation
a &\le (b | do not match
a &\approx b | state an inequality
a &\le \unknown | is not read
a &\le \begin{pmatrix} b \end{pmatrix} | pmatrix
a &\le b \ifx\a\b + c \fi | not read inside a display
"""

# Preamble | a statement | its meaning.
MACROS = r"""
\newcommand{\m}[2][2]{#1 #2} | \m{a} \le \m[3]b | 2*a <= 3*b
\newcommand*\m{a + b} | 2 \m \le \frac\m2 | 2*a + b <= (a + b)/2
\def\m#1#2{\frac{#1}{#2}} | \m ab > 0 | a/b > 0
\newcommand{\m}{\eta} | \m a > 0 | eta*a > 0
\newcommand{\m}{a} \providecommand{\m}{b} | \m > 0 | a > 0
\newcommand{\m}{a} \let\n\m \renewcommand{\m}{b} | \m > \n | b > a
\let\old\sqrt \renewcommand{\sqrt}[1]{\old{#1}\,} | \sqrt{a} > 0 | sqrt(a) > 0
\DeclareMathOperator*{\E}{\mathbb{E}} \DeclareMathOperator{\V}{Var} | \E[X] > \V(X) | E(X) > E((X - E(X))**2)
\newcommand{\E}{\ensuremath{\mathop{\mathbb E}}\xspace} | \E[X] > 0 | E(X) > 0
\DeclarePairedDelimiter\n{\lVert}{\rVert} | \n*{u} \le \n[\big]{v}^2 | norm(u) <= norm(v)**2
\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1, #2} | \ip{u}{v} > 0 | inner(u, v) > 0
\DeclarePairedDelimiter\n\lvert\rvert \let\o\n \def\n{\@ifstar{\o}{\o*}} | \n{a} > 0 | abs(a) > 0
\NewDocumentCommand{\m}{m m}{#1 - #2} | \m{a}{b} > 0 | a - b > 0
\def\m{a} \iffalse \def\m{b} \ifx ab \fi \def\m{c} \fi | \m > 0 | a > 0
\newif\iflong \longtrue \iflong \def\m{a} \else \def\m{b} \fi | \m > 0 | a > 0
\let\iflong\iftrue \iflong \def\m{a} \else \def\m{b} \fi | \m > 0 | a > 0
\def\m{a} \begin{comment} \def\m{b} \end{comment} % \def\m{c} | \m > 0 | a > 0
\def\m{a} \excludecomment{old} \begin{old} \def\m{b} \end{old} | \m > 0 | a > 0
\def\m{a} \newcommand{\hide}[1]{} \hide{\def\m{b} \label{x}} \ifdef{\hide}{}{} | \m > 0 | a > 0
\def\m{a} \newcommand{\unused}{\def\m{b}} \def\loop{\loop} | \m > 0 | a > 0
"""

UNCERTAIN_MACROS = r"""
\def\m{\m} | more than 200 macros deep
\def\m{\n} \def\n{\m\m} | more than 200 macros deep
\def\d#1{#1#1#1#1#1#1#1#1} \def\m{\d{\d{\d{\d{\d{\d{\d{\d{a}}}}}}}}} | more than 100000 symbols
\NewDocumentCommand\m{v}{#1} | form that is not read
\ifx\a\b \def\m{a} \else \def\m{b} \fi | under a condition
\def\m{a} \DeclareOption{b}{\def\m{b}} | inside braces
\newcommand{\m}{a} \newcommand{\m}{b} | a second time
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.fixture
def document(tmp_path):
    def write(text):
        (tmp_path / "paper.tex").write_bytes(text.encode())
        return Document(tmp_path / "paper.tex")

    return write


def align(body):
    return f"\\begin{{align}}\n{body}\n\\end{{align}}\n"


def assert_means(found, plain):
    assert [parse(row.text, LET) for row in found] == [parse(text, LET) for text in plain]


@pytest.mark.parametrize("row", rows(READINGS), ids=lambda row: row[0])
def test_readings(document, row):
    display = document(align(row[0])).display("x")
    assert_means([*display.links, display.whole], [*row[1].split("; "), row[-1]])


@pytest.mark.parametrize(("body", "cause"), rows(REFUSALS))
def test_refusals(document, body, cause):
    with pytest.raises(InputError, match=cause) as error:
        for link in document(align(body + r"\label{x}")).display("x").links:
            parse(link.text, LET)
    assert error.value.location is None or error.value.location.line == 2


@pytest.mark.parametrize(
    "body",
    [
        r"p_t &\le q_t \\ &< a \quad \forall t \in [T].",
        r"p_t &\le q_t, && \forall t \in [T] \\ &< a, && \forall t \in [T]",
        r"\forall t \in [T]: \quad p_t &\le q_t \\ &< a",
        r"\forall t \in [T], \quad p_t &\le q_t \\ &< a",
    ],
)
def test_a_range_covers_the_chain(document, body):
    display = document(align(body + r"\label{x}")).display("x")
    plain = [f"forall({link}, (t, 1, T))" for link in ("p[t] <= q[t]", "q[t] < a", "p[t] < a")]
    assert_means([*display.links, display.whole], plain)


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{multline} \label{x} a \le b \\ - c \\ \le d \end{multline}",
        r"\begin{eqnarray*} \lefteqn{a} \\ & \le & b - c \\ & \le & d \label{x} \end{eqnarray*}",
        r"\begin{gather} 0 < 1 \\ a \le b - c \le d \label{x} \end{gather}",
        r"\begin{alignat}{2} a &\le b - c && \text{(Young)} \\ &\le d \label{x} \end{alignat}",
        r"\[ a \le b - c \le d \tag{1} \label{x} \]",
        r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a \le b - c \le d \label{x} \ee",
        r"\newcommand{\eq}[2]{\begin{align}#2\label{#1}\end{align}} \eq{x}{a &\le b - c \\ &\le d}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a \le b - c \le d \label{x} \end{eq}",
    ],
)
def test_environments(document, text):
    assert_means(document(text).display("x").links, ["a <= b - c", "b - c <= d"])


@pytest.mark.parametrize(("preamble", "latex", "plain"), rows(MACROS))
def test_macros(document, preamble, latex, plain):
    paper = document(f"{preamble}\n\\begin{{document}}\n" + align(latex + r"\label{x}"))
    assert_means(paper.display("x").links, [plain])
    assert parse(paper.expanded(f"${latex}$"), LET) == parse(plain, LET)


@pytest.mark.parametrize(("preamble", "cause"), rows(UNCERTAIN_MACROS))
def test_uncertain_macros_are_refused_where_they_are_used(document, preamble, cause):
    paper = document(preamble + "\n" + align(r"\m > 0 \label{x} ") + align(r"a > 0 \label{y}"))
    assert_means(paper.display("y").links, ["a > 0"])
    with pytest.raises(InputError, match=f"paper.tex:3: .*{cause}"):
        paper.display("x")


def test_a_display_uses_the_macros_in_force_at_its_place(document):
    first, local, last = (align(rf"\m > 0 \label{{{label}}}") for label in "xyz")
    paper = document(
        rf"\def\m{{a}} \begin{{document}} {first} \begin{{proof}} \def\m{{b}} {local} \end{{proof}} {last}"
    )
    assert_means([paper.display(label).whole for label in "xyz"], ["a > 0", "b > 0", "a > 0"])
    with pytest.raises(InputError, match="changes its meaning"):
        paper.expanded(r"$\m > 0$")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_survive_comments_and_line_endings(document, newline):
    text = "\N{BYTE ORDER MARK}% \\label{x}\n" + align("a &\\le b % + c \\\\\n\\\\\n% &= 1 \\\\\n&< d \\label{x}")
    links = document(text.replace("\n", newline)).display("x").links
    assert_means(links, ["a <= b", "b < d"])
    assert [link.location.line for link in links] == [3, 6]


def test_bad_labels(document):
    twice = align(r"a > 0 \label{twice}")
    paper = document(twice * 2 + r"\section{A}\label{sec:a} \begin{align} a > 0 \label{eq:Open}")
    causes = {
        "twice": r"tex:5: .* already used at .*tex:2",
        "sec:a": 'not the label of a display; for the next display, write "paper.tex:7"',
        "eq:Open": "never ends",
        "eq:open": "did you mean `eq:Open`",
    }
    for label, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            paper.display(label)


PROOF = r"""\newcommand{\bound}{d} A price of \$1, and $a$$b$.
\begin{align*}
  a &\le b \\
    &\quad + 1 \\
    &= c \\
    &\le \bound.
  \intertext{Doubling,}
  \implies 2a &\le 2\bound
\end{align*}
$$ c < 1 \quad \text{by $\eqref{x}$} $$ and \[ d <
   2 \]
"""


@pytest.mark.parametrize(
    ("first", "last", "links", "whole"),
    [
        (2, 2, ["a <= b + 1", "b + 1 == c", "c <= d", "2*a <= 2*d"], "2*a <= 2*d"),
        (3, 3, ["a <= b + 1"], "a <= b + 1"),
        (4, 7, ["b + 1 == c", "c <= d"], "b + 1 <= d"),
        (8, 99, ["2*a <= 2*d", "c < 1", "d < 2"], "d < 2"),
    ],
)
def test_lines_stand_for_the_relations_on_them(document, first, last, links, whole):
    display = document(PROOF).lines("paper.tex", first, last)
    assert_means([*display.links, display.whole], [*links, whole])


def test_bad_lines(document, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "proof.tex").write_text(rf"\[ {folder} > 0 \]")
    paper = document(PROOF + r"\input{a/proof} \input{b/proof}")
    assert_means(paper.lines("b/proof.tex", 1, 1).links, ["b > 0"])
    causes = {("paper.tex", 1): '"paper.tex:2"', ("paper.tex", 4): "no display has a relation"}
    for (name, line), cause in (causes | {("proof.tex", 1): "add its folder", ("c.tex", 1): "does not load"}).items():
        with pytest.raises(InputError, match=cause):
            paper.lines(name, line, line)


def test_a_stray_dollar_hides_no_definition(document):
    paper = document(r"\def\m{a} $$ \def\m{b} " + align(r"\m > 0 \label{x}"))
    assert_means(paper.display("x").links, ["b > 0"])


def test_a_claim_on_an_unlabelled_proof(document, tmp_path):
    document(PROOF)
    (tmp_path / "claims.toml").write_text(
        'tex = "paper.tex"\n[[claim]]\nname = "c"\ngiven = ["paper.tex:3-5", "c < d + 1"]\nshow = "paper.tex:2"'
    )
    [result] = check_all(tmp_path / "claims.toml", jobs=1)
    assert (result.verdict, result.steps[result.failed_step - 1].location.line) == ("refuted", 6)


@pytest.mark.parametrize(
    "show",
    [
        r"\begin{align*} a &\le b \\ &< c. \end{align*}",
        r"\[ a \le b < c \]",
        r"$$\begin{aligned} a &\le b \\ &< c \end{aligned}$$",
    ],
)
def test_a_pasted_display(show):
    problem = read_claim("pasted", given=[r"\( a > 0 \)"], show=show)
    assert [step.show for step in (*problem.steps, problem.conclusion)] == [*map(parse, ["a <= b", "b < c", "a < c"])]


def test_other_files(document, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "notation.sty").write_text(r"\newcommand{\m}{a} \endinput \def\m{b}")
    (tmp_path / "parts/proof.tex").write_text(align(r"\m > 0 \label{x}"))
    whole = document(r"\usepackage[final]{amsmath, notation} \input{parts/proof}").display("x").whole
    assert_means([whole], ["a > 0"])
    assert (Path(whole.location.file).name, whole.location.line) == ("proof.tex", 2)
    for text, cause in ((r"\input{paper}", "loads itself"), (r"\input{macros}", "not found")):
        with pytest.raises(InputError, match=cause):
            document(text)
    (tmp_path / "parts/main.tex").write_text(r"\usepackage{../../notation}")
    with pytest.raises(InputError, match="not found among the TeX files of this project"):
        Document(tmp_path / "parts/main.tex")


def test_the_slip_in_the_example_can_be_corrected(tmp_path):
    tex = (EXAMPLES / "appendix.tex").read_text(encoding="utf-8")
    corrected = tex.replace(r"+ \norm{v}^2 &&", r"+ 2 \norm{v}^2 &&").replace(r"+ \sigma^2", r"+ 2 \sigma^2")
    (tmp_path / "appendix.tex").write_text(corrected)
    claims = read_claim_file(shutil.copy(EXAMPLES / "appendix.toml", tmp_path))
    [result] = check_all([claim for claim in claims if claim.name == "inexact"], jobs=1)
    assert (result.verdict, len(result.steps)) == ("proved", 3)
