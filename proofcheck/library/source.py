"""The rows as they are written, in the order in which they are proved."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

ROWS = Path(__file__).parent / "rows"

_WORD = re.compile(r"\$([A-Za-z]+)(?:\{([^{}$]*)\}|(?![{A-Za-z]))")


class Source(NamedTuple):
    file: Path
    name: str
    variables: list[str]
    let: dict[str, str]
    keys: dict[str, Any]


def _filled(value: Any, words: dict[str, str]) -> Any:
    """With the variant's text for each `$word`. In `$word{x}`, x takes the place of the text's underscore."""
    if isinstance(value, dict):
        return {key: _filled(part, words) for key, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, words) for part in value]
    while (innermost := _WORD.sub(lambda m: re.sub(r"\b_\b", m[2] or "_", words[m[1]]), value)) != value:
        value = innermost
    return value


def sources(files: str = "*.toml") -> Iterator[Source]:
    """A row with `for` stands for one row for each of the variants that it names, which its file defines."""
    for file in sorted(ROWS.glob(files)):
        shared = tomllib.loads(file.read_text(encoding="utf-8"))
        for table in shared["row"]:
            for variant in table.get("for", [None]):
                words = shared["variant"][variant] if variant else {}
                keys = _filled(table, {"variant": variant} | words)
                kinds = shared.get("let", {}) | words.get("let", {}) | keys.get("let", {})
                let = {name.strip(): kind for names, kind in kinds.items() for name in names.split(",")}
                name, *variables = re.findall(r"\w+", keys["name"])
                yield Source(file, name, variables, let, keys)
