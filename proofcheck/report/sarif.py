"""Findings as SARIF 2.1.0, for editors and for the annotations of a pull request."""

import json
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .. import __version__
from ..language.errors import Location
from .paper import PaperResult, PaperStep, details, headline
from .result import OPEN_VERDICTS, Result
from .safe import printable

Json = dict[str, Any]

_RULES = {
    "suspect": ("error", "A step is likely a slip"),
    "conditional": ("warning", "A step needs a condition that the paper was not seen to state"),
    "unchecked": ("note", "A step was neither proved nor found suspect"),
    "notice": ("note", "Something was not read, or a comment has no effect"),
    "unexpected": ("error", "A claim has another verdict than it expects"),
    "undecided": ("warning", "A claim is neither proved nor refuted"),
}


def _message(*lines: str) -> Json:
    """In SARIF even plain text has links, [text](target), and placeholders, {0}."""
    text = "\n".join(map(printable, lines))
    return {"text": text.replace("](", "] (").replace("{", "{{").replace("}", "}}")}


def _location(place: Location) -> Json:
    path = Path(str(Location(place.file)))
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"region": {"startLine": place.line}} if place.line else {}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}


def _finding(rule: str, place: Location, *lines: str) -> Json:
    return {"ruleId": rule, "level": _RULES[rule][0], "message": _message(*lines), "locations": [_location(place)]}


def _step(step: PaperStep) -> Json:
    rule = step.verdict if not step.dismissal else "conditional" if step.needs else "suspect"
    found = _finding(rule, step.location, headline(step), *details(step))
    found["partialFingerprints"] = {"statement/v1": sha256(ascii((step.within, step.show)).encode()).hexdigest()[:32]}
    if step.uses:
        related = ({"id": i, "message": _message(x.show)} | _location(x.location) for i, x in enumerate(step.uses))
        found["relatedLocations"] = [*related]
    if comment := step.dismissal:
        kind = "inSource" if comment.location.file == step.location.file else "external"
        why = {"kind": kind, "justification": printable(comment.show), "location": _location(comment.location)}
        found["suppressions"] = [why]
    return found


def _log(findings: Iterator[Json], is_complete: bool) -> str:
    rules = [
        {"id": rule, "shortDescription": {"text": summary}, "defaultConfiguration": {"level": level}}
        for rule, (level, summary) in _RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "proofcheck", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": is_complete}],
        "results": [*findings],
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def of_papers(papers: Sequence[PaperResult], *, verbose: bool = False, is_complete: bool = True) -> str:
    shown = ("suspect", "conditional", "dismissed", *["unchecked"] * verbose)

    def findings() -> Iterator[Json]:
        for paper in papers:
            yield from (_finding("notice", place, text) for place, text in paper.notices)
            yield from (_step(step) for step in paper.steps if step.verdict in shown)

    return _log(findings(), is_complete)


def of_claims(results: Sequence[Result], *, is_complete: bool = True) -> str:
    findings = (
        _finding("undecided" if result.verdict in OPEN_VERDICTS else "unexpected", place, message)
        for result in results
        for place, message in result.findings()
    )
    return _log(findings, is_complete)
