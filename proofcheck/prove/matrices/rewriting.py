"""Terms with matrices in a canonical form, modulo the equations that are known.

Each equation becomes a rule that replaces its heaviest word. Overlapping rules give further ones, up to a limit: see
Knuth and Bendix, "Simple word problems in universal algebras" (1970).
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...kernel.axioms import inner
from ...kernel.normal import components, expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import MATRIX, VECTOR
from ...kernel.terms import ONE, Term, equal, make, substitute
from ...kernel.theories.matrices import trace
from ...kernel.words import letters, product, transpose
from ..algebra.operations import inverse_cancels
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, conclude, congruence, replace, transported
from ..engine.equations import Definition, unfolding
from ..engine.rows import Lemma
from ..engine.scope import function, memoised
from ..engine.shapes import atoms, constant, whole_subterms
from ..sums.polynomials import lowered
from .reading import applied, times_array, weights, word_of

MAX_STEPS = 300  # for one term
MAX_OVERLAPS = 40
MAX_OVERLAP = 3  # letters

Word = tuple[Term, ...]
Law = Callable[["Rewriter", Term], Theorem | None]  # an equation that can be solved for the atom


class Reduced(NamedTuple):
    """A term, what it has become, and each step with the term before it."""

    start: Term
    term: Term
    steps: list[tuple[Term, Definition]]

    @property
    def equation(self) -> Theorem:
        return unfolding(self.start, [step for _, step in self.steps])

    def forwards(self, theorem: Theorem) -> Theorem:
        for _, step in self.steps:
            theorem = replace(theorem, *step)
        return theorem

    def backwards(self, proof: Theorem) -> Theorem:
        for before, step in reversed(self.steps):
            proof = transported(before, *step, proof)
        return proof


def solved_for(atom: Term, equation: Theorem | None) -> Definition | None:
    if equation is None or equation.conclusion.op != "eq":
        return None
    gap = equation.conclusion.args[0]
    share = expand(gap).get(((atom, 1),))
    value = share and normal(atom - gap / share)
    return Definition(atom, value, equation) if value and atom not in whole_subterms(value) else None


def _weight(atom: Term) -> tuple[int, list[tuple[int, bytes]]]:
    """By length and then letter by letter, an order that a common factor keeps."""
    word, base = word_of(atom) if atom.op != "outer" else ([], atom)
    return len(word), [(part.size, part.order) for part in (*word, base)]


@memoised(20_000)
def _places(term: Term) -> list[Term]:
    """The whole subterms, arguments first. The word in a trace is a cycle, and is rewritten only with the trace."""
    inside = letters(term.args[0]) if term.op == "trace" else term.args
    found = dict.fromkeys(place for part in inside for place in _places(part))
    return [*found] if term.loose else [*found, term]


def _contains(word: Sequence[Term], part: Word) -> bool:
    return any(tuple(word[i : i + len(part)]) == part for i in range(len(word)))


class Rewriter:
    def __init__(self, context: Context, laws: dict[str, Sequence[Law]], is_eager: bool = False) -> None:
        self.context, self._laws, self.is_eager = context, laws, is_eager
        self.has_passed_over = False  # a step that an eager one would take
        self.rules: dict[Term, Definition] = {}
        self.unsolved: list[Theorem] = []  # equations that give no rule
        self.mentioned: set[Term] = set()  # by the goal and the facts around it
        self.met: set[Term] = set()  # the atoms whose own equations have been added
        self._representatives: dict[Term, tuple[Term, Theorem]] = {}
        self._unjoined: list[Word] = []
        self._overlaps_left, self._is_completing = MAX_OVERLAPS, False
        self._steps: dict[Term, Definition | None] = {}

    def reduce(self, term: Term, is_plain: bool = False) -> Reduced:
        start = term = normal(term)
        step_for = self.rules.get if is_plain else self._step
        steps: list[tuple[Term, Definition]] = []
        while len(steps) < MAX_STEPS and (step := next(filter(None, map(step_for, _places(term))), None)):
            budget.check(100 + 4 * min(term.size, 2_000))
            steps.append((term, step))
            term = normal(substitute(term, {step.atom: step.value}))
        return Reduced(start, term, steps)

    def __call__(self, term: Term) -> Term:
        return self.reduce(term).term

    def theorem(self, theorem: Theorem) -> Theorem:
        return self.reduce(theorem.conclusion).forwards(theorem)

    def plainly(self, term: Term) -> Term:
        """By the rules alone, before any law is tried."""
        return self.reduce(term, is_plain=True).term

    def add(self, equation: Theorem, atom: Term | None = None, is_plain: bool = False) -> None:
        """An equation, solved for the atom or else for its heaviest word."""
        equation = self.reduce(equation.conclusion, is_plain).forwards(equation)
        if equation.conclusion.op != "eq":
            return
        rule = atom and solved_for(atom, equation)
        if not rule and equation.conclusion.args[0].sort in (VECTOR, MATRIX):
            rule = self._for_heaviest(equation)
        if not rule:
            if not self._is_completing:
                self.unsolved.append(equation)
            return
        word = tuple(letters(rule.atom)) if rule.atom.op == "matrix_matrix" else ()
        outdated = [
            self.rules.pop(old)
            for old in list(self.rules)
            if rule.atom in whole_subterms(old) or (word and _contains(word_of(old)[0], word))
        ]
        self.rules[rule.atom] = rule
        self._steps.clear()
        for old in outdated:
            self.add(old.theorem, normal(substitute(old.atom, {rule.atom: rule.value})) if is_plain else None, is_plain)
        if word:
            self._unjoined.append(word)

    def complete(self) -> None:
        """Add what overlapping rules say, the oldest first."""
        was_completing, self._is_completing = self._is_completing, True
        while self._unjoined and self._overlaps_left > 0:
            word = self._unjoined.pop(0)
            for overlap in list(self._overlaps(word)) if product(word) in self.rules else ():
                self._overlaps_left -= 1
                self.add(overlap)
        self._is_completing = was_completing

    def _for_heaviest(self, equation: Theorem) -> Definition | None:
        gap = equation.conclusion.args[0]
        atom = max(components(gap), key=_weight)
        c = weights(gap)[atom]
        if atom.op in ("outer", "identity") or (atom.sort == VECTOR and constant(c) is None and not _weight(atom)[0]):
            return None
        if constant(c) is None:
            divided = Lemma(f"divided_{atom.sort}")(self.context.extend(equation), c, atom, c * atom - gap)
            return solved_for(atom, divided)
        return solved_for(atom, equation)

    def _overlaps(self, word: Word) -> Iterator[Theorem]:
        """The two ways to rewrite each short word in which this rule overlaps one."""
        for other in [tuple(letters(atom)) for atom in self.rules if atom.op == "matrix_matrix"]:
            for left, right in dict.fromkeys([(word, other), (other, word)]):
                for shared in range(1, min(len(left), len(right))):
                    if left[-shared:] == right[:shared] and len(left) + len(right) - shared <= MAX_OVERLAP:
                        first = _within(self.rules[product(left)], partial(_in_word, (), right[shared:]))
                        second = _within(self.rules[product(right)], partial(_in_word, left[:-shared], ()))
                        if normal(equal(first.value, second.value)).op == "eq":
                            yield _same_value(first, second)

    def _step(self, term: Term) -> Definition | None:
        """For a term whose arguments take no step."""
        if term not in self._steps:
            budget.check(15)
            found = self.rules.get(term) or self._by_structure(term)
            for law in () if found else self._laws.get(term.op, ()):
                if found := solved_for(term, law(self, term)):
                    break
            self._steps[term] = found or self.rules.get(term)
        return self._steps[term]

    def _by_structure(self, term: Term) -> Definition | None:
        match term.op:
            case "matrix_vector" | "matrix_matrix":
                word, base = word_of(term)
                return self._at_start(word, lambda rest, M: times_array(M, applied(rest, base)))
            case "trace":
                return self._trace(term)
            case "inner":
                return self._inner(term)
            case "mul":
                return self._cancelled(term)
        return None

    def _at_start(self, word: Sequence[Term], around: Callable[[Sequence[Term], Term], Term]) -> Definition | None:
        for count in range(2, len(word) + 1):
            if rule := self.rules.get(product(word[:count])):
                return _within(rule, partial(around, word[count:]))
        return None

    def _trace(self, term: Term) -> Definition | None:
        word = letters(term.args[0])
        for i in range(len(word)):
            found = self._at_start(word[i:] + word[:i], lambda rest, M: trace(product([M, *rest])))
            # Letters that commute could go round for ever.
            if found and all(
                _weight(other.args[0]) < _weight(term.args[0]) for other in atoms(found.value) if other.op == "trace"
            ):
                return found
        mirrored = self.reduce(transpose(term.args[0]))
        other = normal(trace(mirrored.term))
        if other.op == "trace" and (other.size, other.order) < (term.size, term.order):
            return Definition(term, other, congruence(trace, mirrored.start, mirrored.term, mirrored.equation))
        return None

    def _inner(self, term: Term) -> Definition | None:
        """All letters go to one side, and then to the other. Of the products that agree, the first stands for all."""
        length = sum(len(word_of(side)[0]) for side in term.args)
        readings = []
        for left, right in (term.args, term.args[::-1]) if length else ():
            word, base = word_of(left)
            moved = self.reduce(times_array(transpose(product(word)), right))
            value = normal(inner(base, moved.term))
            reading = partial(_moved, term, product(word), base, right, moved)
            if value is not term and term in atoms(value):  # as with a skew matrix
                return solved_for(term, reading())
            if value.op != "inner" or sum(len(word_of(side)[0]) for side in value.args) < length:
                return Definition(term, value, reading())
            readings.append((value, reading))
        if not readings:
            return None
        key, reading = min(readings, key=lambda entry: (entry[0].size, entry[0].order))
        known = self._representatives.get(key)
        if known is None or any(map(self._step, _places(known[0])[:-1])):
            known = self._representatives[key] = term, reading()
        first, same = known
        return None if first is term else Definition(term, first, combine(equal(term, first), reading(), same))

    def _cancelled(self, term: Term) -> Definition | None:
        [(monomial, coefficient)] = expand(term).items()
        counts = dict(monomial)
        for inverse in (base for base in counts if base.op == "inv" and base.args[0] in counts):
            x = inverse.args[0]
            if nonzero := self.context.quick(~equal(x, 0)):
                rest = monomial_term(lowered(monomial, x, inverse), coefficient)
                theorem = congruence(partial(make, "mul", rest), x * inverse, ONE, inverse_cancels(x, nonzero))
                return Definition(term, normal(rest), theorem)
        return None


def _within(rule: Definition, around: Callable[[Term], Term]) -> Definition:
    theorem = congruence(around, *rule)
    return Definition(normal(around(rule.atom)), normal(around(rule.value)), theorem)


def _in_word(before: Word, after: Word, M: Term) -> Term:
    return product([*before, M, *after])


def _same_value(first: Definition, second: Definition) -> Theorem:
    """Of two definitions of one atom."""
    same = function(MATRIX, partial(equal, first.value))
    rule = axiom("substitution", second.atom, second.value, same)
    return conclude(same(second.value), rule, first.theorem, second.theorem)


def _moved(term: Term, M: Term, base: Term, right: Term, moved: Reduced) -> Theorem:
    """The product of M @ base with `right`, as that of `base` with what `moved` has become."""
    simpler = congruence(partial(inner, base), moved.start, moved.term, moved.equation)
    return combine(equal(term, inner(base, moved.term)), axiom("adjoint", M, base, right), simpler)
