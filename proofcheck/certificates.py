"""Certificates on disk. Replaying them needs only the kernel, and Z3 for a step that cites it."""

from __future__ import annotations

import json
import marshal
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from .kernel.certificate import Json, Proved, entries, replay_claim, untrusted_shape
from .kernel.encoding import earlier, read_statement
from .kernel.errors import KernelError
from .language.errors import InputError, Location
from .limits import REPLAY_TIMEOUT
from .report.safe import file_names

if TYPE_CHECKING:
    from .language.problem import Problem
    from .report.result import Result

MAX_BYTES = 40 * 2**20  # of a certificate
MAX_BRACKETS = 3_000_000  # in it. Once it is read, each takes up to 200 bytes
_WITHOUT_REFERENCES = 2  # the last version of marshal's format in which equal data give equal bytes


def write_atomically(path: Path, content: str) -> None:
    """The file appears whole or not at all."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_text(content, encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def compact(content: object) -> str:
    return json.dumps(content, separators=(",", ":"))


def certificate_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        files = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not path.exists() or not files:
            raise InputError("there is no certificate here", Location(str(path)))
        yield from files


def _stored_entries(path: Path) -> list[Json]:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise KernelError(f"the file is larger than {MAX_BYTES >> 20} MB")
    if content.count(b"[") + content.count(b"{") > MAX_BRACKETS:
        raise KernelError(f"the file has more than {MAX_BRACKETS:,} lists and tables")
    with untrusted_shape():
        return entries(json.loads(content))


def _unnumbered(file: str) -> str:
    """Claims whose names give one file name are numbered in the order of a run, which the next may not share."""
    return re.sub(r"(-\d+)?\.json$", "", file).lower()


class CertificateFolder:
    """Keeps a folder in step with the verdicts on some claims. Files that are not their certificates are left alone."""

    def __init__(self, folder: Path, problems: Sequence[Problem]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        names = file_names(problem.name for problem in problems)
        self._files = {problem: folder / name for problem, name in zip(problems, names, strict=True)}
        self._written: set[Path] = set()
        self._old: dict[str, list[Path]] = {}
        for path in filter(Path.is_file, folder.glob("*.json")):
            self._old.setdefault(_unnumbered(path.name), []).append(path)

    def update(self, problem: Problem, result: Result) -> None:
        own, certificate = self._files[problem], result.certificate
        for path in self._old.get(_unnumbered(own.name), ()):
            if path not in self._written and not (certificate and path == own) and _is_outdated(path, problem, result):
                path.unlink()
        if certificate:
            write_atomically(own, compact(certificate))
            self._written.add(own)


def _is_outdated(path: Path, problem: Problem, result: Result) -> bool:
    """A proof of this very statement outlives a run that merely fails to find one."""
    with suppress(KernelError, OSError), untrusted_shape():
        claim = _stored_entries(path)[-1]
        is_current = read_statement(claim["statement"]) == problem.statement and result.verdict in ("tested", "unknown")
        return bool(claim["name"] == problem.name) and not is_current
    return False


@dataclass(eq=False)
class StoredEntry:
    """One claim of a certificate, and what replay has made of it."""

    packed: bytes
    cited: tuple[StoredEntry, ...]
    proved: Proved | None = None
    fault: str | None = None


def replay_packed(packed: bytes, cited: Sequence[Proved], seconds: float = REPLAY_TIMEOUT) -> Proved:
    """Anyone can write that a solver agreed, so Z3 is asked again, for up to `seconds` about each such step."""
    proved = replay_claim(marshal.loads(packed), cited)
    for formula in dict.fromkeys(proved.on_solver):
        from .smt import confirm

        confirm(formula, seconds)
    return proved


class Replayer:
    """Reads certificates. An entry that several of them share is one object, so that it is checked once."""

    def __init__(self) -> None:
        self._known: dict[tuple[bytes, tuple[StoredEntry, ...]], StoredEntry] = {}

    def read(self, path: Path) -> list[StoredEntry]:
        """The file's entries, each after those that it cites. Raises `KernelError` if it is not a certificate."""
        found: list[StoredEntry] = []
        with untrusted_shape():
            for claim in _stored_entries(path):
                cited = tuple(earlier(found, position) for position in claim["cites"])
                packed = marshal.dumps(claim | {"cites": None}, _WITHOUT_REFERENCES)
                found.append(self._known.setdefault((sha256(packed).digest(), cited), StoredEntry(packed, cited)))
        return found

    def __call__(self, path: Path) -> Proved:
        """The claim that the file is for, checked in this process. Raises `KernelError` unless the file proves it."""
        proved: dict[StoredEntry, Proved] = {}
        for entry in self.read(path):
            entry.proved = entry.proved or replay_packed(entry.packed, [proved[lemma] for lemma in entry.cited])
            last = proved[entry] = entry.proved
        return last
