"""The notes of examples/ are proved with no claim file, and a slip that is planted in each is suspect at its line."""

import shutil
from pathlib import Path

import pytest

from proofcheck import check_paper

NOTES = Path(__file__).parents[2] / "examples/notes"
SLIPS = {  # what stands there, and what takes its place
    "ef21": (r"\frac{\gamma}{2} \norm{g^t - \nabla f(x^t)}^2", r"\frac{\gamma}{4} \norm{g^t - \nabla f(x^t)}^2"),
    "extragradient": (r"\eta^2 \norm{F(y_t) - F(x_t)}^2 +", r"\eta^2 \norm{F(y_t) - F(x_t)}^2 -"),
    "local_sgd": (r"\E \norm{g_i^s}^2 \\", r"\E \norm{g_i^s} \\"),
    "mirror_descent": (r"x_1) + \frac{\eta^2 G^2 T}{2}", r"x_1) + \frac{\eta^2 G^2 T}{4}"),
    "online_newton": (r"&= 1 - \frac{\det", r"&= 1 + \frac{\det"),
    "projected_subgradient": (r"+ \eta^2 \norm{g_t}^2", r"+ \eta \norm{g_t}^2"),
    "proximal_gradient": (r"&= F(u) + \frac{1}{2\eta}", r"&= F(u) + \frac{1}{\eta}"),
    "sgd_high_probability": (r"\inner{g_t}{x_t - x^*} + Z_t", r"\inner{g_t}{x_t - x^*} - Z_t"),
    "svrg": (r"&= 2L \left(f(x) - f(x^*)\right)", r"&= L \left(f(x) - f(x^*)\right)"),
}


def test_each_note_has_a_slip():
    assert {path.stem for path in NOTES.glob("*.tex")} == {*SLIPS, "preamble"}


@pytest.mark.parametrize("name", SLIPS)
def test_note_is_proved(name):
    result = check_paper(NOTES / f"{name}.tex", jobs=1)
    assert [str(step.location) for step in result.steps if step.verdict not in ("proved", "assumed")] == []
    assert result.lemmas and all(lemma.proved for lemma in result.lemmas)


@pytest.mark.parametrize("name", SLIPS)
def test_slip_is_suspect_at_its_line(name, tmp_path):
    right, wrong = SLIPS[name]
    file = shutil.copytree(NOTES, tmp_path / "notes") / f"{name}.tex"
    before, after = file.read_text().split(right)
    file.write_text(before + wrong + after)
    [step] = check_paper(file, only=[f"{file}:{before.count(chr(10)) + 1}"], jobs=1).steps
    assert step.verdict == "suspect", step
    assert step.repair
