"""The examples in the README and the manual run, and give what they show."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck import check_all
from proofcheck.cli import main

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def without_figures(output):
    """Times vary, and any counterexample will do."""
    return re.sub(r" +[\d.]+ s$|(?<=^    at ).*|(?<=^    sides ).*", "", output, flags=re.M)


@pytest.mark.parametrize("page", ["README.md", "docs/command.md"])
def test_terminal_sessions(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / block.split()[1]).write_text(block)
    [session] = blocks(page, "console")
    for command, _, shown in (part.partition("\n") for part in session.split("$ ")[1:]):
        done = subprocess.run(
            [sys.executable, "-m", *shlex.split(command)], cwd=tmp_path, capture_output=True, text=True
        )
        assert without_figures(done.stdout) == without_figures(shown)


def test_example_claims_get_their_verdicts(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    for number, block in enumerate(blocks("docs/claim-files.md", "toml")):
        (tmp_path / f"manual_{number}.toml").write_text(block)
    (tmp_path / "manual.py").write_text("\n".join(blocks("docs/python.md", "python")))
    results = check_all(tmp_path, timeout=15)
    assert len(results) == 9
    assert [str(result) for result in results if not result.as_expected] == []


def test_one_liners(capsys):
    for line in blocks("docs/command.md", "sh")[1].splitlines():
        assert main(shlex.split(line)[1:]) == 0
    assert capsys.readouterr().out.count("1 proved") == 2


def test_the_best_constant(tmp_path, capsys):
    [block] = blocks("docs/constants.md", "toml")
    (tmp_path / "best.toml").write_text(block)
    assert main(["sharpest", str(tmp_path / "best.toml"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["claims"][0]["holds_at"] == "1/4"


@pytest.mark.parametrize("page", ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))])
def test_links_lead_to_files(page):
    text = re.sub(r"(?s)```.*?```|`.*?`", "", (ROOT / page).read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(([^#):]+)[#)]", text)
    assert [target for target in targets if not (ROOT / page).parent.joinpath(target).exists()] == []


@pytest.mark.parametrize(
    ("example", "verdicts"), [("adam", ["refuted", "proved", "proved"]), ("sgd", ["proved", "proved", "proved"])]
)
def test_shipped_examples(example, verdicts):
    assert [result.verdict for result in check_all(ROOT / f"examples/{example}.toml", timeout=20)] == verdicts
