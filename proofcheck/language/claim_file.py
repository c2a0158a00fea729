"""Claim files: TOML with one [[claim]] table for each claim, after any keys that all of them share."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import pairwise, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..kernel.statement import Statement
from ..kernel.terms import subterms
from .errors import InputError, Location, caller, excerpt, located, suggestion
from .files import Section, read_text
from .notation import Reader
from .problem import VERDICTS, Problem, Step, Use, declaring
from .tokens import spelled

if TYPE_CHECKING:
    from .latex.document import Document

_KEYS: dict[str, type] = {
    **dict.fromkeys(("name", "show", "expect", "source", "note", "constant", "tex"), str),
    **dict.fromkeys(("given", "steps", "using"), list),
    **dict.fromkeys(("let", "define", "witness"), dict),
}
_SHARED = ("let", "define", "given", "tex")
_SHAPES: dict[type, str] = {
    str: 'a string, as in "..."',
    list: 'a list of strings, as in ["...", "..."]',
    dict: "a table, as in { ... }",
}
_HEADER = re.compile(r"""\s*\[\[\s*["']?claim["']?\s*\]\]""")
_SHARED_HEADER = re.compile(r"\s*\[\s*(let|define)\s*\]")
_DEFINING = re.compile(r":=|=:|\\(?:coloneqq|eqqcolon|triangleq)")
_REFERENCE = re.compile(r"\s*\\(?:eq|c|C|auto)?ref\s*\{([^{}]*)\}\s*")


@dataclass(frozen=True)
class _Table:
    keys: dict[str, Any]
    section: Section


@dataclass(frozen=True)
class _Text:
    """A statement that is yet to be read."""

    key: str
    text: str
    location: Location


def read_claim_file(path: str | Path) -> list[Problem]:
    file, text = str(path), read_text(Path(path))
    lines = text.split("\n")
    whole = Section(file, lines, 0)
    with located(whole.start):
        try:
            shared = tomllib.loads(text)
        except ValueError as error:
            line = re.search(r"at line (\d+)", str(error))
            raise InputError(f"not valid TOML: {error}", Location(file, int(line[1]) if line else len(lines))) from None
    tables = shared.pop("claim", None)
    for key in sorted(shared.keys() - set(_SHARED)):
        cause = f"each claim starts with a line [[claim]], and only {', '.join(_SHARED)} can be shared"
        raise InputError(f"unknown key `{key}`; {cause}", whole.find(key))
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("there is no claim here; each starts with a line [[claim]]", whole.find("claim"))
    starts = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    for number in range(min(starts, default=len(lines)), len(lines)):
        if (stray := _SHARED_HEADER.match(lines[number])) and stray[1] in shared:
            fix = f"move it above the first [[claim]] to share it, or write [claim.{stray[1]}]"
            raise InputError(f"[{stray[1]}] belongs to no claim here; {fix}", Location(file, number + 1))
    sections = [Section(file, lines[start:end], start) for start, end in pairwise([*starts, len(lines)])]
    claims = _Claims(_Table(shared, whole), Path(path).parent)
    for table, section in zip(tables, sections if len(sections) == len(tables) else repeat(whole), strict=False):
        claims.add(_Table(table, section))
    return list(claims.problems.values())


def read_claim(name: str, **keys: Any) -> Problem:
    """A claim in the notation of claim files, given by the keys of one table. It can be checked like a `Claim`."""
    place = caller() or Location(name)
    return claim_at(place, {"name": name, **keys})


def claim_at(place: Location, keys: dict[str, Any]) -> Problem:
    """A claim that is in no claim file. Its errors and steps are at `place`."""
    section = Section(place.file, [], place.line and place.line - 1)
    return _Claims(_Table({}, section), Path()).add(_Table(keys, section))


class _Claims:
    """The claims of one file so far."""

    def __init__(self, shared: _Table, folder: Path) -> None:
        _check_shapes(shared)
        self._shared, self._folder = shared, folder
        self._documents: dict[str, Document] = {}
        self.problems: dict[str, Problem] = {}

    def add(self, table: _Table) -> Problem:
        _check_shapes(table)
        keys, find = table.keys, table.section.find
        for key in ("name", "show"):
            if not keys.get(key):
                raise InputError(f"this claim has no `{key}`", find(key))
        if keys.get("expect", "proved") not in VERDICTS:
            raise InputError(f"`expect` must be one of {', '.join(VERDICTS)}", find("expect"))
        if first := self.problems.get(keys["name"]):
            raise InputError(f"the name {first.name!r} is already used at {first.location}", find("name"))
        self.problems[keys["name"]] = problem = self._read(table)
        return problem

    def _read(self, table: _Table) -> Problem:
        keys, find = table.keys, table.section.find
        document = self._document(table) or self._document(self._shared)
        both = (self._shared, self._document(self._shared)), (table, document)
        given_texts = [text for part, tex in both for text in _texts(part, "given", tex)]
        step_texts = [*_texts(table, "steps", document), *_texts(table, "show", document)]
        definitions = [text for part, tex in both for text in _definitions(part, tex)]
        written = [text.text for text in (*definitions, *given_texts, *step_texts)]
        with located(find("let") if "let" in keys else self._shared.section.find("let"), "in `let`: "):
            let = _merged(self._shared.keys.get("let", {}), keys.get("let", {}))
            reader = Reader(let, [*written, keys.get("constant", ""), *keys.get("witness", {})])
        for definition in definitions:
            with located(definition.location, f"in the definition of {excerpt(definition.key, 40)}: "):
                reader.define(definition.key, definition.text)
        using = tuple(self._cited(name, find("using", i)) for i, name in enumerate(keys.get("using", [])))

        def read(line: _Text) -> Step:
            with located(line.location, f"in {line.key} {excerpt(line.text, 60)!r}: "):
                return Step(reader.statement(line.text), line.location, using)

        given, (*steps, conclusion) = list(map(read, given_texts)), map(read, step_texts)
        for line, step in zip(step_texts, (*steps, conclusion), strict=True):
            _refuse_new_name(line, step, given)
        statement = Statement((*reader.implied, *(step.show for step in given)), conclusion.show, (conclusion.show,))
        names = {name.value[0] for step in (*given, *steps, conclusion) for name in step.show.free} | {*reader.declared}
        with located(find("witness"), "in `witness`: "):
            witness = _exact_values(keys["witness"]) if "witness" in keys else None
            for name in sorted(set(witness or ()) - names - {"probabilities"}):
                raise InputError(f"the claim has no variable `{name}`{suggestion(name, names)}")
        constant = spelled(keys["constant"]) if "constant" in keys else None
        if constant is not None and constant not in names:
            raise InputError(f"the claim has no variable `{constant}`", find("constant"))
        return Problem(
            keys["name"],
            declaring(statement, (step.show for step in steps)),
            conclusion,
            tuple(steps),
            table.section.start,
            expect=keys.get("expect", "proved"),
            witness=witness,
            constant=constant,
            source=keys.get("source"),
            note=keys.get("note"),
        )

    def _document(self, table: _Table) -> Document | None:
        if (name := table.keys.get("tex")) is None:
            return None
        if name not in self._documents:
            from .latex.document import Document  # most claims never need it

            if not (self._folder / name).is_file():
                raise InputError(f"there is no file {self._folder / name}", table.section.find("tex"))
            self._documents[name] = Document(self._folder / name)
        return self._documents[name]

    def _cited(self, name: str, location: Location) -> Use:
        if name in self.problems:
            return Use(self.problems[name])
        library = import_module("proofcheck.library")
        stock = {f"library.{lemma}": getattr(library, lemma).problem for lemma in library.__all__}
        if name not in stock:
            close = suggestion(name, [*self.problems, *stock]) or suggestion(f"library.{name}", stock)
            raise InputError(f"`{name}` is neither an earlier claim of this file nor a stock lemma{close}", location)
        return Use(stock[name])


def _check_shapes(table: _Table) -> None:
    for key, value in table.keys.items():
        if key not in _KEYS:
            fix = suggestion(key, _KEYS) or f"; the keys are {', '.join(_KEYS)}"
            raise InputError(f"unknown key `{key}`{fix}", table.section.find(key))
        if not isinstance(value, _KEYS[key]) or (isinstance(value, list) and not all(type(x) is str for x in value)):
            raise InputError(f"`{key}` must be {_SHAPES[_KEYS[key]]}", table.section.find(key))


def _merged(shared: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    for name in shared.keys() & own.keys():
        if shared[name] != own[name]:
            raise InputError(f"`{name}` is already declared {shared[name]} for the whole file")
    return {**shared, **own}


def _texts(table: _Table, key: str, document: Document | None) -> Iterator[_Text]:
    """The statements under a key. A reference to a display stands for its links, and in `show` then for its ends."""
    entries = [(table.keys[key], None)] if key == "show" else [(x, i) for i, x in enumerate(table.keys.get(key, []))]
    for entry, position in entries:
        line = _Text(key, entry, table.section.find(key, position))
        with located(line.location, f"in {key} {excerpt(entry, 60)!r}: "):
            if not (reference := _REFERENCE.fullmatch(entry)):
                lines = [_expanded(line, document)]
            elif document is None:
                raise InputError('say which file has this label, as in tex = "appendix.tex"')
            else:
                display = document.display(reference[1].strip())
                ends = [display.whole] if key == "show" and len(display.links) > 1 else []
                lines = [_Text(key, row.text, row.location) for row in (*display.links, *ends)]
        yield from lines


def _definitions(table: _Table, document: Document | None) -> Iterator[_Text]:
    for head, body in table.keys.get("define", {}).items():
        with located(location := table.section.find_entry("define", head), f"in the definition of {head}: "):
            if not isinstance(body, str):
                raise InputError("write it in quotes")
            line = _expanded(_Text(head, body, location), document)
        yield line


def _refuse_new_name(line: _Text, step: Step, given: list[Step]) -> None:
    """A line that defines a name would be refuted if it were checked as an equation."""
    equations = [part for part in subterms(step.show) if part.op == "eq"] if _DEFINING.search(line.text) else []
    for side in (side for equation in equations for side in equation.args):
        while side.op == "apply":
            side = side.args[0]
        if side in step.show.free and not any(side in known.show.free for known in given):
            raise InputError(f"this line may define `{side.value[0]}`; add it to `define` or `given`", line.location)


def _expanded(line: _Text, document: Document | None) -> _Text:
    is_latex = line.text.lstrip().startswith("$")
    return replace(line, text=document.expanded(line.text)) if document and is_latex else line


def _exact_values(value: Any) -> Any:
    """A witness's values as text in the notation."""
    if isinstance(value, dict):
        return {spelled(key): _exact_values(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_exact_values(part) for part in value]
    if type(value) not in (str, int):
        raise InputError(f'write {value} in quotes, as "{value}", so that it is exact')
    return str(value)
