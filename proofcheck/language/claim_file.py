"""Claim files: TOML with one [[claim]] table for each claim."""

import re
import tomllib
from itertools import islice, pairwise, repeat
from pathlib import Path
from typing import Any

from ..kernel.statement import Statement
from .errors import InputError, Location, caller, excerpt, located, suggestion
from .notation import Reader
from .problem import VERDICTS, Problem, Step, declaring
from .tokens import spelled

MAX_BYTES = 20_000_000

_KEYS: dict[str, type] = {
    **dict.fromkeys(("name", "show", "expect", "source", "note", "constant"), str),
    **dict.fromkeys(("given", "steps"), list),
    **dict.fromkeys(("let", "witness"), dict),
}
_SHAPES: dict[type, str] = {
    str: 'a string, as in "..."',
    list: 'a list of strings, as in ["...", "..."]',
    dict: "a table, as in { ... }",
}
_HEADER = re.compile(r"""\s*\[\[\s*["']?claim["']?\s*\]\]""")
_STRING_OR_COMMENT = re.compile(r"""#.*|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'""")


class _Section:
    """The lines of one table. The TOML parser keeps no positions, so errors find theirs here."""

    def __init__(self, file: str, lines: list[str], first: int) -> None:
        self.start, self._text = Location(file, first + 1), "\n".join(lines)

    def find(self, key: str, item: int | None = None) -> Location:
        found = re.search(rf"""^[ \t]*(\[+(claim\.)?)?["']?{re.escape(key)}["']?[ \t]*[=.\]]""", self._text, re.M)
        position = found.end() if found else 0
        if found and item is not None:
            strings = (at.start() for at in _STRING_OR_COMMENT.finditer(self._text, position) if at[0][0] != "#")
            position = next(islice(strings, item, None), position)
        return Location(self.start.file, (self.start.line or 1) + self._text.count("\n", 0, position))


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


def read_claim_file(path: str | Path) -> list[Problem]:
    file, text = str(path), read_text(Path(path))
    lines = text.split("\n")
    whole = _Section(file, lines, 0)
    with located(whole.start):
        try:
            document = tomllib.loads(text)
        except ValueError as error:
            line = re.search(r"at line (\d+)", str(error))
            raise InputError(f"not valid TOML: {error}", Location(file, int(line[1]) if line else len(lines))) from None
    for key in document.keys() - {"claim"}:
        raise InputError(f"unknown key `{key}`; each claim starts with a line [[claim]]", whole.find(key))
    tables = document.get("claim")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("there is no claim here; each starts with a line [[claim]]", whole.find("claim"))
    starts = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    sections = [_Section(file, lines[start:end], start) for start, end in pairwise([*starts, len(lines)])]
    problems: dict[str, Problem] = {}
    for table, section in zip(tables, sections if len(sections) == len(tables) else repeat(whole), strict=False):
        problem = _read_claim(table, section)
        if (first := problems.setdefault(problem.name, problem)) is not problem:
            raise InputError(f"the name {problem.name!r} is already used at {first.location}", section.find("name"))
    return list(problems.values())


def read_claim(name: str, **keys: Any) -> Problem:
    """A claim in the notation of claim files, given by the keys of one table. It can be checked like a `Claim`."""
    place = caller() or Location(name)
    return _read_claim({"name": name, **keys}, _Section(place.file, [], (place.line or 1) - 1))


def _check_shape(table: dict[str, Any], section: _Section) -> None:
    for key, value in table.items():
        if key not in _KEYS:
            fix = suggestion(key, _KEYS) or f"; the keys are {', '.join(_KEYS)}"
            raise InputError(f"unknown key `{key}`{fix}", section.find(key))
        if not isinstance(value, _KEYS[key]) or (isinstance(value, list) and not all(type(x) is str for x in value)):
            raise InputError(f"`{key}` must be {_SHAPES[_KEYS[key]]}", section.find(key))
    for key in ("name", "show"):
        if not table.get(key):
            raise InputError(f"this claim has no `{key}`", section.find(key))
    if table.get("expect", "proved") not in VERDICTS:
        raise InputError(f"`expect` must be one of {', '.join(VERDICTS)}", section.find("expect"))


def _exact_values(value: Any) -> Any:
    """A witness's values as text in the notation."""
    if isinstance(value, dict):
        return {spelled(key): _exact_values(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_exact_values(part) for part in value]
    if type(value) not in (str, int):
        raise InputError(f'write {value} in quotes, as "{value}", so that it is exact')
    return str(value)


def _read_claim(table: dict[str, Any], section: _Section) -> Problem:
    _check_shape(table, section)
    with located(section.find("let"), "in `let`: "):
        texts = [*table.get("given", []), *table.get("steps", []), table["show"], table.get("constant", "")]
        reader = Reader(table.get("let", {}), [*texts, *table.get("witness", {})])

    def read(key: str, text: str, item: int | None = None) -> Step:
        location = section.find(key, item)
        with located(location, f"in {key} {excerpt(text, 60)!r}: "):
            return Step(reader.statement(text), location)

    given, steps = ([read(key, text, i) for i, text in enumerate(table.get(key, []))] for key in ("given", "steps"))
    conclusion = read("show", table["show"])
    statement = Statement((*reader.implied, *(step.show for step in given)), conclusion.show, (conclusion.show,))
    names = {name.value[0] for step in (*given, *steps, conclusion) for name in step.show.free} | set(reader.declared)
    with located(section.find("witness"), "in `witness`: "):
        witness = _exact_values(table["witness"]) if "witness" in table else None
        for name in sorted(set(witness or ()) - names - {"probabilities"}):
            raise InputError(f"the claim has no variable `{name}`{suggestion(name, names)}")
    constant = spelled(table["constant"]) if "constant" in table else None
    if constant is not None and constant not in names:
        raise InputError(f"the claim has no variable `{constant}`", section.find("constant"))
    return Problem(
        table["name"],
        declaring(statement, (step.show for step in steps)),
        conclusion,
        tuple(steps),
        section.start,
        expect=table.get("expect", "proved"),
        witness=witness,
        constant=constant,
        source=table.get("source"),
        note=table.get("note"),
    )
