"""Names and notes come from users, and must stay text."""

import re
from collections.abc import Iterable


def printable(text: str) -> str:
    """The text with its control characters escaped, so that it cannot drive a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def file_names(names: Iterable[str]) -> list[str]:
    """A different file name for each claim, even where case is ignored. None can leave its folder."""
    taken: dict[str, str] = {}
    for name in names:
        stem = unique = re.sub(r"[^A-Za-z0-9_]+", "_", name)[:80]
        copies = 1
        while unique.lower() in taken:
            copies += 1
            unique = f"{stem}-{copies}"
        taken[unique.lower()] = f"{unique}.json"
    return list(taken.values())
