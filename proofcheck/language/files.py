"""Reading a user's text file, and parsing and finding lines in one that is TOML."""

import os
import re
import tomllib
from bisect import bisect_left
from functools import cached_property
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any

from ..limits import READING_SECONDS
from ..watchdog import watched
from .errors import InputError, Location, located

MAX_BYTES = 20_000_000

_STRING_OR_COMMENT = re.compile(r"""#.*|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'""")

# For the parser's message and the line that it stopped at.
_TOML_ADVICE = {
    r"Unescaped|Invalid hex": "put LaTeX in single quotes, as in '$x \\le 1$'",
    r"[\xa0\u2000-\u200d\u202f\u3000\ufeff]": "this line has a no-break or invisible space; type it again",
    r"[\u2018\u2019\u201c\u201d]": "use straight quotes",
    r"\n\s*```": "leave out the lines with ```",
    r"Cannot overwrite": "this key is set twice; does a line [[claim]] belong above it?",
    r"\n.*'\$[^$]*'[^$]*\$'": "LaTeX with a prime needs three quotes, as in '''$x' > 0$'''",
    r"Invalid value": "write text in quotes, and close each list",
    r"Exceeds the limit": "write a long number in quotes",
}


def read_text(path: Path, errors: str = "strict") -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise InputError(error.strerror or str(error), Location(str(path))) from None
    return decoded(content, path, errors)


def decoded(content: bytes, path: Path, errors: str) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB", Location(str(path)))
    try:
        return TextIOWrapper(BytesIO(content), encoding="utf-8-sig", errors=errors).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", Location(str(path), line)) from None


def parse_toml(text: str, file: str) -> dict[str, Any]:
    with located(Location(file, 1)), watched(READING_SECONDS):
        try:
            return tomllib.loads(text)
        except InputError:
            raise
        except ValueError as error:
            message, lines = str(error).partition(";")[0], text.split("\n")
            line = int(found[1]) if (found := re.search(r"at line (\d+)", message)) else len(lines)
            symptoms = f"{message}\n{lines[line - 1][:500]}"
            fix = next((f"; {advice}" for sign, advice in _TOML_ADVICE.items() if re.search(sign, symptoms)), "")
            raise InputError(f"not valid TOML: {message}{fix}", Location(file, line)) from None


def tex_file(folder: Path, name: str) -> Path:
    """The document that a claim file in `folder` names. Reports quote it, so it cannot be just any file."""
    path = folder / name
    real = Path(os.path.realpath(path)) if name.isprintable() else Path()
    if real.suffix.lower() not in (".tex", ".ltx"):
        raise InputError("`tex` must name a .tex file")
    if not any(real.is_relative_to(allowed.resolve()) for allowed in (folder, Path())):
        raise InputError(f"{path} is outside the claim file's folder; run proofcheck from a folder that holds it")
    if not os.path.isfile(real):
        raise InputError(f"there is no file {path}")
    return path


class Section:
    """The lines of one table. The TOML parser keeps no positions, so errors find theirs here."""

    def __init__(self, file: str, lines: list[str], first: int | None) -> None:
        self.start, self._text = Location(file, None if first is None else first + 1), "\n".join(lines)
        self._ends_of_keys: dict[str, int | None] = {}  # every claim asks about the shared keys again

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self._text)]

    @cached_property
    def _strings(self) -> list[int]:
        return [found.start() for found in _STRING_OR_COMMENT.finditer(self._text) if found[0][0] != "#"]

    def find(self, key: str, item: int | None = None) -> Location:
        """A key, or the string at a position in its list."""
        if key not in self._ends_of_keys:
            found = re.search(rf"""^[ \t]*(\[+(claim\.)?)?["']?{re.escape(key)}["']?[ \t]*[=.\]]""", self._text, re.M)
            self._ends_of_keys[key] = found.end() if found else None
        position = self._ends_of_keys[key]
        if position is not None and item is not None:
            number = bisect_left(self._strings, position) + item
            position = self._strings[number] if number < len(self._strings) else position
        return self._at(position or 0)

    def find_entry(self, key: str, entry: str) -> Location:
        """An entry of the table under `key`."""
        table = self.find(key)
        assignments = re.finditer(rf"""(?<![\w'"])["']?{re.escape(entry)}["']?[ \t]*=""", self._text)
        places = (self._at(found.start()) for found in assignments)
        return next((place for place in places if (place.line or 0) >= (table.line or 0)), table)

    def _at(self, position: int) -> Location:
        return Location(self.start.file, self.start.line and self.start.line + bisect_left(self._line_ends, position))
