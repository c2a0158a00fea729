"""The last resort: Z3 on the polynomial constraints, taken on its word."""

from collections.abc import Sequence

from ... import rlimit
from ...kernel.normal import negate
from ...kernel.rules import Theorem, assume, deduce, solver
from ...kernel.sorts import INT
from ...kernel.terms import FALSE, Term, any_of
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import by_contradiction
from ..engine.monomials import total_degree
from ..engine.shapes import atoms, comparison, literals
from .saturation import gather

MAX_DEGREE = 24
MAX_TERMS = 400
MAX_ATOMS = 24
MAX_SECONDS = 30.0


def _is_small(formula: Term) -> bool:
    shapes = [comparison(literal) for literal in literals(formula)]
    return all(
        shape and len(shape[1]) <= MAX_TERMS and all(total_degree(m) <= MAX_DEGREE for m in shape[1])
        for shape in shapes
    )


def _unsatisfiable_core(formulas: Sequence[Term], integral: bool, seconds: float) -> list[int] | None:
    import z3  # slow to load

    from ...smt import constraints

    context = z3.Context()
    engine = z3.Solver(ctx=context) if integral else z3.SolverFor("QF_NRA", ctx=context)
    engine.set(unsat_core=True)
    for position, constraint in enumerate(constraints(formulas, context, integral=integral)):
        engine.assert_and_track(constraint, z3.Bool(str(position), context))
    answer, work = rlimit.answer(engine, seconds)
    budget.charge(10_000 + work * budget.SECOND)
    return sorted(int(str(label)) for label in engine.unsat_core()) if answer == "unsat" else None


def by_solver(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not (goal is FALSE or comparison(goal)) or context.search.depth > 1:
        return None
    found = gather(context, [] if goal is FALSE else [assume(negate(goal))], 1)
    if found.goal is not None and not _is_small(found.goal):
        return None
    facts = [fact for formula, fact in (found.comparisons | found.choices).items() if _is_small(formula)]
    formulas = [fact.conclusion for fact in facts]
    present = {atom for formula in formulas for atom in atoms(formula)}
    if not 0 < len(present) <= MAX_ATOMS:
        return None
    readings = [False, True] if any(atom.sort == INT for atom in present) else [False]
    for integral in readings:
        budget.check()
        if core := _unsatisfiable_core(formulas, integral, min(budget.remaining(), MAX_SECONDS) * 0.8):
            verdict = solver(any_of(*(negate(formulas[position]) for position in core)), "z3")
            absurdity = deduce(FALSE, [verdict, *(facts[position] for position in core)])
            return absurdity if goal is FALSE else by_contradiction(goal, absurdity)
    return None
