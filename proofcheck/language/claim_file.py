"""Claim files: TOML with one [[claim]] table for each claim, after any keys that all of them share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpz

from ..kernel.statement import Statement
from ..kernel.terms import subterms
from ..limits import READING_SECONDS
from ..watchdog import watched
from .entries import Entry, Paper
from .errors import InputError, Location, caller, located, suggestion
from .files import Section, parse_toml, read_text, tex_file
from .finiteness import assumed_finite
from .glossary import Glossary, equations
from .hints import Hints
from .notation import Reader
from .problem import VERDICTS, Problem, Step, declaring
from .tables import Table
from .tokens import spelled

if TYPE_CHECKING:
    from .document.references import Document
    from .document.rewriting import Rule

MAX_CLAIMS = 50_000  # in one file

_SHARED = ("let", "define", "given", "tex", "notation")
_HEADER = re.compile(r"""\s*\[\[\s*["']?claim["']?\s*\]\]""")
_SHARED_HEADER = re.compile(r"\s*\[\s*(let|define|notation)\s*\]")
_DEFINING = re.compile(r":=|=:|\\(?:coloneqq|eqqcolon|triangleq)")


def read_claim_file(path: str | Path) -> list[Problem]:
    file, text = str(path), read_text(Path(path))
    lines = text.split("\n")
    whole = Section(file, lines, 0)
    shared = parse_toml(text, file)
    tables = shared.pop("claim", None)
    for key in sorted(shared.keys() - set(_SHARED)):
        cause = f"each claim starts with a line [[claim]], and only {', '.join(_SHARED)} can be shared"
        raise InputError(f"unknown key `{key}`; {cause}", whole.find(key))
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("there is no claim here; each starts with a line [[claim]]", whole.find("claim"))
    if len(tables) > MAX_CLAIMS:
        raise InputError(f"a file is limited to {MAX_CLAIMS:,} claims", whole.start)
    starts = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    for number in range(min(starts, default=len(lines)), len(lines)):
        if (stray := _SHARED_HEADER.match(lines[number])) and stray[1] in shared:
            fix = f"move it above the first [[claim]] to share it, or write [claim.{stray[1]}]"
            raise InputError(f"[{stray[1]}] belongs to no claim here; {fix}", Location(file, number + 1))
    sections = [Section(file, lines[start:end], start) for start, end in pairwise([*starts, len(lines)])]
    claims = _Claims(Table(shared, whole), Path(path).parent)
    return claims.read_all(map(Table, tables, sections if len(sections) == len(tables) else repeat(whole)))


def read_claim(name: str, **keys: Any) -> Problem:
    """A claim in the notation of claim files, given by the keys of one table. It can be checked like a `Claim`."""
    place = caller() or Location(name)
    return claim_at(place, {"name": name, **keys})


def claim_at(place: Location, keys: dict[str, Any]) -> Problem:
    """A claim that is in no claim file. Its errors and steps are at `place`."""
    return _Claims(Table.at(place, {}), Path()).read_all([Table.at(place, keys)])[0]


class _Claims:
    """The claims of one file so far."""

    def __init__(self, shared: Table, folder: Path) -> None:
        shared.check()
        self._shared, self._folder = shared, folder
        self._documents: dict[str, Document] = {}
        self._rules: list[tuple[Rule, Location]] = []
        with located(shared.section.start), watched(READING_SECONDS):
            self._shared_paper = self._paper(shared, Paper())
        self._problems: dict[str, Problem] = {}

    def read_all(self, tables: Iterable[Table]) -> list[Problem]:
        for table in tables:
            self._check(table)
            with located(table.section.start), watched(READING_SECONDS):
                self._problems[table.keys["name"]] = self._read(table)
        # A mistyped form would leave the paper's own to be read as something else.
        for location in (location for rule, location in self._rules if not rule.is_used):
            raise InputError("in `notation`: this form occurs in no statement; type it as the paper does", location)
        return list(self._problems.values())

    def _check(self, table: Table) -> None:
        table.check()
        keys, find = table.keys, table.section.find
        for key in ("name", "show"):
            if not keys.get(key):
                raise InputError(f"this claim has no `{key}`", find(key))
        if keys.get("expect", "proved") not in VERDICTS:
            raise InputError(f"`expect` must be one of {', '.join(VERDICTS)}", find("expect"))
        if first := self._problems.get(keys["name"]):
            raise InputError(f"the name {first.name!r} is already used at {first.location}", find("name"))

    def _read(self, table: Table) -> Problem:
        keys, find = table.keys, table.section.find
        paper = self._paper(table, self._shared_paper)
        both = (self._shared, replace(self._shared_paper, rules=paper.rules)), (table, paper)
        defining = [found for part, tex in both for found in equations(part, tex)]
        givens = [found for part, tex in both for entry in part.entries("given") for found in tex.statements(entry)]
        stated = [*table.steps(), (Entry("show", keys["show"], find("show")), Table({}, table.section))]
        lines = [(found, own) for entry, own in stated for found in paper.statements(entry)]
        entries = [entry for entry, _ in lines]
        written = [entry.text for entry in (*(entry for _, entry in defining), *givens, *entries)]
        written += [keys.get("constant", ""), *keys.get("witness", {})]
        with located(find("let") if "let" in keys else self._shared.section.find("let"), "in `let`: "):
            let = _merged(self._shared.declarations, table.declarations)
            reader = Reader(let, written)
        glossary, hints = Glossary(reader), Hints(reader, paper, self._problems)
        for left, entry in defining:
            glossary.define(left, entry)

        using, given = hints.citations(table), [_step(reader, entry) for entry in givens]
        steps = []
        for entry, own in lines:
            _refuse_new_name(entry, step := _step(reader, entry), given)
            steps.append(replace(hints.with_methods(step, own), using=hints.citations(own) + using))
        conclusion = hints.with_methods(steps.pop(), table)
        mentioned = {name for step in (*given, *steps, conclusion) for name in step.show.free}
        implied = [fact for fact in reader.implied if fact.free <= mentioned]
        statement = Statement(
            (*implied, *(step.show for step in given)), conclusion.show, assumed_finite(conclusion.show)
        )
        names = {name.value[0] for name in mentioned} | {*reader.declared}
        problem = Problem(
            keys["name"],
            declaring(statement, (step.show for step in steps)),
            conclusion,
            tuple(steps),
            table.section.start,
            expect=keys.get("expect", "proved"),
            witness=_witness(table, names),
            constant=_constant(table, names),
            source=keys.get("source"),
            note=keys.get("note"),
        )
        return glossary.by_name(problem, givens, entries)

    def _paper(self, table: Table, shared: Paper) -> Paper:
        paper, rules = Paper(self._document(table) or shared.document), []
        for pattern, replacement, location in table.pairs("notation"):
            with located(location, "in `notation`: "):
                rules.append(paper.rule(pattern, replacement))
            self._rules.append((rules[-1], location))
        return replace(paper, rules=(*rules, *shared.rules))

    def _document(self, table: Table) -> Document | None:
        if (name := table.keys.get("tex")) is None:
            return None
        if name not in self._documents:
            from .document.references import Document  # most claims never need it

            with located(table.section.find("tex")):
                self._documents[name] = Document(tex_file(self._folder, name))
        return self._documents[name]


def _merged(shared: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    for name in shared.keys() & own.keys():
        if shared[name] != own[name]:
            raise InputError(f"`{name}` is already declared {shared[name]} for the whole file")
    return {**shared, **own}


def _step(reader: Reader, entry: Entry) -> Step:
    with located(entry.location, entry.context):
        return Step(reader.statement(entry.text), entry.location)


def _refuse_new_name(line: Entry, step: Step, given: list[Step]) -> None:
    """A line that defines a name would be refuted if it were checked as an equation."""
    equalities = [part for part in subterms(step.show) if part.op == "eq"] if _DEFINING.search(line.text) else []
    for side in (side for equality in equalities for side in equality.args):
        while side.op == "apply":
            side = side.args[0]
        if side in step.show.free and not any(side in known.show.free for known in given):
            raise InputError(f"this line may define `{side.value[0]}`; add it to `define` or `given`", line.location)


def _constant(table: Table, names: set[str]) -> str | None:
    with located(table.section.find("constant")):
        constant = spelled(table.keys["constant"]) if "constant" in table.keys else None
        if constant is not None and constant not in names:
            raise InputError(f"the claim has no variable `{constant}`")
        return constant


def _witness(table: Table, names: set[str]) -> dict[str, Any] | None:
    with located(table.section.find("witness"), "in `witness`: "):
        witness: dict[str, Any] | None = _exact_values(table.keys["witness"]) if "witness" in table.keys else None
        for name in sorted(set(witness or ()) - names - {"probabilities"}):
            raise InputError(f"the claim has no variable `{name}`{suggestion(name, names)}")
        return witness


def _exact_values(value: Any) -> Any:
    """A witness's values as text in the notation."""
    if isinstance(value, dict):
        return {spelled(key): _exact_values(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_exact_values(part) for part in value]
    if type(value) not in (str, int):
        raise InputError(f'write {value} in quotes, as "{value}", so that it is exact')
    return str(fmpz(value)) if type(value) is int else value  # Python refuses to write a long integer
