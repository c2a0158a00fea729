"""One passage, such as a proof or the statement of a lemma, read for its steps and for what is in force at each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

from ..language.document.outline import Chain, Display, Inline, Item, Label, Side, Word
from ..language.document.remarks import is_known_reason
from ..language.errors import Location
from ..language.syntax import RELATIONS, Syntax, form
from .argument import Argument, Fact, Part, Standing, Step
from .formulas import Bound, Formulas, Link
from .kinds import Key, key, occurrences, symbols
from .phrases import Phrases
from .sentences import Mention, Mood, Sentence

Setting = Literal["text", "result", "assumption", "definition", "algorithm", "proof", "remark"]

_ENDS_CASE = re.compile(
    r"\b(?:cases?|otherwise|else|on the other hand|conversely|alternatively|contradict\w*|in general|induction|inductive"
    r"|suppos\w+|assum(?:e|ing)|similarly|next|finally|overall|in summary|altogether|scenario|regime)\b|^(?:\S+ ){0,2}(?:if|when|for|with)\b"
)
_OTHER_RELATION = re.compile(r"[dDpP?!]|law|dist\w*|iid|ind|whp")
_HARMLESS = re.compile(r"(?:[,.;:()]|∀|for|all|any|every|each|and|a\.s\.|almost surely|\$\d+|\s)*")
_RULE = re.compile(r"updat|iterat|recursi|algorithm|method|scheme|step|follow|given|read|form|defin|is$|as$|by$|be$")
_ASSUMED = {"assumption": "an assumption", "definition": "a definition", "algorithm": "a line of an algorithm"}


@dataclass
class Paper:
    """What all passages share."""

    formulas: Formulas
    phrases: Phrases
    argument: Argument = field(default_factory=Argument)
    clock: Iterator[int] = field(default_factory=count)
    first_seen: dict[Key, int] = field(default_factory=dict)


@dataclass
class _Said:
    """One relation, with what its sentence makes of it."""

    link: Link
    location: Location
    mention: Mention
    bounds: list[Bound]
    is_clear: bool = True  # under no remark that we do not understand
    is_first: bool = True  # in its chain
    labels: frozenset[str] = frozenset()
    conditions: tuple[Link, ...] = ()  # on its own row
    latex: str = ""


def defined_symbol(syntax: Syntax | None) -> Key | None:
    """The symbol that stands alone on the left of an equation, perhaps squared, and not on the right."""
    if syntax is None or syntax.op != "==":
        return None
    left, right = syntax.args
    left = left.args[0] if left.op == "pow" and left.args[1].op == "number" else left
    if left.op == "call" and not all(part.op == "name" for part in left.args):
        return None
    return key(left) if left.op in ("name", "call") and left not in occurrences(right) else None


def counters(syntax: Syntax) -> set[str]:
    """The letters in its indices."""
    cells = (part for part in syntax.walk() if part.op == "name")
    return {x.text for cell in cells for index in cell.args for x in index.walk() if x.op == "name" and not x.args}


def is_declaration(syntax: Syntax) -> bool:
    """Whether it is like c > 0 or b in (0, 1]."""
    if syntax.op == "member":
        return syntax.args[0].op == "name" and all(x.op != "name" or x == syntax.args[0] for x in syntax.args[1].walk())
    return syntax.op in RELATIONS[:4] and sorted(part.op for part in syntax.args) == ["name", "number"]


class Passage:
    def __init__(self, paper: Paper, part: Part, setting: Setting, facts: Sequence[Fact] = ()) -> None:
        self._paper, self.part, self.setting = paper, part, setting
        self.facts = list(facts)
        self.labels: frozenset[str] = frozenset()  # of the block and the item that are being read
        self.steps: list[Step] = []
        self.stated: list[tuple[Fact, Sentence, Mood]] = []  # all that it gave a standing, in order
        self.redefined: frozenset[Key] = frozenset()
        self.is_usable = True  # whether what it says holds outside it
        self._case: int | None = None  # the position from which on facts may rest on a supposition
        self._chosen: set[Key] = set()
        self._ranges: dict[str, Bound] = {}  # that were last given for each letter
        self._pinned: set[str] = set()  # the letters that stand for one particular value
        self._is_on_event = False
        self._cites: set[str] = set()  # since the last display
        self._waiting: list[Step] = []  # those of the last display, which the next words may explain
        self._last_side: Side | None = None

    def end_case(self) -> None:
        if self._case is not None:
            self.facts = [fact for fact in self.facts if fact.position < self._case]
        self._case, self._chosen = None, set()

    def end_paragraph(self, *, is_item: bool) -> None:
        is_case = any(fact.standing == "supposition" for fact in self.facts)
        has_steps = bool(self.steps) and self._case is not None and self.steps[-1].position > self._case
        if is_item or (is_case and has_steps):
            self.end_case()
        self._waiting = []

    def read(self, sentence: Sentence, cited: set[str]) -> None:
        paper = self._paper
        paper.argument.words.append(sentence.text)
        self.labels |= {item.name for item in sentence.items if isinstance(item, Label)}
        for step in self._waiting:
            step.cites |= cited
        self._cites |= cited
        if self.setting in ("proof", "text", "remark") and _ENDS_CASE.search(sentence.text.partition("$")[0]):
            is_range = bool(sentence.mentions) and sentence.mentions[0].mood is Mood.RANGE and self._range(sentence.mentions[0])
            if not is_range or re.search(r"\bcases?\b", sentence.text):
                self.end_case()
        if not sentence.formulas:
            return
        paper.phrases.note_roles(sentence)
        self._is_on_event |= sentence.is_on_event
        start, first_step = next(paper.clock), len(self.steps)
        said, bounds, is_clear = self._relations(sentence)
        is_clear &= not sentence.is_qualified and not re.search(r"\$\d+ (?:, )?or \$", sentence.text)
        self._ranges |= {bound.letter: bound for bound in bounds}
        self._note_names(sentence, start)
        # What is said in words and in the line is in force for the displays of its sentence, also those before it.
        conditions = self._phrases(sentence, bounds, is_clear)
        for item in sorted(said, key=self._order):
            conditions += self._take(item, sentence, bounds, is_clear and item.is_clear)
        for display in (item for item in sentence.items if isinstance(item, Display)):
            self._braces(display, sentence, self.steps[first_step:])
        if conditions:
            self._end_conditions(conditions, start)
        if len(self.steps) > first_step:
            self._waiting, self._cites = self.steps[first_step:], set()

    def _order(self, item: _Said) -> bool:
        is_late = isinstance(item.mention.formula, Chain) and item.mention.mood in (Mood.NONE, Mood.ASSERT, Mood.GOAL)
        is_consequence = item.mention.mood is Mood.ASSERT and not re.match("since|because|using|due|the fact|we use|not|recall", item.mention.cue)
        return is_late or is_consequence or item.mention.mood is Mood.NONE

    def _end_conditions(self, conditions: list[Fact], start: int) -> None:
        """What follows an "if" ends with its sentence. Later lines may still rest on it, so they end with the case."""
        is_case = any(fact.standing == "supposition" for fact in conditions)
        self.facts = [x for x in self.facts if x not in conditions and (x.position < start or not is_case)]
        if is_case and self._case is None:
            self._case = start

    def _range(self, mention: Mention) -> list[Bound] | None:
        """The letters that "for" quantifies, unless it states a condition on a parameter or names one case."""
        bounds = self._paper.formulas.bounds(mention.formula) if isinstance(mention.formula, Inline) else None
        if bounds and mention.cue in ("for", "over"):
            is_counter = all(bound.letter in self._paper.formulas.lexicon.index_letters for bound in bounds)
            return bounds if is_counter or not any(x.op != "member" for bound in bounds for x in bound.guards) else None
        return bounds

    def _relations(self, sentence: Sentence) -> tuple[list[_Said], list[Bound], bool]:
        said: list[_Said] = []
        bounds: list[Bound] = []
        is_clear, mentions = True, _with_conclusion(sentence.mentions)
        for mention in mentions:
            if isinstance(mention.formula, Chain):
                said += self._chain(mention.formula, mention)
                continue
            if mention.display is not None:
                self._assume(mention.formula, "a range or a condition")
            if mention.mood is Mood.RANGE and (found := self._range(mention)) is not None:
                bounds += found
                self.part.formulas += (guard for bound in found for guard in bound.guards)
                continue
            links, own = self._paper.formulas.inline(mention.formula)
            mention = replace(mention, mood=Mood.IF) if mention.mood is Mood.RANGE else mention
            is_clear &= mention.mood is not Mood.IF or (bool(own is not None) and all(link.syntax for link in links))
            place = mention.formula.location
            said += (_Said(link, place, mention, own or [], own is not None, not index, latex=mention.formula.latex) for index, link in enumerate(links))
        if re.search(r"\b(?:if|when|whenever|provided|unless)\b", sentence.text):  # a condition in words alone
            is_clear &= any(item.mention.mood in (Mood.IF, Mood.CHOOSE) for item in said) or self.setting == "result"
        return said, bounds, is_clear

    def _chain(self, chain: Chain, mention: Mention) -> Iterator[_Said]:
        bounds: list[Bound] = []
        conditions: list[Link] = []
        is_clear = all([self._remark(relation.after, bounds, conditions) for relation in chain.relations])
        sides = [chain.sides[0] if chain.sides[0].latex else self._last_side or chain.sides[0], *chain.sides[1:]]
        self._last_side = sides[-1] if chain.relations else None
        for index, relation in enumerate(chain.relations):
            above = "".join(item.text if isinstance(item, Word) else item.latex if isinstance(item, Inline) else "§" for item in relation.above)
            is_plain = not (_OTHER_RELATION.fullmatch(above) and (len(chain.relations) == 1 or above in "?!"))
            link = self._paper.formulas.link(sides[index], relation.sign, sides[index + 1])
            labels = frozenset(relation.labels) | frozenset(mention.display.labels if mention.display and len(mention.display.labels) == 1 else ())
            is_first = not index and bool(chain.sides[0].latex)
            yield _Said(link, relation.location, mention, bounds, is_clear and is_plain, is_first, labels, tuple(conditions), f"{sides[index].latex} {relation.sign} {sides[index + 1].latex}")

    def _remark(self, items: Sequence[Item], bounds: list[Bound], conditions: list[Link]) -> bool:
        """Collect the ranges and conditions at the end of a row. False if some of it is not understood."""
        remark, is_clear = Sentence(list(items)), True
        for mention in remark.mentions:
            if not isinstance(formula := mention.formula, Inline):
                continue
            found = self._paper.formulas.bounds(formula)
            if mention.mood is Mood.RANGE or (mention.mood is Mood.NONE and _HARMLESS.fullmatch(remark.text)):
                self._assume(formula, "a range")
                bounds += found or ()
                is_clear &= found is not None
            elif mention.mood is Mood.IF:
                self._assume(formula, "a condition")
                conditions += self._paper.formulas.inline(formula)[0]
        words = re.sub(r"\$\d+", "FORMULA", re.sub("[§†]", "REFERENCE", remark.text))
        unranged = re.sub(r"(?:∀|for(?: all| any| every| each)?) FORMULA|a\.s\.", "", words)
        return is_clear and (_HARMLESS.fullmatch(remark.text) is not None or is_known_reason(unranged))

    def _assume(self, formula: Inline, what: str) -> None:
        """A relation in a display is reported, even if it is only a range."""
        tree = self._paper.formulas.tree(formula.latex)
        chains = [part for part in tree.pieces("formula") if part.kind == "chain"] if tree else []
        for _ in range(sum(len(chain.parts) // 2 for chain in chains)):
            step = Step(formula.location, Link(None), self.part, next(self._paper.clock), formula.latex, what)
            self._paper.argument.steps.append(step)

    def _note_names(self, sentence: Sentence, position: int) -> None:
        """A letter that is introduced in words stands for something particular, and is a new letter."""
        for index, mention in enumerate(sentence.mentions):
            if not isinstance(mention.formula, Inline):
                continue
            names = self._paper.formulas.names(mention.formula)
            is_bare = bool(names) and not self._paper.formulas.inline(mention.formula)[0]
            is_introduced = mention.mood in (Mood.DEFINE, Mood.CHOOSE, Mood.EXISTS, Mood.SUPPOSE)
            if mention.mood is Mood.EXISTS or (is_bare and is_introduced):
                self._pinned |= {name.text for name in names if not name.args}
            if is_bare and self.setting == "proof" and mention.cue == "let" and f"${index} be " in sentence.text:
                self._forget({symbol for name in names if (symbol := key(name))}, keeps_paper=True)
            if is_bare:
                self.part.doubts.append((position, frozenset(symbol for name in names if (symbol := key(name)))))

    def _forget(self, redefined: set[Key], *, keeps_paper: bool = False) -> None:
        self.facts = [fact for fact in self.facts if not fact.symbols & redefined or (keeps_paper and fact.standing == "hypothesis")]
        self.redefined |= redefined

    def _phrases(self, sentence: Sentence, bounds: list[Bound], is_clear: bool) -> list[Fact]:
        conditions: list[Fact] = []
        for index, syntax in self._paper.phrases.facts(sentence):
            mention = _with_conclusion(sentence.mentions)[index]
            if isinstance(mention.formula, Inline):
                conditions += self._take(_Said(Link(syntax), mention.formula.location, mention, []), sentence, bounds, is_clear)
        return conditions

    def _standing(self, item: _Said, sentence: Sentence) -> Standing | None:
        """None, if the sentence does not make it a fact."""
        mood, syntax, is_display = item.mention.mood, item.link.syntax, isinstance(item.mention.formula, Chain)
        if mood in (Mood.GOAL, Mood.DOUBT) and not item.link.is_definition:
            return None
        if self._is_definition(item, sentence):
            return "definition"
        is_later = not item.is_first and is_display and any(x.syntax and x.syntax.op == "==" for x in [item.link])
        if self.setting in ("assumption", "algorithm", "definition"):
            return "assumption"
        if mood in (Mood.NONE, Mood.ASSERT) or (is_later and mood in (Mood.DEFINE, Mood.CHOOSE)):
            is_said = is_display or mood is Mood.ASSERT or self.setting == "result"
            is_property = syntax is not None and syntax.op == "class"
            return "step" if is_display or (is_said and self.setting == "result") else "remark" if is_said or is_property else None
        if self.setting == "result" or (self.setting == "text" and mood is not Mood.IF):
            return "hypothesis"
        if mood is Mood.DEFINE and item.mention.cue in ("where", "here"):
            return "step" if is_display else "remark"
        is_opening = mood in (Mood.DEFINE, Mood.SUPPOSE) and not self.steps and item.mention.cue in ("let", "fix")
        if (is_opening and syntax is not None and is_declaration(syntax)) or (mood is Mood.WITH and not sentence.text.startswith("with")):
            return "hypothesis"
        return "supposition"

    def _is_definition(self, item: _Said, sentence: Sentence) -> bool:
        mood, syntax, symbol = item.mention.mood, item.link.syntax, defined_symbol(item.link.syntax)
        if item.link.is_definition:
            return mood is not Mood.IF
        if symbol is None or syntax is None or not item.is_first or mood in (Mood.IF, Mood.SUPPOSE, Mood.EXISTS):
            return False
        is_value = all(part.op != "name" for part in syntax.args[1].walk())
        if self.setting == "algorithm" or (mood is Mood.DEFINE and not (is_value and symbol[0] in self._paper.formulas.lexicon.index_letters)):
            return True
        is_new = self._paper.first_seen.get(symbol, self.part.position) >= self.part.position and not any(symbol in fact.symbols for fact in self.facts)
        is_recursive = symbol in symbols(syntax.args[1])
        if self.setting in ("text", "definition"):
            is_display = isinstance(item.mention.formula, Chain)
            is_stated = mood is Mood.NONE and (is_new or _RULE.search(item.mention.before.strip(" :,")) is not None)
            return not is_value and ((is_display and is_stated) or (is_recursive and mood is not Mood.ASSERT) or (mood in (Mood.CHOOSE, Mood.WITH) and is_new))
        return is_new and mood in (Mood.CHOOSE, Mood.WITH) and not is_value and symbol not in self._paper.phrases.roles.fixed

    def _take(self, item: _Said, sentence: Sentence, bounds: list[Bound], is_clear: bool) -> list[Fact]:
        """Record one relation. Returns the facts that end with the sentence."""
        paper, syntax, mood = self._paper, item.link.syntax, item.mention.mood
        standing, position = self._standing(item, sentence), next(paper.clock)
        own = tuple({bound.letter: bound for bound in (*bounds, *item.bounds)}.values())
        step = self._step(item, standing, own, position, is_clear) if isinstance(item.mention.formula, Chain) or standing == "step" else None
        if syntax is None:
            self.part.has_unread_hypothesis |= self.setting == "result" and standing == "hypothesis" and not item.link.reason.startswith("this kind")
            return []
        self.part.formulas.append(syntax)
        for symbol in symbols(syntax):
            paper.first_seen[symbol] = min(position if self.setting != "proof" else self.part.position, paper.first_seen.get(symbol, position))
        is_clear &= not item.conditions and not (standing == "step" and sentence.is_foreign and item.is_first)
        is_restatement = standing == "remark" and syntax.op == "==" and syntax.args[0].text in paper.formulas.lexicon.index_letters
        is_assignment = item.link.is_definition and syntax.op == "==" and syntax.args[0] in occurrences(syntax.args[1])
        if standing is None or is_restatement or is_assignment or not (is_clear or (standing == "definition" and not item.conditions and item.is_clear)):
            self.part.doubts.append((position, symbols(syntax)))
            self.part.has_unread_hypothesis |= self.setting == "result" and standing == "hypothesis"
            return []
        fact = Fact(item.location, syntax, standing, position=position, section=self.part.section, labels=item.labels | self.labels)
        fact.defines = defined_symbol(syntax) if standing == "definition" else None
        fact.steps, fact.is_on_event = (step,) if step and standing == "step" else (), self._is_on_event and standing in ("step", "remark")
        self._generalise(fact, own)
        self._admit(fact, mood)
        self.part.definitions += [fact] * bool(fact.defines)
        self.stated.append((fact, sentence, mood))
        if step is not None and step.follows is not None and standing == "step":
            self._join(fact, step, sentence)
        return [fact] if mood is Mood.IF or (mood is Mood.WITH and standing == "hypothesis" and self.setting == "proof") else []

    def _step(self, item: _Said, standing: Standing | None, bounds: tuple[Bound, ...], position: int, is_clear: bool) -> Step:
        assumed = {"definition": "a definition", "hypothesis": "a hypothesis", "supposition": "a case or a hypothesis"}
        what = assumed.get(standing or "") or _ASSUMED.get(self.setting, "")
        conditions = (Fact(item.location, link.syntax, "supposition") for link in item.conditions if link.syntax)
        step = Step(item.location, item.link, self.part, position, item.latex, what, (*self.facts, *conditions), bounds, self.redefined, set(self._cites))
        step.is_asserted = standing == "step" and is_clear
        last = self.steps[-1] if self.steps else None
        if not item.is_first and last and last.link.syntax and item.link.syntax and item.link.syntax.op in RELATIONS:
            step.follows = last if item.link.syntax.args[0] in last.link.syntax.args else None
        self.steps.append(step)
        self._paper.argument.steps.append(step)
        return step

    def _generalise(self, fact: Fact, bounds: tuple[Bound, ...]) -> None:
        """A fact about t is about all t, unless the text has made t special."""
        lexicon, letters = self._paper.formulas.lexicon, {symbol[0] for symbol in fact.symbols if symbol[1:] == (0, False)}
        if fact.standing == "definition" and fact.syntax.op == "==":
            left = fact.syntax.args[0]
            general = counters(left) | {x.text for x in left.args[1:] if left.op == "call" and x.op == "name" and not x.args}
            general = {letter for letter in general if letter in lexicon.index_letters or left.op == "call"}
        elif fact.standing == "supposition":
            general = set()
        else:
            general = {letter for letter in counters(fact.syntax) if lexicon.is_running(letter)} - self._pinned
            general -= {symbol[0] for other in self.facts if other.standing == "supposition" for symbol in other.symbols}
            if fact.standing == "assumption":
                points = (x for part in fact.syntax.walk() if part.op in ("call", "gradient") for x in part.args[1:])
                general |= {x.text for x in points if x.op == "name" and not x.args and lexicon.is_point(x.text)}
        general |= {bound.letter for bound in bounds} & letters
        fact.general = frozenset(general)
        fact.bounds = tuple(bound for letter, bound in (self._ranges | {x.letter: x for x in bounds}).items() if letter in general)

    def _admit(self, fact: Fact, mood: Mood) -> None:
        syntax, symbol = fact.syntax, fact.defines or (defined_symbol(fact.syntax) if mood is Mood.CHOOSE else None)
        if fact.standing in ("hypothesis", "supposition", "definition") and syntax.op in RELATIONS:
            self._pinned |= {side.text for side in syntax.args if side.op == "name" and not side.args} - fact.general
        if fact.standing == "supposition" and mood is not Mood.IF:
            if symbol in self._chosen:
                self.end_case()
            self._chosen |= {symbol} if symbol else set()
            self._case = fact.position if self._case is None else self._case
        earlier = [*self.facts, *self._paper.argument.definitions]
        is_cell = bool(symbol and symbol[1]) and not fact.general  # such as the first term of a sequence
        if symbol and not is_cell and not any(other.syntax == syntax for other in earlier):
            if any(other.defines == symbol for other in earlier) or (fact.standing == "definition" and self.setting == "proof" and not self._is_trailing(fact)):
                self._forget({symbol})
        self.facts.append(fact)

    def _is_trailing(self, fact: Fact) -> bool:
        """Whether the letter has not been spoken of yet."""
        return not any(fact.defines in other.symbols for other in self.facts if other.standing != "hypothesis")

    def _join(self, fact: Fact, step: Step, sentence: Sentence) -> None:
        """The relation between the start of a chain and the end of this link."""
        earlier = next((x for x in reversed(self.facts[:-1]) if x.steps and x.steps[-1] is step.follows), None)
        earlier = earlier or next((x for x in reversed(self.facts[:-1]) if step.follows and x.syntax is step.follows.link.syntax), None)
        signs = {earlier.syntax.op, fact.syntax.op} if earlier else {""}
        op = next((next(op for op in order if op in signs) for order in (("<", "<=", "=="), (">", ">=", "==")) if signs <= set(order)), None)
        if earlier and op and earlier.syntax.args[1] is fact.syntax.args[0]:
            joined = replace(fact, syntax=form(op, earlier.syntax.args[0], fact.syntax.args[1]), steps=(*earlier.steps, step), position=next(self._paper.clock))
            self._generalise(joined, fact.bounds)
            self.facts.append(joined)
            self.stated.append((joined, sentence, Mood.ASSERT))

    def _braces(self, display: Display, sentence: Sentence, steps: list[Step]) -> None:
        r"""\underbrace{...}_{A_1} defines A_1, for the lines of its display too."""
        for brace in display.braces:
            note = re.sub(r"^\s*(?::=|=:|\\triangleq|\\coloneqq|\\eqqcolon|=)|:=\s*$", "", brace.note)
            syntax = self._paper.formulas.link(Side(note), "=", Side(brace.part)).syntax
            symbol = defined_symbol(syntax)
            is_new = self._paper.first_seen.get(symbol or ("", 0, False), self.part.position) >= self.part.position
            if syntax is None or symbol is None or not (is_new or ":" in brace.note or symbol[0][0].isupper()):
                continue
            fact = Fact(brace.location, syntax, "definition", defines=symbol, position=next(self._paper.clock))
            self.facts = [x for x in self.facts if symbol not in x.symbols or any(step in steps for step in x.steps)]
            self.redefined |= {symbol}
            self.part.formulas.append(syntax)
            self.part.definitions.append(fact)
            self._generalise(fact, ())
            self.facts.append(fact)
            for step in steps:
                step.facts = (*(x for x in step.facts if symbol not in x.symbols), fact)
                step.redefined |= {symbol}


def _with_conclusion(mentions: list[Mention]) -> list[Mention]:
    """In "If a > 0, b > 0." and "For all x, f(x) > 0." the last formula is what is asserted."""
    if len(mentions) < 2 or mentions[0].mood not in (Mood.IF, Mood.RANGE) or any(x.mood is Mood.ASSERT for x in mentions):
        return mentions
    last = max((i for i, x in enumerate(mentions) if x.before.strip() == "," and x.mood is mentions[0].mood), default=0)
    is_listed = any(x.mood is Mood.NONE for x in mentions)
    return [replace(x, mood=Mood.ASSERT) if i == last and last and not is_listed else x for i, x in enumerate(mentions)]
