"""`proofcheck check paper.tex`, and `check_paper`."""

import json
from pathlib import Path

import pytest
from small_papers import document

from proofcheck import check_paper, extract_claims
from proofcheck.cli import main

RIGHT = r"\[ \|u - v\|^2 = \|u\|^2 - 2\langle u, v\rangle + \|v\|^2. \]"
SLIP = r"\[ \|p - q\|^2 = \|p\|^2 + 2\langle p, q\rangle + \|q\|^2. \]"
UNSIGNED = r"\[ c\|w\|^2 \ge 0. \]"
UNFOUNDED = r"\[ \phi(a) \le \psi(a). \]"
UNREADABLE = r"\[ a + \le \frac{b}{}. \]"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    return lambda *arguments: (main(["check", *arguments, "--jobs", "1"]), *capsys.readouterr())


def proofs(*displays):
    return "\n".join(rf"\begin{{proof}} We have {display} \end{{proof}}" for display in displays)


def write(body, name="main.tex"):
    Path(name).write_text(document(body), encoding="utf-8")
    return name


def steps(output):
    return json.loads(output)["papers"][0]["steps"]


@pytest.mark.parametrize(
    ("displays", "status"),
    [([RIGHT], 0), ([RIGHT, UNSIGNED], 3), ([RIGHT, UNFOUNDED], 3), ([UNREADABLE], 3), ([UNFOUNDED, SLIP], 1)],
)
def test_exit_status(run, displays, status):
    assert run(write(proofs(*displays)))[0] == status


def test_text_has_suspect_then_conditional_steps_then_counts(run):
    lines = run(write(proofs(RIGHT, UNSIGNED, SLIP, UNFOUNDED)))[1].splitlines()
    assert [line.partition(",")[0] for line in lines[:-1] if line.startswith("main.tex")] == [
        "main.tex:4: suspect",
        "main.tex:3: conditional",
    ]
    assert {"show", "because", "repair", "at", "needs"} <= {line.split()[0] for line in lines}
    assert lines[-1] == "main.tex: 1 proved, 1 conditional, 1 suspect, 1 unchecked"


def test_verbose_shows_every_step(run):
    output = run(write(proofs(RIGHT, UNFOUNDED)), "--verbose")[1]
    assert "main.tex:2: proved" in output
    assert "main.tex:3: unchecked" in output


def test_json(run):
    update = r"The method is \[ x_{t+1} = x_t - \eta g_t. \]"
    descent = r"\[ \langle g_t, x_{t+1} - x_t\rangle \le 0. \]"
    found = steps(run(write(f"{update}\n{proofs(descent, UNSIGNED, SLIP, UNFOUNDED, UNREADABLE)}"), "--json")[1])
    assert [step["location"] for step in found] == [f"main.tex:{line}" for line in range(2, 8)]
    assert [step["verdict"] for step in found] == ["assumed", "proved", "conditional", "suspect", *["unchecked"] * 2]
    assert [step["read"] for step in found] == [True] * 5 + [False]
    assumed, proved, conditional, suspect, *unchecked = found
    assert proved["uses"] == [{"location": "main.tex:2", "show": assumed["show"]}]
    assert proved["conventions"] == ["eta > 0"]
    assert conditional["needs"] == ["c > 0"]
    assert suspect["repair"]
    assert suspect["counterexample"].keys() == {"p", "q"}
    assert all(step["reason"] for step in (assumed, suspect, *unchecked))


def test_a_lemma_is_proved_only_if_the_steps_that_it_uses_are():
    lemmas = [
        rf"\begin{{lemma}} We have {statement} \end{{lemma}} {proofs(step)}"
        for statement, step in ((RIGHT, RIGHT), (r"\[ 2\phi(a) \le 2\psi(a). \]", UNFOUNDED))
    ]
    paper = check_paper(write("\n".join(lemmas)), jobs=1)
    assert [(lemma.name, lemma.proved) for lemma in paper.lemmas] == [("Lemma 1", True), ("Lemma 2", False)]
    assert [step.verdict for step in paper.lemmas[1].steps] == ["proved", "unchecked"]


def test_a_suspect_step_is_no_premise():
    paper = check_paper(write(proofs(rf"{SLIP} Hence \[ \langle p, q\rangle = 0. \]")), jobs=1)
    assert [step.verdict for step in paper.steps] == ["suspect", "unchecked"]


@pytest.mark.parametrize(
    ("spans", "lines"), [(["main.tex:2"], [2]), (["main.tex:3-4"], [3, 4]), (["main.tex:2", "main.tex:4-9"], [2, 4])]
)
def test_only(run, spans, lines):
    output = run(write(proofs(RIGHT, SLIP, UNFOUNDED)), "--json", *(f"--only={span}" for span in spans))[1]
    assert [step["location"] for step in steps(output)] == [f"main.tex:{line}" for line in lines]


def test_only_in_a_loaded_file_has_the_whole_paper_as_context(run):
    Path("parts").mkdir()
    Path("parts/proof.tex").write_text(proofs(r"\[ \|x_{t+1} - x_t\|^2 = \eta^2\|g_t\|^2. \]"))
    write(r"The method is \[ x_{t+1} = x_t - \eta g_t. \] \input{parts/proof}")
    status, output, _ = run("main.tex", "--json", "--only", "proof.tex:1")
    [step] = steps(output)
    assert (status, Path(step["location"]), step["uses"][0]["location"]) == (0, Path("parts/proof.tex:1"), "main.tex:2")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.tex"], "absent.tex"),
        (["main.tex", "--only", "lemma"], "FILE:FIRST-LAST"),
        (["main.tex", "--only", "other.tex:2"], "no file called other.tex"),
        (["main.tex", "claims.toml"], "separate runs"),
        (["main.tex", "--html", "main.tex"], "--html"),
        (["main.tex", "--certificates", "kept"], "--certificates"),
    ],
)
def test_bad_input(run, arguments, cause):
    write(proofs(RIGHT))
    status, output, error = run(*arguments)
    assert (status, output) == (2, "")
    assert cause in error


def test_a_missing_paper_does_not_stop_the_others(run):
    _, output, error = run("absent.tex", write(proofs(RIGHT)), "--json")
    assert [paper["file"] for paper in json.loads(output)["papers"]] == ["main.tex"]
    assert "absent.tex" in error


def test_a_missing_input_is_noted(run):
    output = run(write(f"\\input{{absent}}\n{proofs(RIGHT)}"))[1]
    assert output.startswith("main.tex:2: note: `absent` is not found")
    assert output.endswith("main.tex: 1 proved\n")


def test_a_paper_with_no_display(run):
    assert run(write("Only words, and $a \\le b$."))[:2] == (0, "main.tex: no display has a relation\n")


def test_a_byte_that_is_not_utf8_in_a_comment(run):
    Path("main.tex").write_bytes(document(f"% Hölder\n{proofs(RIGHT)}").encode("latin-1"))
    assert run("main.tex")[:2] == (0, "main.tex: 1 proved\n")


def test_control_characters_in_titles_are_not_printed(run):
    title = "Red\x1b[31m\x07\u202e"
    body = rf"\newtheorem{{red}}{{{title} Lemma}} \section{{{title}}} We have {SLIP} \begin{{red}} {RIGHT} \end{{red}}"
    output = run(write(body), "--verbose")[1]
    assert "suspect, in " in output
    assert all(line.isprintable() for line in output.split("\n"))


TWO_LINKS = r"""\begin{proof} We have
\begin{align*}
\|p - q\|^2 + c &= \|p\|^2 - 3\langle p, q\rangle + \|q\|^2 + c \\
&= \langle p, p - q\rangle - \langle q, p - q\rangle + c.
\end{align*}
\end{proof}"""


def test_a_slip_that_breaks_two_links_is_reported_once(run):
    first, second = steps(run(write(TWO_LINKS), "--json")[1])
    assert (first["verdict"], first["repair"]) == ("suspect", "2*inner(p, q) for 3*inner(p, q)")
    assert (second["verdict"], second["reason"]) == ("unchecked", "it starts from the slip at main.tex:4")


def searches():
    [file] = Path(".proofcheck_cache").glob("*.json")
    return file, json.loads(file.read_text())


@pytest.fixture
def cached(run, monkeypatch):
    monkeypatch.delenv("PROOFCHECK_CACHE", raising=False)
    return lambda *displays: [step["verdict"] for step in steps(run(write(proofs(*displays)), "--json")[1])]


def test_a_second_run_gives_the_same_verdicts_and_forgets_what_is_gone(cached):
    verdicts = ["proved", "conditional", "suspect", "unchecked"]
    assert cached(RIGHT, UNSIGNED, SLIP, UNFOUNDED) == verdicts == cached(RIGHT, UNSIGNED, SLIP, UNFOUNDED)
    assert cached(UNSIGNED) == ["conditional"]
    assert [len(table) for table in searches()[1][1:]] == [0, 1]


def test_an_unchecked_step_is_not_searched_again(cached, run):
    cached(UNFOUNDED)
    file, (edition, reasons, answers) = searches()
    file.write_text(json.dumps([edition, dict.fromkeys(reasons, "as recalled"), answers]))
    assert steps(run("main.tex", "--json")[1])[0]["reason"] == "as recalled"
    assert steps(run("main.tex", "--json", "--no-cache")[1])[0]["reason"] != "as recalled"


def test_a_forged_cache_proves_nothing(cached):
    hard = r"\[ (a + b)^2 \le 2a^2 + 2b^2. \]"
    assert cached(RIGHT, hard) == ["proved", "proved"]
    file, (edition, reasons, answers) = searches()
    first, second = ({key: x for key, x in each.items() if isinstance(x, list)} for each in answers.values())
    swapped = dict(zip(first, second.values(), strict=False)) | dict(zip(second, first.values(), strict=False))
    file.write_text(json.dumps([edition, reasons, dict.fromkeys(answers, swapped)]))
    assert cached(RIGHT, hard) == ["unchecked", "unchecked"]


def test_a_statement_is_extracted_with_the_line_that_it_repeats(tmp_path):
    body = r"\begin{lemma} \[ a \le b. \] \end{lemma}" + "\n" + r"\begin{proof} We have \[ a \le b. \] \end{proof}"
    (file := tmp_path / "paper.tex").write_text(document(body))
    found = extract_claims(file, f"{file}:2", jobs=1)
    assert '    "a <= b",' in found.text
    assert found.notices == ()
