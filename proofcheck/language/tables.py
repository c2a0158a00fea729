"""The tables of a claim file: which keys they may have, and on which line each entry stands."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from .entries import Entry
from .errors import Errors, InputError, Location, suggestion
from .files import Section

METHODS = ("induction", "cases", "choose")
_DECLARING = ("let", "define", "tex", "notation")  # without these the statements would be misread

_STRING, _STRINGS, _TABLE = 'a string, as in "..."', 'a list of strings, as in ["...", "..."]', "a table, as in { ... }"
_MIXED = 'a list of strings or tables, as in ["...", { ... }]'
_TABLE_OR_STRINGS = f"{_TABLE}, or {_STRINGS}"
SHAPES = {
    **dict.fromkeys(("name", "show", "expect", "source", "note", "constant", "tex", "induction"), _STRING),
    **dict.fromkeys(("given", "cases", "choose"), _STRINGS),
    **dict.fromkeys(("steps", "using"), _MIXED),
    **dict.fromkeys(("let", "witness", "notation"), _TABLE),
    "define": _TABLE_OR_STRINGS,
}


def _has_shape(value: object, shape: str) -> bool:
    if isinstance(value, list):
        items = (str, dict) if shape == _MIXED else str
        return shape in (_STRINGS, _MIXED, _TABLE_OR_STRINGS) and all(isinstance(item, items) for item in value)
    return shape in (_TABLE, _TABLE_OR_STRINGS) if isinstance(value, dict) else shape == _STRING and type(value) is str


def _count_strings(value: object) -> int:
    """As they are written in the file, where a key has quotes if it needs them."""
    if isinstance(value, dict):
        return sum(not re.fullmatch(r"[\w-]+", key, re.ASCII) for key in value) + _count_strings([*value.values()])
    return sum(map(_count_strings, value)) if isinstance(value, list) else isinstance(value, str)


@dataclass(frozen=True)
class Table:
    keys: dict[str, Any]
    section: Section
    is_whole: bool = True  # whether no key has been left out as mistaken

    @classmethod
    def at(cls, place: Location, keys: dict[str, Any]) -> Table:
        """One whose keys are all at one place."""
        return cls(keys, Section(place.file, [], place.line and place.line - 1))

    def checked(self, errors: Errors, allowed: Collection[str] = SHAPES, advice: str = "") -> Table:
        """Without the keys that are mistaken."""
        good = {}
        for key, value in self.keys.items():
            if key not in allowed:
                fix = advice or suggestion(key, allowed) or f"; the keys are {', '.join(allowed)}"
                errors.add(InputError(f"unknown key `{key}`{fix}", self.section.find(key)))
            elif not _has_shape(value, SHAPES[key]):
                errors.add(InputError(f"`{key}` must be {SHAPES[key]}", self.section.find(key)))
            else:
                good[key] = value
        if any(get_close_matches(key, _DECLARING) for key in self.keys.keys() - good.keys()):
            errors.raise_all()
        return replace(self, keys=good, is_whole=len(good) == len(self.keys))

    def items(self, key: str) -> Iterator[tuple[Any, Location]]:
        """Of the list under a key."""
        position = 0
        for item in self.keys.get(key, []):
            yield item, self.section.find(key, position)
            position += _count_strings(item)

    def entries(self, key: str) -> list[Entry]:
        return [Entry(key, text, location) for text, location in self.items(key)]

    def pairs(self, key: str, errors: Errors) -> Iterator[tuple[str, str, Location]]:
        """Of the table of strings under a key."""
        for left, right in self.keys.get(key, {}).items():
            location = self.section.find_entry(key, left)
            if isinstance(right, str):
                yield left, right, location
            else:
                errors.add(InputError(f"in `{key}`: write the value of {left} in quotes", location))

    def steps(self, errors: Errors) -> Iterator[tuple[Entry, Table]]:
        """Each step, with the table of its own hints."""
        for item, location in self.items("steps"):
            keys = item if isinstance(item, dict) else {"show": item}
            table = Table.at(location, keys).checked(errors, ("show", "using", *METHODS))
            if "show" in table.keys:
                yield Entry("steps", table.keys["show"], location), table
            elif "show" not in keys:
                errors.add(InputError("this step has no `show`", location))

    def declarations(self) -> Iterator[tuple[str, str, Any]]:
        """Each name in `let` with its key, which may list several, and its kind."""
        for names, kind in self.keys.get("let", {}).items():
            for name in names.split(","):
                yield name.strip(), names, kind
