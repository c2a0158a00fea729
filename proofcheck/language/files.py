"""Reading a user's text file, and finding lines in one that is TOML."""

import re
from itertools import islice
from pathlib import Path

from .errors import InputError, Location

MAX_BYTES = 20_000_000

_STRING_OR_COMMENT = re.compile(r"""#.*|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'""")


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB", Location(str(path)))
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(error.strerror or str(error), Location(str(path))) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", Location(str(path), line)) from None


class Section:
    """The lines of one table. The TOML parser keeps no positions, so errors find theirs here."""

    def __init__(self, file: str, lines: list[str], first: int | None) -> None:
        self.start, self._text = Location(file, None if first is None else first + 1), "\n".join(lines)

    def find(self, key: str, item: int | None = None) -> Location:
        found = re.search(rf"""^[ \t]*(\[+(claim\.)?)?["']?{re.escape(key)}["']?[ \t]*[=.\]]""", self._text, re.M)
        position = found.end() if found else 0
        if found and item is not None:
            strings = (at.start() for at in _STRING_OR_COMMENT.finditer(self._text, position) if at[0][0] != "#")
            position = next(islice(strings, item, None), position)
        return self._at(position)

    def find_entry(self, key: str, entry: str) -> Location:
        """An entry of the table under `key`."""
        table = self.find(key)
        assignments = re.finditer(rf"""(?<![\w'"])["']?{re.escape(entry)}["']?[ \t]*=""", self._text)
        places = (self._at(found.start()) for found in assignments)
        return next((place for place in places if (place.line or 0) >= (table.line or 0)), table)

    def _at(self, position: int) -> Location:
        return Location(self.start.file, self.start.line and self.start.line + self._text.count("\n", 0, position))
