"""Proofs from earlier runs, which are replayed like any other.

A proof is reused only for the very search that found it, and that would find it again. So the cache changes no verdict.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from .. import __version__
from ..certificates import compact, write_atomically
from ..kernel.terms import Term
from ..language.problem import Problem
from .lines import hints_of
from .search import Search


@dataclass(frozen=True)
class Record:
    """What an earlier run found for a claim of this name, which may have been edited since."""

    proofs: dict[str, str] = field(default_factory=dict)  # as JSON, by the `label` of what they show
    certified: str = ""  # the `fingerprint` of the claim, if it was certified
    cites: tuple[str, ...] = ()  # the names of the claims that its proof used
    example: dict[str, Any] | None = None  # a point that met its givens
    searches: tuple[str, ...] = ()  # the `identity` of each that found one of the proofs


def label(formula: Term) -> str:
    return formula.order.hex()


def _spelling(value: object) -> str:
    if isinstance(value, Term):
        return label(value)
    if isinstance(value, str | int):
        return ascii(value)
    if isinstance(value, tuple):
        return f"({','.join(map(_spelling, value))})"
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(_spelling, value)))}}}"
    if is_dataclass(value):
        return _spelling(tuple(getattr(value, entry.name) for entry in fields(value)))
    return ascii(value)


def digest(*parts: object) -> str:
    return sha256(_spelling((__version__, *parts)).encode()).hexdigest()[:32]


def identity(search: Search) -> str:
    """Changes with all that could change how a search goes."""
    return digest(replace(search, recalled=None, elapsed=0.0, timeout=float(search.timeout)))


def fingerprint(problem: Problem, timeout: float) -> str:
    """Changes with all that could change what a run reports of a certified claim."""
    lines = tuple((line.show, hints_of(line)) for line in (*problem.steps, problem.conclusion))
    return digest(float(timeout), problem.example is None, problem.witness, problem.statement, lines)


@dataclass(frozen=True)
class Cache:
    """A file for each claim: a line about it, then a line for each proof, which only a worker has to parse."""

    folder: Path

    def _file(self, problem: Problem) -> Path:
        source = Path(problem.location.file).resolve() if problem.location else None
        return self.folder / f"{sha256(ascii((str(source), problem.name)).encode()).hexdigest()[:32]}.jsonl"

    def recall(self, problem: Problem) -> Record:
        with suppress(OSError, RecursionError, ValueError):
            heading, *proofs = self._file(problem).read_text(encoding="utf-8").split("\n")
            match json.loads(heading):
                case [list(labels), str(certified), list(cites), dict() | None as example, list(searches)]:
                    shown = dict(zip(map(str, labels), proofs, strict=True))
                    return Record(shown, certified, tuple(map(str, cites)), example, tuple(map(str, searches)))
        return Record()

    def is_current(self, problem: Problem, timeout: float) -> bool:
        """Whether the claim is likely to need no search."""
        return self.recall(problem).certified == fingerprint(problem, timeout)

    def keep(self, problem: Problem, record: Record) -> None:
        heading = compact([[*record.proofs], record.certified, record.cites, record.example, record.searches])
        self.write(self._file(problem).name, "\n".join([heading, *record.proofs.values()]))

    def write(self, name: str, content: str) -> None:
        with suppress(OSError):  # a read-only folder is no reason to fail
            if not self.folder.exists():
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
            write_atomically(self.folder / name, content)
