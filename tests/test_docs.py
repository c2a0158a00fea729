"""The examples in the README and the manual run, and give what they show."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck import check_all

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
    (tmp_path / "manual.toml").write_text("\n".join(blocks("docs/claim-files.md", "toml")))
    (tmp_path / "manual.py").write_text("\n".join(blocks("docs/python.md", "python")))
    results = check_all(tmp_path, timeout=15)
    assert len(results) == 7
    assert [str(result) for result in results if not result.as_expected] == []
