"""Claims as tests of a user's own pytest run."""

import os
import subprocess
import sys

import pytest


def test_claims_run_as_pytest_tests(tmp_path):
    claims = {"true": "x**2 >= 0", "false": "x**2 >= x", "hard": "Sum(abs(sin(t))/t**3, (t, 1, T)) <= 1"}
    tables = (f'[[claim]]\nname = "{name}"\nlet = {{ T = "int" }}\nshow = "{show}"\n' for name, show in claims.items())
    (tmp_path / "test_claims.toml").write_text("".join(tables))
    (tmp_path / "test_module.py").write_text(
        "import proofcheck as pc\nx = pc.real('x')\n"
        "test_square = pc.Claim('square', show=x**2 >= 0)\nnot_a_test = pc.Claim('other', show=x >= 0)\n"
    )
    command = [sys.executable, "-m", "pytest", "-n", "2", "-q", "-o", "proofcheck_timeout=2"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "2 failed, 2 passed" in output, output
    assert "at      x = 1/2" in output
    assert "tested    hard" in output


@pytest.mark.parametrize(("value", "status"), [("30", 0), ("0.5", 0), ("-1", 4), ("'soon'", 4)])
def test_the_timeout_is_a_number_in_pyproject(tmp_path, value, status):
    table = "tool.pytest" if pytest.version_tuple >= (9,) else "tool.pytest.ini_options"
    (tmp_path / "pyproject.toml").write_text(f"[{table}]\nproofcheck_timeout = {value}\n")
    (tmp_path / "test_nothing.py").write_text("def test(): pass")
    command = [sys.executable, "-m", "pytest", "-p", "proofcheck.pytest_plugin"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, env=environment).returncode == status
