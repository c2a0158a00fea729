"""What evaluation cannot decide at a point is left to a proof, which search supplies and the kernel replays.

Such a formula has a quantifier over reals or vectors, a class that stands for one, a series or an integral.
"""

from collections.abc import Callable
from typing import Any

from .certificate import Json, replay_claim, write_claim
from .definitions import DEFINITIONS
from .evaluation import Bound, Undefined
from .exact import ZERO, Undecided
from .families import VALID, Simple
from .normal import normal
from .operations import OPERATIONS
from .point import Point
from .sorts import BINDERS, BOOL, FUNCTION, INT
from .statement import Statement, defined
from .symbolic import Symbolic, as_term
from .tails import MARGIN, EndlessEvaluator
from .terms import FALSE, TRUE, Term, any_of, fresh, make, subterms

Prove = Callable[[Statement], Json | None]  # a proof of a statement without givens or variables, if one is found

_BY_PARTS = ("and", "or", "not", "implies", "forall_in", "almost_surely")


def _is_endless(term: Term) -> bool:
    """Whether it binds a variable that evaluation cannot run through."""
    return term.op in BINDERS and (term.op in ("forall", "forall_from") or OPERATIONS[term.op].value is None)


class ProvingEvaluator(EndlessEvaluator):
    """It asks only for proofs that would help: of what makes a given true, or the conclusion false or undefined."""

    def __init__(self, statement: Statement, point: Point, prove: Prove | None = None) -> None:
        self.prove, self.wanted, self.is_at_conclusion = prove, True, False
        super().__init__(statement, point)
        simple = [value for value in point.cells.values() if isinstance(value, Simple)]
        functions = [formula for name, formula in point.formulas.items() if name.sort == FUNCTION]
        if not all(self.closed_form(VALID, [value]) for value in simple):
            raise Undecided("a set is empty, a function is not convex, or a norm has a weight that is not positive")
        if not all(self._is_proved(formula.smoothness, (), lambda x: x) for formula in functions):
            raise Undecided("the formula of a function is not known to be differentiable")

    def conclude(self) -> None:
        self.wanted, self.is_at_conclusion = False, True

    def belongs(self, op: str, function: Term, parameter: Any) -> Any:
        if function in self.point.formulas:
            raise Undecided("a formula is not known to be of its class")
        return super().belongs(op, function, parameter)

    def _compute(self, term: Term, bound: Bound) -> Any:
        if term.sort != BOOL and term.op not in BINDERS:
            return super()._compute(term, bound)
        try:
            return self._evaluated(term, bound)
        except Undecided:
            if term.sort == BOOL and term.op not in _BY_PARTS and self._may_have_proof(term):
                if self._is_proved(term, bound, lambda x: defined(x) & (x if self.wanted else ~x)):
                    return self.wanted
            elif self.is_at_conclusion and _is_endless(term) and self._is_proved(term, bound, lambda x: ~defined(x)):
                raise Undefined(term) from None
            raise

    def _evaluated(self, term: Term, bound: Bound) -> Any:
        match term.op, term.args:
            case "implies", (premise, conclusion):
                return self.value(any_of(~premise, conclusion), bound)
            case "not", (formula,):
                self.wanted = not self.wanted
                try:
                    return not self.value(formula, bound)
                finally:
                    self.wanted = not self.wanted
            case "minimizer_on", (f, u, K):
                # The table is taken to be of a convex function, which is least where this first-order condition holds.
                self.belongs("convex", self.function(f, bound), ZERO)
                return self.value(make("eq", make("project", K, u - make("grad", f, u)), u), bound)
            case "summable" | "series", (body, start):
                first = self.integer(start, bound)
                list(self.each(body, range(first, first + MARGIN), bound))  # one of which may be undefined
        return super()._compute(term, bound)

    @staticmethod
    def _may_have_proof(formula: Term) -> bool:
        return formula.op in DEFINITIONS or any(map(_is_endless, subterms(formula)))

    def _is_proved(self, term: Term, bound: Bound, claim: Callable[[Term], Term]) -> bool:
        """Whether the claim about the term is shown to be true at the point."""
        at, sorts = Symbolic(self.point), dict(term.loose)
        names = [fresh("x", sorts.get(index, INT)) for index in range(term.reach)]
        for index, name in enumerate(names):
            at.known[name] = self.value(Term("bound", (), (index, name.sort)), bound)
            term = Term("lambda", (term,), name.value)
        try:
            goal = as_term(at.value(claim(term(*reversed(names)))))
        except Undefined:  # behind a guard that is left open, so it may never be reached
            return False
        if normal(goal) in (TRUE, FALSE) or self.prove is None:
            return normal(goal) is TRUE
        proof = self.prove(statement := Statement((), goal))
        return proof is not None and replay_claim(write_claim("", statement, proof), ()).trust == "certificate"
