"""The walk through a paper: which passage is what, which result a proof is for, and what holds beyond a passage."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from ..language.document.outline import Block, Break, Citation, Heading, Item, Label, Outline, Reference, blocks
from ..language.errors import Location
from ..language.syntax import number
from . import caveats, plain
from .argument import Fact, Part
from .forms import GRANTS, free_counters, is_declaration
from .formulas import Formulas
from .headed import with_assumptions
from .kinds import Key
from .passages import Paper, Passage, Stated
from .phrases import Phrases
from .sentences import Mood, Sentence, sentences
from .standing import Setting
from .statements import split, supposes_in_words

_SETUP = re.compile(
    r"prelim|setting|set - up|setup|problem|notation|assumption|introduction|background|formulation|model"
)
_ELSEWHERE = re.compile(
    r"experiment|numerical|simulation|related|literature|empirical|conclusion|implementation|example"
)
_PREVIEW = re.compile(r"introduction|overview|contribution|result|summary|discussion")
_HERE_ONLY = re.compile(r"\bthis (?:sub)?section")
_GOES_BEYOND = re.compile(r"extension|extending|generali[sz]|beyond|without|remark|discussion")
_BACKGROUND = re.compile(r"prelim|notation|background")
_OWN_PARAGRAPH = re.compile(rf"proof|{caveats.CASE_TITLE.pattern}")
_NUMBERED = re.compile(
    r"\b(assumption|lemma|theorem|proposition|corollary|algorithm)s? ((?:\(? ?[a-z]?\d[\d.]*(?! ?') ?\)? ?"
    r"(?:, and|,|and|(?:- ?)+|\u2013|to)? ?)+)"
)
_SPAN = re.compile(r"§[ )]*(?:- ?|\u2013|to|through)+[ (]*")  # up to the next reference
_SHORT_NAME = re.compile(r"(?<!\S)(?=(?:\( )?[ah]\d(?!\S))")  # before "(A1)" or "H2"
_INSTRUCTIONS = ("subgradient", "uniform_on", "fresh", "in_set")
_WORDS_BEFORE_PROOF = 120  # that may stand between a result and the proof that is taken to be its own


@dataclass
class _Proof:
    items: Sequence[Item]
    title: Sentence
    location: Location
    facts: tuple[Fact, ...]
    section: int
    position: int
    before: Part | None = None  # the result that it follows
    heading: Sentence | None = None


def _own_labels(block: Block) -> set[str]:
    inside = (
        item
        for part in (block, *(x for x in block.body if isinstance(x, Block) and x.role == "list"))
        for item in (*part.title, *part.body)
    )
    return {item.name for item in inside if isinstance(item, Label)} | {block.full_name.lower()}


class _Walk:
    def __init__(self, outline: Outline, formulas: Formulas) -> None:
        self.paper = Paper(formulas, Phrases(formulas))
        self._argument = self.paper.argument
        items = [*with_assumptions(outline.items)]
        self._order = [_own_labels(block) for block in blocks(items) if block.role == "assumption"]
        self._proofs: list[_Proof] = []
        self._standing: list[Fact] = []  # what the text supposes throughout
        self._section, self._title = 0, ""
        self._heading: Sentence | None = None
        self._last_result: Part | None = None
        self._words_since = 0
        self._is_case = False  # by the last heading
        self._read_text(items, Location(str(outline.files[0]), 1))
        for proof in self._proofs:  # which grows, if a proof holds another
            self._read_proof(proof)
        for step in self._argument.steps:
            if step.is_conclusion and step.part.is_quoted and not step.part.has_proof:
                step.assumed_as = "a result that is quoted from elsewhere"

    def _part(self, title: str, location: Location, *, is_result: bool = False) -> Part:
        part = Part(title, location, next(self.paper.clock), self._section, is_result)
        self._argument.parts.append(part)
        return part

    def _cited(self, sentence: Sentence) -> set[str]:
        """The labels that it refers to. A block's printed name and number is one too."""
        found: set[str] = set()
        references = sentence.references
        spans = [x.labels for x in references if x.is_span]
        places = [place.start() for place in re.finditer("§", sentence.text)]
        for index, (start, end) in enumerate(pairwise(places)):
            if _SPAN.fullmatch(sentence.text[start:end]) and index + 1 < len(references):
                spans.append((references[index].labels[-1], references[index + 1].labels[0]))
        for noun, numbers in _NUMBERED.findall(_SHORT_NAME.sub("assumption ", sentence.text, count=1)):
            listed = [f"{noun} {number.rstrip('.')}" for number in re.findall(r"[a-z]?\d[\d.]*", numbers)]
            found.update(listed)
            spans += [(listed[0], listed[-1])] * bool(re.search("-|\u2013|to", numbers))
        for span in spans:
            ends = [
                next((i for i, labels in enumerate(self._order) if label in labels), None)
                for label in (span[0], span[-1])
            ]
            if ends[0] is not None and ends[1] is not None:
                found.update(*self._order[ends[0] : ends[1] + 1])
        return found.union(*(reference.labels for reference in references))

    def _read_text(self, items: Sequence[Item], start: Location) -> None:
        """Section by section. One that is headed "Proof of ..." is a proof, with or without the environment."""
        groups: list[tuple[Heading | None, list[Item]]] = [(None, [])]
        for item in items:
            if isinstance(item, Heading) and (
                item.level <= 3 or _OWN_PARAGRAPH.search(Sentence(list(item.title)).text)
            ):
                groups.append((item, []))
            else:
                groups[-1][1].append(Break("paragraph") if isinstance(item, Heading) else item)
        context: list[Fact] = []
        proving: Heading | None = None
        for heading, body in groups:
            title = Sentence(list(heading.title)) if heading else Sentence()
            if heading and heading.level <= 1:
                self._section, self._title, context = self._section + 1, title.text, []
            self._is_case = caveats.CASE_TITLE.search(title.text) is not None and not _SETUP.search(title.text)
            self._section += self._is_case
            if heading and (proving is None or heading.level <= proving.level or self._is_apart(title)):
                proving = heading if re.search(r"\bproofs? (?:of|for)\b", title.text) else None
            self._heading = Sentence(list(proving.title)) if proving else None
            self._last_result = None
            part = self._part(title.text or "the text", heading.location if heading else start)
            facts = (*self._standing, *context)
            if self._heading and self._cited(self._heading) and not any(x.role == "proof" for x in blocks(body)):
                self._proofs.append(_Proof(body, self._heading, part.location, facts, self._section, part.position))
                continue
            part.is_usable, part.context = not _ELSEWHERE.search(f"{self._title} {title.text}"), facts
            passage = Passage(self.paper, part, "text", facts)
            self._read(body, passage)
            part.context += tuple(x.fact for x in passage.stated if x.fact.standing == "hypothesis")
            is_local = heading is not None and heading.level > 1 and not _SETUP.search(title.text)
            context += self._lasting(passage, is_local=is_local)

    def _is_apart(self, title: Sentence) -> bool:
        """Whether a heading under that of a proof is about something else."""
        return bool(self._cited(title) or _GOES_BEYOND.search(title.text))

    def _lasting(self, passage: Passage, *, is_local: bool) -> list[Fact]:
        """What the text supposes holds to the end of its section, or for good if the section sets up the problem."""
        kept = [x.fact for x in passage.stated if x.fact.standing == "hypothesis" and x.fact in passage.scope.facts]
        if passage.part.is_usable and (self._section == 0 or _SETUP.search(self._title)):
            local = [x.fact for x in passage.stated if x.fact in kept and self._is_for_here(x, passage.part.title)]
            self._standing += [fact for fact in kept if fact not in local]
            return local
        self._standing += [x.fact for x in passage.stated if x.fact in kept and "throughout" in x.sentence.text]
        return [] if is_local else kept

    def _is_for_here(self, stated: Stated, title: str) -> bool:
        """Among preliminaries, "let f be convex" starts an account of convex functions."""
        is_generic = stated.fact.syntax.op == "class" and stated.sentence.text.startswith("let")
        is_background = _BACKGROUND.search(self._title) and not _SETUP.search(_BACKGROUND.sub("", self._title + title))
        return bool(_HERE_ONLY.search(stated.sentence.text) or (is_generic and is_background))

    def _read(self, items: Sequence[Item], passage: Passage) -> None:
        for item in sentences(items):
            if isinstance(item, Sentence):
                self._words_since += len(item.items)
                cited, known = self._cited(item), len(passage.stated)
                if passage.setting == "result":
                    _note_statement(item, cited, passage)
                elif not caveats.NOT_INVOKED.search(item.text):
                    passage.part.cites |= cited
                passage.read(item, cited)
                if passage.setting == "text":
                    self._keep(passage, passage.stated[known:])
            elif isinstance(item, Block):
                self._block(item, passage)
            elif passage.setting == "assumption" and item == Break("item"):
                passage.labels = frozenset(passage.part.labels)
            elif passage.may_have_cases:
                passage.end_paragraph(is_item=item != Break("paragraph"))
                if isinstance(item, Heading) and caveats.names_case(Sentence(list(item.title)).text):
                    passage.scope.open_case(next(self.paper.clock))

    def _keep(self, passage: Passage, stated: list[Stated]) -> None:
        """Of running text, only definitions hold elsewhere. What it says in passing does not even hold there."""
        is_conditional = any(item.mood is Mood.IF for item in stated)
        for item in stated:
            fact, sentence, mood = item.fact, item.sentence, item.mood
            is_passing = is_conditional or caveats.DISOWNED.search(sentence.text) is not None
            is_value = fact.syntax.op == "==" and not any(x.text == "E" for x in fact.syntax.walk())
            is_supposed = any(x.standing == "supposition" for x in passage.scope.facts)
            if fact.standing == "definition" and (
                caveats.ILLUSTRATION.search(sentence.text) or caveats.SOMETIMES.search(sentence.text)
            ):
                fact.standing = "supposition"
            elif fact.standing == "definition" and passage.part.is_usable and not is_conditional:
                fact.is_preview = "introduction" in self._title
                self._argument.definitions.append(fact)
            elif fact.standing == "hypothesis" and (
                is_passing or is_value or mood is Mood.CHOOSE or _is_in_passing(item)
            ):
                fact.standing = "supposition"
            elif fact.standing == "step" and not is_conditional and not is_supposed:
                cited = self._cited(sentence)  # what follows from a result has its hypotheses
                is_passing |= any(part.is_result and part.labels & cited for part in self._argument.parts)
                self._note_labels([fact], passage.part)
                if passage.part.is_usable and mood is Mood.ASSERT and not (is_passing or _PREVIEW.search(self._title)):
                    passage.part.remarks.append(fact)

    def _note_labels(self, facts: Sequence[Fact], part: Part) -> None:
        for fact in facts:
            for label in fact.labels - part.labels:
                self._argument.cited.setdefault(label, []).append((fact, part))

    def _block(self, block: Block, outer: Passage) -> None:
        context = tuple(
            fact
            for fact in outer.scope.facts
            if fact.standing in ("hypothesis", "definition") and fact not in outer.part.hypotheses
        )
        match block.role:
            case "list":
                outer.is_in_list = True
                self._read(block.body, outer)
                outer.is_in_list = False
                outer.end_paragraph(is_item=True)
            case "proof" if outer.setting != "remark":
                before = self._last_result if self._words_since < _WORDS_BEFORE_PROOF else None
                title, position = Sentence(list(block.title)), next(self.paper.clock)
                proof = _Proof(block.body, title, block.location, context, self._section, position)
                self._proofs.append(replace(proof, before=before, heading=self._heading))
                self._last_result = None
            case "result":
                self._result(block, context)
            case "assumption" | "definition" | "algorithm":
                self._declarations(block, block.role, outer)
            case "branch":
                self._read(block.body, branch := Passage(self.paper, outer.part, "algorithm"))
                overwritten = {x.fact.syntax.args[0] for x in branch.stated if x.fact.defines}
                outer.stated = [
                    x for x in outer.stated if not (x.fact.defines and x.fact.syntax.args[0] in overwritten)
                ]
            case _:
                part = self._part(block.full_name, block.location)
                self._read(block.body, Passage(self.paper, part, "remark", context))

    def _declarations(self, block: Block, setting: Setting, outer: Passage) -> None:
        passage = Passage(self.paper, self._part(block.full_name, block.location), setting)
        labels = (x.name for x in (*block.title, *block.body) if isinstance(x, Label))
        passage.part.labels = {*labels, block.full_name.lower()}
        passage.labels, passage.part.is_assumption = frozenset(passage.part.labels), setting == "assumption"
        self._read(block.body, passage)
        conditional = {
            id(x.sentence)
            for x in passage.stated
            if x.mood is Mood.IF or (setting != "assumption" and caveats.SOMETIMES.search(x.sentence.text))
        }
        changing = passage.part.reassigned | {*_carried_over([x.fact for x in passage.stated if x.fact.defines])}
        overwritten = _set_twice([x.fact for x in passage.stated if x.fact.defines and setting == "algorithm"])
        lasting = (x for x in passage.stated if x.fact.symbols.isdisjoint(changing) and x.fact not in overwritten)
        for fact in (item.fact for item in lasting if id(item.sentence) not in conditional):
            if fact.standing == "definition" and outer.setting == "proof":
                outer.scope.facts.append(fact)
            elif fact.standing == "definition" and outer.part.is_usable and setting != "assumption":
                self._argument.definitions.append(fact)
            elif setting == "algorithm" and (fact.syntax.text or fact.syntax.op) in _INSTRUCTIONS:
                self._argument.instructions.append(fact)
            elif setting == "assumption":
                fact.is_local = self._is_case
                self._argument.assumptions.append(fact)

    def _result(self, block: Block, context: tuple[Fact, ...]) -> None:
        if len(block.body) == 1 and isinstance(restated := block.body[0], Reference):
            self._last_result = next(
                (x for x in self._argument.parts if x.is_result and x.labels & set(restated.labels)), None
            )
            self._words_since = 0
            return
        part = self._part(block.full_name, block.location, is_result=True)
        part.labels, part.context = _own_labels(block), context
        part.is_special = caveats.SPECIAL_TITLE.search(Sentence(list(block.title)).text) is not None
        passage = Passage(self.paper, part, "result", context)
        self._read(block.body, passage)
        split(part, passage, self.paper.phrases.roles)
        self._note_labels([fact for fact, _ in part.conclusions], part)
        part.has_unread_hypothesis |= supposes_in_words(block.body)
        if any(isinstance(item, Citation) for item in (*block.title, *block.body[:8])):
            part.is_quoted = True
        self._last_result, self._words_since = part, 0

    def _target(self, proof: _Proof) -> Part | None:
        for title in (proof.title, None, proof.heading):
            cited = self._cited(title) if title else set()
            found = [part for part in self._argument.parts if part.is_result and part.labels & cited]
            if cited:
                is_restated = proof.before is not None and title is proof.title and not proof.before.has_proof
                return found[0] if len(found) == 1 else proof.before if is_restated and not found else None
            if title is None and proof.before:
                return proof.before
        return None

    def _read_proof(self, proof: _Proof) -> None:
        self._section, self._heading, self._last_result = proof.section, None, None
        part = self._target(proof) or self._part("a proof", proof.location)
        # A result that is stated again in an appendix must not rest on its first statement.
        part.labels |= {
            f"proves {label}" for title in (proof.title, proof.heading) if title for label in self._cited(title)
        }
        facts = dict.fromkeys((*part.context, *proof.facts, *part.hypotheses))
        passage = Passage(
            self.paper, part, "proof", [x for x in facts if x in part.hypotheses or x.defines not in _defined(part)]
        )
        part.proof_position = proof.position
        passage.scope.pinned |= part.particular
        self._read(proof.items, passage)
        passage.scope.end_cases()
        part.has_proof |= bool(passage.steps)
        facts_left = [fact for fact in passage.scope.facts if not _may_be_inductive(fact, passage.induction_start)]
        derived = (fact for fact in facts_left if fact.standing not in ("hypothesis", "supposition"))
        for step in (x for x in self._argument.steps if x.part is part and x.is_conclusion):
            step.draws_from = passage.last_start  # a proof does not end in a goal
        reset = passage.scope.redefined & _defined(part)  # in the statement these keep their first meaning
        part.established += [fact for fact in derived if fact.symbols.isdisjoint(reset)]
        self._note_labels([fact for fact in facts_left if fact.standing == "step"], part)


def _may_be_inductive(fact: Fact, start: int | None) -> bool:
    """Whether it is about the one index of an induction, and so may be its hypothesis."""
    is_later = start is not None and fact.position > start and not fact.defines
    return is_later and not free_counters(fact.syntax) <= fact.general


def _note_statement(sentence: Sentence, cited: set[str], passage: Passage) -> None:
    part = passage.part
    has_concluded = any(not step.assumed_as for step in passage.steps)
    if (has_concluded and not re.match("where|here", sentence.text)) or (passage.is_in_list and sentence.formulas):
        part.partly_invokes |= cited - part.invokes
    part.invokes |= cited
    part.names_method |= caveats.NAMED_METHOD.search(sentence.text) is not None
    part.is_special |= not has_concluded and not plain.is_plain_statement(sentence)
    if caveats.NOT_INVOKED.search(sentence.text):
        part.sets_assumptions_aside = part.has_unread_hypothesis = True


def _is_in_passing(stated: Stated) -> bool:
    """Whether running text supposes more than a sign or a space, and we cannot tell that it does so for itself."""
    syntax = stated.fact.syntax
    is_slight = syntax.op == "in_set" or (
        is_declaration(syntax) and (syntax.op == "member" or number(0) in syntax.args)
    )
    is_ours = stated.mention is None or plain.is_our_supposition(stated.sentence, stated.mention)
    return not (is_slight or is_ours or syntax.text in GRANTS)


def _carried_over(definitions: Sequence[Fact]) -> Iterator[Key]:
    """The letters with no index that a loop reads, and later sets from what it has computed."""
    for earlier, later in combinations(definitions, 2):
        first, last = earlier.defines, later.defines
        letters = {symbol[0].partition("_")[0] for symbol in later.symbols}  # x_m may be no cell of x
        if first and last and last[1:] == (0, False) and last in earlier.symbols and first[0] in letters:
            yield last


def _set_twice(definitions: Sequence[Fact]) -> set[Fact]:
    """We cannot tell which value of the cell a proof means."""
    pairs = (x for x in combinations(definitions, 2) if x[0].syntax.args[0] == x[1].syntax.args[0])
    return {fact for first, second in pairs if first.syntax != second.syntax for fact in (first, second)}


def _defined(part: Part) -> frozenset[Key]:
    return frozenset(fact.defines for fact in part.hypotheses if fact.defines)


def read_argument(outline: Outline, formulas: Formulas | None = None) -> Paper:
    paper = _Walk(outline, formulas or Formulas(outline.items)).paper
    files = [*map(str, outline.files)]
    paper.argument.steps.sort(key=lambda step: (files.index(step.location.file), step.location.line or 0))
    return paper
