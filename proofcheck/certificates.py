"""Certificates on disk. Replaying them needs only the kernel."""

import json
import os
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from .kernel.certificate import FORMAT, Json, Proved, replay, replay_claim
from .kernel.encoding import earlier
from .kernel.errors import KernelError
from .language.errors import InputError, Location


def write_atomically(path: Path, content: Json) -> None:
    """The file appears whole or not at all."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_text(json.dumps(content, separators=(",", ":")), encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def certificate_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        files = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not path.exists() or not files:
            raise InputError("there is no certificate here", Location(str(path)))
        yield from files


class Replayer:
    """Replays certificates. An entry that several of them share is checked once."""

    def __init__(self) -> None:
        self._checked: dict[tuple[bytes, tuple[Proved, ...]], Proved] = {}

    def __call__(self, path: Path) -> Proved:
        """The claim that the file is for. Raises `KernelError` unless the file proves it."""
        try:
            certificate = json.loads(path.read_bytes())
            if certificate["format"] != FORMAT or not certificate["claims"]:
                return replay(certificate)[-1]  # which says what is wrong
            proved: list[Proved] = []
            for entry in certificate["claims"]:
                cited = tuple(earlier(proved, position) for position in entry["cites"])
                key = sha256(json.dumps(entry | {"cites": None}).encode()).digest(), cited
                if key not in self._checked:
                    self._checked[key] = replay_claim(entry, cited)
                proved.append(self._checked[key])
            return proved[-1]
        except (LookupError, RecursionError, TypeError, ValueError) as error:
            raise KernelError(f"this is not a certificate ({type(error).__name__}: {error})") from None
