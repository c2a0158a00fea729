"""Comments to proofcheck, in a paper and beside it."""

import json
from pathlib import Path

import pytest
from small_papers import document

from proofcheck import InputError, check_paper
from proofcheck.api import read_paper
from proofcheck.language.document.pieces import Comment
from proofcheck.paper.opening import OpenPaper, Source
from proofcheck.report import sarif

STEP = r"\[ c\|w\|^2 \ge 0. \]"
SLIP = r"\[ \|p - q\|^2 = \|p\|^2 + 2\langle p, q\rangle + \|q\|^2. \]"
ASSUME = r"% proofcheck: assume $c > 0$"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(body):
    Path("main.tex").write_text(document(body.replace("STEP", STEP).replace("ASSUME", ASSUME).strip("\n")))
    return Path("main.tex")


def checked(body):
    return check_paper(write(body), jobs=1)


def served(path):
    """The lines of the steps that are offered a comment's hypothesis."""
    paper = OpenPaper(Source(path))
    offers = ((step, offer) for step in paper.argument.steps for offer in paper.questions.force.offers(step))
    return sorted({step.location.line for step, offer in offers if isinstance(offer.fact.location, Comment)})


# The hypothesis is in force on just the lines that end in %+.
SCOPES = {
    "a statement": r"""
\begin{lemma} ASSUME
We have STEP %+
\end{lemma}
\begin{proof} We have STEP \end{proof} %+
\begin{lemma} We have STEP \end{lemma}""",
    "above a statement": r"""
ASSUME
\begin{lemma} We have STEP \end{lemma} %+
\begin{lemma} We have STEP \end{lemma}""",
    "the end of a statement": r"""
\begin{lemma} We have STEP %+
\end{lemma} ASSUME
\begin{lemma} We have STEP \end{lemma}""",
    "the rest of a proof": r"""
\begin{lemma} We have STEP \end{lemma}
\begin{proof} We have STEP
ASSUME
Then STEP %+
\end{proof}
\begin{proof} We have STEP \end{proof}""",
    "a row": r"""
\begin{proof} We have
\begin{align} c + a &\ge a \\
ASSUME
&\ge a - c \\ %+
&\ge a - 2c. \end{align}
\end{proof}""",
    "a case": r"""
\begin{proof}
Case 1: the sign is right.
ASSUME
Then STEP %+

Case 2: it is wrong. Then STEP
\end{proof}""",
    "a section, with its proofs": r"""
\section{One} We have STEP
ASSUME

\begin{lemma}\label{a} We have STEP \end{lemma} %+
\section{Two}
\begin{lemma} We have STEP \end{lemma}
\begin{proof}[Proof of Lemma \ref{a}] We have STEP \end{proof} %+""",
    "an assumption": r"""
\begin{assumption}\label{a} The weight is of the right sign. ASSUME
\end{assumption}
\begin{assumption}\label{b} We have $b > 0$. \end{assumption}
\begin{lemma} Under Assumption \ref{a}, STEP \end{lemma} %+
\begin{lemma} Under Assumption \ref{b}, STEP \end{lemma}""",
    "throughout": r"""
\section{One} We have STEP %+
\section{Two} % proofcheck: assume throughout $c > 0$
We have STEP %+""",
    "a letter that is defined again": r"""
\begin{proof} ASSUME
We have STEP %+
Now define $c := a - b$. Then STEP
\end{proof}""",
    "text that is switched off": r"""
\iffalse ASSUME
\fi \newcommand{\old}[1]{} \old{ ASSUME
} % ASSUME
We have STEP""",
}


@pytest.mark.parametrize("body", SCOPES.values(), ids=SCOPES)
def test_scope(body):
    lines = write(body).read_text().split("\n")
    assert served(Path("main.tex")) == [number for number, line in enumerate(lines, 1) if line.endswith("%+")]


def test_scope_follows_a_file_into_the_proof_that_loads_it():
    Path("part.tex").write_text(f"{ASSUME}\n\n\n\nWe have {STEP}")
    assert served(write("\\begin{proof} \\input{part} \\end{proof}\n\\begin{proof} We have STEP \\end{proof}")) == [5]


def test_a_hypothesis_is_listed_with_its_own_location():
    paper = checked("\\newcommand{\\w}{c} \\begin{lemma} % proofcheck: assume $\\w > 0$\nWe have STEP \\end{lemma}")
    assert paper.to_json()["steps"][0]["uses"] == [{"location": "main.tex:2", "show": "c > 0", "comment": True}]
    assert "1 proved; its statement follows, given the comment at main.tex:2" in str(paper)


def test_who_cites_a_result_must_show_what_its_comment_assumes():
    lemma = "\\begin{lemma}\\label{a} ASSUME\nWe have \\[ \\phi(c) \\le 1. \\] \\end{lemma}\n"
    paper = checked(lemma + r"\begin{proof}[Another] \end{proof} \section{Two} By Lemma \ref{a}, \[ \phi(c) \le 2. \]")
    assert paper.steps[-1].verdict != "proved"


def test_a_statement_does_not_follow_from_a_hypothesis_in_its_proof():
    lemma, step = r"\begin{lemma} We have \[ \phi(a) \le 3. \] \end{lemma}", r"Then \[ \phi(a) \le 2. \] \end{proof}"
    paper = checked(f"{lemma} \\begin{{proof}}\n% proofcheck: assume $\\phi(a) \\le 1$\n{step}")
    assert ([step.verdict for step in paper.steps], paper.lemmas[0].proved) == (["proved", "proved"], False)


@pytest.mark.parametrize(
    "said", [r"$\phi(a) \le \psi(a)$", r"$2\psi(a) - 2\phi(a) > 0$", r"$\phi(x) = \psi(x)$ for all $x \in \mathbb{R}$"]
)
def test_a_comment_that_states_the_step_does_not_prove_it(said):
    paper = checked(
        f"\\begin{{lemma}} % proofcheck: assume {said}\nWe have \\[ \\phi(a) \\le \\psi(a). \\] \\end{{lemma}}"
    )
    assert (paper.steps[0].verdict, paper.lemmas[0].proved) == ("assumed", False)
    assert "the comment at main.tex:2 assumes this very step" in str(paper)


@pytest.mark.parametrize(("range_", "is_proved"), [("", False), (r"for all $t \ge 0$", True)])
def test_in_a_statement_an_index_is_one_index(range_, is_proved):
    paper = checked(
        f"\\begin{{lemma}} % proofcheck: assume $r_t \\le 1$ {range_}\nWe have \\[ r_{{t+1}} \\le 2. \\] \\end{{lemma}}"
    )
    assert (paper.steps[0].verdict == "proved") == is_proved


def test_a_condition_must_be_shown():
    paper = checked(
        "\\begin{proof} % proofcheck: assume if $a > 0$ then $b \\le 1$\nWe have \\[ b \\le 2. \\] \\end{proof}"
    )
    assert all(step.verdict != "proved" for step in paper.steps)


@pytest.mark.parametrize(
    ("said", "name", "before", "after"),
    [
        ("$u$ is a vector", "u", "number", "vector"),
        ("$A$ is a number", "A", "matrix", "number"),
        ("$u$ and $b$ are integers", "b", "number", "integer"),
        (r"$\gamma_t$ is not random", "gamma[.]", "random number", "number"),
        ("$b$ is a random number", "b", "number", "random number"),
        ("$h$ is a number", "h", None, "number"),
    ],
)
def test_kinds(said, name, before, after):
    body = r"We have \[ u = b + h(a + b), \quad \|Ax\| \le 1, \quad \mathbb{E}[\gamma_t X_t] \le 1. \]"
    body = body.replace("u = b + h(a + b)", "u = v, \\quad b = h(a + b)")
    for text, kind in ((body, before), (f"% proofcheck: {said}\n{body}", after)):
        found = {x.name: "random " * x.random + x.kind for x in read_paper(write(text)).symbols}
        assert found.get(name) == kind


def test_a_proof_lists_the_corrections_that_it_rests_on():
    step = r"\begin{proof} We have \[ \mathbb{E}[\gamma_t X_t] = \gamma_t \mathbb{E}[X_t]. \] \end{proof}"
    assert checked(step).steps[0].verdict != "proved"
    [found] = checked(f"% proofcheck: $\\gamma_t$ is not random\n{step}").steps
    assert (found.verdict, [use.show for use in found.uses]) == ("proved", ["gamma[.] is not random"])


def test_a_dismissed_step_stays_visible_and_is_not_proved():
    paper = checked(f"\\begin{{lemma}} We have\n{SLIP} % proofcheck: dismiss 100% sure\n\\end{{lemma}}")
    assert (paper.steps[0].verdict, paper.lemmas[0].proved) == ("dismissed", False)
    assert "main.tex:3: dismissed, in Lemma 1: 100% sure" in str(paper)
    [finding] = json.loads(sarif.of_papers([paper]))["runs"][0]["results"]
    assert finding["suppressions"][0]["justification"] == "100% sure"


def test_a_referee_corrects_from_beside_the_paper():
    write(f"\\begin{{proof}} We have\nSTEP\n{SLIP} \\end{{proof}}")
    Path("main.proofcheck").write_text(
        "# mine\nmain.tex:3: assume $c > 0$\nmain.tex:4: dismiss known\nmain.tex:2: dismiss no"
    )
    paper = check_paper("main.tex", jobs=1)
    assert [step.verdict for step in paper.steps] == ["proved", "dismissed"]
    assert str(paper.steps[0].uses[0].location) == "main.proofcheck:2"
    assert "main.proofcheck:4: note: this comment dismisses nothing" in str(paper)
    assert [x.verdict for x in check_paper("main.tex", jobs=1, ignore_comments=True).steps] == [
        "conditional",
        "suspect",
    ]


def test_a_comment_does_not_come_between_a_macro_and_its_argument():
    body = "\\newcommand{\\both}[2]{#1 + #2} We have \\[ \\both{a} % proofcheck: dismiss x\n{b} = b + a. \\]"
    assert [(step.verdict, step.show) for step in checked(body).steps] == [("proved", "a + b == b + a")]


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("asume $c > 0$", "did you mean `assume`"),
        ("", "not understood"),
        ("dismiss", "give the reason"),
        ("$c$ is a vectr", "did you mean `vector`"),
        ("$c > 0$", "starts with `assume`"),
        ("$c + w$ is a vector", "not one symbol"),
        ("$z$ is a vector", "no symbol `$z$`"),
        ("assume $z_t > 0$", "no symbol `z_t`"),
        ("assume c > 0", "between $ signs"),
        ("assume $c > 0", "never ends"),
        ("assume $c > 0$ or $c < 0$", "`or` is not understood"),
        ("assume $c > 0$ with high probability", "`high` is not understood"),
        ("assume $c = O(1)$", "cannot be a hypothesis"),
        ("assume $c$ is convx", "did you mean `convex`"),
        ("assume $c$", "no hypothesis"),
        (r"assume \input{main} \[ c > 0 \]", "hypothesis"),
    ],
)
def test_a_mistyped_comment(said, cause):
    with pytest.raises(InputError) as error:
        read_paper(write(f"We have STEP\n% proofcheck: {said}\n"))
    assert str(error.value).startswith("main.tex:3: ")
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("other.tex:2: dismiss x", "no file called"),
        ("main.tex:99: dismiss x", "no line 99"),
        ("dismiss x", "which step"),
    ],
)
def test_a_mistyped_line_beside_the_paper(line, cause):
    Path("main.proofcheck").write_text(f"\n{line}")
    with pytest.raises(InputError, match=rf"main\.proofcheck:2: .*{cause}"):
        read_paper(write("We have STEP"))
