"""Each change of unsound.toml is made in a copy of the project, where a test or the stress run must then fail."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from . import ROOT

CLAIMS = 200  # of one family

# Test files of the kernel, with the other modules for which each is the likeliest to fail.
_LIKELIEST = {
    "rules": "propositional axioms sorts statement",
    "binders": "terms sorts normal polynomial",
    "confirm": "evaluation interpolation point tails",
    "calculus": "boxes",
    "matrices": "words",
    "integration": "calculus",
    "obligations": "symbolic formulas",
    "replay": "certificate",
    "meaning": "statement",
    "normal": "certificate",
    "definitions": "theory specialising interpolation",
}

_FAILURE = re.compile(r"^(?:(?:FAILED|ERROR) ([^\s\[]+)|FAULT: ((?:a claim|replay) .{,100}))", re.MULTILINE)


@dataclass(frozen=True)
class Change:
    name: str
    file: str
    old: str
    new: str
    family: str = ""  # of generated claims, if these are to catch it, with no help from the tests

    @property
    def path(self) -> Path:
        return Path("proofcheck", "kernel", f"{self.file}.py")

    def changed_source(self) -> str:
        source = (ROOT / self.path).read_text(encoding="utf-8")
        if source.count(self.old) != 1:
            raise ValueError(f"{self.old!r} does not stand exactly once in {self.path}")
        return source.replace(self.old, self.new)


CHANGES = [Change(**row) for row in tomllib.loads((ROOT / "stress/unsound.toml").read_text(encoding="utf-8"))["change"]]


@contextmanager
def _project_copy(change: Change | None) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        for part in ("proofcheck", "stress", "tests"):
            shutil.copytree(ROOT / part, Path(folder, part))
        if change:
            Path(folder, change.path).write_text(change.changed_source(), encoding="utf-8")
        yield Path(folder)


def _test_files(change: Change | None) -> list[Path]:
    """All of the kernel's, from the module's own on."""
    module = Path(change.file if change else "").name

    def unlikeliness(path: Path) -> tuple[bool, bool, bool, Path]:
        topic = path.stem.removeprefix("test_")
        return topic != module, module not in _LIKELIEST.get(topic, "").split(), topic not in _LIKELIEST, path

    return sorted((path.relative_to(ROOT) for path in ROOT.glob("tests/kernel/**/test_*.py")), key=unlikeliness)


def _commands(change: Change | None) -> list[list[str]]:
    """Test files go one by one, since collecting them all takes longer than most need to fail."""
    if change and change.family:
        return [["stress", "run", f"--only=^{change.family}$", f"--claims={CLAIMS}", "--certificates=0"]]
    return [["pytest", "-xq", "--tb=no", "--assert=plain", str(file)] for file in _test_files(change)]


def failing_test(change: Change | None) -> str | None:
    """The first test that fails with the change, or the first wrong verdict. A crash of the run is neither."""
    with _project_copy(change) as folder:
        environment = os.environ | {"PYTHONPATH": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        for arguments in _commands(change):
            command = [sys.executable, "-m", *arguments]
            result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
            if failure := _FAILURE.search(result.stdout):
                return failure[1] or failure[2]
            result.check_returncode()
    return None
