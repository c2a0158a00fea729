"""What a paper says: its steps, its facts, and the results that they belong to."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..language.errors import Location
from ..language.syntax import Syntax
from .forms import bound_letters, integers
from .formulas import Bound, Link
from .kinds import Key, key, symbols

Standing = Literal["definition", "assumption", "hypothesis", "supposition", "step", "remark"]


@dataclass(eq=False)
class Fact:
    location: Location
    syntax: Syntax
    standing: Standing  # a supposition is a case or an induction hypothesis, and a remark stands in running text
    general: frozenset[str] = frozenset()  # the letters of which it speaks for all values
    bounds: tuple[Bound, ...] = ()
    defines: Key | None = None
    steps: tuple[Step, ...] = ()  # that establish it
    conditions: tuple[Fact, ...] = ()  # the suppositions of the closed case that it was derived in
    labels: frozenset[str] = frozenset()
    is_local: bool = False  # an assumption under a heading that names a case
    is_range: bool = False  # of a letter that its result speaks of for all values
    is_on_event: bool = False  # it may hold only with some probability
    is_preview: bool = False  # from an introduction, which may recall another method
    is_hedged: bool = False  # by words that we do not know, so that it serves only a step that draws on it
    position: int = 0  # in reading order
    section: int = 0

    @cached_property
    def symbols(self) -> frozenset[Key]:
        return symbols(self.syntax)

    @property
    def is_one_term(self) -> bool:
        """Whether it defines a sequence at one time only, as x_i^0 = w does."""
        indices = self.syntax.args[0].args if self.defines and self.defines[1] else ()
        return bool(indices) and (not self.general or any(index.op == "number" for index in indices))

    @cached_property
    def integers(self) -> frozenset[Key]:
        """Those of its symbols that it shows to be whole, and that mean the same outside it."""
        own = self.general | bound_letters(self.syntax)
        limits = (side for bound in self.bounds if bound.is_counted for guard in bound.guards for side in guard.args)
        found = integers(self.syntax) | {symbol for side in limits if side.op == "name" and (symbol := key(side))}
        return frozenset(symbol for symbol in found if symbol[1] or symbol[0] not in own)


@dataclass(eq=False)
class Part:
    """A result with its proofs, or the running text of a section. Within one, a letter has one kind."""

    title: str
    location: Location
    position: int
    section: int
    is_result: bool = False
    is_usable: bool = True  # whether what it says holds outside it, unlike the settings of an experiment
    labels: set[str] = field(default_factory=set)
    invokes: set[str] = field(default_factory=set)  # the labels that its statement refers to
    partly_invokes: set[str] = field(default_factory=set)  # those of them that are for one of its conclusions
    cites: set[str] = field(default_factory=set)  # those that its proof refers to
    context: tuple[Fact, ...] = ()  # what the text around it supposes
    hypotheses: list[Fact] = field(default_factory=list)
    conclusions: list[tuple[Fact, tuple[Fact, ...]]] = field(default_factory=list)  # each with hypotheses of its own
    has_unread_hypothesis: bool = False
    sets_assumptions_aside: bool = False  # it names some that need not hold
    is_special: bool = False  # its title or its words may stand for a hypothesis
    names_method: bool = False  # in words, so that it is about no update rule from another section
    particular: set[str] = field(default_factory=set)  # the indices that its hypotheses are about one value of
    has_proof: bool = False
    is_quoted: bool = False  # from another work
    remarks: list[Fact] = field(default_factory=list)  # the steps of running text that hold beyond it
    is_assumption: bool = False
    proof_position: int = 0
    definitions: list[Fact] = field(default_factory=list)  # in any of its passages
    advances: set[Key] = field(default_factory=set)  # the sequences whose next term it gives, in any way
    reassigned: set[Key] = field(default_factory=set)  # in place, as by eta := eta/2, so that no one value is theirs
    formulas: list[Syntax] = field(default_factory=list)  # all that it mentions, in any mood
    doubted: set[Key] = field(default_factory=set)  # of which it says something that we cannot use
    established: list[Fact] = field(default_factory=list)  # in its proof, outside all cases
    kinds: dict[Key, str] = field(default_factory=dict)  # that comments state, against any inference


@dataclass(eq=False)
class Step:
    location: Location
    link: Link
    part: Part
    position: int
    latex: str
    assumed_as: str = ""  # such as "a definition"
    facts: tuple[Fact, ...] = ()  # of its part that are in force, oldest first
    bounds: tuple[Bound, ...] = ()  # of the letters that it is stated for all values of
    redefined: frozenset[Key] = frozenset()  # of which the rest of the paper says nothing here
    cites: set[str] = field(default_factory=set)  # in and around its sentence
    draws_from: int | None = None  # the position of the earliest sentence that its words draw on
    follows: Step | None = None  # the link before it in its chain
    is_conclusion: bool = False  # of its result
    is_in_case: bool = False
    case_start: int | None = None  # the position of the case that it stands in
    is_asserted: bool = True  # plainly, and not as a goal or under words that we do not understand


@dataclass
class Argument:
    steps: list[Step] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    definitions: list[Fact] = field(default_factory=list)  # outside results and proofs, with the update rules
    assumptions: list[Fact] = field(default_factory=list)
    instructions: list[Fact] = field(default_factory=list)  # what an algorithm says of its draws and subgradients
    cited: dict[str, list[tuple[Fact, Part]]] = field(default_factory=dict)  # what each label of a display stands for
    words: list[str] = field(default_factory=list)  # the text of each sentence
    is_random: dict[Key, bool] = field(default_factory=dict)  # as comments state, against any inference
