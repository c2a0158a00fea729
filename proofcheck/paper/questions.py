"""Each step as a question in kernel terms: its goal, and the premises that are worth offering."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial, reduce

from ..kernel.errors import KernelError
from ..kernel.terms import OMEGA, TRUE, Term, all_of, bind, implies, substitute, subterms, variable
from ..language.errors import InputError
from ..language.syntax import Syntax, form
from . import caveats
from .argument import Argument, Fact, Part, Step
from .consequences import consequences
from .deductions import HINTS, deductions
from .domains import guarded
from .force import Force, Offer
from .forms import GRANTS, STEP_LETTERS, bound_letters, defined_symbol, free_counters, integers, is_declaration, is_mean
from .kinds import MATRIX, Key, alone, infer, key, symbols
from .maps import is_usual
from .naming import printed
from .passages import Paper
from .randomness import random_symbols
from .reach import OutOfReach, obstacle
from .structures import Structures, Structuring
from .terms import Sides, Signature, Terms

MAX_PREMISES = 60  # offered to one step

_SIGNS = {">=": ">=", "<=": ">=", ">": ">", "<": ">"}


@dataclass(frozen=True)
class Premise:
    formula: Term
    general: tuple[Term, ...] = ()  # the variables of which it speaks for all values
    guards: tuple[Term, ...] = ()  # on those
    confined: tuple[Term, ...] = ()  # those of them that range over a set which we do not know
    hypothesis: Term = TRUE  # that must be shown first
    is_definition: bool = False
    is_cited: bool = False
    is_hypothesis: bool = False  # of the result that is being proved
    subject: Term | None = None  # the point that it places or calls optimal, wherever which it is worth having


@dataclass(frozen=True)
class Question:
    goal: Term
    given: tuple[Term, ...]  # the range that the step is stated for
    premises: tuple[Premise, ...]  # from the farthest to the nearest
    positive: frozenset[str]  # the names of step sizes, counts and the constants of classes
    weights: frozenset[str]  # the names of the matrices in the subscripts of norms
    doubted: frozenset[str]  # the names of which the paper says something that is not among the premises
    is_asserted: bool
    is_in_case: bool  # where what is false in general may be true, or be derived on purpose
    is_defined: bool  # whether it may be taken that nothing is divided by zero


def _step_sizes(definitions: Sequence[Fact]) -> Iterator[Key]:
    """The factor in an update x_{t+1} = x_t - eta g."""
    for fact in definitions:
        match fact.syntax.args:
            case Syntax("name", [_, *_], point), Syntax(
                "add", [Syntax("name", _, same), Syntax("neg", [Syntax("product", [size, *_])])]
            ):
                if point == same and size.op == "name" and size.text in STEP_LETTERS and (symbol := key(size)):
                    yield symbol


def _in_full(hypothesis: Premise) -> Term:
    formula = implies(all_of(*hypothesis.guards), hypothesis.formula) if hypothesis.general else hypothesis.formula
    return reduce(lambda inner, name: bind("forall", name, inner), hypothesis.general, formula)


def _is_drawn_on(offer: Offer, step: Step) -> bool:
    """What is said in unknown words may be a goal, or hold in one case, unless the step takes it up."""
    is_recent = offer.result is None and step.draws_from is not None and offer.fact.position > step.draws_from
    return not offer.fact.is_hedged or offer.is_cited or is_recent


def _may_vanish(argument: Argument) -> set[Key]:
    """Those that the paper allows to be zero, and never says to be positive."""
    found: dict[str, set[Key | None]] = {">=": set(), ">": set()}
    for formula in (formula for part in argument.parts for formula in part.formulas if formula.op in _SIGNS):
        high, low = formula.args if formula.op in found else formula.args[::-1]
        if low.op == "number" and low.text == "0" and high.op == "name":
            found[_SIGNS[formula.op]].add(key(high))
    return set(filter(None, found[">="] - found[">"]))


class Questions:
    def __init__(self, paper: Paper) -> None:
        argument, self._lexicon = paper.argument, paper.formulas.lexicon
        self._argument, self.force = argument, Force(argument)
        roles, words = paper.phrases.roles, "\n".join(argument.words)
        self._kinds = infer({x: x.formulas for x in argument.parts}, {x: x.kinds for x in argument.parts})
        roles.positive |= {*_step_sizes(argument.definitions)}
        roles.fixed |= {symbol for symbol in roles.positive if not symbol[1]}
        self._positive = frozenset(symbol[0] for symbol in roles.positive - _may_vanish(argument))
        self._roles, self._has_changing_constant = roles, caveats.CHANGING_CONSTANT.search(words) is not None
        self._random = random_symbols(argument, roles, self._lexicon.index_letters.__contains__)
        norms = [
            node for part in argument.parts for formula in part.formulas for node in formula.walk() if node.op == "norm"
        ]
        self._weights = frozenset(node.args[2].text for node in norms if len(node.args) > 2)
        has_dual = any(
            node.text == "dual" and self._kinds[argument.parts[0]].of(node.args[0]) != MATRIX for node in norms
        )
        self._has_general_norm = roles.has_general_norm(has_dual)
        self._structuring = Structuring(argument, roles, self._lexicon)
        declared = (x for part in argument.parts for x in part.formulas if (x.op, x.text) == ("member", "vector"))
        roles.matrices |= {symbol for x in declared if roles.is_entrywise and (symbol := key(x.args[0]))}
        self._signatures: dict[Part, Signature] = {}
        self._premises: dict[tuple[Part, Fact, Structures], Premise | None] = {}
        self._sides: defaultdict[tuple[Part, Structures, frozenset[Key]], Sides] = defaultdict(dict)
        self._consequences = cache(lambda fact: [*consequences(fact)])
        self._deductions = cache(deductions)
        self._has_usual_maps = not (roles.has_other_maps or self._has_general_norm) and all(
            is_usual(formula, partial(self._signature, part)) for part in argument.parts for formula in part.formulas
        )

    def _signature(self, part: Part, structures: Structures, *, has_usual_maps: bool = False) -> Signature:
        if part not in self._signatures:
            definitions = [x for x in (*self._argument.definitions, *part.hypotheses, *part.definitions) if x.defines]
            bare = (x for x in part.formulas if x.op == "==" and not x.args[0].args)  # no cue word need mark these
            equations = {defined_symbol(x): x for x in bare if x.args[0].text not in self._lexicon.index_letters}
            dependence = {
                symbol: frozenset(filter(self._lexicon.is_running, _free_counters(equation)))
                for symbol, equation in (equations | {x.defines: x.syntax for x in definitions}).items()
                if symbol
            }
            sources = {x.defines: _sources(x.syntax) for x in definitions if x.defines}
            self._signatures[part] = Signature(
                self._kinds[part],
                set().union(*map(integers, part.formulas)),
                self._random,
                dependence,
                self._has_general_norm,
                self._roles.has_other_dual,
                self._structuring.differentiable,
                False,
                self._lexicon.has_motion,
                sources,
                structures,
            )
        return replace(self._signatures[part], structures=structures, has_usual_maps=has_usual_maps)

    def _terms(self, part: Part, structures: Structures, *formulas: Syntax) -> Terms:
        signature = self._signature(part, structures, has_usual_maps=self._has_usual_maps)
        further = frozenset[Key]().union(*map(integers, formulas)).difference(signature.integers, structures.integers)
        return Terms(signature, further, self._sides[part, structures, further])

    def _premise(self, part: Part, fact: Fact, structures: Structures) -> Premise | None:
        if (part, fact, structures) not in self._premises:
            self._premises[part, fact, structures] = None
            with suppress(InputError, KernelError, RecursionError):
                self._premises[part, fact, structures] = self._elaborated(part, fact, structures)
        return self._premises[part, fact, structures]

    def _is_other_notion(self, fact: Fact) -> bool:
        """Whether a word or an argmin may not mean what it does for us: in the Euclidean norm, on the whole space."""
        syntax, roles = fact.syntax, self._roles
        if syntax.op == "least":
            _, value, condition = syntax.args[1].args
            return roles.is_constrained and value.op == "call" and condition.op == "function"
        if syntax.op != "class" or syntax.text in ("convex", *GRANTS):
            return False
        if syntax.text == "minimizer":
            return roles.is_constrained and len(syntax.args) < 3
        is_local = roles.is_constrained and any(x.is_confined and self._lexicon.is_point(x.letter) for x in fact.bounds)
        is_order = syntax.text == "monotone" and not roles.has_operators
        return self._has_general_norm or is_local or is_order or syntax.text in roles.redefined_classes

    def _elaborated(self, part: Part, fact: Fact, structures: Structures) -> Premise | None:
        if self._is_other_notion(fact) or obstacle(fact.syntax, self._kinds[part], self._roles):
            return None
        known = structures.sets | structures.simplices
        placed = {x.letter for x in fact.bounds for y in x.guards if y.op == "in_set" and key(y.args[1]) in known}
        guards = [x for bound in fact.bounds for x in bound.guards if x.op != "in_set" or bound.letter in placed]
        terms = self._terms(part, structures, fact.syntax, *guards)
        formula = terms.statement(fact.syntax)
        # The range of a letter that only its sums bind is no condition on it.
        idle = bound_letters(fact.syntax) - terms.hidden - {x.value[0] for x in formula.free}
        idle -= {
            x[0] for bound in fact.bounds for guard in bound.guards for x in symbols(guard) if x[0] != bound.letter
        }
        conditions = [terms.statement(x) for x in guards if not idle & {symbol[0] for symbol in symbols(x)}]
        general = [x for x in formula.free if x.value[0] in fact.general - terms.hidden and isinstance(x.sort, str)]
        # A plain mean that equals something random is meant as a conditional one, at a time that is not stated.
        is_plain = any(x.op == "expectation" for x in subterms(formula))
        if is_plain and OMEGA in formula.free and not any(x.op == "conditional" for x in subterms(formula)):
            general = []
        general.sort(key=lambda name: name.value[0])
        confined = tuple(
            x
            for x in general
            if any(y.letter == x.value[0] and y.is_confined and y.letter not in placed for y in fact.bounds)
        )
        subject = terms.elaborate(fact.syntax.args[0]) if fact.syntax.op == "least" else None
        return Premise(
            guarded(formula),
            tuple(general),
            tuple(x for x in conditions if x is not TRUE),
            confined,
            is_definition=bool(fact.defines) and guarded(formula) is formula,
            subject=subject if formula.op == "forall" else None,
        )

    def _in_force(self, step: Step, syntax: Syntax) -> tuple[list[Offer], Structures]:
        offers = self.force.offers(step)
        plain = tuple(
            x.fact for x in offers if not (x.hypotheses or x.fact.conditions or x.fact.is_on_event or x.fact.is_hedged)
        )
        offers += map(Offer, self._deductions(plain))
        offers += [replace(offer, fact=fact) for offer in offers for fact in self._consequences(offer.fact)]
        structures = self._structuring.at(step.part, self._kinds[step.part], syntax, plain)
        structures = replace(structures, integers=_whole(step.part, offers))
        return [offer for offer in offers if offer.fact.syntax.op not in HINTS], structures

    def _relevant(self, offers: list[Offer], syntax: Syntax) -> list[Offer]:
        """Those that share a symbol with the step, or with a definition of something in it."""
        near = set(symbols(syntax))
        for _ in range(2):
            near.update(*(offer.fact.symbols for offer in offers if offer.fact.defines in near))
        fields = (x.fact for x in offers if x.fact.syntax.text == "filtration" and any(map(is_mean, syntax.walk())))
        near.update(*(fact.symbols for fact in fields))
        letters = {symbol for symbol in near if symbol[0] in self._lexicon.index_letters and not symbol[1]}
        relevant = [x for x in offers if x.fact.symbols & (near - letters) or x.fact.symbols <= near]
        kept = {id(x) for x in sorted(relevant, key=lambda x: x.fact.standing != "step" or x.is_cited)[-MAX_PREMISES:]}
        return [offer for offer in relevant if id(offer) in kept]

    def signature(self, step: Step, syntax: Syntax) -> tuple[Signature, frozenset[str]]:
        """What the names are at a step, and which are taken to be positive."""
        return self._signature(step.part, self._in_force(step, syntax)[1]), self._positive

    def as_premise(self, step: Step, fact: Fact) -> Premise | None:
        return self._premise(step.part, fact, self._in_force(step, fact.syntax)[1])

    def shown(self, step: Step, syntax: Syntax) -> str:
        try:
            return printed(self._terms(step.part, self._in_force(step, syntax)[1]).statement(syntax))
        except (InputError, KernelError):
            return step.latex

    def _goal(self, step: Step, syntax: Syntax, structures: Structures) -> tuple[Term, Terms, Structures, bool]:
        """With how it was read, and whether that was as the rest of its part is."""
        guards = [guard for bound in step.bounds for guard in bound.guards]
        with suppress(InputError):
            terms = self._terms(step.part, structures, *guards)
            return terms.statement(syntax), terms, structures, True
        structures = replace(structures, squares=None)
        with suppress(InputError):
            terms = self._terms(step.part, structures, *guards)
            return terms.statement(syntax), terms, structures, True
        if self._roles.is_entrywise:
            raise OutOfReach("its operations may be meant entry by entry")
        # Papers use one letter for several things.
        signature = replace(self._signature(step.part, structures), kinds=alone(syntax, step.part.kinds))
        terms = Terms(signature, set().union(*map(integers, guards)))
        return terms.statement(syntax), terms, structures, False

    def ask(self, step: Step, syntax: Syntax, excluded: set[Step]) -> tuple[Question, list[Offer]]:
        """Raises `InputError` if the step cannot be typed. Each premise comes from the offer at its position."""
        if reason := obstacle(syntax, self._kinds[step.part], self._roles):
            raise OutOfReach(reason)
        if self._has_changing_constant and any(symbol[0] in ("C", "c", "K") for symbol in symbols(syntax)):
            step = replace(step, is_asserted=False)
        guards = [guard for bound in step.bounds for guard in bound.guards]
        in_force, structures = self._in_force(step, syntax)
        goal, terms, structures, is_as_usual = self._goal(step, syntax, structures)
        step = replace(step, is_asserted=step.is_asserted and is_as_usual)
        given = []
        for guard in guards:
            with suppress(InputError):
                given.append(terms.statement(guard))
        for mean in (node for node in syntax.walk() if is_mean(node) and len(node.args) > 1):
            for known in mean.args[1].args[1:]:
                with suppress(InputError):
                    given += [
                        x
                        for x in [terms.statement(form("function", known, mean.args[1], text="measurable"))]
                        if x.free <= goal.free
                    ]
        premises, offers, doubted = [], [], set[Key]()
        own = symbols(syntax)
        if any(x.fact.symbols <= own for x in in_force if not _is_drawn_on(x, step)):  # the step may well rest on it
            step = replace(step, is_asserted=False)
        for offer in self._relevant(in_force, syntax):
            parts = [
                self._premise(step.part, fact, structures)
                for fact in (offer.fact, *offer.hypotheses, *offer.fact.conditions)
                if fact.syntax.op != "member" or fact.syntax.args[1].op != "function"
            ]
            is_barred = (
                excluded.intersection(offer.fact.steps) or offer.fact.is_on_event or not _is_drawn_on(offer, step)
            )
            if not parts or is_barred or None in parts:
                doubted |= offer.fact.symbols if parts and not excluded.intersection(offer.fact.steps) else set()
                continue
            premise, *hypotheses = filter(None, parts)
            if premise.formula is TRUE and offer.fact.syntax.op == "class":  # it is listed wherever its subject is used
                premise = replace(premise, subject=terms.elaborate(offer.fact.syntax.args[0]))
            premises.append(
                replace(
                    premise,
                    hypothesis=all_of(*map(_in_full, hypotheses)),
                    is_cited=offer.is_cited,
                    is_hypothesis=offer.fact in step.part.hypotheses,
                )
            )
            offers.append(offer)
        # A step that is stated for all t is about a new t, of which only general facts say anything.
        special = {
            x
            for premise, offer in zip(premises, offers, strict=True)
            if offer.fact.standing != "hypothesis"
            for x in premise.formula.free
            if x not in premise.general
        }
        letters = (
            {bound.letter for bound in step.bounds} if any(x.fact.standing == "supposition" for x in offers) else set()
        )
        renamed = {x: variable(f"{x.value[0]}#any", x.sort) for x in goal.free & special if x.value[0] in letters}
        goal, *given = (substitute(term, renamed) for term in (goal, *given))
        doubted |= step.part.doubted
        names = frozenset(symbol[0] for symbol in doubted)
        return Question(
            goal,
            tuple(x for x in given if x is not TRUE),
            tuple(premises),
            self._positive,
            self._weights,
            names,
            step.is_asserted,
            step.is_in_case or step.part.has_unread_hypothesis,
            not self._roles.divides_by_zero,
        ), offers


def _sources(definition: Syntax) -> frozenset[Key]:
    left, right = definition.args
    return symbols(right) - symbols(left) - {(letter, 0, False) for letter in bound_letters(right)}


def _whole(part: Part, offers: Sequence[Offer]) -> frozenset[Key]:
    """What the facts in force show to be whole, unless the result introduces it as it would a real number."""
    declared = (x.syntax for x in part.hypotheses if is_declaration(x.syntax))
    reals = (symbols(x) for x in declared if x.op in ("<", ">") or x.text == "real")
    shown = (x.fact.integers for x in offers if x.result is None or (x.fact.labels | x.result.labels) & part.cites)
    return frozenset[Key]().union(*shown).difference(*reals)


def _free_counters(definition: Syntax) -> set[str]:
    """The index letters that a definition has on its right side alone."""
    left, right = definition.args
    return free_counters(right) - {node.text for node in left.walk()}
