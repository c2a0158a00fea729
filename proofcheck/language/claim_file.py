"""Claim files: TOML with one [[claim]] table for each claim, after any keys that all of them share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpz

from ..kernel.statement import Statement
from ..kernel.terms import subterms
from ..limits import READING_SECONDS
from ..watchdog import watched
from .entries import Entry, Paper
from .errors import Errors, InputError, Location, caller, located, suggestion
from .files import Section, parse_toml, read_text, tex_file
from .finiteness import assumed_finite
from .glossary import Glossary, equations
from .hints import Hints
from .notation import Reader, declaration
from .problem import VERDICTS, Problem, Step, declaring
from .tables import SHAPES, Table
from .tokens import spelled

if TYPE_CHECKING:
    from .document.references import Document
    from .document.rewriting import Rule

MAX_CLAIMS = 50_000  # in one file

_SHARED = ("let", "define", "given", "tex", "notation")
_HEADER = re.compile(r"""\s*\[\[\s*["']?claim["']?\s*\]\]""")
_SHARED_HEADER = re.compile(r"\s*\[\s*(let|define|notation)\s*\]")
_LETTERS = re.compile(r"[^\W\d_]+")
_DEFINING = re.compile(r":=|=:|\\(?:coloneqq|eqqcolon|triangleq)")


def read_claim_file(path: str | Path) -> list[Problem]:
    file, text = str(path), read_text(Path(path))
    lines = text.split("\n")
    whole = Section(file, lines, 0)
    shared = parse_toml(text, file)
    tables = shared.pop("claim", None)
    errors = Errors()
    advice = f"; each claim starts with a line [[claim]], and only {', '.join(_SHARED)} can be shared"
    common = Table(shared, whole).checked(errors, _SHARED, advice)
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        errors.raise_all()  # they say what is here instead
        raise InputError("there is no claim here; each starts with a line [[claim]]", whole.find("claim"))
    if len(tables) > MAX_CLAIMS:
        raise InputError(f"a file is limited to {MAX_CLAIMS:,} claims", whole.start)
    starts = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    for number in range(min(starts, default=len(lines)), len(lines)):
        if (stray := _SHARED_HEADER.match(lines[number])) and stray[1] in shared:
            fix = f"move it above the first [[claim]] to share it, or write [claim.{stray[1]}]"
            errors.add(InputError(f"[{stray[1]}] belongs to no claim here; {fix}", Location(file, number + 1)))
    sections = [Section(file, lines[start:end], start) for start, end in pairwise([*starts, len(lines)])]
    claims = _Claims(common, Path(path).parent, errors)
    return claims.read_all(map(Table, tables, sections if len(sections) == len(tables) else repeat(whole)))


def read_claim(name: str, **keys: Any) -> Problem:
    """A claim in the notation of claim files, given by the keys of one table. It can be checked like a `Claim`."""
    place = caller() or Location(name)
    return claim_at(place, {"name": name, **keys})


def claim_at(place: Location, keys: dict[str, Any]) -> Problem:
    """A claim that is in no claim file. Its errors and steps are at `place`."""
    return _Claims(Table.at(place, {}), Path(), Errors()).read_all([Table.at(place, keys)])[0]


class _Claims:
    """The claims of one file so far. Reading goes on past a mistake, so that one run reports them all."""

    def __init__(self, shared: Table, folder: Path, errors: Errors) -> None:
        self._shared, self._folder, self._errors = shared, folder, errors
        self._documents: dict[str, Document] = {}
        self._rules: list[tuple[Rule, Location]] = []
        self._claims: dict[str, Problem | InputError] = {}
        self._places: dict[str, Location] = {}
        self._seen = 0  # claims whose every statement has been held against the rules

    def read_all(self, tables: Iterable[Table]) -> list[Problem]:
        tables = list(tables)
        with self._errors.noting():
            with located(self._shared.section.start), watched(READING_SECONDS):
                paper = self._paper(self._shared, Paper())
            for table in tables:
                self._add(table, paper)
        # A mistyped form would leave the paper's own to be read as something else.
        for location in (location for rule, location in self._rules if not rule.is_used and self._seen == len(tables)):
            cause = "in `notation`: this form occurs in no statement; type it as the paper does"
            self._errors.add(InputError(cause, location))
        self._errors.raise_all()
        return [claim for claim in self._claims.values() if isinstance(claim, Problem)]

    def _add(self, table: Table, shared_paper: Paper) -> None:
        errors, name = Errors(READING_SECONDS), str(table.keys.get("name"))
        try:
            with errors.noting(table.section.start), watched(READING_SECONDS):
                self._claims[name] = self._read(self._checked(table, errors), shared_paper, errors)
            errors.raise_all()
        except InputError as error:
            self._claims[name] = error
            self._errors.add(error)

    def _checked(self, table: Table, errors: Errors) -> Table:
        find, name = table.section.find, table.keys.get("name")
        for key in ("name", "show"):
            if not table.keys.get(key) and not get_close_matches(key, table.keys.keys() - SHAPES.keys()):
                errors.add(InputError(f"this claim has no `{key}`", find(key)))
        if name and isinstance(name, str):
            if name in self._places:
                errors.add(InputError(f"the name {name!r} is already used at {self._places[name]}", find("name")))
            self._places.setdefault(name, table.section.start)
        table = table.checked(errors)
        if table.keys.get("expect", "proved") not in VERDICTS:
            errors.add(InputError(f"`expect` must be one of {', '.join(VERDICTS)}", find("expect")))
        return table

    def _read(self, table: Table, shared_paper: Paper, errors: Errors) -> Problem:
        keys, find = table.keys, table.section.find
        unread = _Unread(errors)
        let = _declarations(self._shared, table, unread)
        paper = self._paper(table, shared_paper)
        both = (self._shared, replace(shared_paper, rules=paper.rules)), (table, paper)
        missing, failed = Errors(READING_SECONDS), Errors(READING_SECONDS)  # statements and definitions not found
        defining = [found for part, tex in both for found in equations(part, tex, failed)]
        givens = [found for part, tex in both for entry in part.entries("given") for found in _at(tex, entry, missing)]
        stated = [*table.steps(missing)]
        stated += [(Entry("show", keys["show"], find("show")), Table({}, table.section))] if keys.get("show") else []
        lines = [(found, own) for entry, own in stated for found in _at(paper, entry, missing)]
        entries = [entry for entry, _ in lines]
        errors.add(*missing.found)
        is_whole = table.is_whole and "show" in keys and not (missing.found or failed.found)
        self._seen += is_whole
        failed.raise_all()  # without a definition, its uses would seem to be mistakes
        written = [entry.text for entry in (*(entry for _, entry in defining), *givens, *entries)]
        written += [keys.get("constant", ""), *keys.get("witness", {})]
        with located(find("let") if "let" in keys else self._shared.section.find("let"), "in `let`: "):
            reader = Reader(let, written)
        glossary, hints = Glossary(reader), Hints(reader, paper, self._claims, errors)
        for left, entry in defining:
            head, body = glossary.sides(left, entry)
            with unread.introducing(head):
                unread.refuse(body)
                glossary.define(head, body, entry.location)

        given, steps = [], []
        for entry in givens:
            with errors.noting():
                given.append(_step(reader, entry, unread))
        using = hints.citations(table)
        for position, (entry, own) in enumerate(lines, 1):
            cited = hints.citations(own) + using
            with errors.noting():
                step = _step(reader, entry, unread)
                if len(given) == len(givens):
                    _refuse_new_name(entry, step, given)
                is_last = position == len(lines) and entry.key == "show"
                steps.append(replace(hints.with_methods(step, table if is_last else own), using=cited))
        witness = None
        with errors.noting(find("witness"), "in `witness`: "):
            witness = _exact_values(keys["witness"]) if "witness" in keys else None
        names = {name.value[0] for step in (*given, *steps) for name in step.show.free} | {*reader.declared}
        if len(given) + len(steps) == len(givens) + len(lines) and is_whole and not unread.names:
            _check_variables(table, witness or {}, names, errors)
        errors.raise_all()

        conclusion = steps.pop()
        mentioned = {name for step in (*given, *steps, conclusion) for name in step.show.free}
        implied = [fact for fact in reader.implied if fact.free <= mentioned]
        statement = Statement(
            (*implied, *(step.show for step in given)), conclusion.show, assumed_finite(conclusion.show)
        )
        problem = Problem(
            keys["name"],
            declaring(statement, (step.show for step in steps)),
            conclusion,
            tuple(steps),
            table.section.start,
            expect=keys.get("expect", "proved"),
            witness=witness,
            constant=spelled(keys["constant"]) if "constant" in keys else None,
            source=keys.get("source"),
            note=keys.get("note"),
        )
        return glossary.by_name(problem, givens, entries)

    def _paper(self, table: Table, shared: Paper) -> Paper:
        paper, rules, errors = Paper(self._document(table) or shared.document), [], Errors(READING_SECONDS)
        for pattern, replacement, location in table.pairs("notation", errors):
            with errors.noting(location, "in `notation`: "):
                rules.append(paper.rule(pattern, replacement))
                self._rules.append((rules[-1], location))
        errors.raise_all()
        return replace(paper, rules=(*rules, *shared.rules))

    def _document(self, table: Table) -> Document | None:
        if (name := table.keys.get("tex")) is None:
            return None
        if name not in self._documents:
            from .document.references import Document  # most claims never need it

            with located(table.section.find("tex")):
                self._documents[name] = Document(tex_file(self._folder, name))
        return self._documents[name]


class _Unread:
    """The names whose declaration or definition is a mistake. What mentions one is left until that is put right."""

    def __init__(self, errors: Errors) -> None:
        self._errors = errors
        self.names: dict[str, InputError] = {}

    @contextmanager
    def introducing(self, head: str) -> Iterator[None]:
        with self._errors.noting():
            try:
                yield
            except InputError as error:
                self.names |= dict.fromkeys(_words(head)[:1], error)
                raise

    def refuse(self, text: str) -> None:
        for name in self.names and self.names.keys() & _words(text):
            raise self.names[name].with_traceback(None)


def _words(text: str) -> list[str]:
    with suppress(InputError):  # a character that no name can have is reported where it is read
        return [*map(spelled, _LETTERS.findall(text))]
    return []


def _declarations(shared: Table, own: Table, unread: _Unread) -> dict[str, Any]:
    found: dict[str, tuple[Any, Table]] = {}
    for table in (shared, own):
        for name, key, kind in table.declarations():
            try:
                declaration(name, kind)
                if (first := found.setdefault(name, (kind, table)))[0] != kind:
                    how = "declared twice" if first[1] is table else f"already declared {first[0]} for the whole file"
                    raise InputError(f"`{name}` is {how}")
            except InputError:
                with unread.introducing(name), located(table.section.find_entry("let", key), "in `let`: "):
                    raise
    return {name: kind for name, (kind, _) in found.items()}


def _at(paper: Paper, entry: Entry, errors: Errors) -> list[Entry]:
    """The statements that an entry stands for."""
    found = []
    with errors.noting():
        found = paper.statements(entry)
    return found


def _step(reader: Reader, entry: Entry, unread: _Unread) -> Step:
    unread.refuse(entry.text)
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


def _check_variables(table: Table, witness: Iterable[str], names: set[str], errors: Errors) -> None:
    with errors.noting(table.section.find("constant")):
        if "constant" in table.keys and (constant := spelled(table.keys["constant"])) not in names:
            raise InputError(f"the claim has no variable `{constant}`")
    for name in sorted(set(witness) - names - {"probabilities"}):
        cause = f"in `witness`: the claim has no variable `{name}`{suggestion(name, names)}"
        errors.add(InputError(cause, table.section.find("witness")))


def _exact_values(value: Any) -> Any:
    """A witness's values as text in the notation."""
    if isinstance(value, dict):
        return {spelled(key): _exact_values(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_exact_values(part) for part in value]
    if type(value) not in (str, int):
        raise InputError(f'write {value} in quotes, as "{value}", so that it is exact')
    return str(fmpz(value)) if type(value) is int else value  # Python refuses to write a long integer
