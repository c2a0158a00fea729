"""What each symbol and each assumption of a paper was taken to be, without any search."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..kernel.terms import TRUE
from ..language.errors import Location
from ..language.syntax import Syntax
from ..report.inferences import FactReading, PaperReading, SymbolReading
from ..report.paper import legible
from .argument import Fact, Part, Step
from .corrections import spelled
from .formulas import Link
from .kinds import NUMBER, Key, key, occurrences
from .naming import PaperPrinter
from .opening import OpenPaper
from .places import Places
from .terms import Signature

_NOT_USED = "it does not suit the kinds of its symbols, or may not mean what it does for us"


def _step_in(part: Part) -> Step:
    """One that stands for any step of a part."""
    facts = (*part.context, *part.hypotheses)
    return Step(part.location, Link(None), part, part.position, "", facts=facts)


def _kind(symbol: Key, node: Syntax, signature: Signature) -> str:
    if symbol in signature.structures.sets | signature.structures.simplices:
        return "set"
    kind = signature.kinds.of(node) or NUMBER
    kind = "integer" if kind == NUMBER and symbol in signature.integers else kind
    return f"{kind}-valued function" if symbol[2] else kind


def _symbols(paper: OpenPaper, facts: list[Fact]) -> Iterator[SymbolReading]:
    order = Places(paper.outline, ()).order
    stated = [(x.location, x.link.syntax) for x in paper.argument.steps if x.link.syntax]
    stated += [(x.location, x.syntax) for x in facts if x.location not in paper.corrections.hypotheses]
    first: dict[Key | None, Location] = {}
    for location, syntax in sorted(stated, key=lambda entry: order(entry[0]), reverse=True):
        first |= dict.fromkeys(map(key, occurrences(syntax)), location)
    kinds: defaultdict[Key, defaultdict[str, list[Part]]] = defaultdict(lambda: defaultdict(list))
    random, positive = set[Key](), frozenset[str]()
    for part in (part for part in paper.argument.parts if part.formulas):
        signature, positive = paper.questions.signature(_step_in(part), part.formulas[0])
        random.update(signature.random)
        for symbol, node in {key(x): x for formula in part.formulas for x in occurrences(formula)}.items():
            if symbol in first and symbol and symbol[0].isidentifier():
                kinds[symbol][_kind(symbol, node, signature)].append(part)
    for symbol in sorted(kinds, key=lambda symbol: (symbol[0].lower(), symbol)):
        usual, *others = sorted(kinds[symbol], key=lambda kind: -len(kinds[symbol][kind]))
        said = (use for parts in kinds[symbol].values() for x in parts for use in paper.corrections.said_of(symbol, x))
        yield SymbolReading(
            spelled(symbol),
            first[symbol],
            usual,
            symbol in random,
            symbol[0] in positive and usual in (NUMBER, "integer"),
            {kind: tuple(part.title for part in kinds[symbol][kind]) for kind in others},
            tuple(dict.fromkeys(use.location for use in said)),
        )


def _reading(paper: OpenPaper, fact: Fact, part: Part, role: str, scope: str) -> FactReading:
    step = _step_in(part)
    premise = paper.questions.as_premise(replace(step, facts=(*step.facts, fact)), fact)
    if premise is None:
        return FactReading(fact.location, role, scope, "", _NOT_USED)
    conditions = [x.formula for x in (paper.questions.as_premise(step, y) for y in fact.conditions) if x]
    show = PaperPrinter([premise.formula, *premise.guards, *conditions])
    words = show(premise.formula)
    if premise.formula is TRUE:
        words = f"{spelled(min(fact.symbols))}: {fact.syntax.text.replace('_', ' ')}" if fact.symbols else words
    if premise.general:
        words += f", for all {show.listed(premise.general)}"
        words += f" with {show.listed(premise.guards)}" * bool(premise.guards)
        words += " in the paper's set" * bool(premise.confined)
    return FactReading(
        fact.location, role, scope, legible(words + f", if {show.listed(conditions)}" * bool(conditions))
    )


def _facts(paper: OpenPaper) -> dict[Fact, tuple[Part, str, str]]:
    """Each with a part that it is read in, what it is, and where it is in force."""
    argument, force = paper.argument, paper.questions.force
    results = [part for part in argument.parts if part.is_result]
    parts = sorted(argument.parts, key=lambda part: part.position)

    def around(fact: Fact) -> Part:
        return next((part for part in reversed(parts) if part.position <= fact.position), parts[0])

    def titles(users: list[Part]) -> str:
        return "every result" if len(users) == len(results) > 1 else ", ".join(x.title for x in users) or "no result"

    found = {fact: (around(fact), "definition", "") for fact in (*argument.definitions, *argument.instructions)}
    users: defaultdict[Fact, list[Part]] = defaultdict(list)
    for part in results:
        for fact in (*force.assumptions(part), *part.context):
            users[fact].append(part)
    for fact in (fact for part in parts for fact in part.context if fact.standing == "hypothesis"):
        found[fact] = around(fact), "supposition of the text", titles(users[fact])
    found |= {fact: (around(fact), "assumption", titles(users[fact])) for fact in argument.assumptions}
    found |= {
        fact: (part, "hypothesis", part.title) for part in results for fact in part.hypotheses if not fact.is_range
    }
    for hypothesis in paper.corrections.hypotheses.values():
        part = hypothesis.steps[0].part if hypothesis.steps else parts[0]
        found |= dict.fromkeys(hypothesis.facts, (part, "comment", hypothesis.scope))
    return {fact: found[fact] for fact in found if fact.syntax.op != "member" or fact.syntax.args[1].op != "function"}


def _gaps(paper: OpenPaper) -> Iterator[FactReading]:
    """Where a comment could help."""
    for part in paper.argument.parts:
        if part.is_assumption and not any(fact.labels & part.labels for fact in paper.argument.assumptions):
            yield FactReading(part.location, "assumption", "", "", f"nothing in {part.title} was read")
        elif part.has_unread_hypothesis:
            yield FactReading(part.location, "hypothesis", part.title, "", "it may have one that was not read")


def reading_of(paper: OpenPaper) -> PaperReading:
    facts, order = _facts(paper), Places(paper.outline, ()).order
    readings = [*(_reading(paper, fact, *where) for fact, where in facts.items()), *_gaps(paper)]
    readings = sorted(dict.fromkeys(x for x in readings if x.show != "True"), key=lambda x: order(x.location))
    notices = (*paper.outline.notices, *paper.corrections.notices(paper.questions, {}))
    return PaperReading(paper.file, tuple(_symbols(paper, [*facts])), tuple(readings), notices)
