"""The bench: a scratch folder in which commands are run and timed, and the record of their memory."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median
from types import ModuleType

from . import workloads
from .figures import Figure, rounded

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes


class MeasurementError(Exception):
    """A command did not do its work, so its time means nothing."""


@dataclass
class Bench:
    folder: Path
    scale: float = 1.0  # of every size. The targets are for 1
    seed: int = 1
    jobs: int = 2
    peaks: dict[str, int] = field(default_factory=dict)  # bytes, by command
    # As a user has it. With this process's limits on threads, a call from Python would fork a worker for each claim.
    shell: dict[str, str] = field(default_factory=os.environ.copy)

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    def file(self, name: str, tables: list[workloads.Table]) -> str:
        return workloads.write(self.folder / f"{name}.toml", tables).name

    def install(self, package: ModuleType) -> Path:
        """A copy for the commands to use, with bytecode, as pip would leave it."""
        copy = self.folder / package.__name__
        shutil.copytree(package.__path__[0], copy, ignore=shutil.ignore_patterns("__pycache__"))
        compileall.compile_dir(copy, quiet=1)
        return copy

    def python(self, *arguments: str, statuses: tuple[int, ...] = (0,)) -> float:
        """The seconds that this interpreter takes in the folder, whose packages come first on its path."""
        environment = self.shell | {"PYTHONPATH": str(self.folder), "PROOFCHECK_CACHE": str(self.folder / "cache")}
        command, log = " ".join(["python", *arguments]), self.folder / "output"
        with log.open("wb") as stream:
            started = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, *arguments], cwd=self.folder, env=environment, stdout=stream, stderr=stream
            )
            _, status, usage = os.wait4(process.pid, 0)  # whose peak memory covers the workers too
            seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        self.peaks[command] = max(self.peaks.get(command, 0), usage.ru_maxrss * _RSS_UNIT)
        if process.returncode not in statuses:
            lines = self.output().splitlines()
            ending = "\n".join([line for line in lines if not line.startswith(("proved", " "))][-10:])
            raise MeasurementError(f"`{command}` ended with status {process.returncode}:\n{ending}")
        return seconds

    def output(self) -> str:
        """Of the last command."""
        return (self.folder / "output").read_text("utf-8", "replace")

    def proofcheck(self, *arguments: str) -> float:
        return self.python("-m", "proofcheck", *arguments)

    def check(self, *arguments: str, jobs: int | None = None, cache: bool = False) -> float:
        return self.proofcheck("check", *arguments, f"--jobs={jobs or self.jobs}", *["--no-cache"] * (not cache))

    def typical(self, *arguments: str) -> float:
        """The median seconds of a short Python command."""
        return median(self.python(*arguments) for _ in range(self.scaled(7)))

    @cached_property
    def unit(self) -> float:
        return self.typical("-c", "import sympy")

    def in_units(self, name: str, seconds: float, most: float | None = None) -> Figure:
        return Figure(name, seconds / self.unit, "units", f"{rounded(seconds)} s", most=most)

    def memory(self) -> Figure:
        command = max(self.peaks, key=self.peaks.__getitem__)
        return Figure("peak memory of any process", self.peaks[command] / 1e6, "MB", f"`{command}`", most=1000)
