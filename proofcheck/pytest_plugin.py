"""Claims and papers as pytest tests.

A claim passes only with the verdict that it expects, so `tested` is not `proved`. A paper passes with no suspect step.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .limits import DEFAULT_TIMEOUT, MAX_TIMEOUT
from .report.safe import printable

if TYPE_CHECKING:
    from .language.problem import Problem


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "proofcheck_files", "globs of the files whose claims are tests", "args", ["test_*.toml", "claims_*.py"]
    )
    parser.addini("proofcheck_papers", "globs of the papers that are tests", "args", [])
    kind: Any = "float" if pytest.version_tuple >= (8, 4) else "string"  # the first version with numbers
    parser.addini("proofcheck_timeout", "seconds for each claim or step", kind, DEFAULT_TIMEOUT)


def pytest_configure(config: pytest.Config) -> None:
    _timeout(config)


def _timeout(config: pytest.Config) -> float:
    with suppress(TypeError, ValueError):
        if 0 < (seconds := float(config.getini("proofcheck_timeout"))) <= MAX_TIMEOUT:
            return seconds
    raise pytest.UsageError(f"proofcheck_timeout must be a number of seconds, between 0 and {MAX_TIMEOUT:.0f}")


def _cache(config: pytest.Config) -> Path | None:
    store = getattr(config, "cache", None)
    return store.mkdir("proofcheck") if store else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    is_named = file_path.suffix in (".tex", ".ltx", ".zip", ".gz", ".tgz") and parent.session.isinitpath(file_path)
    if is_named or any(map(file_path.match, parent.config.getini("proofcheck_papers"))):
        return PaperFile.from_parent(parent, path=file_path)
    is_named = file_path.suffix == ".toml" and parent.session.isinitpath(file_path)
    if is_named or any(map(file_path.match, parent.config.getini("proofcheck_files"))):
        return ClaimFile.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> ClaimItem | None:
    """In a test module, a claim under a name that starts with `test`."""
    if name.startswith("test") and type(obj).__module__ == f"{__package__}.language.claim" and hasattr(obj, "problem"):
        return ClaimItem.from_parent(collector, name=name, problem=obj.problem)
    return None


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        from .language.errors import InputError
        from .language.sources import load

        try:
            problems = load([self.path])
        except InputError as error:
            raise self.CollectError("\n".join(printable(str(each)) for each in error.errors)) from None
        return (ClaimItem.from_parent(self, name=printable(problem.name), problem=problem) for problem in problems)


class ClaimItem(pytest.Item):
    def __init__(self, *, problem: Problem, **node: Any) -> None:
        super().__init__(**node)
        self.problem = problem

    def runtest(self) -> None:
        from .pipeline.run import answers, verdict

        timeout, cache = _timeout(self.config), _cache(self.config)
        with closing(answers([self.problem], verdict, timeout=timeout, jobs=1, cache=cache)) as run:
            [(_, result)] = run
        if not result.as_expected:
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        line = self.problem.location.line if self.problem.location else None
        return self.path, (line or 1) - 1, self.name


class PaperFile(pytest.File):
    def collect(self) -> Iterator[PaperItem]:
        yield PaperItem.from_parent(self, name="no_step_is_suspect")


class PaperItem(pytest.Item):
    def runtest(self) -> None:
        from .api import check_paper
        from .language.errors import InputError
        from .report.paper import describe_step

        try:
            paper = check_paper(self.path, timeout=_timeout(self.config), cache=_cache(self.config))
            lines = [line for step in paper.steps if step.verdict == "suspect" for line in describe_step(step)]
        except InputError as error:
            lines = [printable(str(each)) for each in error.errors]
        if lines:
            pytest.fail("\n".join(lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, None, self.name
