"""One passage, such as a proof or the statement of a lemma, read for its steps and its facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from ..language.document.outline import Display, Inline, Label, Side
from ..language.syntax import RELATIONS, Syntax, form
from . import cases, caveats, plain
from .argument import Argument, Fact, Part, Standing, Step
from .forms import counters, defined_symbol, free_counters
from .formulas import Bound, Formulas, Link
from .kinds import Key, key, occurrences, symbols
from .phrases import Phrases, members
from .relations import Relations, Said, relations
from .scope import Scope
from .sentences import Mention, Mood, Sentence
from .standing import Circumstances, Setting, standing

_SUPPOSES = re.compile(r"\b(?:cases?|otherwise|contradict\w*|contrary|suppose)\b")
_ANY_FORMULA = re.compile(caveats.FORMULA)
_CHANGES = re.compile(r"(?:\\mathrel)?[\s{]*[-+*/][\s}]*=")
_NEXT_TERM = re.compile(r"([^=<>|]*?[_^]\{\(?\w\s*\+\s*1\)?\})\s*(?:(:?=|\\in\b|\\gets|\\leftarrow)|$)")
_STRIDE = re.compile(r"\s*(\w)\s*=\s*(?:(?:[^,]*,){1,2}\s*2\s*[\\A-Za-z]|(?:0\s*,\s*2|1\s*,\s*3)\s*,)")  # 0, H, 2H
_IN = re.compile(r"\\in(?![a-z])")
_REASONS = re.compile("since|because|using|due|the fact|we use|not|recall")
_ASSUMED = {"assumption": "an assumption", "definition": "a definition", "algorithm": "a line of an algorithm"}
_STANDINGS = {"definition": "a definition", "hypothesis": "a hypothesis", "supposition": "a case or a hypothesis"}


@dataclass
class Paper:
    """What all passages share."""

    formulas: Formulas
    phrases: Phrases
    argument: Argument = field(default_factory=Argument)
    clock: Iterator[int] = field(default_factory=count)
    first_seen: dict[Key, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Stated:
    fact: Fact
    sentence: Sentence
    mood: Mood
    is_in_list: bool = False
    quantified: frozenset[str] = frozenset()  # in its own sentence
    mention: Mention | None = None


class Passage:
    def __init__(self, paper: Paper, part: Part, setting: Setting, facts: Sequence[Fact] = ()) -> None:
        self._paper, self.part, self.setting = paper, part, setting
        self.may_have_cases = setting in ("proof", "text", "remark")  # elsewhere a supposition is a hypothesis
        self.scope = Scope(paper.formulas.lexicon, facts)
        self.labels: frozenset[str] = frozenset()  # of the block and the item that are being read
        self.steps: list[Step] = []
        self.stated: list[Stated] = []
        self.is_in_list = False
        self._is_on_event = self._has_supposed = self._has_alternatives = self._has_goal = False
        self._is_claimed = False  # by a heading in the last sentence
        self._has_reason = False  # in words, in the last sentences
        self._cites: set[str] = set()  # since the last display
        self._waiting: list[Step] = []  # those of the last display, which the next words may explain
        self._last_side: Side | None = None
        self.last_start = 0  # the position of the last sentence with a step
        self._draws_from = 0  # that of the earliest sentence that this one draws on
        self._is_paragraph_new = True
        self._is_limited = False  # by the opening words of this sentence, or of one that it draws on
        self._witnesses: set[Key] = set()  # that were said to exist
        self.induction_start: int | None = None

    def end_paragraph(self, *, is_item: bool) -> None:
        start = self.scope.case_start
        if start is not None and (is_item or (self.steps and self.steps[-1].position > start)):
            self.scope.close_cases()
        self._waiting, self._is_paragraph_new, self._is_limited = [], True, False

    def read(self, sentence: Sentence, cited: set[str]) -> None:
        paper, start, first_step = self._paper, next(self._paper.clock), len(self.steps)
        paper.argument.words.append(sentence.text)
        paper.phrases.roles.note(sentence, paper.formulas)
        self.labels |= {item.name for item in sentence.items if isinstance(item, Label)}
        for step in self._waiting if self.setting != "result" else ():
            step.cites |= cited
        goes_on = plain.goes_on(sentence)
        self._draws_from = self.last_start if goes_on else start
        self._is_limited = plain.opens_with_limit(sentence) or (self._is_limited and goes_on)
        self._cites |= cited
        self._is_on_event |= sentence.is_on_event
        self._has_supposed |= _SUPPOSES.search(sentence.text) is not None
        found = relations(sentence, paper.formulas, self._last_side)
        found.said += (
            Said(Link(fact), "", x.formula.location, x, members(x.formula))
            for x, fact in paper.phrases.facts(sentence)
            if isinstance(x.formula, Inline)
        )
        self._last_side = found.last_side
        self._heed_caveats(sentence, found, start)
        if caveats.PROVES.search(sentence.text):
            self._withdraw(cited)
        if self.may_have_cases:
            is_heading = self.setting == "proof" and cases.is_heading(sentence, self.part, self._is_paragraph_new)
            cases.change(self.scope, sentence, found, paper.formulas, start, is_heading=is_heading)
        self._note_letters(sentence, found, start)
        if self.setting in ("text", "algorithm"):
            self.part.advances.update(self._advanced(sentence))
        begun = next(paper.clock)
        for item in sorted(found.said, key=_is_consequence):  # "where" and "since" also serve what is before them
            self._take(item, sentence, found)
        for display in (item for item in sentence.items if isinstance(item, Display)):
            self._braces(display, self.steps[first_step:])
        if cases.announces(sentence):
            self.scope.announce_cases(start)
        if any(item.mention.mood is Mood.IF for item in found.said) and self.may_have_cases:
            self.scope.close_cases(since=begun)
            if re.match(r"(?:\S+ ){0,2}(?:if|when|for)\b", sentence.text):  # the next lines may still be in its case
                self.scope.open_case(next(paper.clock))
        if caveats.ARROW.search(sentence.text):  # neither side of it need hold
            self.scope.facts = [x for x in self.scope.facts if x.position < begun or x.standing == "definition"]
            self.stated = [x for x in self.stated if x.sentence is not sentence or x.fact.standing == "definition"]
        if caveats.REFUTED.search(sentence.text.rpartition("$")[2]):
            self.scope.end_cases(is_joined=True)
        self._is_paragraph_new = False
        if len(self.steps) > first_step:
            self.last_start = start
            self._waiting, self._cites, self._has_reason = self.steps[first_step:], set(), False

    def _withdraw(self, labels: set[str]) -> None:
        """What is about to be proved is not known yet."""
        self.scope.facts = [x for x in self.scope.facts if x.standing != "step" or not x.labels & labels]
        self.part.labels |= {f"proves {label}" for label in labels}

    def _heed_caveats(self, sentence: Sentence, found: Relations, position: int) -> None:
        text, formulas = sentence.text, self._paper.formulas
        self._has_reason |= caveats.STRUCTURAL.search(text) is not None
        is_reworded = self._is_claimed or (self._has_goal and caveats.REWORDS.search(text) is not None)
        self._is_claimed = caveats.CLAIM.search(text) is not None and not sentence.formulas
        self._has_goal = is_reworded or any(item.mention.mood is Mood.GOAL for item in found.said)
        is_alternative = self.setting in ("assumption", "algorithm") and caveats.ALTERNATIVES.search(text) is not None
        self._has_alternatives |= is_alternative and self.setting == "assumption"
        self._has_alternatives |= self.setting == "algorithm" and caveats.JUMP.search(text) is not None
        if is_reworded or is_alternative or self._has_alternatives:
            for item in found.said:
                item.is_clear = False
        if self.setting == "assumption" and (comment := caveats.COMMENT.search(text)):
            commented = sentence.inlines(text[comment.start() :])
            for item in found.said:
                item.is_clear &= item.mention.formula not in commented
        if caveats.AFTERTHOUGHT.search(text) and not sentence.references:  # which limits the last display
            for fact in (x for x in self.scope.facts if {*x.steps} & {*self._waiting}):
                fact.is_hedged, fact.general = True, frozenset()
            self.last_start = self._draws_from = position
        if self.may_have_cases and caveats.INDUCTION.search(text):  # its hypothesis is about one index
            self.scope.pinned |= (formulas.lexicon.index_letters - {"i"}) | self._indices(sentence, _ANY_FORMULA)
            self.induction_start = self.induction_start or position
        if adjusted := self._named(sentence, caveats.ADJUSTED):
            self.scope.forget(adjusted)
        self.scope.pinned |= self._indices(sentence, caveats.OF_A_KIND)
        if caveats.SOME_ONLY.search(text):
            self.scope.pinned |= {x for item in found.said if item.link.syntax for x in free_counters(item.link.syntax)}
        if self.setting == "algorithm":
            changed = self._named(sentence, caveats.OVERWRITTEN)
            self.stated = [x for x in self.stated if x.fact.defines not in changed]
            self._drop_first_values(sentence)
            self.scope.drawn |= {stride[1] for x in sentence.inlines(text) if (stride := _STRIDE.match(x.latex))}
            if text.startswith("for") and caveats.SOME_ONLY.search(text):
                self.scope.drawn |= self._indices(sentence, _ANY_FORMULA)
            self.scope.drawn |= self._indices(sentence, caveats.DRAWN)

    def _drop_first_values(self, sentence: Sentence) -> None:
        """A letter that starts at a number, and that a later line acts on in a way that we cannot read, changes."""
        formulas = self._paper.formulas
        heads = (replace(x, latex=_CHANGES.split(x.latex)[0]) for x in sentence.inlines(sentence.text))
        changed = {name for x in heads if not formulas.inline(x)[0] for name in formulas.names(x)}
        starts = (x.fact for x in self.stated if x.fact.defines and x.fact.syntax.args[1].op == "number")
        self.part.reassigned |= {
            x.defines for x in starts if x.defines and not x.defines[1] and x.syntax.args[0] in changed
        }

    def _named(self, sentence: Sentence, phrase: re.Pattern[str]) -> set[Key]:
        inlines = (formula for place in phrase.findall(sentence.text) for formula in sentence.inlines(place))
        return {symbol for x in inlines for name in self._paper.formulas.names(x) if (symbol := key(name))}

    def _indices(self, sentence: Sentence, phrase: re.Pattern[str]) -> set[str]:
        return {x[0] for x in self._named(sentence, phrase) if not x[1]} & self._paper.formulas.lexicon.index_letters

    def _note_letters(self, sentence: Sentence, found: Relations, position: int) -> None:
        """A letter that is introduced in words stands for something particular, and is a new letter."""
        formulas = self._paper.formulas
        self.scope.narrow(found.bounds)
        self.part.formulas += (guard for bound in found.bounds for guard in bound.guards)
        for aside in found.asides:  # every relation of a display is reported, even a range
            for _ in range(formulas.relation_count(aside)):
                step = Step(aside.location, Link(None), self.part, position, aside.latex, "a range or a condition")
                self._paper.argument.steps.append(step)
        for index, mention in enumerate(sentence.mentions):
            if not isinstance(mention.formula, Inline) or not (names := formulas.names(mention.formula)):
                continue
            is_bare, keys = not formulas.inline(mention.formula)[0], frozenset(filter(None, map(key, names)))
            self._note_range(mention, keys)
            if mention.mood is Mood.EXISTS and is_bare and self.setting == "proof":
                self.scope.forget(keys & self._witnesses, keeping=self.part.hypotheses)
                self._witnesses |= keys
            is_introduced = re.search(rf"\${index} (?:now )?(?:be|denote) ", sentence.text) is not None
            is_solution = (
                is_bare and re.search(r"(?:solution|minimi[sz]er|optimum|the \w+ point)$", mention.before) is not None
            )
            if (
                is_solution
                or mention.mood is Mood.EXISTS
                or (is_bare and mention.mood in (Mood.DEFINE, Mood.CHOOSE, Mood.SUPPOSE))
            ):
                self.scope.pinned |= {name.text for name in names if not name.args}
            if is_bare and self.setting == "proof" and mention.cue == "let" and is_introduced:
                self.scope.forget({x for x in keys if not x[1]}, keeping=self.part.hypotheses)
                if not any(x[1] for x in keys):  # it may depend on a time that the sentence names
                    self.scope.pinned |= self._indices(sentence, _ANY_FORMULA)
            self.part.doubted |= keys if is_bare and mention.mood is not Mood.RANGE else set()

    def _advanced(self, sentence: Sentence) -> Iterator[Key]:
        """Running text gives a next term by a relation. An algorithm may do so in words."""
        for formula in sentence.formulas:
            latex = formula.latex if isinstance(formula, Inline) else f"{formula.sides[0].latex} ="
            if (found := _NEXT_TERM.match(latex)) and (found[2] or self.setting == "algorithm"):
                yield from filter(None, map(key, self._paper.formulas.names(Inline(found[1], self.part.location))))

    def _note_range(self, mention: Mention, keys: frozenset[Key]) -> None:
        """What "since t >= 2" or "fix t in S" says of an index limits all that follows."""
        formulas, formula = self._paper.formulas, mention.formula
        is_index = all(not symbol[1] and formulas.lexicon.is_running(symbol[0]) for symbol in keys)
        is_lasting = mention.mood in (Mood.ASSERT, Mood.DEFINE, Mood.SUPPOSE) and self.setting == "proof"
        if is_index and is_lasting and isinstance(formula, Inline) and "=" not in formula.latex:
            self.scope.narrow(formulas.bounds(formula) or ())

    def _is_new(self, symbol: Key) -> bool:
        is_unseen = self._paper.first_seen.get(symbol, self.part.position) >= self.part.position
        is_parameter = symbol in self._paper.phrases.roles.fixed and self.setting != "text"
        return is_unseen and not is_parameter and not any(symbol in fact.symbols for fact in self.scope.facts)

    def _take(self, item: Said, sentence: Sentence, found: Relations) -> None:
        if item.link.as_problem and self.setting == "text" and item.mention.mood is not Mood.ASSERT:
            item = replace(item, link=item.link.as_problem)
        paper, syntax, mood = self._paper, item.link.syntax, item.mention.mood
        is_counter = paper.formulas.lexicon.index_letters.__contains__
        role = standing(item, Circumstances(self.setting, sentence, not self.steps, self._is_new, is_counter))
        position, is_clear = next(paper.clock), found.is_clear and item.is_clear
        bounds = tuple({bound.letter: bound for bound in (*found.bounds, *item.bounds)}.values())
        step = self._step(item, role, bounds, position, is_clear) if item.is_displayed or role == "step" else None
        if syntax is not None:
            self.part.formulas.append(syntax)
            for symbol in symbols(syntax):
                seen = self.part.position if self.setting == "proof" else position
                paper.first_seen[symbol] = min(seen, paper.first_seen.get(symbol, seen))
        if role == "definition":
            is_clear = item.is_clear and not _is_one_branch(item, sentence, found)
        if (
            syntax is None
            or role is None
            or not is_clear
            or item.conditions
            or not self._holds(item, syntax, role, sentence)
        ):
            self._pass_over(item, role, position)
            return
        fact = Fact(
            item.location, syntax, role, labels=item.labels | self.labels, position=position, section=self.part.section
        )
        fact.defines = defined_symbol(syntax) if role == "definition" or mood is Mood.CHOOSE else None
        fact.steps = (step,) if step and role == "step" else ()
        fact.is_on_event = self._is_on_event and role in ("step", "remark") and not item.is_probability
        if role in ("step", "remark") and self.may_have_cases:
            fact.is_hedged = self._is_limited or not plain.is_plain(sentence, item.mention, is_phrase=not item.latex)
        self.scope.generalise(fact, bounds)
        self._admit(fact, mood)
        self.stated.append(
            Stated(fact, sentence, mood, self.is_in_list, frozenset(x.letter for x in bounds), item.mention)
        )
        if step is not None and role == "step" and (joined := self._joined(fact, step)):
            self.scope.generalise(joined, bounds)
            self.scope.facts.append(joined)
            self.stated.append(Stated(joined, sentence, mood))

    def _holds(self, item: Said, syntax: Syntax, role: Standing, sentence: Sentence) -> bool:
        """Whether it says something that lasts, unlike x := x + 1, "from t = 1", or "put x = u in (3)"."""
        if role == "step" and sentence.is_foreign and item.is_first:  # it could be a goal
            return False
        if syntax.op != "==":
            return True
        left, right = syntax.args
        if (
            role in ("assumption", "definition")
            and right.op == "number"
            and caveats.ALLOWED.search(item.mention.before)
        ):
            return False
        if right.text.startswith("argm") and caveats.CONSTRAINT.search(sentence.all_words.partition("$")[2]):
            return False
        is_assigned = (item.link.is_definition or self.setting == "algorithm") and left in occurrences(right)
        is_counter = not left.args and left.text in self._paper.formulas.lexicon.index_letters
        if is_assigned and not is_counter and (symbol := key(left)):
            self.part.reassigned.add(symbol)
        is_limit = role in ("remark", "assumption") and is_counter
        is_instance = role == "supposition" and left.op == "name" and not left.args and bool(sentence.references)
        is_instance &= (
            item.mention.mood in (Mood.CHOOSE, Mood.WITH) and key(left) not in self._paper.phrases.roles.fixed
        )
        return not (is_assigned or is_limit or (is_instance and self._paper.formulas.lexicon.is_point(left.text)))

    def _pass_over(self, item: Said, role: Standing | None, position: int) -> None:
        """What we cannot use may still be what a step rests on."""
        syntax = item.link.syntax
        self.part.doubted |= symbols(syntax) if syntax and not item.is_displayed else set()
        is_membership = (
            syntax is None and item.link.reason.startswith("this kind") and _IN.search(item.latex) is not None
        )
        self.part.has_unread_hypothesis |= self.setting == "result" and role == "hypothesis" and not is_membership
        if role == "supposition" and item.mention.mood is not Mood.CHOOSE and not is_membership and syntax is None:
            self.scope.open_case(position)

    def _step(
        self, item: Said, role: Standing | None, bounds: tuple[Bound, ...], position: int, is_clear: bool
    ) -> Step:
        conditions = (Fact(item.location, link.syntax, "supposition") for link in item.conditions if link.syntax)
        step = Step(item.location, item.link, self.part, position, item.latex, bounds=bounds, cites=set(self._cites))
        step.assumed_as = _STANDINGS.get(role or "") or _ASSUMED.get(self.setting, "")
        step.facts, step.redefined = (*self.scope.facts, *conditions), self.scope.redefined
        step.is_asserted = role == "step" and is_clear and not self._has_reason
        step.is_in_case = self._has_supposed or self.scope.case_start is not None
        step.case_start, step.draws_from = self.scope.case_start, self._draws_from
        last, syntax = self.steps[-1] if self.steps else None, item.link.syntax
        if not item.is_first and last and last.link.syntax and syntax and syntax.op in RELATIONS:
            step.follows = last if syntax.args[0] in last.link.syntax.args else None
        self.steps.append(step)
        self._paper.argument.steps.append(step)
        return step

    def _admit(self, fact: Fact, mood: Mood) -> None:
        scope, symbol = self.scope, fact.defines
        if fact.standing in ("hypothesis", "supposition", "definition"):
            scope.pin(fact)
        earlier = [*scope.facts, *self._paper.argument.definitions]
        if symbol and not fact.is_one_term and not any(other.syntax == fact.syntax for other in earlier):
            scope.close_choice_of(symbol)
            is_known = any(symbol in other.symbols for other in scope.facts if other.standing != "hypothesis")
            is_specialised = fact.standing != "definition" or symbol in self._paper.phrases.roles.fixed
            if any(other.defines == symbol and not other.is_one_term for other in earlier) or (
                self.setting == "proof" and is_known and not is_specialised
            ):
                scope.forget(
                    {symbol}, keeping=[x for x in self.part.hypotheses if is_specialised and x.defines != symbol]
                )
        self.part.definitions += [fact] * bool(symbol)
        if fact.standing == "supposition":
            scope.suppose(fact, is_choice=mood in (Mood.CHOOSE, Mood.WITH))
        else:
            scope.facts.append(fact)

    def _joined(self, fact: Fact, step: Step) -> Fact | None:
        """The relation between the start of a chain and the end of this link."""
        before = step.follows
        links = (
            x
            for x in reversed(self.scope.facts[:-1])
            if before and (before in x.steps[-1:] or x.syntax is before.link.syntax)
        )
        if (earlier := next(links, None)) is None or earlier.syntax.args[1] is not fact.syntax.args[0]:
            return None
        signs = {earlier.syntax.op, fact.syntax.op}
        for order in (("<", "<=", "=="), (">", ">=", "==")):
            if signs <= set(order):
                syntax = form(next(op for op in order if op in signs), earlier.syntax.args[0], fact.syntax.args[1])
                return replace(fact, syntax=syntax, steps=(*earlier.steps, step), position=next(self._paper.clock))
        return None

    def _braces(self, display: Display, steps: list[Step]) -> None:
        r"""\underbrace{...}_{A_1} defines A_1, for the lines of its display too."""
        for brace in display.braces:
            note = re.sub(r"^\s*(?::=|=:|\\triangleq|\\coloneqq|\\eqqcolon|=)|:=\s*$", "", brace.note)
            syntax = self._paper.formulas.link(Side(note), "=", Side(brace.part)).syntax
            if syntax is None or (symbol := defined_symbol(syntax)) is None:
                continue
            if not (self._is_new(symbol) or ":" in brace.note or symbol[0][0].isupper()):
                continue
            fact = Fact(brace.location, syntax, "definition", defines=symbol, position=next(self._paper.clock))
            self.scope.forget({symbol}, keeping=[x for x in self.scope.facts if set(x.steps) & set(steps)])
            self.scope.generalise(fact, ())
            self.scope.facts.append(fact)
            self.part.formulas.append(syntax)
            self.part.definitions.append(fact)
            for step in steps:
                step.facts = (*(x for x in step.facts if symbol not in x.symbols), fact)
                step.redefined |= {symbol}


def _is_one_branch(definition: Said, sentence: Sentence, found: Relations) -> bool:
    """As in "let c := 1 if r <= 1" and "m_t = g_t for t = 0"."""
    values = (x.link.syntax for x in found.said if x.mention.mood is Mood.IF and x.link.syntax)
    has_time = any(x.op == "==" and x.args[0].text in counters(definition.link.syntax or x) for x in values)
    return has_time or caveats.IF_FOLLOWS.match(sentence.around(definition.mention)[2]) is not None


def _is_consequence(item: Said) -> bool:
    mood = item.mention.mood
    is_reason = mood is Mood.ASSERT and not item.is_displayed and _REASONS.match(item.mention.cue) is not None
    return mood in (Mood.NONE, Mood.ASSERT, Mood.GOAL) and not is_reason and item.latex != ""
