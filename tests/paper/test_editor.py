"""What an editor, a hook or a test run gets from a paper."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from threading import Timer

import pytest
from small_papers import document

from proofcheck import check_paper, extract_claims, read_paper
from proofcheck.cli import main
from proofcheck.paper import checking
from proofcheck.paper.opening import Source

SQUARE = r"\begin{proof} We have \[ (G(a, b_t) + c)^2 = G(a, b_t)^2 + %d\, G(a, b_t)\, c + c^2. \] \end{proof}"
RIGHT, SLIP = SQUARE % 2, SQUARE % 3


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(body, name="main.tex"):
    Path(name).write_text(document(body), encoding="utf-8")
    return name


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_save_starts_a_new_check():
    command = [sys.executable, "-m", "proofcheck", "check", write(SLIP), "--watch", "--jobs=1"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in the foreground
    ) as watch:
        (patience := Timer(90, watch.kill)).start()
        try:
            assert "main.tex: 1 suspect\n" in watch.stdout
            write(RIGHT)
            assert "main.tex: 1 proved\n" in watch.stdout
        finally:
            watch.send_signal(signal.SIGINT)
            watch.stdout.read()  # a pipe that is closed early would give another status
            patience.cancel()
    assert watch.returncode == 130


def test_ctrl_c_keeps_the_steps_that_are_done():
    def interrupt(_):
        raise KeyboardInterrupt

    source = Source(Path(write(f"{SLIP}\n{RIGHT}")))
    with pytest.raises(checking.Interrupted) as stop:
        checking.check_paper(source, checking.Settings(10, 1), alarm=interrupt)
    assert [step.verdict for step in stop.value.found.steps] == ["suspect"]


def test_a_paper_is_one_test():
    command = [sys.executable, "-m", "pytest", "-q", write(RIGHT, "right.tex"), write(SLIP, "slip.tex")]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output
    assert "slip.tex:2: suspect" in output


def test_sarif_has_the_line_of_a_false_claim():
    Path("claims.toml").write_text('[[claim]]\nname = "square"\nshow = "x**2 >= x"\n')
    assert main(["check", "claims.toml", "--sarif", "found.sarif", "--no-cache"]) == 1
    [finding] = json.loads(Path("found.sarif").read_text())["runs"][0]["results"]
    assert (finding["ruleId"], finding["level"]) == ("unexpected", "error")
    assert finding["locations"][0]["physicalLocation"]["region"] == {"startLine": 3}


def test_a_counterexample_calls_an_opaque_term_by_its_formula():
    [step] = check_paper(write(SLIP), jobs=1).steps
    assert step.counterexample.keys() >= {"c", "t", "G(a, b[i])"}


def test_an_opaque_term_is_extracted_as_a_sequence():
    found = extract_claims(write(RIGHT), "main.tex:2", jobs=1)
    assert 'show = "(G_a_b[t] + c)**2 == G_a_b[t]**2 + 2*G_a_b[t]*c + c**2"' in found.text
    assert found.notices == ()


def test_the_reading_as_json():
    found = read_paper(write(r"\begin{lemma} Let $c > 0$. Then \[ c\|u\| \ge 0. \] \end{lemma}")).to_json()
    assert [(x["name"], x["kind"]) for x in found["symbols"]] == [("c", "number"), ("u", "vector")]
    assert [(x["location"], x["role"], x["show"]) for x in found["facts"]] == [("main.tex:2", "hypothesis", "c > 0")]


def test_a_display_past_the_limit_is_listed_as_unread():
    [step] = check_paper(write(rf"\[ {'x + ' * 11_000} x = 0 \]")).steps
    assert step.verdict == "unchecked"
    assert "limited to 20000 symbols" in step.reason
